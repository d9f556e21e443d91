"""Lab 06, exercise `regression_impute`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.missing_values import lab
from mdalab.exercises.missing_values.fit_line import fit_line
from mdalab.exercises.missing_values.shared import draw_incomplete_pairs


def draw_cases(rng: Generator) -> list[Case]:
    return [(x, y, rng.normal(size=len(x)).round(2)) for x, y in draw_incomplete_pairs(rng)]


@lab.exercise(
    draw_cases,
    hints=[
        "Your fit_line(x, y) gives a, b and sigma.",
        "a + b * x + sigma * z is a prediction for every row. Keep it only where y is NaN.",
    ],
)
def regression_impute(x: ndarray, y: ndarray, z: ndarray) -> ndarray:
    """x, y and z are (n,). Only y has missing values, and a missing value in row i uses z[i].

    Return a new (n,) array: y with its missing values filled and its observed values as they were.
    """
    a, b, sigma = fit_line(x, y)
    return np.where(np.isnan(y), a + b * x + sigma * z, y)


@regression_impute.alternative
def solve_alternatively(x: ndarray, y: ndarray, z: ndarray) -> Any:
    a, b, sigma = fit_line(x=x, y=y)
    return [a + b * x[i] + sigma * z[i] if np.isnan(y[i]) else y[i] for i in range(len(y))]


@regression_impute.mistake(
    "You replaced the observed values of y too. Change only the missing values."
)
def all_of_y_replaced(x: ndarray, y: ndarray, z: ndarray) -> ndarray:
    a, b, sigma = fit_line(x, y)
    return a + b * x + sigma * z


@regression_impute.mistake("The imputed values lie exactly on the line. Add the noise, sigma * z.")
def no_noise(x: ndarray, y: ndarray, z: ndarray) -> ndarray:
    a, b, _ = fit_line(x, y)
    return np.where(np.isnan(y), a + b * x, y)


@regression_impute.mistake("You added z itself, whose spread is 1. Multiply it by sigma.")
def noise_not_scaled(x: ndarray, y: ndarray, z: ndarray) -> ndarray:
    a, b, _ = fit_line(x, y)
    return np.where(np.isnan(y), a + b * x + z, y)


@regression_impute.mistake(
    "You added noise to the observed values too. They must come back unchanged."
)
def noise_everywhere(x: ndarray, y: ndarray, z: ndarray) -> ndarray:
    a, b, sigma = fit_line(x, y)
    return np.where(np.isnan(y), a + b * x, y) + sigma * z


@regression_impute.mistake(
    "You used the first few entries of z. A missing value in row i takes z[i]."
)
def first_draws(x: ndarray, y: ndarray, z: ndarray) -> ndarray:
    a, b, sigma = fit_line(x, y)
    return np.where(np.isnan(y), a + b * x + sigma * z[np.cumsum(np.isnan(y)) - 1], y)
