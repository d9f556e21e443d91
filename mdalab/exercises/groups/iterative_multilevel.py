"""Lab 10, exercise `iterative_multilevel`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.multilevel_fit import multilevel_fit
from mdalab.exercises.groups.shared import (
    draw_multilevel_matrix,
    fill_with_means,
)
from mdalab.exercises.steps import refill_missing


def draw_cases(rng: Generator) -> list[Case]:
    """In the last case, one group of rows has no observed value in the first column."""
    cases: list[Case] = []
    shapes = [((2, 4, 3, 2), 3, 1, 1, 1), ((3, 2, 4), 3, 1, 1, 0), ((3, 2, 5, 4, 6), 4, 2, 1, 4)]
    for sizes, p, *settings in shapes:
        X, labels = draw_multilevel_matrix(rng, sizes, p)
        cases.append((add_missing_values(rng, X, 3), labels, *settings))
    X, labels = draw_multilevel_matrix(rng, (4, 3, 5, 2, 6), 4)
    X[labels == labels[0], 0] = np.nan
    return [*cases, (X, labels, 1, 2, 3)]


@lab.exercise(
    draw_cases,
    hints=[
        "Copy your iterative_mfa. Only the fit changes.",
        "multilevel_fit already works in the units of X, so a step is one np.where.",
    ],
)
def iterative_multilevel(
    X: ndarray, labels: ndarray, S_between: int, S_within: int, steps: int
) -> ndarray:
    """X is (n, p), with NaN in its missing entries. labels is (n,): the label of each row's group.

    Return a new (n, p) array: X completed by `steps` steps. With steps = 0, each missing entry
    holds the mean of its whole column.
    """
    missing_mask = np.isnan(X)
    completed = np.where(missing_mask, np.nanmean(X, axis=0), X)
    for _ in range(steps):
        fitted = multilevel_fit(completed, labels, S_between, S_within)
        completed = np.where(missing_mask, fitted, X)
    return completed


@iterative_multilevel.alternative
def solve_alternatively(
    X: ndarray, labels: ndarray, S_between: int, S_within: int, steps: int
) -> Any:
    completed = np.nan_to_num(X) + np.isnan(X) * np.nanmean(X, axis=0)
    for _ in range(steps):
        completed[np.isnan(X)] = multilevel_fit(completed, labels, S_between, S_within)[np.isnan(X)]
    return completed.tolist()


@iterative_multilevel.mistake("You overwrote the observed entries. Refill the missing values only.")
def observed_overwritten(
    X: ndarray, labels: ndarray, S_between: int, S_within: int, steps: int
) -> Any:
    completed = fill_with_means(X)
    for _ in range(steps):
        completed = multilevel_fit(completed, labels, S_between, S_within)
    return completed


@iterative_multilevel.mistake(
    "The imputed values never left their start. That happens when the mask of missing entries is "
    "computed after they are filled, or when a step's result is not stored."
)
def mask_recomputed(X: ndarray, labels: ndarray, S_between: int, S_within: int, steps: int) -> Any:
    return fill_with_means(X)


@iterative_multilevel.mistake(
    "Your result is that of one step. Each step must start from the matrix that the last one left, "
    "in which only the missing entries were replaced."
)
def one_step_only(X: ndarray, labels: ndarray, S_between: int, S_within: int, steps: int) -> Any:
    return iterative_multilevel(X, labels, S_between, S_within, min(steps, 1))


@iterative_multilevel.mistake(
    "You passed S_between and S_within to multilevel_fit in the wrong order."
)
def ranks_swapped(X: ndarray, labels: ndarray, S_between: int, S_within: int, steps: int) -> Any:
    return iterative_multilevel(X, labels, S_within, S_between, steps)


@iterative_multilevel.mistake(
    "The missing values started at 0. Start each at its column's mean: np.nanmean(X, axis=0)."
)
def started_at_zero(X: ndarray, labels: ndarray, S_between: int, S_within: int, steps: int) -> Any:
    return refill_missing(
        X, np.nan_to_num(X), lambda Y: multilevel_fit(Y, labels, S_between, S_within), steps
    )


@iterative_multilevel.mistake(
    "You took one step too many. With steps = 0, return the starting values."
)
def one_extra_step(X: ndarray, labels: ndarray, S_between: int, S_within: int, steps: int) -> Any:
    return iterative_multilevel(X, labels, S_between, S_within, steps + 1)
