"""Lab 09, exercise `category_points`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import (
    draw_complete_surveys,
    draw_fuzzy_indicators,
    draw_indicators,
)


def draw_cases(rng: Generator) -> list[Case]:
    """The last case has three axes, and a membership below 0, as imputation may leave."""
    cases = [
        (Z, table(rng, len(Z), 2))
        for Z, _ in [*draw_complete_surveys(rng), draw_fuzzy_indicators(rng)]
    ]
    Z = np.vstack([draw_indicators(rng, 6, (2, 3)), [0, 1, -0.2, 0.7, 0.5]])
    return [*cases, (Z, table(rng, len(Z), 3))]


@lab.exercise(
    draw_cases,
    hints=[
        "Z.T @ T is (K, S): row k adds up the scores of the people in category k.",
        "Divide row k by that category's size. Z.sum(axis=0)[:, None] has the sizes as a column.",
    ],
)
def category_points(Z: ndarray, T: ndarray) -> ndarray:
    """Z is (n, K), with no missing values; it may hold fractions. T is (n, S), the people's scores.

    Return (K, S): the position of each category.
    """
    return Z.T @ T / Z.sum(axis=0)[:, None]


@category_points.alternative
def solve_alternatively(Z: ndarray, T: ndarray) -> Any:
    return [np.average(T, axis=0, weights=z) for z in Z.T]


@category_points.mistake("Those are sums of scores. Divide each by the size of its category.")
def scores_summed(Z: ndarray, T: ndarray) -> ndarray:
    return Z.T @ T


@category_points.mistake("You divided by n. Each category is the mean of its own people only.")
def over_everyone(Z: ndarray, T: ndarray) -> ndarray:
    return Z.T @ T / len(Z)


@category_points.mistake("You divided by the proportions. Divide by the sizes, Z.sum(axis=0).")
def over_proportions(Z: ndarray, T: ndarray) -> ndarray:
    return Z.T @ T / Z.mean(axis=0)[:, None]


@category_points.mistake(
    "Nearly: you picked the rows where Z is 1, but Z may hold fractions. Weight every row by its "
    "entry of Z, as the formula does."
)
def only_full_members(Z: ndarray, T: ndarray) -> ndarray:
    return np.array([T[z == 1].mean(axis=0) for z in Z.T])


@category_points.mistake(
    "Nearly: you counted every non-zero entry of Z as a whole person, but Z may hold fractions. "
    "Weight every row by its entry of Z, as the formula does."
)
def every_member_whole(Z: ndarray, T: ndarray) -> ndarray:
    return np.array([T[z > 0].mean(axis=0) for z in Z.T])


@category_points.mistake(
    "Nearly: you left out the entries of Z below 0, which imputation can produce. The formula "
    "uses them all."
)
def negatives_dropped(Z: ndarray, T: ndarray) -> Any:
    return Z.clip(0).T @ T / Z.clip(0).sum(axis=0)[:, None]


@category_points.mistake("You always keep two axes. Use every column of T.")
def two_axes_only(Z: ndarray, T: ndarray) -> Any:
    return Z.T @ T[:, :2] / Z.sum(axis=0)[:, None]
