"""Lab 06, by-hand exercise `hand_step`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, close, directions, each, ignore_value, rows_up_to_sign
from mdalab.exercises.missing_values import lab
from mdalab.exercises.missing_values.mean_impute import mean_impute
from mdalab.exercises.missing_values.pca_fit import pca_fit


@lab.by_hand(
    variables=("hand_start", "hand_axis", "hand_gap"),
    same=each(
        hand_start=close(ROUNDED), hand_axis=rows_up_to_sign(ROUNDED), hand_gap=close(ROUNDED)
    ),
    hints=[
        "Start the missing value at the mean of 1, 3 and 5. The column means are then 5 and 3.",
        "The centred rows are (−3, −2), (−1, 0), (1, 2) and (3, 0). With divisor 4 the covariance "
        "matrix is [[5, 2], [2, 2]], and its eigenvalues are 6 and 1.",
        "Row D's score is t = k · (3, 0), and its fit is (5, 3) + t k. Take the second entry.",
    ],
)
def hand_step() -> Any:
    X = mean_impute(np.array([[2, 1], [4, 3], [6, 5], [8, np.nan]]))
    return X[3, 1], np.linalg.svd(X - X.mean(axis=0))[2][0], pca_fit(X, 1)[3, 1]


@hand_step.alternative
def solve_alternatively() -> Any:
    return 3, (-0.89, -0.45), 4.2


@hand_step.mistake(
    "The start is the mean of the three observed values of x₂: divide their sum by 3, not 4.",
    same=each(hand_start=close(ROUNDED), hand_axis=ignore_value, hand_gap=ignore_value),
)
def start_over_four() -> Any:
    return 9 / 4, *hand_step()[1:]


@hand_step.mistake("Your imputed value is the centred fit. Add the mean of x₂ back.")
def step_without_mean() -> Any:
    start, k, imputed = hand_step()
    return start, k, imputed - start


@hand_step.mistake(
    "You moved D straight up to the line. Project it, at right angles: its fit is μ + t k, with t "
    "the dot product of k and the centred row."
)
def straight_up() -> Any:
    start, k, _ = hand_step()
    return start, k, start + 3 * k[1] / k[0]


@hand_step.mistake(
    "That is D's score, t. The imputed value is the second entry of its fit, μ + t k."
)
def score_for_imputed_value() -> Any:
    start, k, _ = hand_step()
    return start, k, 3 * abs(k[0])


@hand_step.mistake(
    "That is the fit of D's x₁. The missing value is in x₂: take the second entry of μ + t k."
)
def first_entry() -> Any:
    start, k, _ = hand_step()
    return start, k, 5 + 3 * k[0] ** 2


@hand_step.mistake(
    "The entries of your axis are swapped. x₁ varies more than x₂, so the axis leans towards x₁.",
    same=each(hand_start=close(ROUNDED), hand_axis=rows_up_to_sign(ROUNDED), hand_gap=ignore_value),
)
def axis_swapped() -> Any:
    start, k, imputed = hand_step()
    return start, k[::-1], imputed


@hand_step.mistake(
    "That is the axis of the smaller eigenvalue. The first axis belongs to the larger.",
    same=each(hand_start=close(ROUNDED), hand_axis=directions(ROUNDED), hand_gap=ignore_value),
)
def second_axis() -> Any:
    start, k, imputed = hand_step()
    return start, [-k[1], k[0]], 2 * start - imputed


@hand_step.mistake(
    "Your axis points the right way, but is not of length 1. Divide it by its length first.",
    same=each(hand_start=close(ROUNDED), hand_axis=rows_up_to_sign(ROUNDED), hand_gap=ignore_value),
)
def axis_not_unit() -> Any:
    start, k, imputed = hand_step()
    return start, k * np.sqrt(5), start + 5 * (imputed - start)


@hand_step.mistake("You took the score of the raw row. Centre D first: t = k · (D − μ).")
def row_not_centred() -> Any:
    start, k, _ = hand_step()
    return start, k, start + k[1] * (k @ [8, start])
