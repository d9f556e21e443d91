"""Lab 05, exercise `pooled_covariance`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.checks.compare import directions
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.shared import compute_covariance, compute_scatter, draw_unequal_classes


@lab.exercise(
    draw_unequal_classes,
    hints=[
        "If A is class 1 centred on its own mean, A.T @ A is n₁Σ₁.",
        "Add the same for class 2, and divide by len(X1) + len(X2) - 2, in brackets.",
    ],
)
def pooled_covariance(X1: ndarray, X2: ndarray) -> ndarray:
    """X1 is (n1, p) and X2 is (n2, p). Return (p, p): the pooled scatter over n1 + n2 - 2."""
    A, B = X1 - X1.mean(axis=0), X2 - X2.mean(axis=0)
    return (A.T @ A + B.T @ B) / (len(X1) + len(X2) - 2)


@pooled_covariance.alternative
def solve_alternatively(X1: ndarray, X2: ndarray) -> Any:
    n1, n2 = len(X1), len(X2)
    return ((n1 - 1) * np.cov(X1.T) + (n2 - 1) * np.cov(X2.T)) / (n1 + n2 - 2)


@pooled_covariance.mistake("That is the pooled scatter S_w. Now divide it by n − 2.")
def pooled_undivided(X1: ndarray, X2: ndarray) -> ndarray:
    return compute_scatter(X1) + compute_scatter(X2)


@pooled_covariance.mistake("You divided by n. Two means were estimated, so divide by n − 2.")
def pooled_over_n(X1: ndarray, X2: ndarray) -> ndarray:
    return (compute_scatter(X1) + compute_scatter(X2)) / (len(X1) + len(X2))


@pooled_covariance.mistake("You divided by n − 1. Two means were estimated, so divide by n − 2.")
def pooled_over_n_less_one(X1: ndarray, X2: ndarray) -> ndarray:
    return (compute_scatter(X1) + compute_scatter(X2)) / (len(X1) + len(X2) - 1)


@pooled_covariance.mistake(
    "You gave both classes the same weight. Multiply each covariance by the size of its class.",
    same=directions(),
)
def unweighted(X1: ndarray, X2: ndarray) -> ndarray:
    return (compute_covariance(X1) + compute_covariance(X2)) / 2


@pooled_covariance.mistake(
    "You gave both classes the same weight. Multiply each covariance, with ddof=0, by the size of "
    "its class.",
    same=directions(),
)
def np_covs_averaged(X1: ndarray, X2: ndarray) -> ndarray:
    return (np.cov(X1.T) + np.cov(X2.T)) / 2


@pooled_covariance.mistake(
    "Each class's scatter is n_c / (n_c − 1) times too large. That happens when np.cov, which "
    "divides by n_c − 1, is multiplied by n_c: use ddof=0."
)
def weighted_np_cov(X1: ndarray, X2: ndarray) -> ndarray:
    return (len(X1) * np.cov(X1.T) + len(X2) * np.cov(X2.T)) / (len(X1) + len(X2) - 2)


@pooled_covariance.mistake(
    "You centred both classes on one mean, so the difference of the means counts as variance. "
    "Centre each on its own.",
    same=directions(),
)
def one_mean(X1: ndarray, X2: ndarray) -> ndarray:
    return compute_scatter(np.vstack([X1, X2])) / (len(X1) + len(X2) - 2)
