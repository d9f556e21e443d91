"""Lab 10, exercise `principal_axes`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, columns_up_to_sign, each
from mdalab.exercises.cases import table
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.shared import (
    SAME_EIGENPAIRS,
    centre_columns,
)


def draw_cases(rng: Generator) -> list[Case]:
    """Like the wines, the last case has more columns than rows."""
    shapes = [(4, 3, 1), (6, 3, 2), (5, 1, 1), (9, 5, 3), (5, 7, 2)]
    return [(centre_columns(table(rng, n, p)), S) for n, p, S in shapes]


@lab.exercise(
    draw_cases,
    same=SAME_EIGENPAIRS,
    hints=[
        "A is centred, so its covariance matrix is A.T @ A / n.",
        "np.linalg.eigh lists the eigenvalues smallest first, with the eigenvectors as columns.",
        "Reverse both, transpose the eigenvectors, and keep the first S of each.",
    ],
)
def principal_axes(A: ndarray, S: int) -> tuple[ndarray, ndarray]:
    """A is (n, p), already centred. Do not scale it. Return (eigenvalues, axes).

    eigenvalues is (S,), largest first, with divisor n. axes is (S, p), one unit axis a row.
    """
    eigenvalues, columns = np.linalg.eigh(A.T @ A / len(A))
    return eigenvalues[::-1][:S], columns.T[::-1][:S]


@principal_axes.alternative
def solve_alternatively(A: ndarray, S: int) -> Any:
    _, singular_values, axes = np.linalg.svd(A)
    return [value**2 / len(A) for value in singular_values[:S]], -axes[:S]


@principal_axes.mistake(
    "You divided by n − 1, as np.cov does. Every variance in this lab has divisor n."
)
def divided_by_n_minus_1(A: ndarray, S: int) -> Any:
    eigenvalues, axes = principal_axes(A, S)
    return eigenvalues * len(A) / (len(A) - 1), axes


@principal_axes.mistake("Those are the eigenvalues of A.T @ A. Divide them by n.")
def not_divided(A: ndarray, S: int) -> Any:
    eigenvalues, axes = principal_axes(A, S)
    return eigenvalues * len(A), axes


@principal_axes.mistake(
    "Those are the singular values of A. An eigenvalue is a squared singular value, over n."
)
def singular_values_returned(A: ndarray, S: int) -> Any:
    _, singular_values, axes = np.linalg.svd(A)
    return singular_values[:S], axes[:S]


@principal_axes.mistake(
    "You kept the smallest eigenvalues. np.linalg.eigh lists them smallest first: reverse "
    "the order."
)
def smallest_first(A: ndarray, S: int) -> Any:
    eigenvalues, columns = np.linalg.eigh(A.T @ A / len(A))
    return eigenvalues[:S], columns.T[:S]


@principal_axes.mistake(
    "The eigenvalues are right, but your axes are columns. Transpose them: one axis a row.",
    same=each(eigenvalues=close(), axes=columns_up_to_sign()),
)
def axes_as_columns(A: ndarray, S: int) -> Any:
    eigenvalues, axes = principal_axes(A, S)
    return eigenvalues, axes.T


@principal_axes.mistake(
    "You standardised the columns. Take A as it is: its scale is the subject of this lab."
)
def columns_standardised(A: ndarray, S: int) -> Any:
    return principal_axes(A / A.std(axis=0), S)


@principal_axes.mistake(
    "The eigenvalues are right, but your axes run across the eigenvectors, with one entry from "
    "each. np.linalg.eigh returns eigenvectors as columns: transpose before you select."
)
def eigenvector_rows_selected(A: ndarray, S: int) -> Any:
    eigenvalues, columns = np.linalg.eigh(A.T @ A / len(A))
    return eigenvalues[::-1][:S], columns[::-1][:S]


@principal_axes.mistake(
    "You reversed the eigenvalues, but not the eigenvectors. Put both in the same order."
)
def axes_not_reversed(A: ndarray, S: int) -> Any:
    eigenvalues, columns = np.linalg.eigh(A.T @ A / len(A))
    return eigenvalues[::-1][:S], columns.T[:S]


@principal_axes.mistake(
    "Those are the standard deviations along the axes. The eigenvalues are their squares."
)
def roots_returned(A: ndarray, S: int) -> Any:
    eigenvalues, axes = principal_axes(A, S)
    return np.sqrt(eigenvalues), axes
