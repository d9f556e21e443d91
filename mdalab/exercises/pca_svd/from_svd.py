"""Lab 02, exercise `from_svd`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, columns_up_to_sign, each
from mdalab.exercises.cases import table
from mdalab.exercises.pca_svd import lab


def draw_cases(rng: Generator) -> list[Case]:
    matrices = (table(rng, n, p) for n, p in [(4, 2), (5, 3), (8, 4)])
    return [tuple(np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[:2]) for X in matrices]


@lab.exercise(
    draw_cases,
    same=each(eigenvalues=close(), T=columns_up_to_sign()),
    hints=[
        "λ_s = d_s² / (n − 1), and n is the number of rows of U.",
        "T = UD multiplies column s of U by d[s]. In NumPy that is U * d.",
    ],
)
def from_svd(U: ndarray, d: ndarray) -> tuple[ndarray, ndarray]:
    """U is (n, p) and d is (p,), from the SVD of a centred matrix.

    Return (eigenvalues, T). eigenvalues is (p,), those of the covariance matrix (divisor n - 1).
    T is (n, p), the scores.
    """
    return d**2 / (len(U) - 1), U * d


@from_svd.alternative
def solve_alternatively(U: ndarray, d: ndarray) -> Any:
    T = U @ np.diag(d)
    return T.var(axis=0, ddof=1), T.tolist()


@from_svd.mistake("Those are the singular values. Square them, and divide by n − 1.")
def singular_values(U: ndarray, d: ndarray) -> Any:
    return d, U * d


@from_svd.mistake("d² gives the eigenvalues of ZᵀZ. Divide by n − 1 for those of the covariance.")
def squares_undivided(U: ndarray, d: ndarray) -> Any:
    return d**2, U * d


@from_svd.mistake("You divided by n; this exercise asks for n − 1.")
def squares_over_n(U: ndarray, d: ndarray) -> Any:
    return d**2 / len(U), U * d


@from_svd.mistake("Square the singular values before you divide by n − 1.")
def d_not_squared(U: ndarray, d: ndarray) -> Any:
    return d / (len(U) - 1), U * d


@from_svd.mistake("You divided by n and then subtracted 1. Put brackets around (n - 1).")
def one_subtracted_last(U: ndarray, d: ndarray) -> Any:
    return d**2 / len(U) - 1, U * d


@from_svd.mistake("n − 1 is 40 for the decathlon only. Take n from the number of rows of U.")
def always_forty(U: ndarray, d: ndarray) -> Any:
    return d**2 / 40, U * d


@from_svd.mistake("You took n from the length of d. It is the number of rows of U.")
def n_from_d(U: ndarray, d: ndarray) -> Any:
    return d**2 / (len(d) - 1), U * d


@from_svd.mistake(
    "U alone is not the scores: its columns have length 1. Multiply column s by d[s]."
)
def u_for_scores(U: ndarray, d: ndarray) -> Any:
    return d**2 / (len(U) - 1), U


@from_svd.mistake(
    "Your score columns are added together into one vector, as U @ d does. D is a matrix: use U @ "
    "np.diag(d), or U * d."
)
def columns_added(U: ndarray, d: ndarray) -> Any:
    return d**2 / (len(U) - 1), U @ d
