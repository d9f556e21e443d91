"""Constants, case generators and computations that several exercises of lab 07 use."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import Tolerance, close
from mdalab.exercises.cases import add_missing_values, table
from mdalab.exercises.choosing_dimensions import lab

IMPUTATION_MODULES = ["mdalab.methods.impute"]


# The solver stops near its fixed point, so `completed` and `fitted` differ slightly.
SAME_AT_CONVERGENCE = close(Tolerance(absolute=1e-3, relative=2e-3, overall=0))
OVERDETERMINED_SHAPES = [(4, 3, 1), (6, 4, 1), (5, 3, 0), (9, 6, 2)]


def draw_matrices_and_ranks(rng: Generator) -> list[Case]:
    return [(table(rng, n, p), S) for n, p, S in [(5, 3, 1), (4, 3, 0), (6, 6, 2), (9, 5, 3)]]


def compute_axes(X: ndarray, S: int) -> ndarray:
    return np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][:S]


def remove_projection(rows: ndarray, K: ndarray) -> ndarray:
    return rows - rows @ K.T @ K


def draw_low_rank_matrices(
    rng: Generator, shapes: list[tuple[int, int, int]]
) -> list[tuple[ndarray, int]]:
    """Matrices of S strong components and one missing value, so that few refits are needed and each
    is quick.
    """
    cases = []
    for n, p, S in shapes:
        angles = 2 * np.pi * (rng.permutation(n) + rng.uniform(0, 0.3, n)) / n
        scores = np.column_stack([np.cos(angles), np.sin(angles)])[:, :S]
        phases = np.pi * (np.arange(p) + rng.uniform(0, 0.3, p)) / p
        axes = np.array([np.cos(phases), np.sin(phases)]) if S == 2 else np.ones((S, p))
        X = scores @ axes * rng.uniform(4, 6, p) + rng.normal(rng.uniform(3, 9, p), 1, (n, p))
        X[rng.integers(n), rng.integers(p)] = np.nan
        cases.append((X.round(1), S))
    return cases


def draw_folds(rng: Generator, X: ndarray, k: int) -> ndarray:
    """Folds along the diagonals of the data matrix, so that none takes a whole row or column."""
    n, p = X.shape
    return np.where(np.isnan(X), -1, (rng.permutation(n)[:, None] + rng.permutation(p)) % k)


def draw_bounded_leverage_cases(rng: Generator) -> list[Case]:
    """Every leverage is below 0.999, since a larger one would magnify rounding errors."""
    while True:
        cases = draw_matrices_and_ranks(rng)
        if all(lab["leverages"](X, S).max() < 0.999 for X, S in cases):
            return cases


def draw_residual_matrices(rng: Generator, shapes: list[tuple[int, int, int]]) -> list[Case]:
    """The first is complete, and the others have missing values."""
    drawn = [(rng.normal(0, 2, (n, p)).round(1), S) for n, p, S in shapes]
    return drawn[:1] + [(add_missing_values(rng, E), S) for E, S in drawn[1:]]


def compute_dropped_axes(X: ndarray, S: int) -> ndarray:
    return np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:, S:]
