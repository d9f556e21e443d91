"""Lab 06, exercise `regularised_pca`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.missing_values import lab
from mdalab.exercises.missing_values.mean_impute import mean_impute
from mdalab.exercises.missing_values.pca_fit import pca_fit
from mdalab.exercises.missing_values.shared import draw_iteration_cases
from mdalab.exercises.missing_values.shrunk_fit import shrunk_fit
from mdalab.exercises.steps import refill_missing


def draw_cases(rng: Generator) -> list[Case]:
    options = [(True, "dof"), (False, "mean"), (True, "mean"), (False,)]
    return [
        (*case, *option) for case, option in zip(draw_iteration_cases(rng), options, strict=True)
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "Copy your iterative_pca, and call shrunk_fit where it calls pca_fit.",
        "Inside the loop, set spread = completed.std(axis=0) if scale is true, and 1 if not.",
        "The fit in the data matrix's own units is shrunk_fit(completed / spread, S, rule) * "
        "spread.",
    ],
)
def regularised_pca(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> ndarray:
    """X is (n, p), with missing values that start at the column means. scale is True or False.

    Return the completed (n, p) matrix, in the units of X, after `steps` steps.
    """
    missing_mask = np.isnan(X)
    completed = mean_impute(X)
    for _ in range(steps):
        spread = completed.std(axis=0) if scale else 1
        fitted = shrunk_fit(completed / spread, S, rule) * spread
        completed = np.where(missing_mask, fitted, X)
    return completed


@regularised_pca.alternative
def solve_alternatively(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> Any:
    Y = np.array(mean_impute(X))
    for _ in range(steps):
        mean, spread = Y.mean(0), Y.std(0, ddof=1) ** scale
        Y[np.isnan(X)] = (mean + spread * shrunk_fit((Y - mean) / spread, S, rule))[np.isnan(X)]
    return Y


def _fit_scaled(Y: ndarray, spread: Any, S: int, rule: str) -> ndarray:
    return shrunk_fit(Y / spread, S, rule) * spread


@regularised_pca.mistake(
    "Scaling has had no effect. When `scale` is true, each column is divided by its own standard "
    "deviation, completed.std(axis=0). One number for all the columns would cancel out."
)
def never_scaled(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> ndarray:
    return regularised_pca(X, S, steps, False, rule)


@regularised_pca.mistake("The columns are always scaled. Do not scale them when `scale` is false.")
def always_scaled(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> ndarray:
    return regularised_pca(X, S, steps, True, rule)


@regularised_pca.mistake(
    "Every step scales by the standard deviations of the start. Measure them afresh on the "
    "completed matrix, at every step."
)
def spread_not_updated(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> ndarray:
    spread = mean_impute(X).std(axis=0) if scale else 1
    return refill_missing(X, mean_impute(X), lambda Y: _fit_scaled(Y, spread, S, rule), steps)


@regularised_pca.mistake(
    "Your standard deviations are those of the observed entries of X. Take those of the completed "
    "matrix, at every step."
)
def spread_of_observed(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> ndarray:
    spread = np.nanstd(X, axis=0) if scale else 1
    return refill_missing(X, mean_impute(X), lambda Y: _fit_scaled(Y, spread, S, rule), steps)


@regularised_pca.mistake(
    "The fit went into the missing entries still scaled. Multiply it by the standard deviations "
    "first."
)
def scale_not_undone(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> ndarray:
    def fit(Y: ndarray) -> ndarray:
        return shrunk_fit(Y / (Y.std(axis=0) if scale else 1), S, rule)

    return refill_missing(X, mean_impute(X), fit, steps)


@regularised_pca.mistake(
    "You centred the data matrix as you scaled it, and never put the means back. Only divide: "
    "shrunk_fit does its own centring."
)
def means_lost(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> ndarray:
    def fit(Y: ndarray) -> ndarray:
        if not scale:
            return shrunk_fit(Y, S, rule)
        return _fit_scaled(Y - Y.mean(axis=0), Y.std(axis=0), S, rule)

    return refill_missing(X, mean_impute(X), fit, steps)


@regularised_pca.mistake(
    'Your result always follows the "dof" rule, the default of shrunk_fit. Check that `rule` is '
    "passed on to it."
)
def default_rule(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> ndarray:
    return regularised_pca(X, S, steps, scale, "dof")


@regularised_pca.mistake(
    "Nothing is shrunk: each step uses the plain fit, as pca_fit gives. Fill the missing entries "
    "from shrunk_fit."
)
def still_plain(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> ndarray:
    def fit(Y: ndarray) -> ndarray:
        spread = Y.std(axis=0) if scale else 1
        return pca_fit(Y / spread, S) * spread

    return refill_missing(X, mean_impute(X), fit, steps)


@regularised_pca.mistake(
    "You divided the columns by their variances. Divide by their standard deviations."
)
def scaled_by_variance(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> Any:
    def fit(Y: ndarray) -> ndarray:
        return _fit_scaled(Y, Y.var(axis=0) if scale else 1, S, rule)

    return refill_missing(X, mean_impute(X), fit, steps)


@regularised_pca.mistake(
    "You took one step too few. Filling in the means is not counted as a step."
)
def one_step_short(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> Any:
    return regularised_pca(X, S, steps - 1, scale, rule)


@regularised_pca.mistake(
    "When `scale` is true, you do not pass `rule` on to shrunk_fit. Pass it in both branches."
)
def rule_lost_when_scaled(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> Any:
    return regularised_pca(X, S, steps, scale, "dof" if scale else rule)


@regularised_pca.mistake(
    "When `scale` is false, you do not pass `rule` on to shrunk_fit. Pass it in both branches."
)
def rule_lost_when_unscaled(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> Any:
    return regularised_pca(X, S, steps, scale, rule if scale else "dof")


@regularised_pca.mistake(
    "You clipped the imputed values to the range of the observed ones. Take the fit as it is."
)
def kept_in_range(X: ndarray, S: int, steps: int, scale: bool, rule: str = "dof") -> Any:
    low, high = np.nanmin(X, axis=0), np.nanmax(X, axis=0)

    def fit(Y: ndarray) -> ndarray:
        return _fit_scaled(Y, Y.std(axis=0) if scale else 1, S, rule).clip(low, high)

    return refill_missing(X, mean_impute(X), fit, steps)
