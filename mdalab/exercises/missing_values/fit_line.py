"""Lab 06, exercise `fit_line`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.checks.compare import close, each
from mdalab.exercises.missing_values import lab
from mdalab.exercises.missing_values.shared import draw_incomplete_pairs


@lab.exercise(
    draw_incomplete_pairs,
    same=each(a=close(), b=close(), sigma=close()),
    hints=[
        "Start with observed = ~np.isnan(y), and work with x[observed] and y[observed] from then on.",
        "Both means, and m, must come from those complete pairs only.",
        "The residuals are y[observed] - a - b * x[observed]. Sum their squares, divide by "
        "m - 2, and take the square root.",
    ],
)
def fit_line(x: ndarray, y: ndarray) -> tuple[float, float, float]:
    """x and y are (n,). Only y has missing values. Return three numbers: (a, b, sigma)."""
    observed_mask = ~np.isnan(y)
    x, y = x[observed_mask], y[observed_mask]
    b = np.sum((x - x.mean()) * (y - y.mean())) / np.sum((x - x.mean()) ** 2)
    a = y.mean() - b * x.mean()
    return a, b, np.sqrt(np.sum((y - a - b * x) ** 2) / (len(x) - 2))


@fit_line.alternative
def solve_alternatively(x: ndarray, y: ndarray) -> Any:
    x, y = np.array([pair for pair in zip(x, y, strict=True) if pair[1] == pair[1]]).T
    (a, b), (squares,), *_ = np.linalg.lstsq(np.c_[np.ones(len(x)), x], y)
    return np.array([a, b, (squares / (len(x) - 2)) ** 0.5])


def _fit_complete_pairs(x: ndarray, y: ndarray, ddof: int) -> tuple[float, float, float]:
    b, a = np.polyfit(x, y, 1)
    return a, b, np.sqrt(np.sum((y - a - b * x) ** 2) / (len(x) - ddof))


@fit_line.mistake("The line is right, but σ divides by m. This exercise asks for m − 2.")
def sigma_over_m(x: ndarray, y: ndarray) -> Any:
    return _fit_complete_pairs(x[~np.isnan(y)], y[~np.isnan(y)], 0)


@fit_line.mistake(
    "The line is right, but σ divides by m − 1. Two parameters were fitted: use m − 2."
)
def sigma_over_m_less_one(x: ndarray, y: ndarray) -> Any:
    return _fit_complete_pairs(x[~np.isnan(y)], y[~np.isnan(y)], 1)


@fit_line.mistake("The line is right, but σ divides by n − 2. m counts the complete pairs only.")
def sigma_over_all_rows(x: ndarray, y: ndarray) -> Any:
    return _fit_complete_pairs(x[~np.isnan(y)], y[~np.isnan(y)], 2 - int(np.isnan(y).sum()))


@fit_line.mistake("Your third value is the variance σ². Return its square root.")
def variance_for_sigma(x: ndarray, y: ndarray) -> Any:
    a, b, sigma = fit_line(x, y)
    return a, b, sigma**2


@fit_line.mistake("a and b are swapped. The intercept goes first (np.polyfit gives it last).")
def slope_first(x: ndarray, y: ndarray) -> Any:
    a, b, sigma = fit_line(x, y)
    return b, a, sigma


@fit_line.mistake(
    "You took the mean of all of x, but that of the observed y only. Drop the incomplete pairs "
    "from both before you take any mean."
)
def mean_of_all_x(x: ndarray, y: ndarray) -> Any:
    observed_mask = ~np.isnan(y)
    dx, dy = x[observed_mask] - x.mean(), y[observed_mask] - y[observed_mask].mean()
    b = dx @ dy / (dx @ dx)
    return (
        y[observed_mask].mean() - b * x.mean(),
        b,
        np.sqrt(np.sum((dy - b * dx) ** 2) / (len(dx) - 2)),
    )


@fit_line.mistake(
    "Your results are NaN, as when a missing value of y enters a sum. Select the complete pairs "
    "with ~np.isnan(y), in both x and y: y != np.nan is always true."
)
def nan_in_the_sums(x: ndarray, y: ndarray) -> Any:
    b = np.cov(x, y)[0, 1] / x.var(ddof=1)
    a = y.mean() - b * x.mean()
    return a, b, np.std(y - a - b * x, ddof=2)


@fit_line.mistake(
    "Your slope is m / (m − 1) times too large. That happens when the covariance divides by m − "
    "1, as np.cov does, and the variance by m, as np.var does."
)
def mixed_divisors(x: ndarray, y: ndarray) -> Any:
    x, y = x[~np.isnan(y)], y[~np.isnan(y)]
    b = np.cov(x, y)[0, 1] / x.var()
    a = y.mean() - b * x.mean()
    return a, b, np.std(y - a - b * x, ddof=2)
