"""Lab 01, by-hand exercise `hand_moments`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, close, each, ignore_value
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.covariance import covariance
from mdalab.exercises.kl_transform.shared import POINTS

MEAN_ONLY = each(hand_mean=close(ROUNDED), hand_covariance=ignore_value)


@lab.by_hand(
    variables=("hand_mean", "hand_covariance"),
    same=each(hand_mean=close(ROUNDED), hand_covariance=close(ROUNDED)),
    hints=[
        "Average each coordinate, then subtract that mean from all four points.",
        "Σ[0][0] is the sum of the squared centred x₁, and Σ[0][1] the sum of the products of "
        "centred x₁ and centred x₂, each divided by 3.",
        "The first centred point is (−3, 3). It adds 9 to each diagonal sum and −9 to the other.",
    ],
)
def hand_moments() -> Any:
    return POINTS.mean(axis=0), covariance(POINTS)


@hand_moments.alternative
def solve_alternatively() -> Any:
    return (5, 6), np.array([[10, -4], [-4, 4]])


@hand_moments.mistake("You divided by n = 4; this lab divides by n − 1 = 3.")
def moments_over_n() -> Any:
    return POINTS.mean(axis=0), covariance(POINTS) * 3 / 4


@hand_moments.mistake("Those are the sums of products. Now divide them by n − 1 = 3.")
def moments_undivided() -> Any:
    return POINTS.mean(axis=0), covariance(POINTS) * 3


@hand_moments.mistake(
    "You multiplied the raw coordinates. Subtract the mean from each point first."
)
def moments_uncentred() -> Any:
    return POINTS.mean(axis=0), POINTS.T @ POINTS / 3


@hand_moments.mistake("The covariance has lost its sign: here x₂ falls as x₁ grows.")
def moments_unsigned() -> Any:
    return POINTS.mean(axis=0), np.abs(covariance(POINTS))


@hand_moments.mistake(
    "The mean is the sum over n = 4. Only the covariance divides by n − 1.", same=MEAN_ONLY
)
def mean_over_three() -> Any:
    return POINTS.sum(axis=0) / 3, covariance(POINTS)


@hand_moments.mistake(
    "Your mean holds the sums of the coordinates. Divide them by n = 4.", same=MEAN_ONLY
)
def mean_undivided() -> Any:
    return POINTS.sum(axis=0), covariance(POINTS)


@hand_moments.mistake("The two variances are swapped: that of x₁ goes at the top left.")
def variances_swapped() -> Any:
    return POINTS.mean(axis=0), covariance(POINTS)[::-1, ::-1]


@hand_moments.mistake(
    "The variances are right. Off the diagonal goes the sum of centred x₁ times centred x₂, over 3."
)
def variances_only() -> Any:
    return POINTS.mean(axis=0), np.diag(np.diag(covariance(POINTS)))


@hand_moments.mistake(
    "Your diagonal holds standard deviations. It takes variances: no square root."
)
def deviations_on_diagonal() -> Any:
    C = covariance(POINTS)
    return POINTS.mean(axis=0), np.where(np.eye(2), np.sqrt(np.abs(C)), C)
