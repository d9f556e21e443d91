"""Lab 09, exercise `mca_axes`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each, eigenpairs, magnitudes
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import (
    compare_first_part,
    compute_covariance,
    draw_complete_surveys,
    draw_fuzzy_indicators,
)
from mdalab.exercises.mca.weighted_table import weighted_table
from mdalab.exercises.steps import compute_eigenpairs


def draw_cases(rng: Generator) -> list[Case]:
    return [*draw_complete_surveys(rng), draw_fuzzy_indicators(rng)]


@lab.exercise(
    draw_cases,
    same=eigenpairs(),
    hints=[
        "A = weighted_table(Z, J) is centred already, so its covariance matrix is A.T @ A / n.",
        "np.linalg.eigh gives the smallest eigenvalue first, and eigenvectors in columns.",
        "Reverse the order, turn columns into rows, and keep the first K − J of each.",
    ],
)
def mca_axes(Z: ndarray, J: int) -> tuple[ndarray, ndarray]:
    """Z is an indicator matrix of J questions, (n, K), with no missing values; it may hold
    fractions.

    Return (eigenvalues, axes).
    eigenvalues is (K - J,), largest first, with divisor n. axes is (K - J, K), one unit axis a row.
    """
    A = weighted_table(Z, J)
    eigenvalues, columns = np.linalg.eigh(A.T @ A / len(A))
    count = Z.shape[1] - J
    return eigenvalues[::-1][:count], columns.T[::-1][:count]


@mca_axes.alternative
def solve_alternatively(Z: ndarray, J: int) -> Any:
    _, d, Vt = np.linalg.svd(weighted_table(Z, J) / np.sqrt(len(Z)))
    return [list(d[: Z.shape[1] - J] ** 2), -Vt[: Z.shape[1] - J]]


@mca_axes.mistake("You divided by n − 1. MCA divides by n.")
def divided_by_n_less_one(Z: ndarray, J: int) -> Any:
    return compute_eigenpairs(np.cov(weighted_table(Z, J).T), Z.shape[1] - J)


@mca_axes.mistake(
    "You returned all K eigenvalues. The last J are zero: keep the first K − J, and their axes.",
    same=compare_first_part,
)
def trivial_axes_kept(Z: ndarray, J: int) -> Any:
    return compute_eigenpairs(compute_covariance(weighted_table(Z, J)), Z.shape[1])


@mca_axes.mistake(
    "You kept the smallest eigenvalues. eigh sorts upwards: reverse its results, then cut.",
    same=compare_first_part,
)
def smallest_kept(Z: ndarray, J: int) -> Any:
    eigenvalues, columns = np.linalg.eigh(compute_covariance(weighted_table(Z, J)))
    return eigenvalues[: Z.shape[1] - J], columns.T[: Z.shape[1] - J]


@mca_axes.mistake(
    "Your eigenvalues are the squares of the right ones, as when the Burt matrix ZᵀZ is analysed "
    "in place of Z. Diagonalise AᵀA / n once, and take its eigenvalues as they are."
)
def burt_matrix(Z: ndarray, J: int) -> Any:
    C = compute_covariance(weighted_table(Z, J))
    return compute_eigenpairs(C @ C, Z.shape[1] - J)


@mca_axes.mistake("Those are the singular values d of A. The eigenvalues are d² / n.")
def singular_values(Z: ndarray, J: int) -> Any:
    _, d, axes = np.linalg.svd(weighted_table(Z, J), full_matrices=False)
    return d[: Z.shape[1] - J], axes[: Z.shape[1] - J]


@mca_axes.mistake(
    "Your axes are in columns. Transpose them: one a row.",
    same=each(eigenvalues=close(), axes=magnitudes()),
)
def axes_in_columns(Z: ndarray, J: int) -> Any:
    eigenvalues, axes = compute_eigenpairs(compute_covariance(weighted_table(Z, J)), Z.shape[1] - J)
    return eigenvalues, axes.T


@mca_axes.mistake(
    "The eigenvalues are right, but not their axes. eigh gives eigenvectors as columns, and svd as "
    "rows. Make them rows, put them in the order of the eigenvalues, and keep the first K − J.",
    same=compare_first_part,
)
def axes_not_matched(Z: ndarray, J: int) -> Any:
    eigenvalues, columns = np.linalg.eigh(compute_covariance(weighted_table(Z, J)))
    return eigenvalues[::-1][: Z.shape[1] - J], columns.T[: Z.shape[1] - J]


@mca_axes.mistake("Your eigenvalues are n times too large. Divide A.T @ A by n.")
def not_divided(Z: ndarray, J: int) -> Any:
    return compute_eigenpairs(len(Z) * compute_covariance(weighted_table(Z, J)), Z.shape[1] - J)


@mca_axes.mistake("That is the PCA of Z itself. Analyse weighted_table(Z, J).")
def not_weighted(Z: ndarray, J: int) -> Any:
    return compute_eigenpairs(compute_covariance(Z - Z.mean(axis=0)), Z.shape[1] - J)
