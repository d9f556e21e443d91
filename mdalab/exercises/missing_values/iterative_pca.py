"""Lab 06, exercise `iterative_pca`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.missing_values import lab
from mdalab.exercises.missing_values.mean_impute import mean_impute
from mdalab.exercises.missing_values.pca_fit import pca_fit
from mdalab.exercises.missing_values.shared import draw_iteration_cases
from mdalab.exercises.steps import mask_first_missing, refill_missing


@lab.exercise(
    draw_iteration_cases,
    hints=[
        "Find the missing values once, from X, before the loop: a completed matrix has no NaN "
        "left to find.",
        "Start with completed = mean_impute(X). Each step fits that matrix with pca_fit.",
        "The body of the loop is one np.where: the fit in the missing entries, and X elsewhere.",
    ],
)
def iterative_pca(X: ndarray, S: int, steps: int) -> ndarray:
    """X is (n, p), with missing values. Return the completed (n, p) matrix after `steps` steps."""
    missing_mask = np.isnan(X)
    completed = mean_impute(X)
    for _ in range(steps):
        completed = np.where(missing_mask, pca_fit(completed, S), X)
    return completed


@iterative_pca.alternative
def solve_alternatively(X: ndarray, S: int, steps: int) -> Any:
    Y, missing_mask = np.array(mean_impute(X)), np.nonzero(np.isnan(X))
    while steps:
        Y[missing_mask], steps = pca_fit(Y, S)[missing_mask], steps - 1
    return Y


@iterative_pca.mistake(
    "Your result is one fit of the mean-imputed matrix, in the observed entries too. Those must "
    "keep their values: take the fit in the missing entries only."
)
def observed_overwritten(X: ndarray, S: int, steps: int) -> ndarray:
    return pca_fit(mean_impute(X), S)


@iterative_pca.mistake(
    "Your result is that of one step. Each of the `steps` steps must fit the matrix that the last "
    "one left, in which only the missing entries were replaced."
)
def one_pass(X: ndarray, S: int, steps: int) -> ndarray:
    return iterative_pca(X, S, 1)


@iterative_pca.mistake(
    "The missing entries still hold the column means. That happens when they are located in the "
    "completed matrix, which has no NaN, or when a step's result is not stored."
)
def mask_recomputed(X: ndarray, S: int, steps: int) -> ndarray:
    return mean_impute(X)


@iterative_pca.mistake(
    "Every step centres on the first column means. Newly imputed values move the means, so centre "
    "again at every step, as pca_fit does."
)
def means_not_updated(X: ndarray, S: int, steps: int) -> ndarray:
    mean = np.nanmean(X, axis=0)
    Y = mean_impute(X) - mean
    for _ in range(steps):
        K = np.linalg.svd(Y, full_matrices=False)[2][:S]
        Y = np.where(np.isnan(X), Y @ K.T @ K, Y)
    return Y + mean


@iterative_pca.mistake("You started the missing values at 0. Start them at the column means.")
def started_at_zero(X: ndarray, S: int, steps: int) -> ndarray:
    return refill_missing(X, np.nan_to_num(X), lambda Y: pca_fit(Y, S), steps)


@iterative_pca.mistake(
    "You returned the last fit. Return the completed matrix: X, with missing values filled."
)
def fit_returned(X: ndarray, S: int, steps: int) -> ndarray:
    return pca_fit(iterative_pca(X, S, steps - 1), S)


@iterative_pca.mistake("You fitted the completed matrix once more. Return that matrix itself.")
def fitted_again(X: ndarray, S: int, steps: int) -> ndarray:
    return pca_fit(iterative_pca(X, S, steps), S)


@iterative_pca.mistake("You took one step too few. Filling in the means is not counted as a step.")
def step_short(X: ndarray, S: int, steps: int) -> ndarray:
    return iterative_pca(X, S, steps - 1)


@iterative_pca.mistake(
    "Only the first missing value of each row was refilled, but a row may have several. "
    "np.isnan(X) selects them all."
)
def first_missing_refilled(X: ndarray, S: int, steps: int) -> Any:
    first = mask_first_missing(X)
    completed = mean_impute(X)
    for _ in range(steps):
        completed = np.where(first, pca_fit(completed, S), completed)
    return completed


@iterative_pca.mistake(
    "You took one step too many. With steps = 0, the result would be the mean-imputed matrix."
)
def step_over(X: ndarray, S: int, steps: int) -> Any:
    return iterative_pca(X, S, steps + 1)


@iterative_pca.mistake(
    "You stopped once the changes were small, but small steps can add up to a large change. Take "
    "exactly `steps` of them."
)
def stopped_early(X: ndarray, S: int, steps: int) -> Any:
    completed = mean_impute(X)
    for _ in range(steps):
        before, completed = completed, np.where(np.isnan(X), pca_fit(completed, S), X)
        if np.abs(completed - before).max() < 1e-3:
            break
    return completed


@iterative_pca.mistake(
    "You clipped the imputed values to the range of the observed ones. Take the fit as it is."
)
def clipped(X: ndarray, S: int, steps: int) -> Any:
    low, high = np.nanmin(X, axis=0), np.nanmax(X, axis=0)
    return refill_missing(X, mean_impute(X), lambda Y: pca_fit(Y, S).clip(low, high), steps)
