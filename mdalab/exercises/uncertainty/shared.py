"""Constants, case generators and computations that several exercises of lab 08 use."""

from collections.abc import Callable

from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, table
from mdalab.exercises.iterative_fit import iterative_fit

type Fit = Callable[[ndarray, int], ndarray]


def draw_normal(rng: Generator, *shape: int) -> ndarray:
    return rng.normal(size=shape).round(2)


def draw_matrix_and_fit(
    rng: Generator, n: int, p: int, missing_count: int
) -> tuple[ndarray, ndarray]:
    X = table(rng, n, p)
    return add_missing_values(rng, X, missing_count), (X + rng.normal(size=X.shape)).round(1)


def draw_fits_and_noise(rng: Generator) -> list[Case]:
    return [
        (
            *draw_matrix_and_fit(rng, n, p, missing_count),
            round(rng.uniform(0.2, 0.7), 2),
            draw_normal(rng, B, n, p),
        )
        for n, p, missing_count, B in [(3, 2, 1, 2), (4, 3, 0, 2), (6, 4, 5, 3)]
    ]


def draw_stack(rng: Generator, B: int, n: int, p: int) -> ndarray:
    return (table(rng, n, p) + 2 * draw_normal(rng, B, n, p)).round(1)


def draw_imputation_cases(rng: Generator, noise_count: int) -> list[Case]:
    """Standardised matrices with a clear signal, each with `noise_count` stacks of noise."""
    cases = []
    for n, p, S, missing_count, B in [(7, 3, 1, 2, 2), (14, 5, 2, 5, 3)]:
        X = draw_normal(rng, n, S) @ rng.uniform(-1, 1, (S, p)) + 0.3 * draw_normal(rng, n, p)
        X = add_missing_values(
            rng, (X / X.std(axis=0) + draw_normal(rng, p)).round(1), missing_count
        )
        cases.append(
            (X, S, iterative_fit, *(draw_normal(rng, B, n, p) for _ in range(noise_count)))
        )
    return cases
