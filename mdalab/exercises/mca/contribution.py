"""Lab 09, exercise `contribution`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation
from mdalab.exercises.mca import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (rotation(rng, K)[:S], rng.permutation(K) < count)
        for K, S, count in [(4, 2, 1), (5, 3, 2), (7, 2, 3)]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "axes[:, chosen] keeps the columns of the chosen categories.",
        "Square those entries, then add along each row: one total for each axis.",
    ],
)
def contribution(axes: ndarray, chosen: ndarray) -> ndarray:
    """axes is (S, K), one unit axis a row. chosen is (K,): True for the categories of the group.

    Return (S,): the group's contribution to each axis, between 0 and 1.
    """
    return (axes[:, chosen] ** 2).sum(axis=1)


@contribution.alternative
def solve_alternatively(axes: ndarray, chosen: ndarray) -> Any:
    return [1 - np.linalg.norm(axis[~chosen]) ** 2 for axis in axes]


@contribution.mistake("You added the entries themselves. A contribution is an entry's square.")
def not_squared(axes: ndarray, chosen: ndarray) -> ndarray:
    return axes[:, chosen].sum(axis=1)


@contribution.mistake("You added first and squared afterwards. Square each entry, then add.")
def squared_last(axes: ndarray, chosen: ndarray) -> ndarray:
    return axes[:, chosen].sum(axis=1) ** 2


@contribution.mistake(
    "You have one total for each chosen category, not one for each axis. Add over the categories, "
    "which are the columns of `axes`."
)
def added_over_axes(axes: ndarray, chosen: ndarray) -> ndarray:
    return (axes[:, chosen] ** 2).sum(axis=0)


@contribution.mistake("Those are percentages. Return proportions between 0 and 1.")
def in_percent(axes: ndarray, chosen: ndarray) -> ndarray:
    return 100 * (axes[:, chosen] ** 2).sum(axis=1)
