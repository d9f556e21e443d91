"""Lab 08, exercise `improper_imputations`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.iterative_fit import iterative_fit
from mdalab.exercises.uncertainty import lab
from mdalab.exercises.uncertainty.draw_gaps import draw_gaps
from mdalab.exercises.uncertainty.noise_variance import noise_variance
from mdalab.exercises.uncertainty.residual_tables import residual_tables
from mdalab.exercises.uncertainty.shared import Fit, draw_imputation_cases


def draw_cases(rng: Generator) -> list[Case]:
    return draw_imputation_cases(rng, noise_count=1)


@lab.exercise(
    draw_cases,
    allows=[iterative_fit.__module__],
    hints=[
        "It takes three lines: fit, estimate σ², draw.",
        "X_hat = fit(X, S) goes first to your noise_variance, then to your draw_gaps.",
    ],
)
def improper_imputations(X: ndarray, S: int, fit: Fit, noise: ndarray) -> ndarray:
    """X is (n, p), with NaN in its missing entries. fit(X, S) returns X_hat. noise is (B, n, p).

    Return (B, n, p): B completed matrices, drawn around one fit with the σ² of exercise 2.
    """
    X_hat = fit(X, S)
    return draw_gaps(X, X_hat, noise_variance(X, X_hat, S), noise)


@improper_imputations.alternative
def solve_alternatively(X: ndarray, S: int, fit: Fit, noise: ndarray) -> Any:
    return list(draw_gaps(X, fit(X, S), noise_variance(X, fit(X, S), S), noise))


@improper_imputations.mistake(
    "Your noise has variance σ, not σ². draw_gaps takes the variance, and finds the square root "
    "itself."
)
def rooted_twice(X: ndarray, S: int, fit: Fit, noise: ndarray) -> ndarray:
    X_hat = fit(X, S)
    return draw_gaps(X, X_hat, np.sqrt(noise_variance(X, X_hat, S)), noise)


@improper_imputations.mistake(
    "Your σ² is the plain mean of the squared residuals, which is too small. Use noise_variance."
)
def raw_residuals(X: ndarray, S: int, fit: Fit, noise: ndarray) -> ndarray:
    X_hat = fit(X, S)
    return draw_gaps(X, X_hat, np.nanmean((X - X_hat) ** 2), noise)


@improper_imputations.mistake(
    "Your σ² counts each missing value as an observed entry. Call noise_variance(X, X_hat, S), "
    "with X itself first, NaN and all."
)
def noise_of_completed(X: ndarray, S: int, fit: Fit, noise: ndarray) -> ndarray:
    X_hat = fit(X, S)
    return draw_gaps(X, X_hat, noise_variance(np.where(np.isnan(X), X_hat, X), X_hat, S), noise)


@improper_imputations.mistake(
    "Those are bootstrap matrices, which still have missing values. Fill the missing values of X "
    "with draw_gaps."
)
def bootstrap_returned(X: ndarray, S: int, fit: Fit, noise: ndarray) -> ndarray:
    X_hat = fit(X, S)
    return residual_tables(X, X_hat, noise_variance(X, X_hat, S), noise)


@improper_imputations.mistake("You always fit two components. Pass on the argument: fit(X, S).")
def always_two(X: ndarray, S: int, fit: Fit, noise: ndarray) -> ndarray:
    X_hat = fit(X, 2)
    return draw_gaps(X, X_hat, noise_variance(X, X_hat, S), noise)
