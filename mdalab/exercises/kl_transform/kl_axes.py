"""Lab 01, exercise `kl_axes`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each, eigenpairs, ignore_value, magnitudes
from mdalab.exercises.cases import rotation, spectrum
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.covariance import covariance

TRANSPOSED = each(eigenvalues=close(), K=magnitudes())


def draw_cases(rng: Generator) -> list[Case]:
    """The last case has two equal eigenvalues. It is diagonal, because np.linalg.eig may
    otherwise return eigenvectors that are not orthogonal.
    """
    matrices = []
    for p in (3, 4, 5):
        K = rotation(rng, p)
        matrices.append((K.T * spectrum(rng, p) @ K).round(2))
    small, large = np.sort(spectrum(rng, 2))
    return [(C,) for C in [*matrices, np.diag([small, large, small])]]


@lab.exercise(
    draw_cases,
    same=eigenpairs(),
    hints=[
        "np.linalg.eigh(C) returns the eigenvalues smallest first, and the eigenvectors as columns.",
        "Two things must change: reverse the order, and turn columns into rows.",
        "values[::-1] reverses the eigenvalues. Transpose the vectors, then reverse their rows.",
    ],
)
def kl_axes(C: ndarray) -> tuple[ndarray, ndarray]:
    """C is a (p, p) covariance matrix. Return (eigenvalues, K).

    eigenvalues is (p,), largest first. K is (p, p): row s is the unit eigenvector of eigenvalues[s].
    """
    eigenvalues, columns = np.linalg.eigh(C)
    return eigenvalues[::-1], columns[:, ::-1].T


@kl_axes.alternative
def solve_alternatively(C: ndarray) -> Any:
    values, vectors = np.linalg.eig(C)
    order = np.argsort(-values)
    return [values[order], -vectors[:, order].T]


@kl_axes.mistake("Your eigenvalues run from smallest to largest. Reverse them, and the rows of K.")
def ascending(C: ndarray) -> Any:
    eigenvalues, K = kl_axes(C)
    return eigenvalues[::-1], K[::-1]


@kl_axes.mistake(
    "That is eigh's result as it comes: smallest eigenvalue first, eigenvectors in columns. "
    "Reverse the order, and put the eigenvectors in rows."
)
def raw_eigh_result(C: ndarray) -> Any:
    return np.linalg.eigh(C)


@kl_axes.mistake("You reordered the eigenvalues but not the eigenvectors, so they no longer match.")
def vectors_not_sorted(C: ndarray) -> Any:
    eigenvalues, K = kl_axes(C)
    return eigenvalues, K[::-1]


@kl_axes.mistake(
    "Your eigenvectors are the columns of K. Transpose it: one a row.", same=TRANSPOSED
)
def axes_in_columns(C: ndarray) -> Any:
    eigenvalues, K = kl_axes(C)
    return eigenvalues, K.T


@kl_axes.mistake(
    "The entries within each eigenvector are reversed, but the order of the eigenvectors is not. "
    "eigh returns them as columns: reverse the columns, then transpose.",
    same=TRANSPOSED,
)
def reversed_before_transposing(C: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eigh(C)
    return eigenvalues[::-1], columns[::-1].T


@kl_axes.mistake(
    "Your eigenvectors are columns, smallest eigenvalue first, with their entries reversed. That "
    "happens when [::-1] is applied to eigh's matrix: transpose it first, then reverse.",
    same=TRANSPOSED,
)
def reversed_not_transposed(C: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eigh(C)
    return eigenvalues[::-1], columns[::-1]


@kl_axes.mistake(
    "Your eigenvalues are not always in decreasing order. np.linalg.eig, for one, does not sort "
    "them: sort them and their eigenvectors, or reverse the results of eigh."
)
def unsorted(C: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eig(C)
    return eigenvalues, columns.T


@kl_axes.mistake(
    "The eigenvalues are right, but K has its eigenvectors in columns, smallest eigenvalue first, "
    "as eigh gives them. Transpose it, then reverse its rows.",
    same=TRANSPOSED,
)
def vectors_untouched(C: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eigh(C)
    return eigenvalues[::-1], columns


@kl_axes.mistake(
    "You reversed the entries within each eigenvector too, as np.flip does without an axis. "
    "Reverse only the order of the rows."
)
def flipped_both_ways(C: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eigh(C)
    return eigenvalues[::-1], np.flip(columns.T)


@kl_axes.mistake(
    "You returned (K, eigenvalues). The eigenvalues go first.",
    same=each(K=magnitudes(), eigenvalues=close()),
)
def returned_in_reverse(C: ndarray) -> Any:
    eigenvalues, K = kl_axes(C)
    return K, eigenvalues


@kl_axes.mistake(
    "C is a covariance matrix already. Do not take its covariance again.",
    same=each(eigenvalues=close(), K=ignore_value),
)
def covariance_twice(C: ndarray) -> Any:
    return kl_axes(covariance(C))
