"""Lab 10, exercise `iterative_mfa`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, table
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.mfa_divisors import mfa_divisors
from mdalab.exercises.groups.shared import (
    centre_columns,
    draw_labels,
    fill_with_means,
    impute_from_means,
)
from mdalab.exercises.groups.shrunk_fit import shrunk_fit
from mdalab.exercises.steps import refill_missing


def draw_cases(rng: Generator) -> list[Case]:
    """From the third case on, one row lacks a whole group of columns."""
    cases: list[Case] = []
    shapes = [(6, (2, 1), 1, 1), (6, (1, 3), 1, 0), (10, (3, 2, 2), 2, 3), (8, (2, 5, 3), 2, 5)]
    for n, sizes, S, steps in shapes:
        groups = draw_labels(rng, sizes)
        X = add_missing_values(rng, table(rng, n, sum(sizes)), 2)
        if len(sizes) > 2:
            X[np.isnan(X).sum(axis=1).argmin(), groups == groups[0]] = np.nan
        cases.append((X, groups, S, steps))
    return cases


@lab.exercise(
    draw_cases,
    hints=[
        "Compute the mask np.isnan(X) once, before the loop. np.nanmean(X, axis=0) gives the "
        "start.",
        "In the loop, take the means and mfa_divisors from the completed matrix.",
        "mean + divisors * shrunk_fit(A, S) is in the units of X. Put it in the missing entries "
        "only, with np.where.",
    ],
)
def iterative_mfa(X: ndarray, groups: ndarray, S: int, steps: int) -> ndarray:
    """X is (n, p), with NaN in its missing entries. groups is (p,): the label of each column.

    Return a new (n, p) array: X completed by `steps` steps with S components. With steps = 0,
    the missing entries hold their starting values.
    """
    missing_mask = np.isnan(X)
    completed = np.where(missing_mask, np.nanmean(X, axis=0), X)
    for _ in range(steps):
        mean, divisors = completed.mean(axis=0), mfa_divisors(completed, groups)
        A_hat = shrunk_fit((completed - mean) / divisors, S)
        completed = np.where(missing_mask, mean + divisors * A_hat, X)
    return completed


@iterative_mfa.alternative
def solve_alternatively(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    rows, columns = np.nonzero(np.isnan(X))
    X = X.copy()
    X[rows, columns] = np.nanmean(X, axis=0)[columns]
    for _ in range(steps):
        X[rows, columns] = _fit_weighted(X, mfa_divisors(X, groups), S)[rows, columns]
    return X.tolist()


def _fit_weighted(X: ndarray, divisors: ndarray, S: int) -> ndarray:
    return X.mean(axis=0) + divisors * shrunk_fit(centre_columns(X) / divisors, S)


@iterative_mfa.mistake(
    "You kept the first divisors throughout. The imputed values change them: call "
    "mfa_divisors at every step."
)
def divisors_not_updated(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    divisors = mfa_divisors(fill_with_means(X), groups)
    return impute_from_means(X, lambda Y: _fit_weighted(Y, divisors, S), steps)


@iterative_mfa.mistake(
    "You kept the first means throughout. Take them from the completed matrix at every step."
)
def means_not_updated(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    def fit_matrix(Y: ndarray) -> Any:
        mean, divisors = np.nanmean(X, axis=0), mfa_divisors(Y, groups)
        return mean + divisors * shrunk_fit((Y - mean) / divisors, S)

    return impute_from_means(X, fit_matrix, steps)


@iterative_mfa.mistake(
    "That is iterative PCA of the standardised columns. Divide by mfa_divisors, which also "
    "weights the groups."
)
def groups_ignored(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    return iterative_mfa(X, np.zeros_like(groups), S, steps)


@iterative_mfa.mistake(
    "You added the means back, but did not multiply by the divisors first. The fit is still "
    "in weighted units."
)
def weighting_not_undone(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    def fit_matrix(Y: ndarray) -> Any:
        return Y.mean(axis=0) + shrunk_fit(centre_columns(Y) / mfa_divisors(Y, groups), S)

    return impute_from_means(X, fit_matrix, steps)


@iterative_mfa.mistake(
    "Your fit lacks the column means. After you multiply by the divisors, add the means of the "
    "completed matrix, taken before centring."
)
def means_not_added(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    return impute_from_means(
        X, lambda Y: _fit_weighted(Y, mfa_divisors(Y, groups), S) - Y.mean(axis=0), steps
    )


@iterative_mfa.mistake("You overwrote the observed entries. Refill the missing values only.")
def observed_overwritten(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    completed = fill_with_means(X)
    for _ in range(steps):
        completed = _fit_weighted(completed, mfa_divisors(completed, groups), S)
    return completed


@iterative_mfa.mistake(
    "The imputed values never left their start. That happens when the mask of missing entries is "
    "computed after they are filled, or when a step's result is not stored."
)
def mask_recomputed(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    return fill_with_means(X)


@iterative_mfa.mistake(
    "Your result is that of one step. Each step must start from the matrix that the last one left, "
    "in which only the missing entries were replaced."
)
def one_step_only(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    return iterative_mfa(X, groups, S, min(steps, 1))


@iterative_mfa.mistake("You took one step too few. The start is not counted as a step.")
def one_step_short(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    return iterative_mfa(X, groups, S, steps - 1)


@iterative_mfa.mistake("You took one step too many. With steps = 0, return the starting values.")
def one_extra_step(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    return iterative_mfa(X, groups, S, steps + 1)


@iterative_mfa.mistake(
    "The missing values started at 0. Start each at its column's mean: np.nanmean(X, axis=0)."
)
def started_at_zero(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    return refill_missing(
        X, np.nan_to_num(X), lambda Y: _fit_weighted(Y, mfa_divisors(Y, groups), S), steps
    )


@iterative_mfa.mistake(
    "The missing values started at the mean of all the entries. Start each at its column's "
    "mean: np.nanmean(X, axis=0)."
)
def started_at_overall_mean(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    start = np.where(np.isnan(X), np.nanmean(X), X)
    return refill_missing(X, start, lambda Y: _fit_weighted(Y, mfa_divisors(Y, groups), S), steps)


@iterative_mfa.mistake(
    "You kept the first means and divisors throughout. Take both from the completed matrix at "
    "every step."
)
def means_and_divisors_not_updated(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    mean, divisors = np.nanmean(X, axis=0), mfa_divisors(fill_with_means(X), groups)
    return impute_from_means(
        X, lambda Y: mean + divisors * shrunk_fit((Y - mean) / divisors, S), steps
    )


@iterative_mfa.mistake(
    "You multiplied the fit by the standard deviations alone. Multiply by the same divisors "
    "that you divided by."
)
def group_weights_not_undone(X: ndarray, groups: ndarray, S: int, steps: int) -> Any:
    def fit_matrix(Y: ndarray) -> Any:
        A_hat = shrunk_fit(centre_columns(Y) / mfa_divisors(Y, groups), S)
        return Y.mean(axis=0) + Y.std(axis=0) * A_hat

    return impute_from_means(X, fit_matrix, steps)
