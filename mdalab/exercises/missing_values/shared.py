"""Constants, case generators and computations that several exercises of lab 06 use."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, table


def draw_incomplete_pairs(rng: Generator) -> list[Case]:
    """x is complete, and y lacks some values. Neither has mean zero, and no line fits exactly."""
    cases = []
    for n, missing_count in [(6, 2), (8, 3), (14, 6)]:
        x = (rng.permutation(n) ** 1.3 + rng.uniform(1, 1.6, n)).round(1)
        y = (rng.uniform(2, 5) + rng.uniform(0.5, 2) * x + rng.normal(0, 2, n)).round(1)
        y[rng.choice(n, missing_count, replace=False)] = np.nan
        cases.append((x, y))
    x, y = cases[-1]
    return [*cases, (x, (y - np.nanmax(y) + 5).round(1))]  # mostly negative


def draw_matrices_and_ranks(rng: Generator) -> list[Case]:
    return [(table(rng, n, p), S) for n, p, S in [(5, 3, 1), (5, 5, 2), (9, 4, 2), (6, 8, 3)]]


def draw_iteration_cases(rng: Generator) -> list[Case]:
    """In the last case, each step is tiny, and the imputed value leaves the observed range."""
    shapes = [(5, 3, 1, 2), (6, 4, 2, 1), (9, 4, 2, 5)]
    cases = [(add_missing_values(rng, table(rng, n, p)), S, steps) for n, p, S, steps in shapes]
    line = np.outer([1, 2, 3, 4, 5, 9], [3, 4, 5, 2]) + rng.uniform(-1, 1, (6, 4)).round(1)
    line[-1, -1] = np.nan
    return [*cases, (line / 10_000, 1, 6)]


def decompose_covariance(X: ndarray) -> Any:
    eigenvalues, columns = np.linalg.eigh(np.cov(X.T))
    return eigenvalues[::-1], columns[:, ::-1]
