"""Lab 05, exercise `between_scatter`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.shared import (
    compute_class_means,
    compute_covariance,
    draw_labelled_rows,
)
from mdalab.exercises.fisher.within_scatter import within_scatter


@lab.exercise(
    draw_labelled_rows,
    hints=[
        "For each class you need its size, and v: its mean minus the mean of all the rows.",
        "np.outer(v, v) is the p × p matrix vvᵀ. Multiply it by the size, and add up.",
    ],
)
def between_scatter(X: ndarray, y: ndarray) -> ndarray:
    """X is (n, p). y is (n,), integers from 0 to C - 1, in any order.

    Return S_b, (p, p), with each class weighted by its size and no divisor.
    """
    Sb = np.zeros((X.shape[1], X.shape[1]))
    for c in np.unique(y):
        difference = X[y == c].mean(axis=0) - X.mean(axis=0)
        Sb += np.sum(y == c) * np.outer(difference, difference)
    return Sb


@between_scatter.alternative
def solve_alternatively(X: ndarray, y: ndarray) -> Any:
    return len(X) * np.cov(X.T, ddof=0) - within_scatter(X, y)


@between_scatter.mistake("The class sizes are missing. Multiply each class's term by n_c.")
def without_sizes(X: ndarray, y: ndarray) -> ndarray:
    differences = compute_class_means(X, y) - X.mean(axis=0)
    return differences.T @ differences


@between_scatter.mistake(
    "You measured from the mean of the class means. μ is the mean of all the rows, which differs "
    "when the classes have different sizes."
)
def mean_of_means(X: ndarray, y: ndarray) -> ndarray:
    differences = compute_class_means(X, y)[y] - compute_class_means(X, y).mean(axis=0)
    return differences.T @ differences


@between_scatter.mistake(
    "That is one number, the trace of S_b, not the p × p matrix. For a vector v, v @ v.T is a dot "
    "product; np.outer(v, v) is the matrix."
)
def inner_product(X: ndarray, y: ndarray) -> Any:
    return np.trace(between_scatter(X, y))


@between_scatter.mistake(
    "Every entry of your matrix is the trace of S_b. That happens when each class adds a dot "
    "product, such as v @ v.T for a vector v, in place of np.outer(v, v)."
)
def inner_product_spread(X: ndarray, y: ndarray) -> Any:
    return np.zeros((X.shape[1], X.shape[1])) + np.trace(between_scatter(X, y))


@between_scatter.mistake("You weighted by the proportions n_c / n. Use the sizes n_c themselves.")
def by_proportions(X: ndarray, y: ndarray) -> ndarray:
    return compute_covariance(compute_class_means(X, y)[y])


@between_scatter.mistake(
    "The last class is missing. The labels run from 0 to y.max(), inclusive, so range(y.max()) "
    "would stop one short."
)
def between_one_class_short(X: ndarray, y: ndarray) -> ndarray:
    differences = compute_class_means(X, y)[y[y < y.max()]] - X.mean(axis=0)
    return differences.T @ differences


@between_scatter.mistake(
    "Every class is weighted by n, not by its size n_c. That size is np.sum(y == c), whereas "
    "len(y == c) counts all n rows."
)
def between_weighted_by_n(X: ndarray, y: ndarray) -> ndarray:
    differences = compute_class_means(X, y) - X.mean(axis=0)
    return len(y) * differences.T @ differences


@between_scatter.mistake(
    "Each class is weighted by n_c², not n_c. That happens when n_c is inside the outer product, "
    "or is applied twice."
)
def sizes_squared(X: ndarray, y: ndarray) -> Any:
    differences = (compute_class_means(X, y) - X.mean(axis=0)) * np.bincount(y)[:, None]
    return differences.T @ differences


@between_scatter.mistake(
    "Your μ is one mean for the whole matrix. Give mean() the argument axis=0."
)
def one_overall_number(X: ndarray, y: ndarray) -> Any:
    differences = compute_class_means(X, y)[y] - X.mean()
    return differences.T @ differences
