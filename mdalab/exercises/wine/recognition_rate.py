"""Lab 03, exercise `recognition_rate`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.wine import lab
from mdalab.exercises.wine.shared import draw_predictions


@lab.exercise(
    draw_predictions,
    hints=[
        "y_true == y_predicted is True wherever the prediction is right.",
        "True counts as 1 and False as 0, so the mean of that array is the proportion that is "
        "right.",
    ],
)
def recognition_rate(y_true: ndarray, y_predicted: ndarray) -> float:
    """Both are (n,) arrays of labels.

    Return the proportion, 0 to 1, of predictions that are right.
    """
    return np.mean(y_true == y_predicted)


@recognition_rate.alternative
def solve_alternatively(y_true: ndarray, y_predicted: ndarray) -> Any:
    return 1 - np.count_nonzero(y_true - y_predicted) / len(y_true)


@recognition_rate.mistake("That is the number of right answers. Divide it by the number of rows.")
def count_for_rate(y_true: ndarray, y_predicted: ndarray) -> Any:
    return np.sum(y_true == y_predicted)


@recognition_rate.mistake("That is a percentage. Return a proportion between 0 and 1.")
def in_percent(y_true: ndarray, y_predicted: ndarray) -> Any:
    return 100 * np.mean(y_true == y_predicted)


@recognition_rate.mistake(
    "That is the proportion of errors. Return the proportion of right answers."
)
def error_rate(y_true: ndarray, y_predicted: ndarray) -> Any:
    return np.mean(y_true != y_predicted)
