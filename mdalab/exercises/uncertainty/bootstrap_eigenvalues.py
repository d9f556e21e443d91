"""Lab 08, exercise `bootstrap_eigenvalues`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.uncertainty import lab


def draw_cases(rng: Generator) -> list[Case]:
    shapes = [(5, 2, 2), (8, 3, 3), (12, 4, 5)]
    return [(table(rng, n, p), rng.integers(n, size=(B, n))) for n, p, B in shapes]


@lab.exercise(
    draw_cases,
    hints=[
        "X[rows[b]] is the b-th bootstrap matrix: NumPy repeats a row as often as it is named.",
        "np.cov(sample, rowvar=False) centres the sample on its own mean and divides by n − 1.",
        "np.linalg.eigvalsh gives eigenvalues smallest first. Reverse them, and collect B rows.",
    ],
)
def bootstrap_eigenvalues(X: ndarray, rows: ndarray) -> ndarray:
    """X is (n, p). rows is (B, n): integers from 0 to n - 1.

    Return (B, p): row b holds the eigenvalues, largest first, of the covariance matrix
    (divisor n - 1) of the data matrix made of the rows rows[b] of X.
    """
    return np.array([np.linalg.eigvalsh(np.cov(X[draw], rowvar=False))[::-1] for draw in rows])


@bootstrap_eigenvalues.alternative
def solve_alternatively(X: ndarray, rows: ndarray) -> Any:
    matrices = X[rows] - X[rows].mean(axis=1, keepdims=True)
    return np.linalg.svd(matrices, compute_uv=False) ** 2 / (len(X) - 1)


@bootstrap_eigenvalues.mistake(
    "Each row runs from smallest to largest. Reverse the eigenvalues within each row: on the (B, "
    "p) result, that is [:, ::-1]."
)
def ascending(X: ndarray, rows: ndarray) -> ndarray:
    return np.array([np.linalg.eigvalsh(np.cov(X[draw].T)) for draw in rows])


@bootstrap_eigenvalues.mistake(
    "You reversed the order of the B matrices, not of each matrix's eigenvalues. Use [:, ::-1]."
)
def samples_reversed(X: ndarray, rows: ndarray) -> ndarray:
    return np.array([np.linalg.eigvalsh(np.cov(X[draw].T)) for draw in rows])[::-1]


@bootstrap_eigenvalues.mistake("You divided by n; this exercise asks for n − 1.")
def divided_by_n(X: ndarray, rows: ndarray) -> ndarray:
    return np.array([np.linalg.eigvalsh(np.cov(X[draw].T, ddof=0))[::-1] for draw in rows])


@bootstrap_eigenvalues.mistake(
    "Your bootstrap matrices are all centred on the mean of X. Each has a mean of its own: "
    "subtract that of X[rows[b]]."
)
def centred_before(X: ndarray, rows: ndarray) -> ndarray:
    Xc = X - X.mean(axis=0)
    return np.array([np.linalg.eigvalsh(Xc[i].T @ Xc[i] / (len(X) - 1))[::-1] for i in rows])


@bootstrap_eigenvalues.mistake(
    "Every row holds the eigenvalues of X itself. Analyse X[rows[b]], the b-th bootstrap matrix."
)
def not_resampled(X: ndarray, rows: ndarray) -> ndarray:
    return np.array([np.linalg.eigvalsh(np.cov(X.T))[::-1] for _ in rows])


@bootstrap_eigenvalues.mistake(
    "Your covariance matrices are n × n: they take each row as a variable, but ours are columns. "
    "np.cov does that unless you give it rowvar=False."
)
def rows_as_variables(X: ndarray, rows: ndarray) -> ndarray:
    return np.array([np.linalg.eigvalsh(np.cov(X[draw]))[::-1] for draw in rows])


@bootstrap_eigenvalues.mistake(
    "Your eigenvalues are not always in decreasing order. np.linalg.eig, for one, does not sort "
    "them: sort each row, or reverse the result of eigvalsh."
)
def unsorted(X: ndarray, rows: ndarray) -> ndarray:
    return np.array([np.linalg.eig(np.cov(X[draw].T))[0] for draw in rows])


@bootstrap_eigenvalues.mistake("The matrices were not centred. Subtract each one's own mean first.")
def samples_not_centred(X: ndarray, rows: ndarray) -> ndarray:
    return np.array([np.linalg.eigvalsh(X[i].T @ X[i] / (len(X) - 1))[::-1] for i in rows])


@bootstrap_eigenvalues.mistake(
    "You averaged across the B matrices. X[rows] is (B, n, p), so each matrix's own mean needs "
    "axis=1 and keepdims=True."
)
def centred_across_samples(X: ndarray, rows: ndarray) -> Any:
    Xc = X[rows] - X[rows].mean(axis=0)
    return np.linalg.eigvalsh(Xc.mT @ Xc / (len(X) - 1))[:, ::-1]
