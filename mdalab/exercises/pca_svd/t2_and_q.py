"""Lab 02, exercise `t2_and_q`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each
from mdalab.exercises.cases import spectrum
from mdalab.exercises.pca_svd import lab
from mdalab.exercises.pca_svd.residuals import residuals
from mdalab.exercises.pca_svd.shared import draw_rows_and_axes


def draw_cases(rng: Generator) -> list[Case]:
    return [(Z, spectrum(rng, len(K) + 1)[:-1], K) for Z, K in draw_rows_and_axes(rng)]


@lab.exercise(
    draw_cases,
    same=each(t2=close(), q=close()),
    hints=[
        "Both are sums along a row, so both end in .sum(axis=1).",
        "For T², square the scores Z @ K.T and divide by the eigenvalues. For Q, square your "
        "residuals(Z, K).",
    ],
)
def t2_and_q(Z: ndarray, eigenvalues: ndarray, K: ndarray) -> tuple[ndarray, ndarray]:
    """Z is (n, p), already standardised. eigenvalues is (S,). K is (S, p), one axis a row.

    Return (t2, q), each (n,): Hotelling's T² and the residual Q of every row.
    """
    T = Z @ K.T
    return (T**2 / eigenvalues).sum(axis=1), (residuals(Z, K) ** 2).sum(axis=1)


@t2_and_q.alternative
def solve_alternatively(Z: ndarray, eigenvalues: ndarray, K: ndarray) -> Any:
    inverse = K.T @ np.diag(1 / eigenvalues) @ K
    return [z @ inverse @ z for z in Z], [z @ z - (K @ z) @ (K @ z) for z in Z]


@t2_and_q.mistake("Q is right. In T², divide each squared score by its eigenvalue before adding.")
def scores_unweighted(Z: ndarray, eigenvalues: ndarray, K: ndarray) -> Any:
    return ((Z @ K.T) ** 2).sum(axis=1), (residuals(Z, K) ** 2).sum(axis=1)


@t2_and_q.mistake("Q is right. Your T² divides by λ². Square the score first, then divide by λ.")
def eigenvalues_squared(Z: ndarray, eigenvalues: ndarray, K: ndarray) -> Any:
    return t2_and_q(Z, eigenvalues**2, K)


@t2_and_q.mistake("Q is right. In T², divide by λ, the score's variance, and not by its root.")
def eigenvalues_rooted(Z: ndarray, eigenvalues: ndarray, K: ndarray) -> Any:
    return t2_and_q(Z, np.sqrt(eigenvalues), K)


@t2_and_q.mistake(
    "Q is right. Your T² uses the variances of these rows' own scores. The rows may be new ones: "
    "divide by the `eigenvalues` given."
)
def variances_refitted(Z: ndarray, eigenvalues: ndarray, K: ndarray) -> Any:
    T = Z @ K.T
    return (T**2 / T.var(axis=0, ddof=1)).sum(axis=1), (residuals(Z, K) ** 2).sum(axis=1)


@t2_and_q.mistake("T² is right. Your Q is the residual's length; it should be the squared length.")
def q_not_squared(Z: ndarray, eigenvalues: ndarray, K: ndarray) -> Any:
    t2, q = t2_and_q(Z, eigenvalues, K)
    return t2, np.sqrt(q)


@t2_and_q.mistake(
    "You have totals for each column, but each observation has its own T² and Q. With one "
    "observation a row, sum along axis=1."
)
def summed_down(Z: ndarray, eigenvalues: ndarray, K: ndarray) -> Any:
    return ((Z @ K.T) ** 2 / eigenvalues).sum(axis=0), (residuals(Z, K) ** 2).sum(axis=0)


@t2_and_q.mistake("Both are right, but in the other order. Return T² first, then Q.")
def q_first(Z: ndarray, eigenvalues: ndarray, K: ndarray) -> Any:
    t2, q = t2_and_q(Z, eigenvalues, K)
    return q, t2
