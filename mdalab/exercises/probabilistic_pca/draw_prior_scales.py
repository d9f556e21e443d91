"""Lab 11, exercise `draw_prior_scales`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.shared import (
    draw_normal,
    draw_positive_definite,
)


def draw_cases(rng: Generator) -> list[Case]:
    return [(draw_positive_definite(rng, p), draw_normal(rng, p + 2, p)) for p in (2, 3, 5)]


@lab.exercise(
    draw_cases,
    hints=[
        "Square the noise, then sum each column: axis=0.",
        "np.diag(P) is the vector of the P_jj.",
    ],
)
def draw_prior_scales(P: ndarray, noise: ndarray) -> ndarray:
    """P is the (p, p) precision. noise is (p + 2, p), standard normal: ψ_j uses its column j.

    Return (p,): a draw of ψ.
    """
    return (noise**2).sum(axis=0) / (np.diag(P) + 1)


@draw_prior_scales.alternative
def solve_alternatively(P: ndarray, noise: ndarray) -> Any:
    return [noise[:, j] @ noise[:, j] / (1 + P[j, j]) for j in range(len(P))]


@draw_prior_scales.mistake("You multiplied by P_jj + 1. Divide by it.")
def multiply_by_denominator(P: ndarray, noise: ndarray) -> Any:
    return (noise**2).sum(axis=0) * (np.diag(P) + 1)


@draw_prior_scales.mistake("You divided by P_jj. Divide by P_jj + 1.")
def omit_prior_term(P: ndarray, noise: ndarray) -> Any:
    return (noise**2).sum(axis=0) / np.diag(P)


@draw_prior_scales.mistake("You squared the sum of each column. Square first, then sum.")
def square_sum(P: ndarray, noise: ndarray) -> Any:
    return noise.sum(axis=0) ** 2 / (np.diag(P) + 1)


@draw_prior_scales.mistake(
    "Your scales are too large by a factor of 2. ψ_j is the sum of squares divided by P_jj + 1, "
    "with no other factor."
)
def halve_denominator(P: ndarray, noise: ndarray) -> Any:
    return 2 * draw_prior_scales(P, noise)


@draw_prior_scales.mistake(
    "You summed the whole noise matrix. ψ_j uses column j only: sum with axis=0."
)
def sum_all_columns(P: ndarray, noise: ndarray) -> Any:
    return (noise**2).sum() / (np.diag(P) + 1)


@draw_prior_scales.mistake("You took the mean of the squares. Take their sum.")
def average_squares(P: ndarray, noise: ndarray) -> Any:
    return draw_prior_scales(P, noise) / len(noise)


@draw_prior_scales.mistake("You added 1 after dividing. Put P_jj + 1 in parentheses.")
def omit_parentheses(P: ndarray, noise: ndarray) -> Any:
    return (noise**2).sum(axis=0) / np.diag(P) + 1


@draw_prior_scales.mistake("You summed the noise itself. Square it first.")
def omit_squares(P: ndarray, noise: ndarray) -> Any:
    return noise.sum(axis=0) / (np.diag(P) + 1)


@draw_prior_scales.mistake(
    "You used the norm of each column. The sum of squares is the squared norm."
)
def use_norm(P: ndarray, noise: ndarray) -> Any:
    return np.linalg.norm(noise, axis=0) / (np.diag(P) + 1)


@draw_prior_scales.mistake("You inverted P. It is already the precision matrix: use its diagonal.")
def invert_precision(P: ndarray, noise: ndarray) -> Any:
    return draw_prior_scales(np.linalg.inv(P), noise)


@draw_prior_scales.mistake("You divided by the whole matrix P + 1. Use its diagonal, np.diag(P).")
def use_whole_matrix(P: ndarray, noise: ndarray) -> Any:
    return (noise**2).sum(axis=0) / (P + 1)
