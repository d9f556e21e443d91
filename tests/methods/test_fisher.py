import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import multivariate_normal
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA

from mdalab import fisher, pca
from mdalab.datasets import load_orl, load_wine

WINE = load_wine()
X, Y = WINE.iloc[:, :13].to_numpy(), WINE["cultivar"].to_numpy()


def test_wine_figures_hold_in_any_units_and_with_redundant_columns():
    fit = fisher(X, Y)
    assert fit.eigenvalues.round(2).tolist() == [9.08, 4.13]
    for matrix in (
        X + 1e7,
        X * np.logspace(-8, 8, 13),
        np.c_[X, X[:, 0] + X[:, 1], np.full(178, 0.1)],
    ):
        other = fisher(matrix, Y)
        assert other.shrinkage == 0
        assert_allclose(np.abs(other.scores), np.abs(fit.scores), atol=1e-5)


@pytest.mark.parametrize(("p", "shrinkage"), [(5, None), (5, 0.3), (80, 0.3), (80, 1)])
def test_agrees_with_scikit_learn(p, shrinkage):
    rng, y = np.random.default_rng(0), np.repeat([0, 1, 2], [8, 12, 20])
    matrix, new = rng.normal(size=(2, 40, p)) * rng.uniform(1, 3, p) + y[:, None] / 3
    fit = fisher(matrix, y, shrinkage=shrinkage)
    reference = LDA(solver="lsqr", shrinkage=shrinkage).fit(matrix, y)
    assert_allclose(fit.predict_proba(new), reference.predict_proba(new), atol=1e-9)
    residuals = matrix - fit.means[y]
    expected = ledoit_wolf_shrinkage(residuals, assume_centered=True)
    assert_allclose(fisher(matrix, y, shrinkage="auto").shrinkage, expected)


def test_axes_agree_with_scikit_learn():
    fit, reference = fisher(X, Y), LDA(solver="eigen").fit(X, Y)
    assert_allclose(np.abs(fit.components), np.abs(reference.scalings_.T[:2]), rtol=1e-6)
    assert_allclose(fisher(X, Y, 1).explained_ratio, reference.explained_variance_ratio_[:1])
    assert_allclose(fit.transform(X), fit.scores, atol=1e-10)


def test_is_the_bayes_rule():
    matrix, priors = X[:, :3], {3: 0.7, 1: 0.1, 2: 0.2}
    pooled = sum(np.mean(c == Y) * np.cov(matrix[c == Y].T, ddof=0) for c in priors)
    joint = np.transpose(
        [
            priors[c] * multivariate_normal(matrix[c == Y].mean(0), pooled).pdf(matrix)
            for c in (1, 2, 3)
        ]
    )
    fit = fisher(matrix, Y, priors=priors)
    assert_allclose(fit.predict_proba(matrix), joint / joint.sum(axis=1, keepdims=True))
    assert (fit.predict(matrix) == joint.argmax(axis=1) + 1).all()


def test_is_least_squares_for_two_classes():
    first = Y == 1
    targets = np.where(first, 1 / first.mean(), -1 / (1 - first.mean()))
    slopes = np.linalg.lstsq(X - X.mean(axis=0), targets)[0]
    ratios = fisher(X, first).components[0] / slopes
    assert_allclose(ratios, ratios[0])


@pytest.mark.parametrize("names", [["c", "a", "b"], [(1, 2), (0, 1), (0, 0)], [1, "one", 2.5]])
def test_labels_of_any_type_are_preserved(names):
    y = [names[c - 1] for c in Y]
    assert fisher(X, y).predict(X).tolist() == y


def test_degenerate_classes_are_ordinary_input():
    noise = np.random.default_rng(0).normal(size=(178, 3))
    for matrix, y in [
        (np.c_[noise, Y * 1e-3], Y),
        (np.eye(3), [0, 1, 2]),
        (X[::30], Y[::30]),
        (Y[:, None], Y),
    ]:
        assert (fisher(matrix, y).predict(matrix) == y).all()


@pytest.mark.parametrize(
    ("y", "options", "message"),
    [
        (["a"] * 178, {}, "only one class, 'a'"),
        (Y[1:], {}, "177 labels.*178 rows"),
        ([None, *Y[1:]], {}, "no label in row 0"),
        (WINE["cultivar"][::-1], {}, "another order"),
        (Y, {"n_components": 3}, "at most 2"),
        (Y, {"priors": [0.5, 0.5]}, "3 probabilities"),
        (Y, {"shrinkage": 2}, "shrinkage must"),
    ],
)
def test_invalid_input_error_names_the_cause(y, options, message):
    with pytest.raises(ValueError, match=message):
        fisher(WINE.iloc[:, :13], y, **options)


def test_fisherfaces():
    train, test = load_orl().split()
    tracemalloc.start()
    fit = fisher(train.X, train.person)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6  # a p × p matrix takes 850 MB
    assert np.mean(fit.predict(test.X) == test.person) >= 0.9
    for S, shrinkage, expected in [(160, 0, 0.41), (160, None, 0.905), (40, None, 0.89)]:
        reduced = pca(train.X, S)
        predicted = fisher(reduced.scores, train.person, shrinkage=shrinkage).predict(
            reduced.transform(test.X)
        )
        assert np.mean(predicted == test.person) == pytest.approx(expected, abs=0.011)


def test_column_that_varies_only_by_rounding_error_is_constant():
    total = (X / X.sum(axis=1, keepdims=True)).sum(axis=1)
    assert np.ptp(total) > 0
    assert_allclose(fisher(np.c_[X, total], Y).eigenvalues, fisher(X, Y).eigenvalues)


@pytest.mark.parametrize(("load", "row_count"), [(load_digits, 69), (load_breast_cancer, 35)])
def test_default_does_not_overfit_with_barely_more_rows_than_columns(load, row_count):
    matrix, y = load(return_X_y=True)
    train, test = np.split(np.random.default_rng(0).permutation(len(y)), [row_count])
    default, textbook = (
        np.mean(
            fisher(matrix[train], y[train], shrinkage=shrinkage).predict(matrix[test]) == y[test]
        )
        for shrinkage in (None, 0)
    )
    assert default > max(0.8, textbook + 0.1)


def test_small_example_has_the_textbook_solution():
    # S_w = diag(2, 8) and μ₂ − μ₁ = (3, 3), so w is proportional to (3/2, 3/8).
    fit = fisher([[-1, 0], [1, 0], [3, 1], [3, 5]], [0, 0, 1, 1])
    assert fit.components[0, 0] / fit.components[0, 1] == pytest.approx(4)
