"""Lab 06, exercise `soft_fit`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.missing_values import lab
from mdalab.exercises.missing_values.shared import draw_matrices_and_ranks


def draw_cases(rng: Generator) -> list[Case]:
    """Each `tau` lies between two singular values, so only some are set to 0."""
    return [
        (X, round(float(np.linalg.svd(X - X.mean(axis=0))[1][S - 1 : S + 1].mean()), 1))
        for X, S in draw_matrices_and_ranks(rng)
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "Copy your pca_fit again. There is no S this time: all the singular values take part.",
        "np.maximum(d - tau, 0) subtracts tau from each, and stops at zero.",
    ],
)
def soft_fit(X: ndarray, tau: float) -> ndarray:
    """X is (n, p), with no missing values, not yet centred, and tau is positive.

    Return the (n, p) fit.
    """
    mean = X.mean(axis=0)
    U, d, K = np.linalg.svd(X - mean, full_matrices=False)
    return mean + (U * np.maximum(d - tau, 0)) @ K


@soft_fit.alternative
def solve_alternatively(X: ndarray, tau: float) -> Any:
    U, d, K = np.linalg.svd(X - X.mean(0))
    return X.mean(0) + sum((d[s] - tau) * np.outer(U[:, s], K[s]) for s in np.flatnonzero(d > tau))


def _map_singular_values(X: ndarray, change: Any) -> ndarray:
    U, d, K = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return X.mean(axis=0) + U * change(d) @ K


@soft_fit.mistake(
    "You dropped the small singular values but left the large ones whole, which is hard "
    "thresholding. Subtract tau from those that stay."
)
def hard_threshold(X: ndarray, tau: float) -> ndarray:
    return _map_singular_values(X, lambda d: d * (d > tau))


@soft_fit.mistake("Singular values below tau became negative. Stop them at 0 with np.maximum.")
def below_zero(X: ndarray, tau: float) -> ndarray:
    return _map_singular_values(X, lambda d: d - tau)


@soft_fit.mistake(
    "All your singular values are replaced by one number, the largest d − tau, as np.max(d - tau, "
    "0) returns. To compare each entry with 0, use np.maximum."
)
def max_for_maximum(X: ndarray, tau: float) -> ndarray:
    return _map_singular_values(X, lambda d: np.max(d - tau, 0))


@soft_fit.mistake(
    "You thresholded the SVD of X itself. Centre first, and add the means back after."
)
def soft_not_centred(X: ndarray, tau: float) -> ndarray:
    U, d, K = np.linalg.svd(X, full_matrices=False)
    return U * np.maximum(d - tau, 0) @ K


@soft_fit.mistake(
    "The thresholded fit is centred on zero. Add back the column means of the original X. (Once X "
    "is centred, its means are 0.)"
)
def soft_without_mean(X: ndarray, tau: float) -> ndarray:
    return soft_fit(X, tau) - X.mean(axis=0)
