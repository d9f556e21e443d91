"""Lab 05, exercise `within_scatter`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.shared import compute_covariance, compute_scatter, draw_labelled_rows


@lab.exercise(
    draw_labelled_rows,
    hints=[
        "X[y == c] selects the rows of class c, and np.unique(y) lists the classes.",
        "Centre those rows on their own mean, to get A. Add up A.T @ A over the classes.",
    ],
)
def within_scatter(X: ndarray, y: ndarray) -> ndarray:
    """X is (n, p). y is (n,), integers from 0 to C - 1, in any order.

    Return S_w, (p, p): the pooled scatter, a sum with no divisor.
    """
    Sw = np.zeros((X.shape[1], X.shape[1]))
    for c in np.unique(y):
        A = X[y == c] - X[y == c].mean(axis=0)
        Sw += A.T @ A
    return Sw


@within_scatter.alternative
def solve_alternatively(X: ndarray, y: ndarray) -> Any:
    differences = [x - X[y == c].mean(axis=0) for x, c in zip(X, y, strict=True)]
    return sum(np.outer(difference, difference) for difference in differences)


@within_scatter.mistake("That is the total scatter, about one mean. Centre each class on its own.")
def total_scatter(X: ndarray, y: ndarray) -> ndarray:
    return compute_scatter(X)


@within_scatter.mistake(
    "Each class contributes its covariance, which is its scatter divided by n_c. A scatter has no "
    "divisor."
)
def covariances_added(X: ndarray, y: ndarray) -> Any:
    return sum(compute_covariance(X[y == c]) for c in np.unique(y))


@within_scatter.mistake(
    "Each class's scatter is divided by n_c − 1, as in np.cov. A scatter has no divisor."
)
def np_covs_added(X: ndarray, y: ndarray) -> Any:
    return sum(np.cov(X[y == c].T) for c in np.unique(y))


@within_scatter.mistake(
    "Each class's scatter is n_c / (n_c − 1) times too large. That happens when np.cov, which "
    "divides by n_c − 1, is multiplied by n_c: use ddof=0."
)
def np_covs_weighted(X: ndarray, y: ndarray) -> Any:
    return sum(np.sum(y == c) * np.cov(X[y == c].T) for c in np.unique(y))


@within_scatter.mistake("That is the pooled covariance. The scatter has no divisor.")
def within_divided(X: ndarray, y: ndarray) -> Any:
    return sum(compute_scatter(X[y == c]) for c in np.unique(y)) / (len(X) - len(np.unique(y)))


@within_scatter.mistake(
    "Your result is the scatter of the last class alone. That happens when a loop overwrites the "
    "total, or resets it, at each class."
)
def last_class_only(X: ndarray, y: ndarray) -> ndarray:
    return compute_scatter(X[y == y.max()])


@within_scatter.mistake(
    "The last class is missing. The labels run from 0 to y.max(), inclusive, so range(y.max()) "
    "would stop one short."
)
def within_one_class_short(X: ndarray, y: ndarray) -> Any:
    return sum(compute_scatter(X[y == c]) for c in range(y.max()))


@within_scatter.mistake(
    "Each class's covariance is weighted by n, not by its size n_c. That size is np.sum(y == c), "
    "whereas len(y == c) counts all n rows."
)
def within_weighted_by_n(X: ndarray, y: ndarray) -> Any:
    return sum(len(y == c) * compute_covariance(X[y == c]) for c in np.unique(y))


@within_scatter.mistake(
    "Each class's scatter is n_c times too large. That happens when a scatter, which is already a "
    "sum, is multiplied by n_c, or when a loop runs over y in place of np.unique(y)."
)
def once_a_row(X: ndarray, y: ndarray) -> Any:
    return sum(compute_scatter(X[y == c]) for c in y)
