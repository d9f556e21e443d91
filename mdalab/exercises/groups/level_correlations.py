"""Lab 10, exercise `level_correlations`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.multilevel_parts import multilevel_parts
from mdalab.exercises.groups.shared import (
    draw_multilevel_matrix,
    standardise_columns,
)


def draw_cases(rng: Generator) -> list[Case]:
    matrices = [
        draw_multilevel_matrix(rng, sizes, 2)
        for sizes in [(2, 4, 3), (5, 2, 9, 3), (2, 8, 3, 4, 6)]
    ]
    return [(X[:, 0], X[:, 1], labels) for X, labels in matrices]


@lab.exercise(
    draw_cases,
    same=each(total=close(), between=close(), within=close()),
    hints=[
        "np.column_stack([x, y]) is an (n, 2) matrix that multilevel_parts can decompose.",
        "np.corrcoef(M.T)[0, 1] is the correlation of the two columns of M. Apply it three times.",
    ],
)
def level_correlations(x: ndarray, y: ndarray, labels: ndarray) -> tuple[float, float, float]:
    """x, y and labels are (n,). Return three correlations, each over all n rows.

    In order: that of x and y, that of their between parts, and that of their within parts.
    """
    X = np.column_stack([x, y])
    _, between, within = multilevel_parts(X, labels)
    return np.corrcoef(X.T)[0, 1], np.corrcoef(between.T)[0, 1], np.corrcoef(within.T)[0, 1]


@level_correlations.alternative
def solve_alternatively(x: ndarray, y: ndarray, labels: ndarray) -> Any:
    _, between, within = multilevel_parts(np.array([x, y]).T, labels)
    return [standardise_columns(M).prod(axis=1).mean() for M in (between + within, between, within)]


@level_correlations.mistake(
    "Your between correlation counts each group once. Use all n rows of the between part, "
    "so that a group counts by its size."
)
def groups_unweighted(x: ndarray, y: ndarray, labels: ndarray) -> Any:
    total, _, within = level_correlations(x, y, labels)
    means = [[x[labels == label].mean(), y[labels == label].mean()] for label in set(labels)]
    return total, np.corrcoef(means, rowvar=False)[0, 1], within


@level_correlations.mistake(
    "You averaged the groups' separate correlations. Take one correlation, over all n rows "
    "of the within part."
)
def correlations_averaged(x: ndarray, y: ndarray, labels: ndarray) -> Any:
    separate = [np.corrcoef(x[labels == label], y[labels == label])[0, 1] for label in set(labels)]
    return *level_correlations(x, y, labels)[:2], np.mean(separate)


@level_correlations.mistake("The last two are swapped. The order is total, between, within.")
def levels_swapped(x: ndarray, y: ndarray, labels: ndarray) -> Any:
    total, between, within = level_correlations(x, y, labels)
    return total, within, between


@level_correlations.mistake("Those are covariances. np.corrcoef gives correlations.")
def covariances_returned(x: ndarray, y: ndarray, labels: ndarray) -> Any:
    _, between, within = multilevel_parts(np.column_stack([x, y]), labels)
    return [np.cov(M.T)[0, 1] for M in (between + within, between, within)]


@level_correlations.mistake(
    "Those are squared correlations. Return the correlations, with their signs."
)
def correlations_squared(x: ndarray, y: ndarray, labels: ndarray) -> Any:
    return np.square(level_correlations(x, y, labels))


@level_correlations.mistake(
    "Your correlations are n / (n − 1) times too large. That happens when the covariances divide "
    "by n − 1, as np.cov does, and the standard deviations by n."
)
def divisors_mixed(x: ndarray, y: ndarray, labels: ndarray) -> Any:
    return np.array(level_correlations(x, y, labels)) * len(x) / (len(x) - 1)
