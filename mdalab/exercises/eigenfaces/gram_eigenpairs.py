"""Lab 04, exercise `gram_eigenpairs`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each, eigenpairs, ignore_value, magnitudes
from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.shared import draw_wide_matrix, get_covariance_shape
from mdalab.exercises.steps import compute_eigenpairs

MAGNITUDES_ONLY = each(eigenvalues=close(), weights=magnitudes())


def draw_cases(rng: Generator) -> list[Case]:
    return [(draw_wide_matrix(rng, n, p),) for n, p in [(3, 5), (4, 6), (6, 11)]]


@lab.exercise(
    draw_cases,
    same=eigenpairs(),
    avoids=get_covariance_shape,
    hints=[
        "G is Xc @ Xc.T over n − 1. It is symmetric, so np.linalg.eigh applies.",
        "eigh returns the smallest eigenvalue first, and the eigenvectors as columns.",
        "Reverse the eigenvalues with [::-1]. Transpose the eigenvectors, then reverse their rows.",
    ],
)
def gram_eigenpairs(Xc: ndarray) -> tuple[ndarray, ndarray]:
    """Xc is (n, p), already centred. Return (eigenvalues, weights) of G, with divisor n - 1.

    eigenvalues is (n,), largest first. weights is (n, n): row s is the unit eigenvector u_s.
    """
    eigenvalues, columns = np.linalg.eigh(Xc @ Xc.T / (len(Xc) - 1))
    return eigenvalues[::-1], columns.T[::-1]


@gram_eigenpairs.alternative
def solve_alternatively(Xc: ndarray) -> Any:
    U, d, _ = np.linalg.svd(Xc, full_matrices=False)
    return list(d**2 / (len(Xc) - 1)), -U.T


@gram_eigenpairs.mistake(
    "You built a p × p matrix, which is what we set out to avoid. G is Xc @ Xc.T, with the "
    "transpose second. (np.linalg.svd builds one too, unless you give it full_matrices=False.)"
)
def p_by_p(Xc: ndarray) -> Any:
    return compute_eigenpairs(Xc.T @ Xc / (len(Xc) - 1))


@gram_eigenpairs.mistake("Your eigenvalues are n − 1 times too large: G has the divisor n − 1.")
def gram_undivided(Xc: ndarray) -> Any:
    return compute_eigenpairs(Xc @ Xc.T)


@gram_eigenpairs.mistake("You divided by n; this exercise asks for n − 1.")
def gram_over_n(Xc: ndarray) -> Any:
    return compute_eigenpairs(Xc @ Xc.T / len(Xc))


@gram_eigenpairs.mistake(
    "You divided by n and then subtracted 1. Put n − 1 in brackets.",
    same=each(eigenvalues=close(), weights=ignore_value),
)
def gram_without_brackets(Xc: ndarray) -> Any:
    return compute_eigenpairs(Xc @ Xc.T / len(Xc) - 1)


@gram_eigenpairs.mistake(
    "Your eigenvalues run from smallest to largest. Reverse them, and return their eigenvectors "
    "in the same order, one a row.",
    same=each(eigenvalues=close(), weights=ignore_value),
)
def gram_ascending(Xc: ndarray) -> Any:
    return np.linalg.eigh(Xc @ Xc.T / (len(Xc) - 1))


@gram_eigenpairs.mistake("You reversed the eigenvalues but not the eigenvectors. Reverse both.")
def weights_not_sorted(Xc: ndarray) -> Any:
    eigenvalues, weights = gram_eigenpairs(Xc)
    return eigenvalues, weights[::-1]


@gram_eigenpairs.mistake(
    "Your eigenvectors are columns. Transpose: one a row.", same=MAGNITUDES_ONLY
)
def weights_in_columns(Xc: ndarray) -> Any:
    eigenvalues, weights = gram_eigenpairs(Xc)
    return eigenvalues, weights.T


@gram_eigenpairs.mistake(
    "The entries within each eigenvector are reversed, but the order of the eigenvectors is not. "
    "eigh returns them as columns: reverse the columns, then transpose.",
    same=MAGNITUDES_ONLY,
)
def weights_scrambled(Xc: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eigh(Xc @ Xc.T / (len(Xc) - 1))
    return eigenvalues[::-1], columns[::-1].T


@gram_eigenpairs.mistake(
    "Your eigenvectors are columns, smallest eigenvalue first, with their entries reversed. That "
    "happens when [::-1] is applied to eigh's matrix: transpose it first, then reverse.",
    same=MAGNITUDES_ONLY,
)
def weights_not_transposed(Xc: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eigh(Xc @ Xc.T / (len(Xc) - 1))
    return eigenvalues[::-1], columns[::-1]


@gram_eigenpairs.mistake("You divided by p − 1. The divisor is n − 1, where n is len(Xc).")
def gram_over_pixels(Xc: ndarray) -> Any:
    return compute_eigenpairs(Xc @ Xc.T / (Xc.shape[1] - 1))


@gram_eigenpairs.mistake(
    "Your matrix is not G: each row is centred again, and the divisor is p − 1, as in np.cov(Xc). "
    "G is Xc times its transpose, over n − 1."
)
def gram_by_np_cov(Xc: ndarray) -> Any:
    return compute_eigenpairs(np.cov(Xc))
