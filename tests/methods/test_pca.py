import tracemalloc

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from mdalab import pca
from mdalab.datasets import load_decathlon
from mdalab.methods._decomposition import decompose, decompose_by_svd

EVENTS = load_decathlon().iloc[:, :10]


@pytest.mark.parametrize("shape", [(30, 5), (6, 40), (7, 7), (5, 1), (40_000, 8)])
@pytest.mark.parametrize("offset", [0, 2.0**40])
def test_agrees_with_scikit_learn_at_any_offset(shape, offset):
    X = np.random.default_rng(0).integers(0, 99, shape) * np.arange(1.0, shape[1] + 1)
    fit = pca(X + offset)
    reference = PCA(fit.n_components, svd_solver="full").fit(X)
    assert_allclose(fit.eigenvalues, reference.explained_variance_, rtol=1e-9)
    assert_allclose(fit.explained_ratio, reference.explained_variance_ratio_, rtol=1e-9)
    assert_allclose(fit.components, reference.components_, atol=1e-8)
    assert_allclose(fit.scores, reference.transform(X), atol=1e-6)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    arrays(np.uint8, array_shapes(min_dims=2, max_dims=2, min_side=2)),
    st.sampled_from([False, True, "range"]),
)
def test_all_components_reconstruct_any_matrix(X, scale):
    fit = pca(X, scale=scale)
    assert_allclose(fit.components @ fit.components.T, np.eye(fit.n_components), atol=1e-8)
    assert_allclose(fit.inverse_transform(fit.scores), X, atol=1e-6)
    assert_allclose(fit.scores.var(axis=0, ddof=1), fit.eigenvalues, atol=1e-6)
    assert np.abs(fit.loadings).max() <= 1 + 1e-8


@pytest.mark.parametrize("shape", [(50, 3), (4, 50)])
def test_small_eigenvalues_are_accurate(shape):
    rng, singular = np.random.default_rng(1), np.array([1, 1e-5, 1e-10])
    left = rng.normal(size=(shape[0], 3))
    U, V = (
        np.linalg.qr(left - left.mean(axis=0))[0],
        np.linalg.qr(rng.normal(size=(shape[1], 3)))[0],
    )
    assert_allclose(pca(U * singular @ V.T, ddof=0).eigenvalues, singular**2 / shape[0], rtol=1e-4)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("order", ["C", "F"])
@pytest.mark.parametrize("entries", ["pixels", "16-bit", "fractions", "one fraction", "outliers"])
def test_a_large_wide_matrix_keeps_double_precision(entries, order, scale):
    X = (
        np.random.default_rng(3).integers(0, 2**16 if entries == "16-bit" else 99, (70, 15_000))
        * 1.0
    )
    if entries == "fractions":
        X /= 255
    if entries == "one fraction":  # below single precision
        X[5, 14_000] += 1e-6
    if entries == "outliers":
        X[::10] += 1000
    Z = (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if scale else 1)
    fit = pca(np.asarray(X, order=order), scale=scale)
    assert_allclose(fit.spectrum, np.linalg.svd(Z, compute_uv=False)[:69] ** 2 / 69, rtol=1e-10)
    assert_allclose(fit.components @ fit.components.T, np.eye(69), atol=1e-10)
    assert_allclose(fit.scores @ fit.components, Z, atol=1e-8)
    assert_allclose(fit.loadings[:9], np.corrcoef(X.T[:9], fit.scores.T)[:9, 9:], atol=1e-10)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.integers(1, 50), st.sampled_from([1, 0.5, 0.1]))
def test_wide_fit_treats_fitted_and_new_rows_equally(seed, bits, step):
    X = np.random.default_rng(seed).integers(-(2**bits), 2**bits, (6, 20)) * step
    fit, size = pca(X).truncated(3), np.abs(X).max()
    assert_allclose(fit.scores, fit.transform(X), atol=1e-12 * size)
    assert_allclose(fit.reconstruct(), fit.reconstruct(X), atol=1e-12 * size)
    assert_allclose(fit.q(), fit.q(X), atol=1e-12 * size**2)


@pytest.mark.parametrize("offset", [0, 30_000])
@pytest.mark.parametrize("last_entry", [7, 7 + 1e-6, 40_000.0, -1e6])
def test_one_outlying_entry_among_pixels_is_not_rounded(offset, last_entry):
    X = np.random.default_rng(0).integers(0, 256, (50, 21_000)) + float(offset)
    X[-1, -1], X[:, 0] = last_entry + offset, 9
    fit, reference = pca(X, 5), PCA(5, svd_solver="full").fit(X)
    assert_allclose(fit.mean, reference.mean_, rtol=1e-13)
    assert_allclose(fit.eigenvalues, reference.explained_variance_, rtol=1e-11)
    assert_allclose(fit.components, reference.components_, atol=1e-11)
    assert_allclose(fit.loadings[-3:], np.corrcoef(X.T[-3:], fit.scores.T)[:3, 3:], atol=1e-10)
    assert not fit.loadings[0].any()


