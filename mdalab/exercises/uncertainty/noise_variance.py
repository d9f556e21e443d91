"""Lab 08, exercise `noise_variance`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.steps import count_parameters
from mdalab.exercises.uncertainty import lab
from mdalab.exercises.uncertainty.shared import draw_matrix_and_fit


def draw_cases(rng: Generator) -> list[Case]:
    shapes = [(5, 3, 0, 1), (6, 3, 2, 1), (10, 5, 4, 2), (12, 6, 7, 3)]
    return [
        (*draw_matrix_and_fit(rng, n, p, missing_count), S) for n, p, missing_count, S in shapes
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "X - X_hat is NaN in the missing entries, and np.nansum leaves those entries out.",
        "N counts the observed entries: (~np.isnan(X)).sum().",
        "Divide the sum of squares by N - (p + S * (n + p - S - 1)), with the outer brackets.",
    ],
)
def noise_variance(X: ndarray, X_hat: ndarray, S: int) -> float:
    """X is (n, p), with NaN in any missing entries. X_hat is its fit with S components, (n, p),
    without NaN.

    Return one number: the corrected variance σ² of the formula above.
    """
    n, p = X.shape
    N = (~np.isnan(X)).sum()
    return np.nansum((X - X_hat) ** 2) / (N - (p + S * (n + p - S - 1)))


@noise_variance.alternative
def solve_alternatively(X: ndarray, X_hat: ndarray, S: int) -> Any:
    n, p = X.shape
    errors = [x - f for x, f in zip(X.flat, X_hat.flat, strict=True) if not np.isnan(x)]
    return np.dot(errors, errors) / ((n - 1 - S) * (p - S) - np.isnan(X).sum())


@noise_variance.mistake(
    "You divided by N. The fit has absorbed some of the noise, so subtract its number of "
    "parameters from N."
)
def uncorrected(X: ndarray, X_hat: ndarray, S: int) -> Any:
    return np.nanmean((X - X_hat) ** 2)


@noise_variance.mistake(
    "You took N = n × p, which counts the missing values. Count the observed entries only."
)
def missing_counted(X: ndarray, X_hat: ndarray, S: int) -> float:
    return np.nansum((X - X_hat) ** 2) / (X.size - count_parameters(len(X), X.shape[1], S))


@noise_variance.mistake(
    "A NaN has spread through your sum. np.nansum leaves the missing values out."
)
def nan_summed(X: ndarray, X_hat: ndarray, S: int) -> float:
    return np.sum((X - X_hat) ** 2) / (
        np.sum(~np.isnan(X)) - count_parameters(len(X), X.shape[1], S)
    )


@noise_variance.mistake("That is σ. Return the variance σ², with no square root.")
def standard_deviation(X: ndarray, X_hat: ndarray, S: int) -> float:
    return np.sqrt(noise_variance(X, X_hat, S))


@noise_variance.mistake(
    "Your count of parameters is short by p: the column means are fitted too. It is "
    "p + S(n + p − S − 1)."
)
def means_not_counted(X: ndarray, X_hat: ndarray, S: int) -> float:
    return np.nansum((X - X_hat) ** 2) / (
        np.sum(~np.isnan(X)) - count_parameters(len(X), X.shape[1], S) + X.shape[1]
    )


@noise_variance.mistake(
    "Your divisor is N − p + S(n + p − S − 1), but the whole count of parameters is subtracted "
    "from N. Check the brackets and the signs."
)
def count_not_bracketed(X: ndarray, X_hat: ndarray, S: int) -> float:
    n, p = X.shape
    return np.nansum((X - X_hat) ** 2) / (np.sum(~np.isnan(X)) - p + S * (n + p - S - 1))


@noise_variance.mistake("Your N counts the missing values. The observed entries are ~np.isnan(X).")
def only_missing_counted(X: ndarray, X_hat: ndarray, S: int) -> float:
    return np.nansum((X - X_hat) ** 2) / (
        np.sum(np.isnan(X)) - count_parameters(len(X), X.shape[1], S)
    )
