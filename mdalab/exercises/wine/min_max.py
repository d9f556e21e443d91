"""Lab 03, exercise `min_max`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.wine import lab
from mdalab.exercises.wine.shared import draw_training_and_new_rows


@lab.exercise(
    draw_training_and_new_rows,
    hints=[
        "X_train.min(axis=0) and X_train.max(axis=0) have one entry for each column.",
        "X_train gives the minimum and the range. X_new is what gets shifted and divided.",
    ],
)
def min_max(X_train: ndarray, X_new: ndarray) -> ndarray:
    """X_train is (n, p), with no constant column, and X_new is (m, p).

    Return (m, p): X_new, scaled by the minimum and maximum of each column of X_train.
    """
    low, high = X_train.min(axis=0), X_train.max(axis=0)
    return (X_new - low) / (high - low)


@min_max.alternative
def solve_alternatively(X_train: ndarray, X_new: ndarray) -> Any:
    ends = [(min(column), max(column)) for column in X_train.T]
    return [
        [(x - low) / (high - low) for x, (low, high) in zip(row, ends, strict=True)]
        for row in X_new
    ]


@min_max.mistake("You scaled X_new by its own minimum and maximum. Take both from X_train.")
def range_of_new_rows(X_train: ndarray, X_new: ndarray) -> ndarray:
    return (X_new - X_new.min(axis=0)) / np.ptp(X_new, axis=0)


@min_max.mistake("You returned the training rows, scaled. It is X_new that should come back.")
def training_rows_returned(X_train: ndarray, X_new: ndarray) -> ndarray:
    return (X_train - X_train.min(axis=0)) / np.ptp(X_train, axis=0)


@min_max.mistake("You used one minimum and maximum for the whole matrix. Give both axis=0.")
def one_range(X_train: ndarray, X_new: ndarray) -> ndarray:
    return (X_new - X_train.min()) / np.ptp(X_train)


@min_max.mistake("You divided by the maximum. Divide by the range, (maximum - minimum).")
def over_maximum(X_train: ndarray, X_new: ndarray) -> ndarray:
    return (X_new - X_train.min(axis=0)) / X_train.max(axis=0)


@min_max.mistake("You clipped the values to [0, 1]. A new row may lie outside: leave it there.")
def clipped(X_train: ndarray, X_new: ndarray) -> ndarray:
    return np.clip((X_new - X_train.min(axis=0)) / np.ptp(X_train, axis=0), 0, 1)


@min_max.mistake("The new rows took part in setting the range. Only X_train may set it.")
def pooled_range(X_train: ndarray, X_new: ndarray) -> ndarray:
    both = np.vstack([X_train, X_new])
    return (X_new - both.min(axis=0)) / np.ptp(both, axis=0)


@min_max.mistake(
    "You divided by the maximum and then subtracted the minimum. The divisor is the whole range, "
    "(maximum - minimum)."
)
def range_without_brackets(X_train: ndarray, X_new: ndarray) -> Any:
    low = X_train.min(axis=0)
    return (X_new - low) / X_train.max(axis=0) - low


@min_max.mistake("You raised small ranges to 1. A range of 0.5 is a real range: divide by it.")
def range_at_least_one(X_train: ndarray, X_new: ndarray) -> Any:
    return (X_new - X_train.min(axis=0)) / np.maximum(np.ptp(X_train, axis=0), 1)
