import dataclasses
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from mdalab import impute_mixed, impute_pca, pca
from mdalab.methods._convergence import ConvergenceWarning
from tests.oracle.answers import TABLES, R, get_missing_entries
from tests.oracle.simulated import remove_entries, simulate_growth, simulate_low_rank

pytestmark = pytest.mark.filterwarnings("error")
ORANGE = TABLES["orange"]
OPTIONS = {"regularized": {}, "unscaled": {"scale": False}, "em": {"method": "em"}}
few_examples = settings(max_examples=15, deadline=None, derandomize=True)


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize(
    "case", ["regularized/1", "regularized/2", "regularized/3", "unscaled/2", "em/1"]
)
def test_defaults_match_missmda_within_the_tolerance(name, case):
    X, (kind, S) = TABLES[name], case.split("/")
    result = impute_pca(X, int(S), **OPTIONS[kind])
    deviations = get_missing_entries(np.broadcast_to(X.std(), X.shape), X.isna())
    errors = (get_missing_entries(result.completed, X.isna()) - R[f"{name}/{case}"]) / deviations
    assert result.converged and np.abs(errors).max() < 1e-4


def test_fitted_values_match_missmda():
    assert_allclose(impute_pca(ORANGE).fitted.T.to_numpy().ravel(), R["orange/fitted/2"], atol=1e-4)


@pytest.mark.parametrize("noise, percentages", [("mean", [71.34, 17.16]), ("dof", [71.33, 16.94])])
def test_orange_explained_variance(noise, percentages):
    completed = impute_pca(ORANGE, noise=noise).completed
    assert_allclose(100 * pca(completed, 2, scale=True).explained_ratio, percentages, atol=0.005)


def test_orange_first_row():
    imputed = impute_pca(ORANGE).completed.iloc[0][ORANGE.iloc[0].isna()]
    assert_allclose(imputed, [4.0770, 5.5274, 4.1776, 5.7117], atol=1e-4)


def test_em_overfits_more_than_the_regularized_fit():
    errors = {"em": [], "regularized": []}
    for seed in range(30):
        truth = simulate_low_rank(41, 6, seed, noise=0.5)
        X = remove_entries(truth, 0.5, seed)
        for method, method_errors in errors.items():
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                squares = (impute_pca(X, method=method).fitted - truth) ** 2
            method_errors.append([squares[~np.isnan(X)].mean(), squares[np.isnan(X)].mean()])
    em, regularised = np.array(errors["em"]), np.array(errors["regularized"])
    assert np.mean(em[:, 0] < regularised[:, 0]) > 0.9
    assert np.mean(em[:, 1] > regularised[:, 1]) > 0.9
    assert np.median(em[:, 1]) > 1.5 * np.median(regularised[:, 1])


@few_examples
@given(st.integers(0, 10_000), st.sampled_from([(30, 6), (8, 20)]))
def test_result_is_invariant_to_order_and_units(seed, shape):
    X, rng = (
        remove_entries(simulate_low_rank(*shape, seed), 0.15, seed),
        np.random.default_rng(seed),
    )
    order = np.ix_(rng.permutation(shape[0]), rng.permutation(shape[1]))
    unit = rng.choice([-1, 1], shape[1]) * 10 ** rng.uniform(-9, 9, shape[1])
    actual = impute_pca(((X + 7) * unit)[order]).completed / unit[order[1]] - 7
    assert_allclose(actual, impute_pca(X).completed[order], atol=2e-4)


def test_observed_values_labels_and_input_are_preserved():
    X = ORANGE.mul(np.pi).assign(zero=[0.0, -0.0, np.nan] * 4)
    original = X.copy()
    result = impute_pca(X)
    observed = X.notna().to_numpy()
    assert result.completed.to_numpy()[observed].tobytes() == X.to_numpy()[observed].tobytes()
    for table in result.completed, result.fitted:
        assert table.index.equals(X.index) and table.columns.equals(X.columns)
    assert_array_equal(result.missing, ~observed)
    pd.testing.assert_frame_equal(X, original)


def test_completed_table_keeps_each_dtype():
    X = ORANGE.astype({"Acid": "float32", "Sweet": "Float64"}).assign(
        large=np.arange(12) ** 2 * 2**54 + 1,
        score=pd.array([1, 5, None, 4] * 3, dtype="Int8"),
        flag=pd.array([True, None, False] * 4, dtype="boolean"),
    )
    completed = impute_pca(X).completed
    assert completed.notna().all(axis=None)
    pd.testing.assert_frame_equal(completed.mask(X.isna()), X, check_exact=True)


def test_result_is_frozen_and_has_a_summary():
    result = impute_pca(ORANGE)
    assert "19 missing values" in repr(
        result
    ) and f"converged in {len(result.history)} steps" in repr(result)
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.converged = False


def test_iteration_limit_warns():
    with pytest.warns(ConvergenceWarning, match="did not converge") as caught:
        result = impute_pca(ORANGE, max_iterations=3)
    assert caught[0].filename == __file__
    assert not result.converged and len(result.history) == 3 and "NOT converged" in repr(result)


