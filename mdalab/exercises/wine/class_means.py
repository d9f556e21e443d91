"""Lab 03, exercise `class_means`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import Mismatch, close
from mdalab.exercises.cases import classes
from mdalab.exercises.wine import lab


def _compare_class_means(actual: Any, expected: Any, case: Case) -> None:
    """Reject a flat vector for one column: `distances` would treat it as a single mean."""
    close()(actual, expected, case)
    if np.ndim(actual) < np.ndim(expected):
        raise Mismatch(
            f"has shape {np.shape(actual)}, but should keep its column: {np.shape(expected)}"
        )


def draw_cases(rng: Generator) -> list[Case]:
    return [
        classes(rng, sizes, p)
        for sizes, p in [((2, 3), 3), ((3, 2, 4), 2), ((5, 1, 4, 3), 4), ((2, 1, 2), 1)]
    ]


@lab.exercise(
    draw_cases,
    same=_compare_class_means,
    hints=[
        "T[y == c] holds the rows of class c, and there are y.max() + 1 classes.",
        "Take the mean of those rows with axis=0, for each c, and stack the results with np.array.",
    ],
)
def class_means(T: ndarray, y: ndarray) -> ndarray:
    """T is (n, S). y is (n,) labels, in any order; each of 0, 1, ..., C - 1 occurs at least once.

    Return (C, S): row c is the mean of the rows of T whose label is c.
    """
    return np.array([T[y == c].mean(axis=0) for c in range(y.max() + 1)])


@class_means.alternative
def solve_alternatively(T: ndarray, y: ndarray) -> Any:
    members = np.eye(len(set(y)))[y]
    return (np.linalg.pinv(members) @ T).tolist()


@class_means.mistake("You have one number for each class. Give mean() axis=0, for one a column.")
def one_number_a_class(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].mean() for c in range(y.max() + 1)])


@class_means.mistake("The last class is missing. Labels start at 0, so there are y.max() + 1.")
def last_class_missing(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].mean(axis=0) for c in range(y.max())])


@class_means.mistake("The first class is missing. Cultivars count from 1, but labels from 0.")
def first_class_missing(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].mean(axis=0) for c in range(1, y.max() + 1)])


@class_means.mistake("You always use three classes. Read their number from y: it is y.max() + 1.")
def always_three(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].mean(axis=0) for c in range(3)])


@class_means.mistake("You divided each class's sum by n. Divide by the size of that class.")
def sums_over_n(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].sum(axis=0) / len(T) for c in range(y.max() + 1)])


@class_means.mistake("Your classes are columns. Transpose the result: one class a row.")
def classes_in_columns(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].mean(axis=0) for c in range(y.max() + 1)]).T


@class_means.mistake(
    "With S = 1 your result is flat. It should stay (C, 1), one row for each class."
)
def squeezed(T: ndarray, y: ndarray) -> Any:
    return np.array([T[y == c].mean(axis=0) for c in np.unique(y)]).squeeze()
