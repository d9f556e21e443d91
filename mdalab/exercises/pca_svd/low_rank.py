"""Lab 02, exercise `low_rank`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.pca_svd import lab
from mdalab.exercises.pca_svd.principal_axes import principal_axes


def draw_cases(rng: Generator) -> list[Case]:
    return [(table(rng, n, p), S) for n, p, S in [(4, 3, 1), (4, 4, 2), (7, 5, 3), (3, 5, 2)]]


@lab.exercise(
    draw_cases,
    hints=[
        "U, d, K = np.linalg.svd(Z, full_matrices=False). The axes are already the rows of K.",
        "Counting from 0, term s is d[s] * np.outer(U[:, s], K[s]). Add those of range(S).",
    ],
)
def low_rank(Z: ndarray, S: int) -> Any:
    """Z is any (n, p) matrix: do not centre or scale it. S is between 1 and min(n, p).

    Return (n, p): the sum of the first S terms of its SVD.
    """
    U, d, K = np.linalg.svd(Z, full_matrices=False)
    return sum(d[s] * np.outer(U[:, s], K[s]) for s in range(S))


@low_rank.alternative
def solve_alternatively(Z: ndarray, S: int) -> Any:
    P = np.linalg.eigh(Z.T @ Z)[1][:, -S:]
    return (Z @ P @ P.T).tolist()


@low_rank.mistake(
    "You took the columns of svd's third result. It is Pᵀ already, so the axes are its rows."
)
def third_result_transposed(Z: ndarray, S: int) -> ndarray:
    U, d, K = np.linalg.svd(Z, full_matrices=False)
    return U[:, :S] * d[:S] @ K.T[:S]


@low_rank.mistake("The singular values are missing. Multiply term s by d[s].")
def terms_unweighted(Z: ndarray, S: int) -> ndarray:
    U, _, K = np.linalg.svd(Z, full_matrices=False)
    return U[:, :S] @ K[:S]


@low_rank.mistake("That is the last of the S terms alone. Add up all S.")
def one_term(Z: ndarray, S: int) -> ndarray:
    U, d, K = np.linalg.svd(Z, full_matrices=False)
    return d[S - 1] * np.outer(U[:, S - 1], K[S - 1])


@low_rank.mistake(
    "You added S + 1 terms, one too many. The slice [:S], like range(S), has exactly S."
)
def extra_term(Z: ndarray, S: int) -> ndarray:
    return low_rank(Z, min(S + 1, *Z.shape))


@low_rank.mistake("You centred the data matrix. This function decomposes Z just as it is given.")
def centred_first(Z: ndarray, S: int) -> ndarray:
    return low_rank(Z - Z.mean(axis=0), S)


@low_rank.mistake(
    "Your axes come from the covariance matrix, which centres the data matrix. This Z need not be "
    "centred: take them from np.linalg.svd(Z)."
)
def axes_of_the_covariance(Z: ndarray, S: int) -> ndarray:
    K = principal_axes(Z)[1][:S]
    return Z @ K.T @ K
