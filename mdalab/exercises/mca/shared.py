"""Constants, case generators and computations that several exercises of lab 09 use."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close
from mdalab.exercises.cases import table
from mdalab.exercises.mca import lab


def draw_missing_rows(rng: Generator, n: int, missing_count: int) -> ndarray:
    """Draw the row index of each missing value. From four on, the first two are equal."""
    rows = rng.permutation(n)[:missing_count]
    return np.r_[rows[1], rows[1:]] if missing_count >= 4 else rows


def draw_survey(
    rng: Generator, n: int, sizes: Sequence[int], missing_count: int = 0
) -> tuple[ndarray, ndarray]:
    """Draw codes and sizes. Every category occurs, and missing values cycle over the variables."""
    while True:
        latent = rng.normal(size=(n, 1)) + rng.normal(size=(n, len(sizes)))
        codes = np.floor(0.7 * latent + np.divide(sizes, 2)).clip(0, np.subtract(sizes, 1))
        codes[draw_missing_rows(rng, n, missing_count), np.arange(missing_count) % len(sizes)] = (
            np.nan
        )
        chosen = [len(np.unique(column[~np.isnan(column)])) for column in codes.T]
        if chosen == list(sizes):
            return codes, np.array(sizes)


def draw_indicators(
    rng: Generator, n: int, sizes: Sequence[int], missing_count: int = 0
) -> ndarray:
    """An indicator matrix whose non-trivial eigenvalues are clear of zero and of each other."""
    while True:
        Z, J = lab["indicator_table"](*draw_survey(rng, n, sizes, missing_count)), len(sizes)
        eigenvalues = lab["mca_axes"](fill_with_means(Z), J)[0]
        if np.diff([*eigenvalues, 0]).max() < -0.01:
            return Z


def fill_with_means(Z: ndarray) -> ndarray:
    return np.where(np.isnan(Z), np.nanmean(Z, axis=0), Z)


def compare_first_part(actual: Any, expected: Any, case: Case) -> None:
    """Compare only the first of two results."""
    close()(actual[0], expected[0], case)


def draw_complete_surveys(rng: Generator) -> list[Case]:
    shapes = [(6, (2, 3)), (12, (3, 2, 2)), (30, (2, 4, 3, 2))]
    return [(draw_indicators(rng, n, sizes), len(sizes)) for n, sizes in shapes]


def draw_fuzzy_indicators(rng: Generator) -> Case:
    """An indicator matrix with memberships between 0 and 1, as imputation leaves it."""
    return fill_with_means(draw_indicators(rng, 12, (3, 2, 2), missing_count=4)), 3


def compute_covariance(A: ndarray) -> ndarray:
    return np.transpose(A) @ A / len(A)


def draw_overshooting_indicators(rng: Generator) -> ndarray:
    """One row has the rare category of three variables, and its fit exceeds 1 on the fourth."""
    codes = np.array(
        [[1, 1, 1, np.nan], [1, 1, 0, 1], [1, 0, 1, 1], [0, 1, 1, 1], *[[0, 0, 0, 0]] * 4]
    )
    return lab["indicator_table"](rng.permutation(codes), np.full(4, 2))


def draw_mixed_matrix(
    rng: Generator, n: int, q: int, sizes: Sequence[int], missing_count: int = 0
) -> ndarray:
    numbers = table(rng, n, q)
    numbers[draw_missing_rows(rng, n, missing_count), np.arange(missing_count) % q] = np.nan
    return np.hstack([numbers, lab["indicator_table"](*draw_survey(rng, n, sizes, missing_count))])
