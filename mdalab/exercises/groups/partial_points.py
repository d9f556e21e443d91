"""Lab 10, exercise `partial_points`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.shared import (
    centre_columns,
    draw_grouped_matrices,
)


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (centre_columns(X), rotation(rng, len(groups))[:S], groups)
        for (X, groups), S in zip(draw_grouped_matrices(rng), (2, 2, 3, 1), strict=True)
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "With mask = groups == label, A[:, mask] @ axes[:, mask].T is one group's part of the "
        "scores.",
        "Multiply each part by G, the number of groups, and stack them with np.array.",
        "To test it: the mean of your result over axis 0 must equal A @ axes.T.",
    ],
)
def partial_points(A: ndarray, axes: ndarray, groups: ndarray) -> ndarray:
    """A is (n, p), already centred and weighted. axes is (S, p). groups is (p,), of labels.

    Return (G, n, S): the partial points of each group, in increasing order of label.
    """
    masks = [groups == label for label in np.unique(groups)]
    return len(masks) * np.array([A[:, mask] @ axes[:, mask].T for mask in masks])


@partial_points.alternative
def solve_alternatively(A: ndarray, axes: ndarray, groups: ndarray) -> Any:
    labels = sorted(set(groups))
    return [np.where(groups == label, len(labels) * A, 0) @ axes.T for label in labels]


@partial_points.mistake(
    "Your points add up to the scores. Multiply by G, so that the scores are their mean."
)
def factor_omitted(A: ndarray, axes: ndarray, groups: ndarray) -> Any:
    return partial_points(A, axes, groups) / len(set(groups))


@partial_points.mistake(
    "Your factor is the number of columns, len(groups). It should be G, the number of distinct "
    "labels."
)
def multiplied_by_p(A: ndarray, axes: ndarray, groups: ndarray) -> Any:
    return partial_points(A, axes, groups) * len(groups) / len(set(groups))


@partial_points.mistake(
    "You divided by G. Multiply by it, so that the scores are the mean of the partial points."
)
def divided_by_group_count(A: ndarray, axes: ndarray, groups: ndarray) -> Any:
    return partial_points(A, axes, groups) / len(set(groups)) ** 2


@partial_points.mistake("Your result is (n, G, S). Put the groups first: (G, n, S).")
def rows_first(A: ndarray, axes: ndarray, groups: ndarray) -> Any:
    return partial_points(A, axes, groups).transpose(1, 0, 2)


@partial_points.mistake(
    "You took the labels to be 0, 1, …, G − 1. They can be any integers: loop over "
    "np.unique(groups)."
)
def labels_as_indices(A: ndarray, axes: ndarray, groups: ndarray) -> Any:
    G = len(set(groups))
    return [G * (A * (groups == index)) @ axes.T for index in range(G)]


@partial_points.mistake(
    "Your groups are in order of first appearance. Put them in increasing order of label, "
    "as np.unique does."
)
def order_of_appearance(A: ndarray, axes: ndarray, groups: ndarray) -> Any:
    return [len(set(groups)) * (A * (groups == label)) @ axes.T for label in dict.fromkeys(groups)]


@partial_points.mistake(
    "You multiplied each group by its number of columns. The factor is G, the number of groups."
)
def multiplied_by_group_size(A: ndarray, axes: ndarray, groups: ndarray) -> Any:
    sizes = np.unique(groups, return_counts=True)[1]
    return partial_points(A, axes, groups) * sizes[:, None, None] / len(sizes)


@partial_points.mistake(
    "You multiplied by S, the number of axes. The factor is G, the number of distinct labels."
)
def multiplied_by_axis_count(A: ndarray, axes: ndarray, groups: ndarray) -> Any:
    return partial_points(A, axes, groups) * len(axes) / len(set(groups))
