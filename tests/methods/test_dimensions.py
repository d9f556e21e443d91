import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
import tqdm.auto
from numpy.testing import assert_allclose, assert_array_equal
from threadpoolctl import threadpool_limits

from mdalab import choose_dimensions, datasets, impute_mixed, impute_pca
from mdalab.methods import _batching, _progress
from mdalab.methods._cross_validation import split_folds
from mdalab.methods._encoding import encode_table
from mdalab.methods._standardization import standardize
from mdalab.methods.shrinkage import count_parameters
from tests.oracle.answers import TABLES, R
from tests.oracle.simulated import remove_entries, simulate_low_rank

pytestmark = pytest.mark.filterwarnings("error")
ORANGE = TABLES["orange"]
METHODS = ["gcv", "acv", "loo", "kfold"]


def choose_quietly(*arguments, **options):
    """`choose_dimensions` without its warning that the best S is the largest tried."""
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The error is lowest at")
        return choose_dimensions(*arguments, **options)


def simulate_categories(X):
    """Bin each column of X at its terciles."""
    return pd.DataFrame(X).apply(pd.qcut, q=3, labels=["low", "middle", "high"])


@pytest.mark.parametrize(
    "method, expected, best",
    [
        ("acv", [0.8675, 0.8171, 0.8660, 0.9767, 1.2691], 2),
        ("gcv", [0.8956, 0.8857, 0.8767, 0.8890, 0.9877], 3),
    ],
)
def test_decathlon_criteria(method, expected, best):
    result = choose_dimensions(datasets.load_decathlon().iloc[:, :10], method=method)
    assert_allclose(result.criterion[1:], expected, atol=5e-5)
    assert result.best == best


@pytest.mark.parametrize("name", TABLES)
def test_gcv_matches_missmda(name):
    X = TABLES[name]
    N, criterion = X.count().sum(), choose_quietly(X, 3).criterion
    assert_allclose(criterion[1:], R[f"{name}/gcv"][1:], rtol=1e-4)
    # At S = 0 missMDA does not count the p means, as it does at every other S.
    assert criterion[0] * ((N - X.shape[1]) / N) ** 2 == pytest.approx(R[f"{name}/gcv"][0])


def test_gcv_and_leave_one_out_differ_on_orange():
    gcv, loo = choose_dimensions(ORANGE), choose_dimensions(ORANGE, method="loo")
    assert_allclose(loo.criterion[:4], R["orange/loo"], rtol=1e-3)
    assert (gcv.best, loo.best) == (2, 3)
    assert_allclose(loo.criterion[2:4], [0.55, 0.535], atol=0.005)
    # Starting the refits from the full fit, which depends on the held-out value, would give 0.84.
    assert loo.criterion[4] == pytest.approx(0.96, abs=0.02)
    assert gcv.criterion[5] == loo.criterion[5] == np.inf  # 78 parameters for 77 entries
    assert "GCV chooses S = 2" in repr(gcv) and "ruled out" in repr(gcv)


def test_acv_and_trace_match_the_explicit_smoother():
    (n, p), S, X = (7, 4), 2, simulate_low_rank(7, 4, 0)
    U, _, Vt = np.linalg.svd(X - X.mean(axis=0))
    row_projector, column_projector = U[:, :S] @ U[:, :S].T + 1 / n, Vt[:S].T @ Vt[:S]
    P = (
        np.kron(column_projector, np.eye(n))
        + np.kron(np.eye(p), row_projector)
        - np.kron(column_projector, row_projector)
    )
    x = X.ravel(order="F")
    assert np.trace(P) == pytest.approx(count_parameters(n, p, S))
    expected = np.mean(((x - P @ x) / (1 - P.diagonal())) ** 2)
    assert choose_quietly(X, S, method="acv", scale=False).criterion[S] == pytest.approx(expected)


