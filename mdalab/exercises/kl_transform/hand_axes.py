"""Lab 01, by-hand exercise `hand_axes`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, close, directions, each, eigenpairs
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.covariance import covariance
from mdalab.exercises.kl_transform.kl_axes import kl_axes
from mdalab.exercises.kl_transform.shared import EIGENVALUES_ONLY, MAGNITUDES_ONLY, POINTS


@lab.by_hand(
    variables=("hand_eigenvalues", "hand_K"),
    same=eigenpairs(ROUNDED),
    hints=[
        "For a 2 × 2 matrix, det(Σ − λI) = λ² − (trace Σ) λ + det Σ. Find its two roots.",
        "For each root, the first row of (Σ − λI) k = 0 gives the ratio of k's two entries.",
        "Divide each eigenvector by its length, which is √5 if you chose the smallest integers.",
    ],
)
def hand_axes() -> Any:
    return kl_axes(covariance(POINTS))


@hand_axes.alternative
def solve_alternatively() -> Any:
    return [12, 2], [[-0.89, 0.45], [0.45, 0.89]]


@hand_axes.mistake("The smaller eigenvalue is first. Put the larger first, and its row of K too.")
def axes_ascending() -> Any:
    eigenvalues, K = hand_axes()
    return eigenvalues[::-1], K[::-1]


@hand_axes.mistake("The rows of K are swapped: the first must belong to the larger eigenvalue.")
def axes_rows_swapped() -> Any:
    eigenvalues, K = hand_axes()
    return eigenvalues, K[::-1]


@hand_axes.mistake(
    "Your rows point the right way, but are not of length 1. Divide each by its length.",
    same=each(eigenvalues=close(ROUNDED), K=directions(ROUNDED)),
)
def axes_not_unit() -> Any:
    eigenvalues, K = hand_axes()
    return eigenvalues, K * np.sqrt(5)


@hand_axes.mistake(
    "The absolute values in K are right, but not the signs within a row. The covariance is negative, so the "
    "first axis goes down as it goes right. (Did you write the eigenvectors as columns?)",
    same=MAGNITUDES_ONLY,
)
def axes_mirrored() -> Any:
    eigenvalues, K = hand_axes()
    return eigenvalues, K * [1, -1]


@hand_axes.mistake(
    "Those are the diagonal entries of Σ, not its eigenvalues. The determinant also has the "
    "product of the two entries off the diagonal.",
    same=EIGENVALUES_ONLY,
)
def diagonal_as_eigenvalues() -> Any:
    return np.diag(covariance(POINTS)), np.eye(2)


@hand_axes.mistake(
    "Those eigenvalues belong to the divisor 4. Use the Σ of exercise 1, with divisor 3.",
    same=EIGENVALUES_ONLY,
)
def eigenvalues_over_n() -> Any:
    eigenvalues, K = hand_axes()
    return eigenvalues * 3 / 4, K


@hand_axes.mistake(
    "An eigenvalue of Σ is a variance, so it cannot be negative. Check the signs in your "
    "quadratic: λ² − (trace Σ) λ + det Σ.",
    same=EIGENVALUES_ONLY,
)
def eigenvalues_negated() -> Any:
    eigenvalues, K = hand_axes()
    return -eigenvalues[::-1], K
