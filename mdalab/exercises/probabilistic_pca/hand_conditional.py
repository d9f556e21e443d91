"""Lab 11, by-hand exercise `hand_conditional`.

μ = (10, 20, 30), x = (13, ?, 29), and the middle row of the precision matrix is (−2, 4, −1).
"""

from typing import Any

from mdalab.checks.compare import Tolerance, close, each, ignore_value
from mdalab.exercises.probabilistic_pca import lab

WEIGHTED_SUM = -2 * (13 - 10) - 1 * (29 - 30)
# The working is exact at two decimals. A tolerance relative to a mean near 20 would accept 21.5,
# which omits one of the two terms.
TWO_DECIMALS = Tolerance(absolute=0.011, relative=0, overall=0)
SAME_MEAN = each(hand_mean=close(TWO_DECIMALS), hand_variance=ignore_value)


@lab.by_hand(
    variables=("hand_mean", "hand_variance"),
    same=each(hand_mean=close(TWO_DECIMALS), hand_variance=close(TWO_DECIMALS)),
    hints=[
        "Only the middle row of P matters. The observed entries deviate from μ by 3 and −1.",
        "Multiply the deviations by −2 and −1, add, divide by 4, and subtract the result from 20.",
    ],
)
def hand_conditional() -> Any:
    return 20 - WEIGHTED_SUM / 4, 1 / 4


@hand_conditional.alternative
def solve_alternatively() -> Any:
    return 20 + 0.5 * 3 + 0.25 * -1, 0.25


@hand_conditional.mistake(
    "Check the sign: the weighted sum is subtracted from μ₂, and the weights are negative here.",
    same=SAME_MEAN,
)
def add_weighted_sum() -> Any:
    return 20 + WEIGHTED_SUM / 4, 1 / 4


@hand_conditional.mistake(
    "Divide the weighted sum by P₂₂ = 4 before you subtract it.", same=SAME_MEAN
)
def omit_division() -> Any:
    return 20 - WEIGHTED_SUM, 1 / 4


@hand_conditional.mistake("That is the deviation from μ₂. Add μ₂ = 20.", same=SAME_MEAN)
def omit_mean() -> Any:
    return -WEIGHTED_SUM / 4, 1 / 4


@hand_conditional.mistake("P₂₂ is a precision. The variance is its reciprocal.")
def return_precision() -> Any:
    return hand_conditional()[0], 4


@hand_conditional.mistake("The variance is 1/P₂₂, with no square root.")
def return_standard_deviation() -> Any:
    return hand_conditional()[0], 1 / 2


@hand_conditional.mistake(
    "You used x₁ only. The sum also has a term for x₃, with weight P₂₃ = −1.",
    same=SAME_MEAN,
)
def omit_last_term() -> Any:
    return 20 + 2 * 3 / 4, 1 / 4


@hand_conditional.mistake(
    "Check the sign of the term for x₃. Its deviation, 29 − 30, and its weight are both negative.",
    same=SAME_MEAN,
)
def drop_deviation_sign() -> Any:
    return 20 + (2 * 3 + 1) / 4, 1 / 4


@hand_conditional.mistake(
    "You weighted the entries 13 and 29. Weight their deviations from μ₁ and μ₃.",
    same=SAME_MEAN,
)
def omit_centring() -> Any:
    return 20 + (2 * 13 + 29) / 4, 1 / 4


@hand_conditional.mistake(
    "That is μ₂, which ignores the observed entries. Subtract their weighted sum, divided by P₂₂.",
    same=SAME_MEAN,
)
def return_marginal_mean() -> Any:
    return 20, 1 / 4


@hand_conditional.mistake(
    "That is Σ₂₂, the variance before you see the other entries. The conditional variance is 1/P₂₂."
)
def return_marginal_variance() -> Any:
    return hand_conditional()[0], 1
