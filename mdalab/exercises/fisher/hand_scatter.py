"""Lab 05, by-hand exercise `hand_scatter`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, close, each
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.shared import FIRST, SECOND, compute_covariance


@lab.by_hand(
    variables=("hand_gap", "hand_Sw"),
    same=each(hand_gap=close(ROUNDED), hand_Sw=close(ROUNDED)),
    hints=[
        "Centre each class on its own mean. Class 1 becomes (−3, −2), (−1, 0), (1, 0), (3, 2).",
        "For each class, add up x₁², x₁x₂ and x₂² over its centred points, and divide by 4. Then "
        "add the two matrices.",
    ],
)
def hand_scatter() -> Any:
    difference = FIRST.mean(axis=0) - SECOND.mean(axis=0)
    return difference, compute_covariance(FIRST) + compute_covariance(SECOND)


@hand_scatter.alternative
def solve_alternatively() -> Any:
    return (3, 0), [[10, 5], [5, 3]]


@hand_scatter.mistake("You divided by 3. In this lab a class's covariance divides by its size, 4.")
def hand_over_three() -> Any:
    difference, Sw = hand_scatter()
    return difference, Sw * 4 / 3


@hand_scatter.mistake("Those are the sums of products. Divide them by the size of a class, 4.")
def hand_undivided() -> Any:
    difference, Sw = hand_scatter()
    return difference, Sw * 4


@hand_scatter.mistake("That is the average of Σ₁ and Σ₂. Here S_w is their sum.")
def hand_averaged() -> Any:
    difference, Sw = hand_scatter()
    return difference, Sw / 2


@hand_scatter.mistake(
    "S_w is right, but your difference of the means is μ₂ − μ₁. Subtract the other way round."
)
def hand_difference_reversed() -> Any:
    difference, Sw = hand_scatter()
    return -difference, Sw


@hand_scatter.mistake("You centred on the mean of all eight points. Each class has its own.")
def hand_one_mean() -> Any:
    return hand_scatter()[0], 2 * compute_covariance(np.vstack([FIRST, SECOND]))


@hand_scatter.mistake(
    "The diagonal is right. Off it go the covariances: the means of x₁x₂, centred."
)
def hand_variances_only() -> Any:
    difference, Sw = hand_scatter()
    return difference, np.diag(np.diag(Sw))
