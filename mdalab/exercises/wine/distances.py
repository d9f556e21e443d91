"""Lab 03, exercise `distances`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.wine import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (rng.normal(1, 3, (m, S)).round(1), rng.normal(1, 3, (C, S)).round(1))
        for m, C, S in [(3, 2, 2), (3, 3, 3), (1, 3, 4), (6, 4, 1)]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "For one class mean m, np.sqrt(((T - m) ** 2).sum(axis=1)) is one column of the answer.",
        "Loop over the means and join the columns with np.column_stack. Or, with no loop, "
        "T[:, None] - means has shape (m, C, S): sum its squares over axis=2.",
    ],
)
def distances(T: ndarray, means: ndarray) -> ndarray:
    """T is (m, S) and means is (C, S).

    Return (m, C): entry [i, c] is the Euclidean distance, not squared, from T[i] to means[c].
    """
    return np.column_stack([np.sqrt(((T - mean) ** 2).sum(axis=1)) for mean in means])


@distances.alternative
def solve_alternatively(T: ndarray, means: ndarray) -> Any:
    import math

    return [[math.dist(t, mean) for mean in means] for t in T]


@distances.mistake("Those are squared distances. Take their square roots.")
def squared(T: ndarray, means: ndarray) -> ndarray:
    return ((T[:, None] - means) ** 2).sum(axis=2)


@distances.mistake("Your result has one class a row. Transpose it: one row for each row of T.")
def distances_transposed(T: ndarray, means: ndarray) -> ndarray:
    return np.linalg.norm(T[:, None] - means, axis=2).T


@distances.mistake("You added the absolute differences. Add their squares, then take the root.")
def manhattan_distances(T: ndarray, means: ndarray) -> ndarray:
    return np.abs(T[:, None] - means).sum(axis=2)


@distances.mistake("You added the differences and then squared. Square each one first.")
def summed_before_squaring(T: ndarray, means: ndarray) -> ndarray:
    return np.abs((T[:, None] - means).sum(axis=2))