@pytest.mark.parametrize("method", ["loo", "kfold"])
def test_batched_refits_match_separate_imputations(method, monkeypatch):
    monkeypatch.setattr(_batching, "BATCH_ENTRIES", 200)
    X = 3 * remove_entries(simulate_low_rank(10, 5, 1), 0.1, 1)
    folds = split_folds(
        standardize(encode_table(X), False), 7 if method == "kfold" else None, seed=0
    )
    errors = np.full(X.size, np.nan)
    for fold in folds:
        incomplete = X.copy()
        incomplete.flat[fold] = np.nan
        errors[fold] = (impute_pca(incomplete, 1, scale=False).completed - X).flat[fold]
    assert_array_equal(np.isnan(errors), np.isnan(X).ravel())  # every observed entry was held out
    result = choose_quietly(X, 1, method=method, scale=False, n_folds=7, seed=0)
    assert result.criterion[1] == pytest.approx(np.nanmean(errors**2), rel=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_true_rank_is_found_in_any_units(method):
    X = remove_entries(simulate_low_rank(30, 10, 3, noise=0.3), 0.05, 3)
    result = choose_dimensions(X, 3, method=method, seed=0)
    assert result.best == 2
    rescaled = choose_dimensions((X + 50) * np.logspace(-6, 6, 10), 3, method=method, seed=0)
    assert_allclose(rescaled.criterion, result.criterion, rtol=1e-3)


@pytest.mark.parametrize("method", ["gcv", "acv", "loo"])
def test_criterion_is_invariant_to_order(method):
    forward, backward = (
        choose_quietly(X, 2, method=method) for X in (ORANGE, ORANGE.iloc[::-1, ::-1])
    )
    assert_allclose(forward.criterion, backward.criterion, rtol=1e-3)


def test_seed_determines_the_folds():
    a, b, c = (choose_quietly(ORANGE, 2, method="kfold", seed=s).criterion for s in (1, 1, 2))
    assert (a == b).all() and (a != c).all()


@pytest.mark.parametrize("method", METHODS)
def test_degenerate_columns_give_a_finite_criterion(method):
    missing = [np.nan] * 10
    X = ORANGE.assign(
        constant=1, once=[*missing, np.nan, 2], twice=[*missing, 1, 2], spike=[0] * 11 + [1]
    )
    X.loc[99] = np.nan
    assert np.isfinite(choose_quietly(X, 2, method=method, seed=0).criterion).all()


def test_booleans_beside_numbers_are_numbers():
    X = ORANGE.assign(is_sweet=ORANGE["Sweet"] > 5)
    assert_allclose(choose_dimensions(X).criterion, choose_dimensions(X.astype(float)).criterion)


def test_narrow_and_noise_free_matrices():
    assert len(choose_quietly(simulate_low_rank(20, 3, 0)).criterion) == 3
    assert choose_dimensions(simulate_low_rank(20, 6, 0, noise=0)).best == 2


@pytest.mark.parametrize(
    "X, options, message",
    [
        (ORANGE, {"method": "aic"}, "'gcv', 'acv', 'loo', 'kfold'"),
        (ORANGE, {"max_components": -1}, "max_components"),
        (ORANGE, {"n_folds": 1}, "n_folds"),
        (np.ones((5, 3)), {}, "constant"),
        (datasets.load_ozone(), {"method": "gcv"}, "'vent' is categorical.*'kfold'"),
        (datasets.load_ozone(), {"scale": False}, "'vent' is categorical.*scale=True"),
    ],
)
def test_invalid_input_is_rejected_with_its_cause(X, options, message):
    with pytest.raises(ValueError, match=message):
        choose_dimensions(X, **options)


def test_leave_one_out_has_bounded_memory():
    X = simulate_low_rank(400, 5, 0)  # its 2,000 refits would take 32 MB at once
    tracemalloc.start()
    choose_quietly(X, 1, method="loo")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8e6


def test_thread_count_does_not_change_the_criterion():
    X = remove_entries(simulate_low_rank(60, 10, 2), 0.1, 1)  # three batches
    with threadpool_limits(1):
        expected = choose_quietly(X, 2, method="loo").criterion
    with threadpool_limits(2):
        assert_allclose(choose_quietly(X, 2, method="loo").criterion, expected, rtol=1e-12)


@pytest.mark.parametrize("method", ["gcv", "acv", "kfold"])
def test_default_search_continues_past_five_components(method):
    X = simulate_low_rank(150, 24, 0, rank=9, noise=0.1)
    result = choose_dimensions(X, method=method, n_folds=5, seed=0)
    assert result.best in (9, 10) and not result.at_upper_bound
    assert len(result.criterion) == result.best + 3


@pytest.mark.parametrize(
    "p, max_components, advice", [(24, 2, "Omit max_components"), (3, None, "no larger S")]
)
def test_minimum_at_the_upper_bound_is_reported(p, max_components, advice):
    X = simulate_low_rank(150, p, 0, rank=min(p - 1, 9), noise=0.01)
    with pytest.warns(UserWarning, match=f"S = 2, the largest S tried.*{advice}") as caught:
        result = choose_dimensions(X, max_components)
    assert caught[0].filename == __file__
    assert result.at_upper_bound and "still decreases at S = 2" in repr(result)


@pytest.mark.parametrize("method", ["loo", "kfold"])
def test_mixed_criterion_matches_separate_imputations(method):
    X = simulate_low_rank(15, 4, 0)
    table = pd.concat([pd.DataFrame(X).iloc[:, :2], simulate_categories(X).iloc[:, 2:]], axis=1)
    table.iloc[0, 0] = table.iloc[1, 2] = np.nan
    matrix = standardize(encode_table(table))
    indicators = pd.get_dummies(table.iloc[:, 2:]).to_numpy(float, copy=True)
    expanded = np.hstack([table.iloc[:, :2], indicators])
    expanded[1, 2:5] = np.nan
    variables = np.array([0, 1, 2, 2, 2, 3, 3, 3])
    variances = np.bincount(variables, np.nanvar(expanded, axis=0, ddof=1))[variables]
    errors = np.zeros(expanded.shape)
    for fold in split_folds(matrix, 6 if method == "kfold" else None, seed=0):
        held_out = np.zeros(table.shape, dtype=bool)
        held_out[fold // 8, variables[fold % 8]] = True
        result = impute_mixed(table.mask(held_out), 1)
        predicted = np.hstack([result.completed.iloc[:, :2], result.memberships])
        errors += np.where(held_out[:, variables], (predicted - expanded) ** 2 / variances, 0)
    actual = choose_quietly(table, 1, method=method, n_folds=6, seed=0).criterion[1]
    assert actual == pytest.approx(errors.sum() / table.count().sum(), rel=1e-3)


def test_categorical_default_separates_structure_from_independence():
    rng = np.random.default_rng(0)
    classes = np.tile(rng.integers(4, size=(200, 1)), 8)  # four classes span three dimensions
    independent = rng.integers(4, size=classes.shape)
    dependent = np.where(rng.random(classes.shape) < 0.8, classes, independent)
    for codes, expected in (dependent, 3), (independent, 0):
        result = choose_dimensions(np.array(list("abcd"))[codes], n_folds=5, seed=0)
        assert (result.best, result.method) == (expected, "kfold")
        assert result.criterion[0] == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize("method", METHODS)
def test_search_shows_one_progress_bar(method, monkeypatch):
    labels = []

    class RecordingBar(tqdm.auto.tqdm):
        def __init__(self, **options):
            labels.append(options["desc"])
            super().__init__(**options)

    monkeypatch.setattr(tqdm.auto, "tqdm", RecordingBar)
    monkeypatch.setattr(_progress, "DISPLAY_DELAY_SECONDS", -1)
    choose_dimensions(ORANGE, method=method, seed=0)
    impute_pca(ORANGE)  # the search has released the bar
    assert len(labels) == 2 and labels[1] == "Imputing"
