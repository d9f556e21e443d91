"""Lab 07, exercise `acv`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.choosing_dimensions.leverages import leverages
from mdalab.exercises.choosing_dimensions.residuals import residuals
from mdalab.exercises.choosing_dimensions.shared import draw_bounded_leverage_cases
from mdalab.exercises.choosing_dimensions.standardise import standardise


@lab.exercise(
    draw_bounded_leverage_cases,
    hints=[
        "Your residuals and your leverages both return an n × p matrix.",
        "Divide the first by 1 minus the second, then square, then take the mean.",
    ],
)
def acv(X: ndarray, S: int) -> Any:
    """X is (n, p), with no missing values. S may be 0.

    Return one number, ACV(S), in the units of X squared.
    """
    return np.mean((residuals(X, S) / (1 - leverages(X, S))) ** 2)


@acv.alternative
def solve_alternatively(X: ndarray, S: int) -> Any:
    return np.linalg.norm(residuals(X, S) / (leverages(X, S) - 1)) ** 2 / X.size


@acv.mistake("You squared the residual but not its divisor. Divide first, then square.")
def divisor_not_squared(X: ndarray, S: int) -> Any:
    return np.mean(residuals(X, S) ** 2 / (1 - leverages(X, S)))


@acv.mistake("You divided by the leverages. Divide by 1 minus them.")
def over_leverages(X: ndarray, S: int) -> Any:
    return np.mean((residuals(X, S) / leverages(X, S)) ** 2)


@acv.mistake("That is the sum over the entries. Take their mean.")
def acv_summed(X: ndarray, S: int) -> Any:
    return np.sum((residuals(X, S) / (1 - leverages(X, S))) ** 2)


@acv.mistake("You standardised X. Measure the error in the units in which X is given.")
def standardised_inside(X: ndarray, S: int) -> Any:
    return acv(standardise(X), S)