@pytest.mark.parametrize("column", [[0.1] * 11 + [np.nan], [np.nan] * 11 + [0.1]])
@pytest.mark.parametrize("scale", [True, False])
def test_constant_column_is_imputed_without_changing_the_fit(column, scale):
    result = impute_pca(ORANGE.assign(extra=column), scale=scale)
    assert (result.completed["extra"] == 0.1).all() and (result.fitted["extra"] == 0.1).all()
    assert_allclose(result.completed.iloc[:, :8], impute_pca(ORANGE, scale=scale).completed)


def test_offset_dtypes_zero_rank_and_empty_row():
    X = ORANGE.to_numpy()
    expected = impute_pca(X).completed
    assert_allclose(impute_pca(X + 1e9).completed - 1e9, expected, atol=1e-4)
    assert_allclose(impute_pca(ORANGE.astype("Float64")).completed.to_numpy(float), expected)
    assert_allclose(impute_pca(X, 0).completed, ORANGE.fillna(ORANGE.mean()))
    assert_array_equal(impute_pca([[1, None, 3]] * 5 + [[1, 2, 3]]).completed, [[1, 2, 3]] * 6)

    padded = impute_pca(np.vstack([X, np.full(8, np.nan)])).completed
    assert_allclose(padded[-1], padded.mean(axis=0), atol=1e-4)

    pixels = np.random.default_rng(0).integers(256, size=(9, 4), dtype=np.uint8)
    result = impute_pca(pixels, method="em", scale=False)
    assert result.converged
    assert_array_equal(result.completed, pixels)
    assert_allclose(result.fitted, pca(pixels, 2).reconstruct())


def test_matrix_of_exact_rank_is_recovered():
    truth = simulate_low_rank(20, 5, 0, rank=1, noise=0)
    X = truth.copy()
    X[[2, 7], [0, 3]] = np.nan
    assert_allclose(impute_pca(X, 1).completed, truth, atol=1e-4)
    assert_allclose(impute_pca(truth, 3).fitted, truth, atol=1e-6)  # eigenvalues of 0 are kept


@pytest.mark.parametrize(
    "X, options, message",
    [
        (ORANGE.assign(taste="sweet"), {}, "'taste'.*text"),
        (ORANGE.assign(infinite=np.inf), {}, "infinity.*'infinite'"),
        (ORANGE.assign(empty=np.nan), {}, "'empty'.*no observed value"),
        (ORANGE.assign(juice_id=range(12)), {}, "'juice_id' identifies the rows"),
        (ORANGE * 1e200, {}, "too large or too small"),
        (ORANGE * 1e-200, {}, "too large or too small"),
        (ORANGE * ([1e9] + [1] * 7), {"scale": False}, "scale=True"),
        (ORANGE, {"n_components": 8}, "at most 7"),
        (ORANGE.T, {"n_components": 7}, "at most 6"),
        (ORANGE, {"n_components": 1.5}, "n_components must be an integer"),
        (ORANGE, {"n_components": -1}, "n_components must be an integer"),
        (ORANGE, {"method": "ridge"}, "method must be one of"),
        (ORANGE, {"noise": "none"}, "noise must be one of"),
        (ORANGE, {"tolerance": np.nan}, "tolerance"),
        (ORANGE, {"max_iterations": 0}, "max_iterations"),
    ],
)
def test_invalid_input_is_rejected_with_its_cause(X, options, message):
    with pytest.raises(ValueError, match=message):
        impute_pca(X, **options)


@pytest.mark.parametrize("shape", [(5000, 50), (50, 5000)])
def test_peak_memory_is_a_few_copies_of_the_matrix(shape):
    X = remove_entries(simulate_low_rank(*shape, 0), 0.1, 0)
    tracemalloc.start()
    impute_pca(X)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4.5 * X.nbytes


@pytest.mark.parametrize("impute", [impute_pca, impute_mixed])
def test_non_negative_column_gets_no_negative_value(impute):
    table = simulate_growth(seed=0).select_dtypes("number")
    table["centred"] = table["volume"] - table["volume"].mean()
    result, unclipped = impute(table), impute(table, clip_negative=False).completed
    assert (unclipped[["volume", "centred"]] < 0).mean().min() > 0.1
    expected = unclipped.assign(volume=unclipped["volume"].clip(lower=0))
    pd.testing.assert_frame_equal(result.completed, expected)
    assert_allclose(result.transform(table), expected, atol=0.01)
    assert result.transform(table.assign(age=-1.0))["age"].eq(-1).all()  # observed, so not clipped


def test_few_observed_values_do_not_imply_a_sign():
    x = np.arange(-5.0, 20)
    X = np.column_stack([x, np.where(x > 0, x, np.nan)])  # 19 observed values
    assert_allclose(impute_pca(X, 1).completed[:, 1], x, atol=0.01)
