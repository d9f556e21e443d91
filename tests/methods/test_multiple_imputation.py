import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from mdalab import ConvergenceWarning, datasets, famd, impute_pca, multiple_impute
from mdalab.methods import _mixing
from tests.oracle import coverage
from tests.oracle.coverage import Scenario, make_mar, make_mcar

pytestmark = pytest.mark.filterwarnings("error")


def remove_entries(X, rate, seed=0):
    return np.where(np.random.default_rng(seed).random(X.shape) < rate, np.nan, X)


@pytest.mark.parametrize(
    "make_scenario",
    [
        lambda: Scenario(coverage.simulate_ar1(4), 200, make_mar(0.25)),
        lambda: Scenario(coverage.simulate_mixed(), 200, make_mcar(0.2), categorical=(4,)),
    ],
    ids=["Gaussian, MAR", "mixed, MCAR"],
)
def test_pooled_intervals_have_nominal_coverage(make_scenario):
    scenario = make_scenario()
    draws = (scenario.impute(scenario.draw_sample(i)[1], i, n_draws=8) for i in range(80))
    assert scenario.measure_coverage(draws).mean(axis=0).min() > 0.95 - 3 * np.sqrt(0.0475 / 80)


def test_slope_is_unbiased_at_full_rank_unlike_the_rank_2_model():
    scenario = Scenario(coverage.simulate_ar1(6), 2000, make_mcar(0.3))
    X = scenario.draw_sample(0)[1]
    bayes, pca = (scenario.impute(X, 0, n_draws=20, method=each) for each in ("bayes", "pca"))
    assert scenario.measure_coverage([bayes]).all()
    assert not scenario.measure_coverage([pca])[0, 2]


def test_draws_stay_in_the_support_of_each_column():
    rng = np.random.default_rng(0)
    z = rng.normal(size=(150, 1)) + 0.5 * rng.normal(size=(150, 7))
    columns = {
        "positive": np.exp(z[:, 0]),
        "code": 1 + (z[:, 1] > 0.5),
        "irregular_code": np.array([1, 2, 9])[np.digitize(z[:, 2], [-0.5, 1])],
        "count": rng.poisson(np.exp(2 + z[:, 3])),
        "proportion": 1 / (1 + np.exp(-2 * z[:, 4])),
        "negative": -np.exp(z[:, 5]),
        "percentage": (90 + 10 * z[:, 6]).clip(max=100),
    }
    frame = pd.DataFrame(columns).mask(rng.random((150, 7)) < 0.25)
    result = multiple_impute(frame, n_draws=20, seed=0)
    stacked = pd.concat([*result.draws, result.completed])
    assert stacked["positive"].min() > 0 > stacked["negative"].max()
    assert set(stacked["code"]) == {1, 2} and set(stacked["irregular_code"]) == {1, 2, 9}
    assert stacked["count"].min() >= 0 and (stacked["count"] % 1 == 0).all()
    assert stacked["proportion"].between(0, 1).all() and stacked["percentage"].max() == 100


def test_imputed_values_keep_the_excess_zeros_and_the_skew():
    complete = coverage.simulate_mixed()[:2000, :4]
    X = remove_entries(complete, 0.3)
    draws = multiple_impute(X, n_draws=8, seed=0).draws
    zero_proportion = np.mean(draws[:, np.isnan(X[:, 0]), 0] == 0)
    assert zero_proportion == pytest.approx(np.mean(complete[:, 0] == 0), abs=0.03)
    levels = [0.1, 0.5, 0.9]
    imputed_quantiles = np.quantile(draws[:, np.isnan(X[:, 3]), 3], levels)
    assert_allclose(imputed_quantiles, np.quantile(complete[:, 3], levels), rtol=0.1)


@pytest.mark.parametrize(
    "term_count, row_count, rate", [(2, 40, 0.15), (3, 200, 0.25), (10, 300, 0.1)]
)
@pytest.mark.parametrize("distribution", ["normal", "lognormal", "poisson"])
def test_a_total_remains_the_sum_of_its_terms(term_count, row_count, rate, distribution):
    rng = np.random.default_rng(term_count)
    terms = getattr(rng, distribution)(3, size=(row_count, term_count))
    unrelated = rng.normal(size=row_count)
    X = remove_entries(np.c_[terms[:, 0], unrelated, terms[:, 1:], terms.sum(axis=1)], rate)
    draws = multiple_impute(X, n_draws=8, seed=0).draws
    errors = draws[..., -1] - draws[..., 0] - draws[..., 2:-1].sum(axis=2)
    assert np.abs(errors).max() < 1e-3 * np.nanstd(X[:, -1])
    assert 0.6 < draws[:, np.isnan(X[:, 1]), 1].std() < 2  # collinear predictors do no harm


def test_a_nearly_exact_relation_keeps_its_residual_variance():
    rng = np.random.default_rng(0)
    terms = rng.normal(size=(300, 8))
    X = remove_entries(np.c_[terms, terms.sum(axis=1) + 0.05 * rng.normal(size=300)], 0.12)
    draws = multiple_impute(X, n_draws=20, seed=0).draws
    errors = (draws[..., -1] - draws[..., :-1].sum(axis=2))[:, np.isnan(X).any(axis=1)]
    assert errors.std() == pytest.approx(0.05, rel=0.25)


