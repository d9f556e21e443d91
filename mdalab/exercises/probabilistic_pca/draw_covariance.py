"""Lab 11, exercise `draw_covariance`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.shared import (
    compute_scatter,
    draw_normal,
)


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (table(rng, n, p), rng.uniform(1.5, 4, p).round(1), draw_normal(rng, n + p, p))
        for n, p in [(4, 2), (5, 3), (8, 4)]  # n > p, so that `omit_prior` has a Cholesky factor
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "The scatter matrix is centred.T @ centred, with no divisor. np.diag(psi) puts ψ on a "
        "diagonal.",
        "L is np.linalg.cholesky of the sum of those two matrices.",
        "GᵀG is noise.T @ noise, which is (p, p). Invert it, and put it between L and L.T.",
    ],
)
def draw_covariance(completed: ndarray, psi: ndarray, noise: ndarray) -> ndarray:
    """completed is (n, p), with no NaN and not centred. psi is (p,), positive.
    noise is G, (n + p, p), standard normal.

    Return (p, p): a draw of Σ. Use the lower triangular Cholesky factor.
    """
    centred = completed - completed.mean(axis=0)
    L = np.linalg.cholesky(centred.T @ centred + np.diag(psi))
    return L @ np.linalg.inv(noise.T @ noise) @ L.T


@draw_covariance.alternative
def solve_alternatively(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    scale = (len(completed) - 1) * np.cov(completed.T) + psi * np.eye(len(psi))
    root = noise @ np.linalg.inv(np.linalg.cholesky(scale))
    return np.linalg.inv(root.T @ root)


@draw_covariance.mistake("You left out the prior. Add np.diag(psi) to the scatter matrix.")
def omit_prior(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    return draw_covariance(completed, 0 * psi, noise)


@draw_covariance.mistake(
    "You used the covariance matrix, with divisor n − 1. The scatter matrix has no divisor."
)
def use_covariance(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    return draw_covariance(completed / np.sqrt(len(completed) - 1), psi, noise)


@draw_covariance.mistake(
    "Your scatter matrix is that of the uncentred columns. Subtract the column means before you "
    "form it."
)
def omit_centring(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    L = np.linalg.cholesky(completed.T @ completed + np.diag(psi))
    return L @ np.linalg.inv(noise.T @ noise) @ L.T


@draw_covariance.mistake(
    "You used GᵀG, which gives a Wishart draw. The inverse Wishart needs (GᵀG)⁻¹."
)
def omit_inverse(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    L = np.linalg.cholesky(compute_scatter(completed) + np.diag(psi))
    return L @ noise.T @ noise @ L.T


@draw_covariance.mistake(
    "Your factors are in the wrong order. The lower triangular L goes on the left, and Lᵀ "
    "on the right."
)
def transpose_factor(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    L = np.linalg.cholesky(compute_scatter(completed) + np.diag(psi))
    return L.T @ np.linalg.inv(noise.T @ noise) @ L


@draw_covariance.mistake(
    "You added psi to every row of the scatter matrix. Add it to the diagonal only: np.diag(psi)."
)
def broadcast_prior(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    L = np.linalg.cholesky(compute_scatter(completed) + psi)
    return L @ np.linalg.inv(noise.T @ noise) @ L.T


@draw_covariance.mistake(
    "You divided the scatter matrix by n. It has no divisor: (GᵀG)⁻¹ does the dividing."
)
def divide_scatter_by_n(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    return draw_covariance(completed / np.sqrt(len(completed)), psi, noise)


@draw_covariance.mistake(
    "Your scatter matrix is n / (n − 1) times too large. That happens when np.cov, which divides "
    "by n − 1, is multiplied by n."
)
def multiply_covariance_by_n(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    return draw_covariance(completed * np.sqrt(len(completed) / (len(completed) - 1)), psi, noise)


@draw_covariance.mistake(
    "You used the scatter matrix plus diag(ψ) as L. That sum is LLᵀ: take its Cholesky factor."
)
def omit_factorisation(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    L = compute_scatter(completed) + np.diag(psi)
    return L @ np.linalg.inv(noise.T @ noise) @ L.T


@draw_covariance.mistake("Your result is not symmetric. The last factor is Lᵀ, not L.")
def omit_transpose(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    L = np.linalg.cholesky(compute_scatter(completed) + np.diag(psi))
    return L @ np.linalg.inv(noise.T @ noise) @ L


@draw_covariance.mistake(
    "You took the reciprocal of each entry of GᵀG. Use the matrix inverse, np.linalg.inv."
)
def invert_elementwise(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    L = np.linalg.cholesky(compute_scatter(completed) + np.diag(psi))
    return L @ (1 / (noise.T @ noise)) @ L.T


@draw_covariance.mistake("You multiplied the three factors entry by entry. Use @, not *.")
def multiply_elementwise(completed: ndarray, psi: ndarray, noise: ndarray) -> Any:
    L = np.linalg.cholesky(compute_scatter(completed) + np.diag(psi))
    return L * np.linalg.inv(noise.T @ noise) * L.T
