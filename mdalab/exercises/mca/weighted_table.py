"""Lab 09, exercise `weighted_table`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import draw_complete_surveys, draw_fuzzy_indicators


def draw_cases(rng: Generator) -> list[Case]:
    return [*draw_complete_surveys(rng), draw_fuzzy_indicators(rng)]


@lab.exercise(
    draw_cases,
    hints=[
        "The proportions are the column means: p = Z.mean(axis=0).",
        "Subtract p, then divide by np.sqrt(J * p). NumPy applies both to every row.",
    ],
)
def weighted_table(Z: ndarray, J: int) -> ndarray:
    """Z is (n, K), with no missing values, and every column mean is positive. J is the number of
    questions.

    Return A, (n, K), as in step 3.
    """
    p = Z.mean(axis=0)
    return (Z - p) / np.sqrt(J * p)


@weighted_table.alternative
def solve_alternatively(Z: ndarray, J: int) -> Any:
    p = Z.sum(axis=0) / len(Z)
    return (Z / p - 1) @ np.diag(np.sqrt(p / J))


@weighted_table.mistake("You divided by √p. J belongs under the square root too.")
def no_j(Z: ndarray, J: int) -> ndarray:
    return (Z - Z.mean(axis=0)) / np.sqrt(Z.mean(axis=0))


@weighted_table.mistake("You divided by J·p. Divide by its square root.")
def no_root(Z: ndarray, J: int) -> ndarray:
    return (Z - Z.mean(axis=0)) / (J * Z.mean(axis=0))


@weighted_table.mistake("The data matrix was not centred. Subtract the proportions p first.")
def not_centred(Z: ndarray, J: int) -> ndarray:
    return Z / np.sqrt(J * Z.mean(axis=0))


@weighted_table.mistake("You standardised the columns, as for PCA. MCA divides by √(J·p) instead.")
def standardised(Z: ndarray, J: int) -> ndarray:
    return (Z - Z.mean(axis=0)) / Z.std(axis=0)


@weighted_table.mistake("Your J is outside the square root. The divisor is np.sqrt(J * p).")
def j_outside(Z: ndarray, J: int) -> ndarray:
    return (Z - Z.mean(axis=0)) / (J * np.sqrt(Z.mean(axis=0)))


@weighted_table.mistake(
    "Your result is Z − (p / √(J·p)): only p is divided. Subtract first, then divide the "
    "difference."
)
def not_bracketed(Z: ndarray, J: int) -> ndarray:
    return Z - Z.mean(axis=0) / np.sqrt(J * Z.mean(axis=0))


@weighted_table.mistake("Your p is the mean of the whole matrix. Each column has its own: axis=0.")
def one_proportion(Z: ndarray, J: int) -> ndarray:
    return (Z - Z.mean()) / np.sqrt(J * Z.mean())


@weighted_table.mistake(
    "You divided by each column's standard deviation. MCA uses √p in its place: np.sqrt(J * p)."
)
def deviation_for_root_p(Z: ndarray, J: int) -> Any:
    return (Z - Z.mean(axis=0)) / (np.sqrt(J) * Z.std(axis=0))
