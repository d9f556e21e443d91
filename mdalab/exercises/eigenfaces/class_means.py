"""Lab 04, exercise `class_means`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import classes
from mdalab.exercises.eigenfaces import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [classes(rng, sizes, S) for sizes, S in [((3, 2), 3), ((2, 4, 1), 2), ((3, 5, 2, 4), 4)]]


@lab.exercise(
    draw_cases,
    hints=[
        "T[y == c] selects the rows of class c, wherever they are in the data matrix.",
        "Take their mean with axis=0, for each c in range(y.max() + 1), and stack the results.",
    ],
)
def class_means(T: ndarray, y: ndarray) -> ndarray:
    """T is (n, S). y is (n,): each row's class, from 0 to C - 1.

    Return (C, S): row c is the mean of the rows of class c.
    """
    return np.array([T[y == c].mean(axis=0) for c in np.unique(y)])


@class_means.alternative
def solve_alternatively(T: ndarray, y: ndarray) -> Any:
    member = np.eye(max(y) + 1)[y]
    return member.T @ T / member.sum(axis=0)[:, None]


@class_means.mistake("You have one number for each class. Give mean() the argument axis=0.")
def one_number_a_class(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].mean() for c in np.unique(y)])


@class_means.mistake(
    "The last class is missing. The labels run from 0 to y.max(), inclusive, so range(y.max()) "
    "would stop one short."
)
def last_class_missing(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].mean(axis=0) for c in range(y.max())])


@class_means.mistake("You divided every class by 5. Here the classes have different sizes.")
def five_a_class(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].sum(axis=0) / 5 for c in np.unique(y)])


@class_means.mistake("Those are the sums of the classes. Divide each by its number of rows.")
def class_sums(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].sum(axis=0) for c in np.unique(y)])


@class_means.mistake(
    "You have a mean for every row of T, not one for each class. np.unique(y) lists each class "
    "once."
)
def a_mean_for_every_row(T: ndarray, y: ndarray) -> ndarray:
    return np.array([T[y == c].mean(axis=0) for c in y])
