"""Lab 09, by-hand exercise `hand_totals`."""

from typing import Any

from mdalab.checks.compare import ROUNDED, close, each, labels
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import compare_first_part


@lab.by_hand(
    variables=("hand_axes", "hand_inertia"),
    same=each(hand_axes=labels(), hand_inertia=close(ROUNDED)),
    hints=[
        "First count the categories: K = 7 × 3 + 7 × 2.",
        "Each question removes one dimension. The total inertia is that count of axes over J.",
    ],
)
def hand_totals() -> Any:
    return 35 - 14, (35 - 14) / 14


@hand_totals.alternative
def solve_alternatively() -> Any:
    return 21.0, 3 / 2


@hand_totals.mistake(
    "You counted every column. Each of the J questions costs one dimension.",
    same=compare_first_part,
)
def hand_every_column() -> Any:
    return 35, hand_totals()[1]


@hand_totals.mistake(
    "You removed one dimension in all. Each of the J questions costs one.", same=compare_first_part
)
def hand_one_lost() -> Any:
    return 34, hand_totals()[1]


@hand_totals.mistake(
    "The number of axes is right. The total inertia is K − J divided by J.", same=compare_first_part
)
def hand_inertia_undivided() -> Any:
    return 21, 21
