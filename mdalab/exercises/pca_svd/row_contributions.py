"""Lab 02, exercise `row_contributions`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.pca_svd import lab


def draw_cases(rng: Generator) -> list[Case]:
    matrices = (table(rng, n, S) for n, S in [(4, 2), (3, 3), (7, 3)])
    return [((X - X.mean(axis=0)).round(2),) for X in matrices]


@lab.exercise(
    draw_cases,
    hints=[
        "Square every score. Each component, a column, has its own total.",
        "(T ** 2).sum(axis=0) has one total for each column. Divide the squares by it.",
    ],
)
def row_contributions(T: ndarray) -> ndarray:
    """T is (n, S), the scores. Return (n, S): each row's contribution, 0 to 1, to each component."""
    return T**2 / (T**2).sum(axis=0)


@row_contributions.alternative
def solve_alternatively(T: ndarray) -> Any:
    return [(row / np.linalg.norm(T, axis=0)) ** 2 for row in T]


@row_contributions.mistake(
    "Your rows add up to 1. A contribution is a proportion of a component, so each column should: "
    "divide by the column totals."
)
def proportions_of_rows(T: ndarray) -> ndarray:
    return T**2 / (T**2).sum(axis=1, keepdims=True)


@row_contributions.mistake("You divided by one grand total. Each column has its own: axis=0.")
def proportions_of_grand_total(T: ndarray) -> ndarray:
    return T**2 / (T**2).sum()


@row_contributions.mistake(
    "You divided by each column's variance. Divide by its sum of squares, which is n − 1 times that."
)
def over_the_variance(T: ndarray) -> ndarray:
    return T**2 / T.var(axis=0, ddof=1)


@row_contributions.mistake("Those are percentages. Return proportions between 0 and 1.")
def in_percent(T: ndarray) -> ndarray:
    return 100 * T**2 / (T**2).sum(axis=0)


@row_contributions.mistake(
    "You used the absolute values of the scores. Variance adds their squares."
)
def not_squared(T: ndarray) -> ndarray:
    return np.abs(T) / np.abs(T).sum(axis=0)
