"""Lab 09, exercise `impute_indicators`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import (
    draw_indicators,
    draw_overshooting_indicators,
    fill_with_means,
)
from mdalab.exercises.mca.shrunk_fit import shrunk_fit
from mdalab.exercises.mca.weighted_table import weighted_table
from mdalab.exercises.steps import refill_missing


def draw_cases(rng: Generator) -> list[Case]:
    """In the last case, memberships leave the range 0 to 1."""
    shapes = [
        (7, (2, 3), 1, 1, 1),
        (7, (2, 3), 2, 1, 0),
        (14, (3, 2, 2), 3, 2, 2),
        (30, (2, 4, 3, 2), 8, 2, 5),
    ]
    cases = [
        (draw_indicators(rng, n, sizes, missing_count), len(sizes), S, steps)
        for n, sizes, missing_count, S, steps in shapes
    ]
    return [*cases, (draw_overshooting_indicators(rng), 4, 1, 8)]


@lab.exercise(
    draw_cases,
    hints=[
        "Note where the missing values are once, before the loop. np.nanmean(Z, axis=0) gives the "
        "start.",
        "In the loop, take p from the completed matrix, and fit weighted_table(completed, J) with "
        "rank K − J.",
        "p + np.sqrt(J * p) * A_hat undoes the weighting. Put that in the missing entries only, "
        "with np.where.",
    ],
)
def impute_indicators(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    """Z is an indicator matrix of J questions, (n, K), with NaN in its missing entries.

    Return a new (n, K) array: Z completed by `steps` steps with S components. With steps = 0,
    the missing entries hold their starting values.
    """
    missing_mask = np.isnan(Z)
    completed = np.where(missing_mask, np.nanmean(Z, axis=0), Z)
    for _ in range(steps):
        p = completed.mean(axis=0)
        A_hat = shrunk_fit(weighted_table(completed, J), S, Z.shape[1] - J)
        completed = np.where(missing_mask, p + np.sqrt(J * p) * A_hat, Z)
    return completed


@impute_indicators.alternative
def solve_alternatively(Z: ndarray, J: int, S: int, steps: int) -> Any:
    missing_mask, Z = np.isnan(Z), Z.copy()
    Z[missing_mask] = np.nanmean(Z, axis=0)[np.nonzero(missing_mask)[1]]
    for _ in range(steps):
        p = Z.mean(axis=0)
        Z[missing_mask] = (p + shrunk_fit((Z - p) / p**0.5, S, len(p) - J) * p**0.5)[missing_mask]
    return Z


def _fit_indicators(Z: ndarray, p: ndarray, J: int, S: int) -> ndarray:
    divisors = np.sqrt(J * p)
    return p + divisors * shrunk_fit((Z - p) / divisors, S, len(p) - J)


@impute_indicators.mistake(
    "You kept the first proportions throughout. Filling the missing values changes them: take p "
    "afresh at every step."
)
def proportions_not_updated(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    p = np.nanmean(Z, axis=0)

    def fit(completed: ndarray) -> Any:
        return _fit_indicators(completed, p, J, S)

    return refill_missing(Z, fill_with_means(Z), fit, steps)


@impute_indicators.mistake("You overwrote the observed answers. Refill the missing values only.")
def observed_overwritten(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    completed = fill_with_means(Z)
    for _ in range(steps):
        completed = _fit_indicators(completed, completed.mean(axis=0), J, S)
    return completed


@impute_indicators.mistake(
    "Your result is that of one step. Each step must start from the matrix that the last one left, "
    "in which only the missing entries were replaced."
)
def one_pass(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    return impute_indicators(Z, J, S, min(steps, 1))


@impute_indicators.mistake(
    "The imputed values never left their start. That happens when the missing entries are located "
    "after they are filled, or when a step's result is not stored."
)
def mask_recomputed(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    return fill_with_means(Z)


@impute_indicators.mistake(
    "You filled the missing values from the fit of the weighted matrix. Undo the weighting first: "
    "multiply by √(J·p), and add p."
)
def weighting_not_undone(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    def fit(completed: ndarray) -> Any:
        return shrunk_fit(weighted_table(completed, J), S, Z.shape[1] - J)

    return refill_missing(Z, fill_with_means(Z), fit, steps)


@impute_indicators.mistake("You gave shrunk_fit the rank K. The weighted matrix has rank K − J.")
def rank_too_high(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    def fit(completed: ndarray) -> Any:
        p, A_hat = completed.mean(axis=0), shrunk_fit(weighted_table(completed, J), S, Z.shape[1])
        return p + np.sqrt(J * p) * A_hat

    return refill_missing(Z, fill_with_means(Z), fit, steps)


@impute_indicators.mistake(
    "Your fit lacks the proportions p. After you multiply by √(J·p), add p back."
)
def proportions_not_added(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    def fit(completed: ndarray) -> Any:
        p = completed.mean(axis=0)
        return _fit_indicators(completed, p, J, S) - p

    return refill_missing(Z, fill_with_means(Z), fit, steps)


@impute_indicators.mistake(
    "The missing values started at 0. Start each at its column's proportion: np.nanmean(Z, axis=0)."
)
def started_at_zero(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    def fit(completed: ndarray) -> Any:
        return _fit_indicators(completed, completed.mean(axis=0), J, S)

    return refill_missing(Z, np.nan_to_num(Z), fit, steps)


@impute_indicators.mistake(
    "NaN reached the fit. That happens when the start uses a plain mean, which is NaN for a "
    "column with missing values (use np.nanmean), or when a step reads Z in place of the "
    "completed matrix."
)
def started_at_nan(Z: ndarray, J: int, S: int, steps: int) -> ndarray:
    def fit(completed: ndarray) -> Any:
        return _fit_indicators(completed, completed.mean(axis=0), J, S)

    return refill_missing(Z, np.where(np.isnan(Z), Z.mean(axis=0), Z), fit, steps)


@impute_indicators.mistake(
    "You kept the memberships between 0 and 1. A linear fit may leave that range: take it as it is."
)
def clipped(Z: ndarray, J: int, S: int, steps: int) -> Any:
    def fit(completed: ndarray) -> Any:
        p = completed.mean(axis=0)
        return _fit_indicators(completed, p, J, S).clip(0, 1)

    return refill_missing(Z, fill_with_means(Z), fit, steps)


@impute_indicators.mistake(
    "You raised the negative memberships to 0. A linear fit may go below 0: take it as it is."
)
def clipped_below(Z: ndarray, J: int, S: int, steps: int) -> Any:
    def fit(completed: ndarray) -> Any:
        p = completed.mean(axis=0)
        return _fit_indicators(completed, p, J, S).clip(0)

    return refill_missing(Z, fill_with_means(Z), fit, steps)


@impute_indicators.mistake("You undid the weighting with √p. J belongs under that root too.")
def undone_without_j(Z: ndarray, J: int, S: int, steps: int) -> Any:
    def fit(completed: ndarray) -> Any:
        p = completed.mean(axis=0)
        A_hat = shrunk_fit(weighted_table(completed, J), S, len(p) - J)
        return p + np.sqrt(p) * A_hat

    return refill_missing(Z, fill_with_means(Z), fit, steps)


@impute_indicators.mistake(
    "You weight with the new proportions, but undo it with the first ones. Take p afresh at every "
    "step, for both."
)
def undone_with_first_p(Z: ndarray, J: int, S: int, steps: int) -> Any:
    p = np.nanmean(Z, axis=0)

    def fit(completed: ndarray) -> Any:
        A_hat = shrunk_fit(weighted_table(completed, J), S, len(p) - J)
        return p + np.sqrt(J * p) * A_hat

    return refill_missing(Z, fill_with_means(Z), fit, steps)


@impute_indicators.mistake("You took one step too few. The start is not counted as a step.")
def step_short(Z: ndarray, J: int, S: int, steps: int) -> Any:
    return impute_indicators(Z, J, S, steps - 1)


@impute_indicators.mistake(
    "At most one step is taken, and with steps = 0 the result is None. That happens when `return` "
    "is inside the loop."
)
def returned_in_the_loop(Z: ndarray, J: int, S: int, steps: int) -> Any:
    return impute_indicators(Z, J, S, 1) if steps else None
