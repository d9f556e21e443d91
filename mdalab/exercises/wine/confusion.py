"""Lab 03, exercise `confusion`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.wine import lab
from mdalab.exercises.wine.shared import draw_predictions


def draw_cases(rng: Generator) -> list[Case]:
    """In the last case one class never occurs."""
    return [
        (y, y_predicted, max(y.max() + 1, 2 + k))
        for k, (y, y_predicted) in enumerate(draw_predictions(rng))
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "Start from np.zeros((C, C), dtype=int).",
        "Loop over zip(y_true, y_predicted), and add 1 to the entry [true, predicted] each time.",
    ],
)
def confusion(y_true: ndarray, y_predicted: ndarray, C: int) -> ndarray:
    """y_true and y_predicted are (n,) labels from 0 to C - 1. Some class may never occur.

    Return (C, C) counts: entry [a, b] is the number of rows with true label a and predicted label b.
    """
    counts = np.zeros((C, C), dtype=int)
    for true, predicted in zip(y_true, y_predicted, strict=True):
        counts[true, predicted] += 1
    return counts


@confusion.alternative
def solve_alternatively(y_true: ndarray, y_predicted: ndarray, C: int) -> Any:
    return np.eye(C)[y_true].T @ np.eye(C)[y_predicted]


@confusion.mistake("Your matrix is transposed. The true class picks the row.")
def predicted_in_rows(y_true: ndarray, y_predicted: ndarray, C: int) -> ndarray:
    return confusion(y_predicted, y_true, C)


@confusion.mistake(
    "No entry is above 1: a repeated pair is counted only once. That happens with = 1 in place of "
    "+= 1, with a boolean array, or with arrays as indices. Loop over the pairs, adding into an "
    "array of integers."
)
def counted_once(y_true: ndarray, y_predicted: ndarray, C: int) -> ndarray:
    counts = np.zeros((C, C), dtype=int)
    counts[y_true, y_predicted] += 1
    return counts


@confusion.mistake("Your matrix has only the classes that occur. It should always be C × C.")
def absent_class_dropped(y_true: ndarray, y_predicted: ndarray, C: int) -> ndarray:
    return confusion(y_true, y_predicted, y_true.max() + 1)


@confusion.mistake(
    "Your counts are shifted by one row and one column, as when 1 is subtracted from the labels. "
    "They already count from 0."
)
def labels_from_one(y_true: ndarray, y_predicted: ndarray, C: int) -> ndarray:
    return confusion(y_true - 1, y_predicted - 1, C)
