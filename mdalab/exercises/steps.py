"""Computations that the solutions and mistakes of several labs share."""

from collections.abc import Callable

import numpy as np
from numpy import ndarray


def compute_eigenpairs(matrix: ndarray, count: int | None = None) -> tuple[ndarray, ndarray]:
    """Return the `count` largest eigenvalues, by default all, and their eigenvectors as rows."""
    eigenvalues, columns = np.linalg.eigh(matrix)
    return eigenvalues[::-1][:count], columns.T[::-1][:count]


def count_parameters(n: int, p: int, S: int) -> int:
    """Return the number of free parameters in a centred rank-`S` fit of an (n, p) matrix."""
    return p + S * (n + p - S - 1)


def refill_missing(
    X: ndarray, completed: ndarray, fit: Callable[[ndarray], ndarray], steps: int
) -> ndarray:
    """Refill the missing entries of `X` from `fit(completed)`, `steps` times."""
    for _ in range(steps):
        completed = np.where(np.isnan(X), fit(completed), X)
    return completed


def mask_first_missing(X: ndarray) -> ndarray:
    """Return a mask that is True at the first missing entry of each row of `X`."""
    return np.isnan(X) & (np.isnan(X).cumsum(axis=1) == 1)
