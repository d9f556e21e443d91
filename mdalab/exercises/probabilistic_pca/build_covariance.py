"""Lab 11, exercise `build_covariance`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.shared import draw_normal


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (draw_normal(rng, p, S), round(rng.uniform(0.2, 0.7), 2))
        for p, S in [(3, 1), (3, 3), (5, 2)]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "W is (p, S), so W @ W.T is (p, p).",
        "np.eye(p) is the identity matrix, and p is len(W).",
    ],
)
def build_covariance(W: ndarray, sigma2: float) -> ndarray:
    """W is (p, S), and sigma2 is the noise variance σ². Return Σ, (p, p)."""
    return W @ W.T + sigma2 * np.eye(len(W))


@build_covariance.alternative
def solve_alternatively(W: ndarray, sigma2: float) -> Any:
    Sigma = sum(np.outer(column, column) for column in W.T)
    return (Sigma + np.diag([sigma2] * len(W))).tolist()


@build_covariance.mistake(
    "You added σ² to every entry. The noise of different variables is independent, so add "
    "it to the diagonal only: σ² times np.eye(p)."
)
def add_noise_to_all_entries(W: ndarray, sigma2: float) -> Any:
    return W @ W.T + sigma2


@build_covariance.mistake("That is WWᵀ, the covariance of the signal alone. Add σ²I.")
def omit_noise(W: ndarray, sigma2: float) -> Any:
    return W @ W.T


@build_covariance.mistake(
    "Your diagonal has σ⁴ added. sigma2 is already the variance σ²: do not square it."
)
def square_variance(W: ndarray, sigma2: float) -> Any:
    return build_covariance(W, sigma2**2)


@build_covariance.mistake("You used WᵀW, which is S × S. The covariance of p variables needs WWᵀ.")
def transpose_product(W: ndarray, sigma2: float) -> Any:
    return build_covariance(W.T, sigma2)


@build_covariance.mistake(
    "You added σ to the diagonal. Add the variance: sigma2, with no square root."
)
def add_standard_deviation(W: ndarray, sigma2: float) -> Any:
    return build_covariance(W, np.sqrt(sigma2))


@build_covariance.mistake("You added the identity matrix itself. Multiply it by sigma2.")
def omit_noise_variance(W: ndarray, sigma2: float) -> Any:
    return build_covariance(W, 1)


@build_covariance.mistake("Your identity matrix is S × S. Σ is p × p, and p is W.shape[0].")
def use_latent_dimension(W: ndarray, sigma2: float) -> Any:
    return W @ W.T + sigma2 * np.eye(W.shape[1])
