"""Lab 05, by-hand exercise `hand_direction`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, close, directions, each, ignore_value
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.fisher_direction import fisher_direction
from mdalab.exercises.fisher.fisher_ratio import fisher_ratio
from mdalab.exercises.fisher.hand_scatter import hand_scatter
from mdalab.exercises.fisher.shared import FIRST, SECOND

# A wrong direction is diagnosed regardless of the ratio.
DIRECTION_ONLY = each(theta=directions(ROUNDED), J=ignore_value)


def _append_ratio(theta: Any) -> Any:
    return theta, fisher_ratio(FIRST, SECOND, np.asarray(theta))


@lab.by_hand(
    variables=("hand_theta", "hand_J"),
    same=each(hand_theta=directions(ROUNDED), hand_J=close(ROUNDED)),
    hints=[
        "The inverse of [[a, b], [b, d]] is [[d, −b], [−b, a]] divided by ad − b².",
        "The length of θ is free, so you may drop the divisor and use integers.",
        "J = (θ · δ)² / (θᵀ S_w θ), where δ = μ₁ − μ₂.",
    ],
)
def hand_direction() -> Any:
    return _append_ratio(fisher_direction(FIRST, SECOND))


@hand_direction.alternative
def solve_alternatively() -> Any:
    return [-0.51, 0.86], 27 / 5


@hand_direction.mistake(
    "That is the difference of the means itself. Multiply it by S_w⁻¹.", same=DIRECTION_ONLY
)
def hand_sw_ignored() -> Any:
    return _append_ratio(hand_scatter()[0])


@hand_direction.mistake("You multiplied by S_w. It takes the inverse of S_w.", same=DIRECTION_ONLY)
def hand_not_inverted() -> Any:
    difference, Sw = hand_scatter()
    return _append_ratio(Sw @ difference)


@hand_direction.mistake(
    "In the inverse of a 2 × 2 matrix, the entries off the diagonal change sign.",
    same=DIRECTION_ONLY,
)
def hand_sign_kept() -> Any:
    return _append_ratio(hand_direction()[0] * [1, -1])


@hand_direction.mistake(
    "In the inverse of a 2 × 2 matrix, the two entries on the diagonal change places.",
    same=DIRECTION_ONLY,
)
def hand_diagonal_kept() -> Any:
    difference, Sw = hand_scatter()
    return _append_ratio(Sw * [[1, -1], [-1, 1]] @ difference)


@hand_direction.mistake("θ is right, but you gave the square root of J. Square it.")
def hand_root_of_ratio() -> Any:
    theta, J = hand_direction()
    return theta, np.sqrt(J)


@hand_direction.mistake(
    "θ is right, but J is not. Divide (θ · δ)² by θᵀS_wθ, with the same θ above and below, and "
    "the S_w of exercise 2.",
    same=DIRECTION_ONLY,
)
def hand_ratio_undivided() -> Any:
    theta, J = hand_direction()
    return theta, J**2
