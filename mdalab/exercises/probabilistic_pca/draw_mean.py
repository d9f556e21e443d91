"""Lab 11, exercise `draw_mean`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.shared import (
    draw_normal,
    draw_positive_definite,
)


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (table(rng, n, p), draw_positive_definite(rng, p), draw_normal(rng, p))
        for n, p in [(4, 2), (3, 3), (7, 4)]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "np.linalg.cholesky(A) returns the lower triangular L with L @ L.T equal to A.",
        "Factorise Sigma / n, multiply the factor by the noise as L @ noise, and add the column"
        " means.",
    ],
)
def draw_mean(completed: ndarray, Sigma: ndarray, noise: ndarray) -> ndarray:
    """completed is (n, p), with no NaN. Sigma is (p, p). noise is (p,), standard normal.

    Return (p,): a draw of μ. Use the lower triangular Cholesky factor.
    """
    return completed.mean(axis=0) + np.linalg.cholesky(Sigma / len(completed)) @ noise


@draw_mean.alternative
def solve_alternatively(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return np.mean(completed, axis=0) + noise @ np.linalg.cholesky(Sigma).T / len(completed) ** 0.5


@draw_mean.mistake("Your draw has covariance Σ, like one row. A mean of n rows has covariance Σ/n.")
def omit_sample_size(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return draw_mean(completed, Sigma * len(completed), noise)


@draw_mean.mistake("You divided the Cholesky factor by n. Divide Σ by n, or its factor by √n.")
def divide_factor_by_n(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return draw_mean(completed, Sigma / len(completed), noise)


@draw_mean.mistake(
    "You computed Lᵀg, whose covariance is LᵀL. Use L @ noise, with L lower triangular."
)
def transpose_factor(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return completed.mean(axis=0) + noise @ np.linalg.cholesky(Sigma / len(completed))


@draw_mean.mistake(
    "You multiplied the noise by Σ/n itself. Multiply it by the Cholesky factor of Σ/n."
)
def omit_factorisation(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return completed.mean(axis=0) + Sigma @ noise / len(completed)


@draw_mean.mistake(
    "You drew each entry independently, from the diagonal of Σ. The Cholesky factor also carries "
    "the correlations."
)
def ignore_correlations(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return draw_mean(completed, np.diag(np.diag(Sigma)), noise)


@draw_mean.mistake("You divided Σ by n − 1. The covariance of a mean of n rows is Σ/n.")
def divide_by_n_minus_1(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return draw_mean(completed, Sigma * len(completed) / (len(completed) - 1), noise)


@draw_mean.mistake("You divided Σ by p. Here n is the number of rows of `completed`.")
def divide_by_p(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return draw_mean(completed, Sigma * len(completed) / len(Sigma), noise)


@draw_mean.mistake("Your draw is centred on 0. Add the column means of `completed`.")
def omit_mean(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return draw_mean(0 * completed, Sigma, noise)


@draw_mean.mistake("You took one mean of the whole matrix. Take each column's, with axis=0.")
def use_grand_mean(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return draw_mean(np.full(completed.shape, completed.mean()), Sigma, noise)


@draw_mean.mistake("You estimated Σ from `completed`. Use the argument Sigma.")
def use_sample_covariance(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return draw_mean(completed, np.cov(completed.T), noise)


@draw_mean.mistake(
    "Your result is a matrix: the Cholesky factor and the noise are multiplied entry by entry. "
    "Use the matrix product, L @ noise."
)
def multiply_elementwise(completed: ndarray, Sigma: ndarray, noise: ndarray) -> Any:
    return completed.mean(axis=0) + np.linalg.cholesky(Sigma / len(completed)) * noise
