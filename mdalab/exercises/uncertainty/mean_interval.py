"""Lab 08, exercise `mean_interval`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import QUANTILE, close
from mdalab.exercises.uncertainty import lab
from mdalab.exercises.uncertainty.rubin import rubin
from mdalab.exercises.uncertainty.shared import draw_stack


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (draw_stack(rng, B, n, p), j) for B, n, p, j in [(2, 3, 2, 0), (3, 5, 3, 2), (6, 8, 4, 1)]
    ]


@lab.exercise(
    draw_cases,
    same=close(QUANTILE),
    hints=[
        "tables[:, :, j] is (B, n): one row for each matrix's version of column j.",
        "Along axis 1, take the means (the estimates) and the variances with ddof=1. Divide those "
        "by n to get the variances of the means.",
        "Hand both to your rubin, then go 1.96 × √total either side of the estimate.",
    ],
)
def mean_interval(tables: ndarray, j: int) -> tuple[float, float]:
    """tables is (B, n, p), with no missing values, and j is a column, counting from 0.

    Return (low, high): the pooled 95% interval for the mean of column j, using 1.96.
    """
    x = tables[:, :, j]
    estimate, total = rubin(x.mean(axis=1), x.var(axis=1, ddof=1) / x.shape[1])
    margin = 1.96 * np.sqrt(total)
    return estimate - margin, estimate + margin


@mean_interval.alternative
def solve_alternatively(tables: ndarray, j: int) -> Any:
    import statistics

    columns = [matrix[:, j] for matrix in tables]
    estimate, total = rubin(
        [x.mean() for x in columns], [statistics.variance(x) / len(x) for x in columns]
    )
    return estimate + statistics.NormalDist().inv_cdf(0.975) * total**0.5 * np.array([-1, 1])


def _compute_interval(estimate: float, variance: float) -> tuple[float, float]:
    return estimate - 1.96 * np.sqrt(variance), estimate + 1.96 * np.sqrt(variance)


@mean_interval.mistake(
    "You pooled the variances of the column. The variance of its mean is n times smaller: s² / n."
)
def variance_of_values(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j]
    return _compute_interval(*rubin(x.mean(axis=1), x.var(axis=1, ddof=1)))


@mean_interval.mistake("Your s² divides by n; this exercise asks for n − 1. Use ddof=1.")
def s2_over_n(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j]
    return _compute_interval(*rubin(x.mean(axis=1), x.var(axis=1) / x.shape[1]))


@mean_interval.mistake("You divided s² by B, the number of matrices. n is tables.shape[1].")
def s2_over_b(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j]
    return _compute_interval(*rubin(x.mean(axis=1), x.var(axis=1, ddof=1) / len(x)))


@mean_interval.mistake("You went 1.96 variances either side. Take the square root of the total.")
def no_root(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j]
    estimate, total = rubin(x.mean(axis=1), x.var(axis=1, ddof=1) / x.shape[1])
    return estimate - 1.96 * total, estimate + 1.96 * total


@mean_interval.mistake(
    "You averaged the matrices and analysed the average, which is single imputation again. "
    "Analyse each matrix, then pool the B results."
)
def imputations_averaged(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j].mean(axis=0)
    return _compute_interval(x.mean(), x.var(ddof=1) / len(x))


@mean_interval.mistake("You gave rubin standard errors. It takes their squares, s² / n.")
def standard_errors_pooled(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j]
    return _compute_interval(*rubin(x.mean(axis=1), x.std(axis=1, ddof=1) / np.sqrt(x.shape[1])))


@mean_interval.mistake(
    "You averaged across the matrices, which gives one mean for each row. tables[:, :, j] is (B, "
    "n), so one mean for each matrix needs axis=1."
)
def across_imputations(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j]
    return _compute_interval(*rubin(x.mean(axis=0), x.var(axis=0, ddof=1) / x.shape[1]))


@mean_interval.mistake(
    "Your interval is for row j of the matrices, tables[:, j]. Column j is tables[:, :, j]."
)
def row_for_column(tables: ndarray, j: int) -> Any:
    x = tables[:, j]
    return _compute_interval(*rubin(x.mean(axis=1), x.var(axis=1, ddof=1) / x.shape[1]))


@mean_interval.mistake(
    "You divided the standard deviation s by n. The variance of a mean is s² / n."
)
def deviation_for_variance(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j]
    return _compute_interval(*rubin(x.mean(axis=1), x.std(axis=1, ddof=1) / x.shape[1]))


@mean_interval.mistake(
    "You divided the total by n. Divide each s² by n before pooling, and use the total as it is."
)
def total_over_n(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j]
    estimate, total = rubin(x.mean(axis=1), x.var(axis=1, ddof=1) / x.shape[1])
    return _compute_interval(estimate, total / x.shape[1])


@mean_interval.mistake(
    "You divided by n after pooling, which shrinks the between variance too. Give rubin s² / n."
)
def divided_after_pooling(tables: ndarray, j: int) -> Any:
    x = tables[:, :, j]
    estimate, total = rubin(x.mean(axis=1), x.var(axis=1, ddof=1))
    return _compute_interval(estimate, total / x.shape[1])
