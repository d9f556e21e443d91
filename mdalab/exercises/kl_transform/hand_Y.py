"""Lab 01, by-hand exercise `hand_Y`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, columns_up_to_sign, magnitudes
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.centre import centre
from mdalab.exercises.kl_transform.hand_axes import hand_axes
from mdalab.exercises.kl_transform.shared import POINTS


@lab.by_hand(
    same=columns_up_to_sign(ROUNDED),
    hints=[
        "Start from the centred points of exercise 1.",
        "y₁ is the dot product of a centred point with the first row of K, and y₂ with the second.",
        "Work with the integer eigenvectors, and divide everything by √5 = 2.236 at the end.",
    ],
)
def hand_Y() -> Any:
    return centre(POINTS) @ hand_axes()[1].T


@hand_Y.alternative
def solve_alternatively() -> Any:
    return [[4.02, 1.32], [1.33, -1.79], [-1.34, -0.44], [-4.01, 0.91]]


@hand_Y.mistake("You transformed the raw points. Subtract the mean first: y = K(x − μ).")
def y_uncentred() -> Any:
    return POINTS @ hand_axes()[1].T


@hand_Y.mistake("Everything is √5 times too large: the rows of K must have length 1.")
def y_not_unit() -> Any:
    return hand_Y() * np.sqrt(5)


@hand_Y.mistake("Your columns are swapped: y₁, along the axis of the larger eigenvalue, is first.")
def y_swapped() -> Any:
    return hand_Y()[:, ::-1]


@hand_Y.mistake("You used the columns of K. Each y is a dot product with one of its rows.")
def y_from_columns() -> Any:
    return centre(POINTS) @ (hand_axes()[1] * np.sign(np.diag(hand_axes()[1]))[:, None])


@hand_Y.mistake(
    "Your points are in columns. Write four rows, one [y1, y2] for each point.",
    same=magnitudes(ROUNDED),
)
def y_transposed() -> Any:
    return hand_Y().T


@hand_Y.mistake("Those are the centred points, x − μ. Now multiply each by K.")
def y_only_centred() -> Any:
    return centre(POINTS)


@hand_Y.mistake(
    "Every absolute value is right, but a sign is not. A whole column may change sign, but not single "
    "entries: each column must add up to 0.",
    same=magnitudes(ROUNDED),
)
def y_sign_error() -> Any:
    return np.abs(hand_Y())
