"""Lab 08, exercise `variable_positions`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.uncertainty import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [(table(rng, n, p), table(rng, n, S)) for n, p, S in [(5, 3, 2), (7, 3, 3), (9, 5, 2)]]


@lab.exercise(
    draw_cases,
    hints=[
        "np.corrcoef(X[:, j], T[:, s])[0, 1] is one entry. Two loops will do.",
        "Or standardise the columns of both matrices, multiply X.T by T, and divide by the "
        "divisor that the standard deviations used.",
    ],
)
def variable_positions(X: ndarray, T: ndarray) -> ndarray:
    """X is (n, p), with no missing values, and T is (n, S). Neither need be centred.

    Return (p, S): entry (j, s) is the correlation of column j of X with column s of T.
    """
    p = X.shape[1]
    return np.corrcoef(X, T, rowvar=False)[:p, p:]


@variable_positions.alternative
def solve_alternatively(X: ndarray, T: ndarray) -> Any:
    return [[np.corrcoef(x, t)[0, 1] for t in T.T] for x in X.T]


def _standardise_columns(X: ndarray) -> ndarray:
    return (X - np.mean(X, axis=0)) / np.std(X, axis=0)


@variable_positions.mistake(
    "Those are covariances. Divide each by the standard deviations of its two columns."
)
def covariances(X: ndarray, T: ndarray) -> ndarray:
    return (X - X.mean(axis=0)).T @ (T - T.mean(axis=0)) / (len(X) - 1)


@variable_positions.mistake(
    "Your correlations are n / (n − 1) times too large. That happens when the products are "
    "divided by n − 1 and the standard deviations use n, as np.std does. Use one divisor for "
    "both."
)
def mixed_divisors(X: ndarray, T: ndarray) -> ndarray:
    return _standardise_columns(X).T @ _standardise_columns(T) / (len(X) - 1)


@variable_positions.mistake("Your variables are the columns. Transpose the result: one a row.")
def variables_in_columns(X: ndarray, T: ndarray) -> ndarray:
    return _standardise_columns(T).T @ _standardise_columns(X) / len(X)


@variable_positions.mistake(
    "That is every correlation among the p + S columns. Keep the block [:p, p:], which pairs the "
    "columns of X with those of T."
)
def whole_matrix(X: ndarray, T: ndarray) -> ndarray:
    return np.corrcoef(X, T, rowvar=False)


@variable_positions.mistake(
    "The columns were not centred. Subtract the means of both matrices first."
)
def raw_cosines(X: ndarray, T: ndarray) -> ndarray:
    return (X / np.linalg.norm(X, axis=0)).T @ (T / np.linalg.norm(T, axis=0))


@variable_positions.mistake("Those are sums of products. Divide by n to make them correlations.")
def products_summed(X: ndarray, T: ndarray) -> ndarray:
    return _standardise_columns(X).T @ _standardise_columns(T)


@variable_positions.mistake(
    "Your correlations are (n − 1) / n times what they should be. That happens when the products "
    "are divided by n and the standard deviations use n − 1. Use one divisor for both."
)
def products_over_n(X: ndarray, T: ndarray) -> ndarray:
    return _standardise_columns(X).T @ _standardise_columns(T) * (len(X) - 1) / len(X) ** 2
