"""Lab 01, exercise `to_kl`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation, table
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.centre import centre


def draw_cases(rng: Generator) -> list[Case]:
    """The mean is not that of the rows, as for rows that arrive after the fit."""
    shapes = [(2, 3), (3, 3), (6, 4)]
    return [(table(rng, n, p), table(rng, 2, p)[0], rotation(rng, p)) for n, p in shapes]


@lab.exercise(
    draw_cases,
    hints=[
        "y = K(x − μ) is written for a column x, but our observations are rows.",
        "Transposing both sides gives yᵀ = (x − μ)ᵀKᵀ, which works on all the rows at once.",
    ],
)
def to_kl(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    """X is (n, p), mean is (p,), and K is (p, p) with one axis a row.

    Return Y, (n, p): row i holds the KL coordinates of X[i].
    """
    return (X - mean) @ K.T


@to_kl.alternative
def solve_alternatively(X: ndarray, mean: ndarray, K: ndarray) -> Any:
    return np.array([K.dot(x - mean) for x in X])


@to_kl.mistake("The mean was not subtracted: y = K(x − μ).")
def mean_not_subtracted(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return X @ K.T


@to_kl.mistake(
    "Your coordinates are along the columns of K, but the axes are its rows. With observations in "
    "rows too, the product is (X - mean) @ K.T."
)
def k_not_transposed(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return (X - mean) @ K


@to_kl.mistake(
    "You centred X on its own mean. Use the `mean` that is given: these rows may be new ones, "
    "and they must be measured from the same origin as the old."
)
def centred_on_itself(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return centre(X) @ K.T


@to_kl.mistake("Your observations came out as columns. Transpose the result: one a row.")
def observations_in_columns(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return K @ (X - mean).T


@to_kl.mistake("You subtracted the mean after multiplying by K. Subtract it first.")
def mean_subtracted_last(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return X @ K.T - mean


@to_kl.mistake("You added the mean. The transform subtracts it.")
def mean_added(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return (X + mean) @ K.T


@to_kl.mistake(
    "K multiplies from the wrong side. K(x − μ) is for one column x, but X holds rows: "
    "transposed, it is (x − μ)ᵀKᵀ."
)
def k_on_the_left(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return K @ (X - mean)
