"""Lab 07, exercise `leverages`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.choosing_dimensions.shared import draw_bounded_leverage_cases
from mdalab.exercises.choosing_dimensions.smoother import smoother


@lab.exercise(
    draw_bounded_leverage_cases,
    hints=[
        "Take the SVD of the centred matrix. Sum U[:, :S] ** 2 along axis 1 for the rows, and "
        "K[:S] ** 2 along axis 0 for the columns.",
        "Form the two factors: a vector of n numbers, and a vector of p.",
        "np.outer of the two is 1 − H_ik,ik for every entry. Subtract it from 1.",
    ],
)
def leverages(X: ndarray, S: int) -> ndarray:
    """X is (n, p), with no missing values, not yet centred. S may be 0.

    Return (n, p): entry [i, k] is the leverage of entry (i, k).
    """
    U, _, K = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    rows = 1 - 1 / len(X) - np.sum(U[:, :S] ** 2, axis=1)
    columns = 1 - np.sum(K[:S] ** 2, axis=0)
    return 1 - np.outer(rows, columns)


@leverages.alternative
def solve_alternatively(X: ndarray, S: int) -> Any:
    n, p = X.shape
    P = np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:, :S]
    ones_and_T = np.c_[np.ones(n), X @ P]
    H = smoother(ones_and_T @ np.linalg.pinv(ones_and_T), P @ P.T)
    return np.diag(H).reshape(p, n).T


def _sum_squared_vectors(X: ndarray, S: int) -> tuple[ndarray, ndarray]:
    """Σ U_is² for each row, and Σ K_sk² for each column."""
    U, _, K = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return np.sum(U[:, :S] ** 2, axis=1), np.sum(K[:S] ** 2, axis=0)


@leverages.mistake("That is 1 − H_ik,ik, the product of the two factors. Subtract it from 1.")
def complement(X: ndarray, S: int) -> ndarray:
    return 1 - leverages(X, S)


@leverages.mistake("The 1/n is missing from the rows' factor. It is each entry's pull on its mean.")
def mean_term_missing(X: ndarray, S: int) -> ndarray:
    rows, columns = _sum_squared_vectors(X, S)
    return 1 - np.outer(1 - rows, 1 - columns)


@leverages.mistake(
    "Your result is transposed: it is p × n, and should be n × p. If you use np.outer, the rows' "
    "factor goes first."
)
def transposed(X: ndarray, S: int) -> ndarray:
    return leverages(X, S).T


@leverages.mistake("You summed over the first S columns of K. The axes are its rows: K[:S].")
def columns_of_k(X: ndarray, S: int) -> ndarray:
    K = np.linalg.svd(X - X.mean(axis=0))[2]
    return 1 - np.outer(
        1 - 1 / len(X) - _sum_squared_vectors(X, S)[0], 1 - np.sum(K[:, :S] ** 2, axis=1)
    )


@leverages.mistake("You took the SVD of X itself. Centre it first.")
def leverages_uncentred(X: ndarray, S: int) -> ndarray:
    U, _, K = np.linalg.svd(X)
    return 1 - np.outer(1 - 1 / len(X) - (U[:, :S] ** 2).sum(1), 1 - (K[:S] ** 2).sum(0))
