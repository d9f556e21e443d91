"""Lab 07, by-hand exercise `hand_count`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import each, ignore_value, labels
from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.steps import count_parameters

TRACE_ONLY = each(hand_trace=labels(), hand_largest_S=ignore_value)


@lab.by_hand(
    variables=("hand_trace", "hand_largest_S"),
    same=each(hand_trace=labels(), hand_largest_S=labels()),
    hints=[
        "Put n = 12 and p = 8 into p + S(n + p − S − 1), which becomes 8 + S(19 − S).",
        "Work it out for S = 3, 4, 5, … and stop before it reaches the 77 observed entries.",
    ],
)
def hand_count() -> Any:
    return count_parameters(12, 8, 2), max(S for S in range(8) if count_parameters(12, 8, S) < 77)


@hand_count.alternative
def solve_alternatively() -> Any:
    return 42.0, np.int64(4)


@hand_count.mistake(
    "That is the trace without centring. Use p + S(n + p − S − 1).", same=TRACE_ONLY
)
def count_uncentred() -> Any:
    return 2 * (12 + 8 - 2), max(S for S in range(8) if S * (12 + 8 - S) < 77)


@hand_count.mistake("Your trace leaves out the p column means. Add p.", same=TRACE_ONLY)
def count_without_means() -> Any:
    return count_parameters(12, 8, 2) - 8, max(
        S for S in range(8) if count_parameters(12, 8, S) - 8 < 77
    )


@hand_count.mistake("Your second number is the trace of the largest S. Give that S itself.")
def trace_for_s() -> Any:
    return hand_count()[0], count_parameters(12, 8, hand_count()[1])


@hand_count.mistake("You compared the trace with all 96 entries. Only the 77 observed ones count.")
def count_with_missing() -> Any:
    return count_parameters(12, 8, 2), max(S for S in range(8) if count_parameters(12, 8, S) < 96)


@hand_count.mistake(
    "That is the first S whose trace is too large. Give the last whose trace is not."
)
def count_one_over() -> Any:
    return hand_count()[0], hand_count()[1] + 1
