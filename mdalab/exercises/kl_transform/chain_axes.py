"""Lab 01, by-hand exercise `chain_axes`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, close, directions, each, eigenpairs
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.kl_axes import kl_axes
from mdalab.exercises.kl_transform.shared import EIGENVALUES_ONLY, MAGNITUDES_ONLY

CHAIN = np.array([[1, 0.5, 0], [0.5, 1, 0.5], [0, 0.5, 1]])


@lab.by_hand(
    variables=("chain_eigenvalues", "chain_K"),
    same=eigenpairs(ROUNDED),
    hints=[
        "Put ρ = 0.5 into the three roots, and sort them.",
        "For k = (a, b, c), the first row of (Σ − λI) k = 0 says (1 − λ) a + ρ b = 0, and the last "
        "says ρ b + (1 − λ) c = 0. For λ = 1 you need the middle row too.",
        "The largest eigenvalue gives b = √2 a and c = a. Scale (1, √2, 1) to length 1.",
    ],
)
def chain_axes() -> Any:
    return kl_axes(CHAIN)


@chain_axes.alternative
def solve_alternatively() -> Any:
    return [1.71, 1, 0.29], [[0.5, 0.71, 0.5], [-0.7, 0, 0.7], [0.5, -0.707, 0.5]]


@chain_axes.mistake("Your order is smallest first. Reverse the eigenvalues and the rows of K.")
def chain_ascending() -> Any:
    eigenvalues, K = chain_axes()
    return eigenvalues[::-1], K[::-1]


@chain_axes.mistake(
    "Your rows point the right way, but are not of length 1. Divide each by its length.",
    same=each(eigenvalues=close(ROUNDED), K=directions(ROUNDED)),
)
def chain_not_unit() -> Any:
    eigenvalues, K = chain_axes()
    return eigenvalues, K / K[:, :1]


@chain_axes.mistake(
    "The first and last rows of K are swapped. Neighbours rise together, so the axis of the "
    "largest eigenvalue has three entries of one sign. (Did you write the eigenvectors as columns?)"
)
def chain_rows_swapped() -> Any:
    eigenvalues, K = chain_axes()
    return eigenvalues, K[::-1]


@chain_axes.mistake("Your eigenvalues are 1 ± ρ. The roots are 1 ± ρ√2.", same=EIGENVALUES_ONLY)
def chain_without_root() -> Any:
    return [1.5, 1, 0.5], chain_axes()[1]


@chain_axes.mistake(
    "The absolute values in K are right, but not the signs within a row. Any two rows must have dot "
    "product 0, and each must solve (Σ − λI) k = 0.",
    same=MAGNITUDES_ONLY,
)
def chain_sign_error() -> Any:
    eigenvalues, K = chain_axes()
    return eigenvalues, np.abs(K)
