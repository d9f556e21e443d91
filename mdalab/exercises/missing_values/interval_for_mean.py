"""Lab 06, exercise `interval_for_mean`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import QUANTILE, close, each
from mdalab.exercises.cases import table
from mdalab.exercises.missing_values import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [
        *((table(rng, n, 3)[:, 0],) for n in (4, 6, 11)),
        (rng.uniform(-9, -1, 5).round(1),),
    ]


@lab.exercise(
    draw_cases,
    same=each(low=close(QUANTILE), high=close(QUANTILE)),
    hints=[
        "y.std(ddof=1) is the standard deviation with divisor n − 1.",
        "The half-width is 1.96 * s / np.sqrt(len(y)). Subtract it from the mean, then add it.",
    ],
)
def interval_for_mean(y: ndarray) -> tuple[float, float]:
    """y is (n,), with no missing values. Return the two ends of the interval: (low, high)."""
    half = 1.96 * y.std(ddof=1) / np.sqrt(len(y))
    return y.mean() - half, y.mean() + half


@interval_for_mean.alternative
def solve_alternatively(y: ndarray) -> Any:
    import pandas as pd

    return y.mean() + np.array([-1.96, 1.96]) * pd.Series(y).sem()


@interval_for_mean.mistake("Your s divides by n, as np.std does unless you give it ddof=1.")
def spread_over_n(y: ndarray) -> Any:
    half = 1.96 * y.std() / np.sqrt(len(y))
    return y.mean() - half, y.mean() + half


@interval_for_mean.mistake("That is an interval for one value. For the mean, divide s by √n.")
def no_root_n(y: ndarray) -> Any:
    return y.mean() - 1.96 * y.std(ddof=1), y.mean() + 1.96 * y.std(ddof=1)


@interval_for_mean.mistake("You divided s by n. Divide it by the square root of n.")
def n_for_root_n(y: ndarray) -> Any:
    half = 1.96 * y.std(ddof=1) / len(y)
    return y.mean() - half, y.mean() + half


@interval_for_mean.mistake("You used the variance. s is the standard deviation, its square root.")
def variance_for_spread(y: ndarray) -> Any:
    half = 1.96 * y.var(ddof=1) / np.sqrt(len(y))
    return y.mean() - half, y.mean() + half
