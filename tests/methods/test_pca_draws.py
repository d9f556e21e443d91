import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mdalab import impute_pca, multiple_impute, pool
from tests.oracle.answers import TABLES
from tests.oracle.simulated import remove_entries, simulate_low_rank

pytestmark = pytest.mark.filterwarnings("error")
ORANGE = TABLES["orange"]


def test_single_imputation_understates_uncertainty():
    """Lab 06's table: σ of y, ρ and the coverage of the mean, with 73 of 100 values missing."""
    rng = np.random.default_rng(0)
    x, noise, new_noise = rng.normal(size=(3, 4000, 100))
    y = 0.6 * x + 0.8 * noise
    observed_x, observed_y = x[:, :27], y[:, :27]
    mean_x, mean_y = observed_x.mean(1, keepdims=True), observed_y.mean(1, keepdims=True)
    slope = np.vecdot(observed_x - mean_x, observed_y) / np.vecdot(observed_x - mean_x, observed_x)
    line = mean_y + slope[:, None] * (x - mean_x)
    sigma = (y - line)[:, :27].std(axis=1, ddof=2, keepdims=True)
    expected_rows = [(0.51, 0.30, 0.39), (0.72, 0.81, 0.58), (0.99, 0.59, 0.71)]
    for imputed, expected in zip(
        [mean_y, line, line + sigma * new_noise], expected_rows, strict=True
    ):
        completed = np.where(np.arange(100) < 27, y, imputed)
        sd = completed.std(axis=1, ddof=1)
        rho = np.vecdot(x - x.mean(1, keepdims=True), completed) / (99 * x.std(1, ddof=1) * sd)
        covered = np.abs(completed.mean(axis=1)) < 1.984 * sd / 10
        assert_allclose([sd.mean(), rho.mean(), covered.mean()], expected, atol=0.025)


def test_only_proper_imputation_approaches_nominal_coverage():
    """Lab 08's study, with a first column 70% missing. Even proper draws fall short of 95%."""
    covered = []
    for seed, study in enumerate(
        np.split(simulate_low_rank(100 * 400, 6, seed=0, noise=0.75), 400)
    ):
        X = remove_entries(study, [0.7] + [0.1] * 5, seed)
        proper, improper = (
            multiple_impute(X, method="pca", n_draws=20, proper=is_proper, seed=seed + 10**6)
            for is_proper in (True, False)
        )
        single = [proper.completed] * 2
        covered.append([])
        for draws in single, improper.draws, proper.draws:
            first = np.asarray(draws)[:, :, 0]
            low, high = pool(first.mean(axis=1), first.var(axis=1, ddof=1) / 100).interval
            covered[-1].append(low < 0 < high)
    expected = np.array([0.67, 0.84, 0.91])
    standard_error = np.sqrt(expected * (1 - expected) / 400)
    assert (np.abs(np.mean(covered, axis=0) - expected) < 2 * standard_error).all()


def test_draws_differ_only_in_missing_entries_and_keep_their_labels():
    result = multiple_impute(ORANGE, method="pca", n_draws=5, seed=0)
    assert len(result.draws) == 5 and "5 draws of a table of 12 × 8" in repr(result)
    for draw in result.draws:
        pd.testing.assert_frame_equal(draw.mask(ORANGE.isna()), ORANGE, check_exact=True)
    assert_array_equal(np.ptp(np.asarray(result.draws), axis=0) > 0, ORANGE.isna())
    assert_allclose(result.completed, impute_pca(ORANGE).completed)


def test_improper_draws_are_the_fit_plus_the_corrected_noise():
    X, fit = ORANGE.to_numpy(), impute_pca(ORANGE.to_numpy(), scale=False)
    result = multiple_impute(X, method="pca", n_draws=2000, scale=False, proper=False, seed=0)
    variance = np.nansum((X - fit.fitted) ** 2) / (77 - (8 + 2 * 17))
    assert result.noise_variance == pytest.approx(variance)
    squares = (result.draws - fit.fitted)[:, fit.missing] ** 2
    assert squares.mean() == pytest.approx(variance, rel=0.03)


def test_seeded_draws_are_reproducible_and_invariant_to_units():
    X, unit = ORANGE.to_numpy(), np.logspace(-4, 4, 8)
    first, repeated, other = (
        multiple_impute(X, method="pca", n_draws=4, seed=s).draws for s in (1, 1, 2)
    )
    assert (first == repeated).all() and (first != other).any()
    assert_allclose(
        multiple_impute(X * unit, method="pca", n_draws=4, seed=1).draws / unit, first, atol=1e-3
    )


def test_complete_data_a_constant_column_and_an_empty_row():
    complete = simulate_low_rank(10, 4, 0)
    assert (multiple_impute(complete, method="pca", n_draws=3).draws == complete).all()
    X = ORANGE.assign(constant=7.0)
    X.loc[99] = np.nan
    draws = np.asarray(multiple_impute(X, method="pca", n_draws=3, seed=0).draws)
    assert np.isfinite(draws).all() and (draws[:, :, -1] == 7).all()


@pytest.mark.parametrize(
    "X, options, message",
    [
        (ORANGE, {"n_components": 5}, "78 parameters for 77 observed.*at most 4"),
        (ORANGE, {"n_draws": 1}, "n_draws"),
        (ORANGE, {"n_draws": 10**8}, "GB"),
        (ORANGE.assign(once=[1] + [np.nan] * 11), {}, "'once' has one observed value"),
        (np.ones((6, 4)), {}, "constant"),
    ],
)
def test_invalid_input_is_rejected_with_its_cause(X, options, message):
    with pytest.raises(ValueError, match=message):
        multiple_impute(X, method="pca", **options)
