"""Lab 05, exercise `fisher_direction`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.checks.compare import directions
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.shared import compute_covariance, draw_equal_class_cases


@lab.exercise(
    draw_equal_class_cases,
    same=directions(),
    hints=[
        "np.cov(X1.T, ddof=0) is the covariance of class 1, with divisor n₁.",
        "With delta = μ₁ − μ₂, np.linalg.solve(Sw, delta) gives S_w⁻¹δ without forming the inverse.",
    ],
)
def fisher_direction(X1: ndarray, X2: ndarray) -> ndarray:
    """X1 and X2 are (n_c, p), two classes of one size. Return theta, (p,), of any length and sign."""
    Sw = np.cov(X1.T, ddof=0) + np.cov(X2.T, ddof=0)
    return np.linalg.solve(Sw, X1.mean(axis=0) - X2.mean(axis=0))


@fisher_direction.alternative
def solve_alternatively(X1: ndarray, X2: ndarray) -> Any:
    theta = np.linalg.inv(np.cov(X1.T) + np.cov(X2.T)) @ (X2.mean(axis=0) - X1.mean(axis=0))
    return (theta / np.linalg.norm(theta))[:, None]


@fisher_direction.mistake("That is the difference of the means. Multiply it by S_w⁻¹.")
def sw_ignored(X1: ndarray, X2: ndarray) -> ndarray:
    return X1.mean(axis=0) - X2.mean(axis=0)


@fisher_direction.mistake(
    "Your θ is S_w times the difference of the means, but it should be S_w⁻¹ times it. Invert "
    "exactly once: np.linalg.solve(Sw, …) already applies the inverse."
)
def not_inverted(X1: ndarray, X2: ndarray) -> ndarray:
    return (compute_covariance(X1) + compute_covariance(X2)) @ (X1.mean(axis=0) - X2.mean(axis=0))


@fisher_direction.mistake(
    "S_w is inverted entry by entry, as in 1 / Sw or Sw ** -1. Apply the matrix inverse: "
    "np.linalg.solve."
)
def entries_inverted(X1: ndarray, X2: ndarray) -> ndarray:
    return (
        1 / (compute_covariance(X1) + compute_covariance(X2)) @ (X1.mean(axis=0) - X2.mean(axis=0))
    )


@fisher_direction.mistake("You used the variances alone. S_w needs the whole covariance matrices.")
def variances_only(X1: ndarray, X2: ndarray) -> ndarray:
    return (X1.mean(axis=0) - X2.mean(axis=0)) / (X1.var(axis=0) + X2.var(axis=0))


@fisher_direction.mistake("The classes were not centred. Subtract from each its own mean.")
def classes_not_centred(X1: ndarray, X2: ndarray) -> ndarray:
    return np.linalg.solve(X1.T @ X1 + X2.T @ X2, X1.mean(axis=0) - X2.mean(axis=0))


@fisher_direction.mistake("You used the covariance of class 1 alone. Add that of class 2.")
def one_covariance(X1: ndarray, X2: ndarray) -> ndarray:
    return np.linalg.solve(compute_covariance(X1), X1.mean(axis=0) - X2.mean(axis=0))


@fisher_direction.mistake(
    "Your covariance matrices compare rows, not columns. np.cov does that unless you give it the "
    "transpose, or rowvar=False."
)
def covariance_of_rows(X1: ndarray, X2: ndarray) -> ndarray:
    return np.linalg.solve(np.cov(X1) + np.cov(X2), X1.mean(axis=0) - X2.mean(axis=0))


@fisher_direction.mistake(
    "Your direction is an eigenvector of S_w⁻¹S_b, but not always that of the largest eigenvalue "
    "(np.linalg.eig does not sort them). With two classes you need no eigenvectors: solve S_w θ = "
    "μ₁ − μ₂."
)
def first_of_unsorted(X1: ndarray, X2: ndarray) -> Any:
    difference = X1.mean(axis=0) - X2.mean(axis=0)
    product = np.linalg.solve(
        compute_covariance(X1) + compute_covariance(X2), np.outer(difference, difference)
    )
    values, columns = np.linalg.eig(product)
    if abs(values[0]) < 1e-9 and len(difference) > 2:
        raise ValueError("rounding would choose among the eigenvectors of 0")
    return columns[:, 0].real
