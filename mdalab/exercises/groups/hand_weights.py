"""Lab 10, by-hand exercise `hand_weights`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, close, each, ignore_value
from mdalab.exercises.groups import lab

COMPARE_DIVISORS = each(hand_divisors=close(ROUNDED), hand_inertias=ignore_value)


@lab.by_hand(
    variables=("hand_divisors", "hand_inertias"),
    same=each(hand_divisors=close(ROUNDED), hand_inertias=close(ROUNDED)),
    hints=[
        "Two standardised columns with correlation r have the eigenvalues 1 + r and 1 − r.",
        "Four identical columns have all their variance, 4, on one axis.",
        "Dividing a group by √λ₁ divides its total variance, the number of its columns, by λ₁.",
    ],
)
def hand_weights() -> Any:
    return np.sqrt([1.44, 4]), [2 / 1.44, 4 / 4]


@hand_weights.alternative
def solve_alternatively() -> Any:
    return (1.2, 2), [1.39, 1]


@hand_weights.mistake(
    "Those are the first eigenvalues. The columns are divided by their square roots.",
    same=COMPARE_DIVISORS,
)
def hand_no_root() -> Any:
    return [1.44, 4], hand_weights()[1]


@hand_weights.mistake(
    "You used the number of columns. MFA uses the first eigenvalue, which for group 1 is below 2.",
    same=COMPARE_DIVISORS,
)
def hand_column_counts() -> Any:
    return np.sqrt([2, 4]), [1, 1]


@hand_weights.mistake("Those are the factors 1/√λ₁. Give the divisors, √λ₁.", same=COMPARE_DIVISORS)
def hand_reciprocals() -> Any:
    return 1 / hand_weights()[0], hand_weights()[1]


@hand_weights.mistake(
    "The divisors are right. Dividing a column by √λ₁ divides its variance by λ₁, not by √λ₁."
)
def hand_variance_over_root() -> Any:
    return hand_weights()[0], [2 / 1.2, 4 / 2]


@hand_weights.mistake(
    "The divisors are right. They make each first eigenvalue 1, but group 1 has a second "
    "eigenvalue too."
)
def hand_equal_inertias() -> Any:
    return hand_weights()[0], [1, 1]


@hand_weights.mistake("The divisors are right, but those are the inertias before the division.")
def hand_inertias_before_division() -> Any:
    return hand_weights()[0], [2, 4]


@hand_weights.mistake(
    "You took group 1's correlation r as its first eigenvalue, which is 1 + r.",
    same=COMPARE_DIVISORS,
)
def hand_correlation_as_eigenvalue() -> Any:
    return np.sqrt([0.44, 4]), hand_weights()[1]


@hand_weights.mistake(
    "Group 2's first eigenvalue is not 1. Each of its four copies adds its variance to the same "
    "axis.",
    same=COMPARE_DIVISORS,
)
def hand_copies_ignored() -> Any:
    return [1.2, 1], hand_weights()[1]


@hand_weights.mistake("The groups are swapped. Give group 1 first.", same=COMPARE_DIVISORS)
def hand_groups_swapped() -> Any:
    return [2, 1.2], [1, 2 / 1.44]
