"""Lab 10, exercise `multilevel_parts`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each
from mdalab.exercises.cases import table
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.shared import (
    centre_columns,
    draw_multilevel_matrix,
)


def draw_cases(rng: Generator) -> list[Case]:
    """The first case has sorted labels from 0, and the third a group of one row."""
    return [
        (table(rng, 5, 2), np.array([0, 0, 0, 1, 1])),
        draw_multilevel_matrix(rng, (2, 4, 3), 3),
        draw_multilevel_matrix(rng, (3, 1, 2), 6),
        draw_multilevel_matrix(rng, (5, 2, 7, 3), 4),
    ]


@lab.exercise(
    draw_cases,
    same=each(mean=close(), between=close(), within=close()),
    hints=[
        "Build an (n, p) array whose row i is the mean of the group of row i.",
        "For each label in np.unique(labels), assign X[labels == label].mean(axis=0) to those "
        "rows.",
        "between is that array minus the overall mean, and within is X minus that array.",
    ],
)
def multilevel_parts(X: ndarray, labels: ndarray) -> tuple[ndarray, ndarray, ndarray]:
    """X is (n, p). labels is (n,): the integer label of each row's group, in any order.

    Return (mean, between, within), of shapes (p,), (n, p) and (n, p), which add up to X.
    """
    mean, group_means = X.mean(axis=0), np.empty(X.shape)
    for label in np.unique(labels):
        group_means[labels == label] = X[labels == label].mean(axis=0)
    return mean, group_means - mean, X - group_means


@multilevel_parts.alternative
def solve_alternatively(X: ndarray, labels: ndarray) -> Any:
    same_group = labels[:, None] == labels
    between = same_group @ centre_columns(X) / same_group.sum(axis=1, keepdims=True)
    return [list(X.mean(axis=0)), between, centre_columns(X) - between]


@multilevel_parts.mistake(
    "Your overall mean is the mean of the group means. The groups differ in size: take the "
    "mean of all the rows."
)
def mean_of_group_means(X: ndarray, labels: ndarray) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    offset = between[np.unique(labels, return_index=True)[1]].mean(axis=0)
    return mean + offset, between - offset, within


@multilevel_parts.mistake(
    "Your between part holds the group means themselves. Subtract the overall mean from them."
)
def between_not_centred(X: ndarray, labels: ndarray) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    return mean, between + mean, within


@multilevel_parts.mistake(
    "Your within part is each row minus the overall mean. Subtract the mean of the row's "
    "own group instead."
)
def within_from_overall_mean(X: ndarray, labels: ndarray) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    return mean, between, between + within


@multilevel_parts.mistake(
    "Your within part still contains the overall mean, as X − between does. It should be each row "
    "minus its group's mean."
)
def within_keeps_mean(X: ndarray, labels: ndarray) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    return mean, between, within + mean


@multilevel_parts.mistake(
    "Your between part has one row for each group. Repeat it for each member, so that it is (n, p)."
)
def one_row_per_group(X: ndarray, labels: ndarray) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    return mean, between[np.unique(labels, return_index=True)[1]], within


@multilevel_parts.mistake(
    "You returned the rows group by group. Keep the order of X's rows: the labels need not "
    "be sorted."
)
def sorted_by_group(X: ndarray, labels: ndarray) -> Any:
    order = np.argsort(labels, kind="stable")
    return multilevel_parts(X[order], labels[order])


@multilevel_parts.mistake("The two parts are swapped. The order is mean, between, within.")
def parts_swapped(X: ndarray, labels: ndarray) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    return mean, within, between


@multilevel_parts.mistake(
    "Your within part has the overall mean subtracted too. It is each row minus its group's "
    "mean, and nothing else."
)
def mean_subtracted_twice(X: ndarray, labels: ndarray) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    return mean, between, within - mean


@multilevel_parts.mistake(
    "Your between part has the wrong sign. It is the group's mean minus the overall mean."
)
def between_negated(X: ndarray, labels: ndarray) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    return mean, -between, within