def test_a_duplicated_categorical_column_stays_equal():
    rng = np.random.default_rng(0)
    site = rng.choice(["north", "south", "east"], 150, p=[0.6, 0.3, 0.1])
    frame = pd.DataFrame({"site": site, "x": rng.normal(size=150), "copy": site})
    for draw in multiple_impute(frame.mask(rng.random((150, 3)) < 0.2), n_draws=8, seed=0).draws:
        assert (draw["site"] == draw["copy"]).all()


def test_more_columns_than_rows_give_informative_draws_of_about_the_right_spread():
    complete = coverage.simulate_low_rank(40, 3)[:30]
    X = remove_entries(complete, 0.15)
    draws, missing_mask = multiple_impute(X, n_draws=40, seed=0).draws, np.isnan(X)
    errors = (draws.mean(axis=0) - complete)[missing_mask]
    assert errors.std() < 0.75 * complete.std()
    assert 0.75 < errors.std() / np.sqrt(draws.var(axis=0)[missing_mask].mean()) < 1.5


def test_mixed_data_keep_their_observed_values_types_and_categories():
    ozone = datasets.load_ozone().astype({"maxO3": "Int64", "vent": "category"})
    result = multiple_impute(ozone, n_draws=5, seed=0)
    assert "chains mixed (R̂ = 1." in repr(result) and result.converged
    for draw in [*result.draws, result.completed]:
        assert draw.notna().all(axis=None)
        assert set(draw["pluie"]) == {"Pluie", "Sec"}
        pd.testing.assert_frame_equal(draw.mask(ozone.isna()), ozone, check_exact=True)
    for alignment in "supplementary", "procrustes":
        placement = result.place(alignment)
        assert placement.variable_draws.shape == (5, 17, 2)
        assert "pluie=Sec" in placement.column_names
    reference = famd(result.completed, 2)
    assert placement.column_names == list(reference.loadings.index)
    np.testing.assert_allclose(placement.scores, reference.scores, atol=1e-9)


def test_polars_columns_keep_their_names():
    frame = pl.DataFrame({"x": [1.5, None, 2.5, 4.0, 0.5], "y": ["a", "b", None, "b", "a"]})
    assert list(multiple_impute(frame, n_draws=2, seed=0).draws[0].columns) == ["x", "y"]


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.integers(3, 25), st.integers(1, 5), st.floats(0, 0.4), st.integers(0, 100))
@pytest.mark.filterwarnings("ignore::mdalab.ConvergenceWarning")
def test_any_small_matrix_is_completed_without_changing_it(n, p, rate, seed):
    complete = np.random.default_rng(seed).normal(size=(n, p)).round(seed % 3)
    X = np.vstack([complete[:2], remove_entries(complete[2:], rate, seed)])
    original = X.copy()
    draws = multiple_impute(X, n_draws=3, seed=seed).draws
    assert np.isfinite(draws).all() and draws.shape == (3, n, p)
    assert ((draws == X) | np.isnan(X)).all()
    assert_array_equal(X, original)


def test_a_seed_gives_one_result_in_any_unit_and_under_a_large_offset():
    X = remove_entries(coverage.simulate_ar1(4)[:60], 0.2)
    first, again, other = (multiple_impute(X, n_draws=4, seed=seed).draws for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()
    units = np.logspace(-6, 6, 4)
    assert_allclose(multiple_impute(X * units, n_draws=4, seed=1).draws / units, first, atol=1e-6)
    assert_allclose(multiple_impute(X + 1e8, n_draws=4, seed=1).draws - 1e8, first, atol=1e-4)


def test_complete_data_a_constant_column_and_an_empty_row():
    complete = coverage.simulate_ar1(3)[:30]
    assert (multiple_impute(complete, n_draws=3).draws == complete).all()
    X = np.vstack([np.c_[complete, np.full(30, 7)], np.full(4, np.nan)])
    draws = multiple_impute(X, n_draws=3, seed=0).draws
    assert np.isfinite(draws).all() and (draws[:, :, -1] == 7).all()


def test_chains_that_do_not_mix_are_reported(monkeypatch):
    monkeypatch.setattr(_mixing, "MAX_ITERATIONS", 100)
    X = coverage.simulate_ar1(3)[:2000]
    X[:1000, 0] = X[1000:, 1] = np.nan  # never observed together
    with pytest.warns(ConvergenceWarning, match="R̂ is"):
        result = multiple_impute(X, n_draws=4, seed=0)
    assert result.r_hat > 1.1 and not result.converged and "NOT mixed" in repr(result)


def test_improper_draws_come_from_the_low_rank_model():
    orange = datasets.load_orange()
    result = multiple_impute(orange, n_draws=2, proper=False, seed=0)
    assert_allclose(result.completed, impute_pca(orange).completed)


@pytest.mark.parametrize(
    "X, options, message",
    [
        (np.eye(3), {"method": "mice"}, "method must be one of"),
        (np.eye(3), {"n_draws": 1}, "n_draws"),
        (np.eye(3), {"n_draws": 10**8}, "GB"),
        (np.eye(3, 301), {}, "301 columns.*limit is 300"),
        (remove_entries(np.ones((4000, 200)), 0.6), {}, "too many missing entries"),
        (np.eye(3) * 1e200, {}, "column 0 are too large"),
        (np.eye(3) * [1, 1e-200, 1], {}, "column 1 are too large or too small"),
        (pd.DataFrame({"once": [1, None, None], "b": [1, 5, 2]}), {}, "'once' has one observed"),
    ],
)
def test_bad_input_names_its_cause(X, options, message):
    with pytest.raises(ValueError, match=message):
        multiple_impute(X, **options)
