"""Lab 00, exercise `fill_gaps`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, tables
from mdalab.exercises.warm_up import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [(add_missing_values(rng, X), float(rng.integers(1, 9))) for (X,) in tables(rng)]


@lab.exercise(
    draw_cases,
    hints=[
        "np.isnan(X) is True in the missing entries.",
        "np.where(mask, a, b) takes a where the mask is True, and b elsewhere.",
    ],
)
def fill_gaps(X: ndarray, value: float) -> ndarray:
    return np.where(np.isnan(X), value, X)


@fill_gaps.alternative
def solve_alternatively(X: ndarray, value: float) -> Any:
    return np.nan_to_num(X, nan=value)


@fill_gaps.mistake(
    "The missing values are still there. That happens when they are tested with == np.nan, which "
    "is never true (use np.isnan), or when the filled array is not the one returned."
)
def compared_with_nan(X: ndarray, value: float) -> ndarray:
    return np.where(np.nan == X, value, X)


@fill_gaps.mistake(
    "You replaced the observed values and kept the missing values. Swap the two choices."
)
def swapped(X: ndarray, value: float) -> ndarray:
    return np.where(np.isnan(X), X, value)


@fill_gaps.mistake(
    "You filled the missing values with 0. Use `value`. (np.nan_to_num takes it as nan=value.)"
)
def filled_with_zero(X: ndarray, value: float) -> ndarray:
    return np.where(np.isnan(X), 0, X)


@fill_gaps.mistake("You replaced a real 0 as well. Only np.isnan(X) marks the missing values.")
def zeros_replaced(X: ndarray, value: float) -> ndarray:
    return np.where(np.nan_to_num(X) == 0, value, X)