@pytest.mark.parametrize(("entry", "cause"), [(np.nan, "missing values"), (np.inf, "infinity")])
def test_non_finite_entry_among_pixels_is_reported(entry, cause):
    X = np.random.default_rng(0).integers(0, 256, (50, 21_000)).astype(float)
    X[-1, -1] = entry
    with pytest.raises(ValueError, match=cause):
        pca(X, 5)


def test_an_exact_relation_gives_a_zero_eigenvalue():
    fit = pca(EVENTS.assign(both=EVENTS["100m"] + EVENTS["400m"]))
    assert fit.eigenvalues[-1] < 1e-24
    assert_allclose(fit.components.iloc[-1][["100m", "400m", "both"]].abs(), 3**-0.5)


def test_a_wide_matrix_needs_no_square_matrix():
    X = np.random.default_rng(0).normal(size=(10, 20_000))
    tracemalloc.start()
    pca(X, scale=True)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * X.nbytes


def test_decathlon_figures_and_diagnostics():
    fit = pca(EVENTS, 3, scale=True)
    Z, T = (EVENTS - EVENTS.mean()) / EVENTS.std(), fit.scores
    assert fit.eigenvalues.round(4).tolist() == [3.2719, 1.7371, 1.4049]
    assert_allclose(fit.loadings, np.corrcoef(EVENTS.T, T.T)[:10, 10:])
    assert_allclose(fit.cos2.sum(), fit.eigenvalues)
    assert_allclose(fit.contributions, fit.cos2 / fit.eigenvalues)
    assert_allclose(fit.row_contributions, T**2 / (T**2).sum())
    assert_allclose(fit.row_cos2.sum(axis=1), 1 - fit.q() / (Z**2).sum(axis=1))
    assert_allclose(fit.t2(), ((T / T.std()) ** 2).sum(axis=1))
    assert_allclose(fit.q(EVENTS), (((EVENTS - fit.reconstruct()) / EVENTS.std()) ** 2).sum(axis=1))
    assert_allclose(fit.q().sum() / 40, fit.spectrum[3:].sum())
    assert_allclose(pca(EVENTS, 3, scale=EVENTS.std()[::-1]).scores, T)
    assert [fit.components_for(energy) for energy in (0.3, 0.8, 1)] == [1, 5, 10]


def test_columns_are_matched_by_name():
    fit = pca(EVENTS, 2)
    with pytest.warns(UserWarning, match="Ignoring.*'Competition', 'Points', 'Rank'") as warnings:
        pd.testing.assert_frame_equal(fit.transform(load_decathlon().iloc[:, ::-1]), fit.scores)
    assert warnings[0].filename == __file__
    pd.testing.assert_series_equal(fit.transform(EVENTS.loc["Qi"]), fit.scores.loc["Qi"])
    with pytest.raises(ValueError, match=r"lacks.*'Discus'"):
        fit.transform(EVENTS.drop(columns="Discus"))


def test_fit_is_independent_of_later_changes_to_its_input():
    X = EVENTS.to_numpy(copy=True)
    fit = pca(X)
    X[:] = 0
    assert_allclose(fit.scores, pca(EVENTS).scores, atol=1e-9)


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        (EVENTS, {"n_components": 11}, "at most 10"),
        (EVENTS, {"n_components": 0.8}, "an integer"),
        (EVENTS, {"scale": "z"}, "scale must"),
        (EVENTS, {"scale": [0] * 10}, "positive.*'100m'"),
        (EVENTS[:1], {}, "at least two"),
        ([[1, 2], [np.nan, 3], [4, 5]], {}, "missing values.*row 1, column 0"),
        ([[1, 2, 3], [1, np.inf, 3]], {}, "infinity in row 1, column 1"),
        ([[1e200], [0]], {}, "too large"),
        ([[1, 1e200, 2], [3, 0, 4]], {}, "column 1 are too large"),
        ([[1, 1e200, 2], [3, 0, 4]], {"scale": True}, "column 1 are too large"),
        ([[1e154] * 3, [0] * 3], {}, "too large"),
        ([[1, 2, 3], [1, np.nan, 3]], {}, "missing values.*row 1, column 1"),
        ([[1, 2, 3], [1, np.nan, 3]], {"scale": "range"}, "missing values.*row 1, column 1"),
    ],
)
def test_invalid_input_error_names_the_cause(X, options, message):
    with pytest.raises(ValueError, match=message):
        pca(X, **options)


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.integers(0, 2**32), st.integers(2, 30), st.integers(1, 30))
def test_fast_solver_equals_the_svd(seed, n, p):
    X = np.random.default_rng(seed).normal(size=(n, p))
    Z, S = X - X.mean(axis=0), min(n - 1, p)
    for actual, expected in zip(decompose(Z, S), decompose_by_svd(Z, S), strict=True):
        assert_allclose(actual, expected, atol=1e-8)


@pytest.mark.parametrize("scale", [False, True, "range"])
def test_column_that_varies_only_by_rounding_error_is_constant(scale):
    total = EVENTS.div(EVENTS.sum(axis=1), axis=0).sum(axis=1)
    assert total.nunique() > 1
    fit = pca(EVENTS.assign(total=total), 10, scale=scale)
    assert_allclose(fit.eigenvalues, pca(EVENTS, scale=scale).eigenvalues)
    assert_allclose(fit.loadings.loc["total"], 0)
