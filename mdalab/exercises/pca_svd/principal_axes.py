"""Lab 02, exercise `principal_axes`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each, eigenpairs, ignore_value, magnitudes
from mdalab.exercises.cases import table
from mdalab.exercises.pca_svd import lab
from mdalab.exercises.pca_svd.shared import draw_collinear_cases
from mdalab.exercises.steps import compute_eigenpairs

TRANSPOSED = each(eigenvalues=close(), K=magnitudes())


def _draw_tall_matrices(rng: Generator) -> list[Case]:
    return [(table(rng, n, p),) for n, p in [(5, 3), (7, 4), (10, 5)]]


def draw_cases(rng: Generator) -> list[Case]:
    return [*_draw_tall_matrices(rng), draw_collinear_cases(rng)[0]]


@lab.exercise(
    draw_cases,
    same=eigenpairs(),
    hints=[
        "np.cov(X, rowvar=False) centres the columns and divides by n − 1.",
        "np.linalg.eigh returns the eigenvalues smallest first, and the eigenvectors as columns.",
        "Reverse the eigenvalues with [::-1]. Transpose the eigenvectors, then reverse their rows.",
    ],
)
def principal_axes(X: ndarray) -> tuple[ndarray, ndarray]:
    """X is (n, p), not yet centred. Return (eigenvalues, K) for its covariance (divisor n - 1).

    eigenvalues is (p,), largest first. K is (p, p): row s is the unit axis of eigenvalues[s].
    """
    eigenvalues, columns = np.linalg.eigh(np.cov(X, rowvar=False))
    return eigenvalues[::-1], columns.T[::-1]


@principal_axes.alternative
def solve_alternatively(X: ndarray) -> Any:
    _, d, K = np.linalg.svd(X - X.mean(axis=0))
    return [list(d**2 / (len(X) - 1)), (-K).tolist()]


@principal_axes.mistake("Your covariance divides by n; this exercise asks for n − 1.")
def axes_over_n(X: ndarray) -> Any:
    return compute_eigenpairs(np.cov(X, rowvar=False, ddof=0))


@principal_axes.mistake("Your covariance is a sum of products. Divide it by n − 1.")
def axes_undivided(X: ndarray) -> Any:
    return compute_eigenpairs(np.cov(X, rowvar=False) * (len(X) - 1))


@principal_axes.mistake("The data matrix was not centred. Subtract the column means first.")
def axes_uncentred(X: ndarray) -> Any:
    return compute_eigenpairs(X.T @ X / (len(X) - 1))


@principal_axes.mistake(
    "Your covariance matrix is n × n: it takes each row as a variable, but ours are columns. "
    "np.cov does that unless you give it rowvar=False.",
    same=each(eigenvalues=close(), K=ignore_value),
)
def rows_as_variables(X: ndarray) -> Any:
    return compute_eigenpairs(np.cov(X))


@principal_axes.mistake(
    "You used the correlation matrix. This function takes the covariance, and scales nothing."
)
def axes_of_correlations(X: ndarray) -> Any:
    return compute_eigenpairs(np.corrcoef(X, rowvar=False))


@principal_axes.mistake(
    "That is eigh's result as it comes: smallest eigenvalue first, eigenvectors in columns. "
    "Reverse the order, and put the eigenvectors in rows.",
    same=TRANSPOSED,
)
def raw_eigh_result(X: ndarray) -> Any:
    return np.linalg.eigh(np.cov(X, rowvar=False))


@principal_axes.mistake(
    "Your eigenvalues run from smallest to largest. Reverse them, and K's rows."
)
def ascending(X: ndarray) -> Any:
    eigenvalues, K = principal_axes(X)
    return eigenvalues[::-1], K[::-1]


@principal_axes.mistake("You reordered the eigenvalues but not the axes, so they no longer match.")
def axes_not_sorted(X: ndarray) -> Any:
    eigenvalues, K = principal_axes(X)
    return eigenvalues, K[::-1]


@principal_axes.mistake(
    "Your axes are columns: that is P. Return its transpose K, one axis a row.", same=TRANSPOSED
)
def axes_in_columns(X: ndarray) -> Any:
    eigenvalues, K = principal_axes(X)
    return eigenvalues, K.T


@principal_axes.mistake(
    "The entries within each axis are reversed, but the order of the axes is not. eigh returns "
    "them as columns: reverse the columns, then transpose.",
    same=TRANSPOSED,
)
def reversed_before_transposing(X: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eigh(np.cov(X, rowvar=False))
    return eigenvalues[::-1], columns[::-1].T


@principal_axes.mistake(
    "Your axes are columns, smallest eigenvalue first, with their entries reversed. That happens "
    "when [::-1] is applied to eigh's matrix: transpose it first, then reverse.",
    same=TRANSPOSED,
)
def reversed_without_transposing(X: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eigh(np.cov(X, rowvar=False))
    return eigenvalues[::-1], columns[::-1]


@principal_axes.mistake(
    "Your eigenvalues are not always in decreasing order. np.linalg.eig, for one, does not sort "
    "them: sort them and their axes, or reverse the results of eigh."
)
def unsorted(X: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eig(np.cov(X, rowvar=False))
    return eigenvalues, columns.T


@principal_axes.mistake("You dropped an eigenvalue of 0. Return all p: part 6 needs that one.")
def zero_dropped(X: ndarray) -> Any:
    eigenvalues, K = principal_axes(X)
    return eigenvalues[eigenvalues > 1e-10], K[eigenvalues > 1e-10]
