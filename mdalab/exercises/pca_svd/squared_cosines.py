"""Lab 02, exercise `squared_cosines`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.pca_svd import lab
from mdalab.exercises.pca_svd.shared import draw_rows_and_axes


@lab.exercise(
    draw_rows_and_axes,
    hints=[
        "The scores are Z @ K.T. Square them.",
        "Each row of Z has one squared length, (Z ** 2).sum(axis=1). To divide rows by it, make "
        "it a column with keepdims=True.",
    ],
)
def squared_cosines(Z: ndarray, K: ndarray) -> ndarray:
    """Z is (n, p), already standardised: use it as it is. K is (S, p), one axis a row.

    Return (n, S): the cos² of each row with each axis.
    """
    return (Z @ K.T) ** 2 / (Z**2).sum(axis=1, keepdims=True)


@squared_cosines.alternative
def solve_alternatively(Z: ndarray, K: ndarray) -> Any:
    return [(K @ z / np.linalg.norm(z)) ** 2 for z in Z]


@squared_cosines.mistake(
    "You divided by the squared length of the kept scores, so every row looks perfectly represented. "
    "Divide by that of the whole row of Z."
)
def kept_length_only(Z: ndarray, K: ndarray) -> ndarray:
    return (Z @ K.T) ** 2 / ((Z @ K.T) ** 2).sum(axis=1, keepdims=True)


@squared_cosines.mistake("You divided by each row's length. It should be the squared length.")
def length_not_squared(Z: ndarray, K: ndarray) -> ndarray:
    return (Z @ K.T) ** 2 / np.linalg.norm(Z, axis=1, keepdims=True)


@squared_cosines.mistake("You divided by one total for all of Z. Each row has its own: axis=1.")
def one_length(Z: ndarray, K: ndarray) -> ndarray:
    return (Z @ K.T) ** 2 / (Z**2).sum()


@squared_cosines.mistake("Those are the cosines. Square them.")
def cosines(Z: ndarray, K: ndarray) -> ndarray:
    return Z @ K.T / np.linalg.norm(Z, axis=1, keepdims=True)


@squared_cosines.mistake(
    "Your squared lengths are lined up with the columns, but each belongs to a row. Keep them as "
    "an (n, 1) column: sum with keepdims=True."
)
def lengths_across(Z: ndarray, K: ndarray) -> ndarray:
    return (Z @ K.T) ** 2 / (Z**2).sum(axis=1)


@squared_cosines.mistake("You added the components together. Return one column for each.")
def summed_over_components(Z: ndarray, K: ndarray) -> ndarray:
    return ((Z @ K.T) ** 2).sum(axis=1) / (Z**2).sum(axis=1)
