"""Lab 10, exercise `group_contributions`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.shared import (
    draw_labels,
)


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (rotation(rng, 3)[:1], np.array([0, 0, 1])),
        (rotation(rng, 6)[:2], draw_labels(rng, (1, 3, 2))),
        (rotation(rng, 7)[:3], draw_labels(rng, (2, 4, 1))),
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "np.unique(groups) lists the labels in increasing order.",
        "axes[:, groups == label] keeps the columns of one group.",
        "Square those entries and add along each row: one total for each axis.",
    ],
)
def group_contributions(axes: ndarray, groups: ndarray) -> ndarray:
    """axes is (S, p), one unit axis a row. groups is (p,): the integer label of each column.

    Return (G, S): each group's contribution to each axis, between 0 and 1, with the groups in
    increasing order of label.
    """
    return np.array([(axes[:, groups == label] ** 2).sum(axis=1) for label in np.unique(groups)])


@group_contributions.alternative
def solve_alternatively(axes: ndarray, groups: ndarray) -> Any:
    return [[axis**2 @ (groups == label) for axis in axes] for label in sorted(set(groups))]


@group_contributions.mistake(
    "You added the entries themselves. A column's contribution is the square of its entry."
)
def not_squared(axes: ndarray, groups: ndarray) -> Any:
    return [axes[:, groups == label].sum(axis=1) for label in np.unique(groups)]


@group_contributions.mistake("You added first and squared afterwards. Square each entry, then add.")
def squared_last(axes: ndarray, groups: ndarray) -> Any:
    return [axes[:, groups == label].sum(axis=1) ** 2 for label in np.unique(groups)]


@group_contributions.mistake(
    "You averaged over the group's columns. A group's contribution is their sum."
)
def averaged(axes: ndarray, groups: ndarray) -> Any:
    return [(axes[:, groups == label] ** 2).mean(axis=1) for label in np.unique(groups)]


@group_contributions.mistake(
    "Your result has one row for each axis. Transpose it: one row for each group."
)
def transposed(axes: ndarray, groups: ndarray) -> Any:
    return group_contributions(axes, groups).T


@group_contributions.mistake(
    "You took the labels to be 0, 1, …, G − 1. They can be any integers: loop over "
    "np.unique(groups)."
)
def labels_as_indices(axes: ndarray, groups: ndarray) -> Any:
    return [(axes[:, groups == index] ** 2).sum(axis=1) for index in range(len(set(groups)))]


@group_contributions.mistake(
    "Your groups are in order of first appearance. Put them in increasing order of label, "
    "as np.unique does."
)
def order_of_appearance(axes: ndarray, groups: ndarray) -> Any:
    return [(axes[:, groups == label] ** 2).sum(axis=1) for label in dict.fromkeys(groups)]


@group_contributions.mistake(
    "You took each group's columns to be adjacent, and they need not be. Select them with "
    "groups == label."
)
def adjacent_columns(axes: ndarray, groups: ndarray) -> Any:
    return group_contributions(axes, np.sort(groups))


@group_contributions.mistake("Those are percentages. Return proportions between 0 and 1.")
def in_percent(axes: ndarray, groups: ndarray) -> Any:
    return 100 * group_contributions(axes, groups)


@group_contributions.mistake(
    "Those are the square roots of the contributions. Return the sums of squares."
)
def root_taken(axes: ndarray, groups: ndarray) -> Any:
    return np.sqrt(group_contributions(axes, groups))
