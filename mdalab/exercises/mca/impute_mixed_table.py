"""Lab 09, exercise `impute_mixed_table`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.mixed_divisors import mixed_divisors
from mdalab.exercises.mca.shared import (
    draw_mixed_matrix,
    draw_overshooting_indicators,
    fill_with_means,
)
from mdalab.exercises.mca.shrunk_fit import shrunk_fit
from mdalab.exercises.steps import refill_missing


def draw_cases(rng: Generator) -> list[Case]:
    """In the last case, memberships leave the range 0 to 1."""
    shapes = [(7, 2, (2,), 1, 1, 1), (7, 1, (3,), 2, 1, 0), (30, 3, (3, 2), 5, 2, 4)]
    cases = [
        (draw_mixed_matrix(rng, n, q, sizes, missing_count), q, len(sizes), S, steps)
        for n, q, sizes, missing_count, S, steps in shapes
    ]
    Z = draw_overshooting_indicators(rng)
    return [*cases, (np.column_stack([Z[:, 1:6:2].sum(axis=1), Z]), 1, 4, 1, 8)]


@lab.exercise(
    draw_cases,
    hints=[
        "Copy your impute_indicators. Only the centring, the divisors and the rank change.",
        "At each step, subtract the completed matrix's column means and divide by "
        "mixed_divisors(completed, q). Undo both after the fit.",
        "The rank is the number of columns of M, less J.",
    ],
)
def impute_mixed_table(M: ndarray, q: int, J: int, S: int, steps: int) -> ndarray:
    """M is (n, q + K), with NaN in its missing entries: q numeric columns, then the indicators of J
    categorical variables.

    Return a new (n, q + K) array: M completed by `steps` steps with S components. With steps = 0,
    the missing entries hold their starting values.
    """
    missing_mask = np.isnan(M)
    completed = np.where(missing_mask, np.nanmean(M, axis=0), M)
    for _ in range(steps):
        mean, divisors = completed.mean(axis=0), mixed_divisors(completed, q)
        A_hat = shrunk_fit((completed - mean) / divisors, S, M.shape[1] - J)
        completed = np.where(missing_mask, mean + divisors * A_hat, M)
    return completed


@impute_mixed_table.alternative
def solve_alternatively(M: ndarray, q: int, J: int, S: int, steps: int) -> Any:
    if steps == 0:
        return np.ma.masked_invalid(M).filled(0) + np.isnan(M) * np.nanmean(M, axis=0)
    last = solve_alternatively(M, q, J, S, steps - 1)
    mean, divisors = last.mean(axis=0), mixed_divisors(last, q)
    fitted = shrunk_fit((last - mean) / divisors, S, len(mean) - J) * divisors + mean
    return np.where(np.isnan(M), fitted, last)


def _fit_mixed(M: ndarray, divisors: ndarray, S: int, rank: int) -> ndarray:
    mean = M.mean(axis=0)
    return mean + divisors * shrunk_fit((M - mean) / divisors, S, rank)


@impute_mixed_table.mistake(
    "You kept the first divisors throughout. Take them afresh from the completed matrix at every "
    "step."
)
def divisors_not_updated(M: ndarray, q: int, J: int, S: int, steps: int) -> ndarray:
    divisors = mixed_divisors(fill_with_means(M), q)

    def fit(completed: ndarray) -> Any:
        return _fit_mixed(completed, divisors, S, M.shape[1] - J)

    return refill_missing(M, fill_with_means(M), fit, steps)


@impute_mixed_table.mistake(
    "Your rank is wrong. Each categorical variable costs one dimension, so it is M.shape[1] - J."
)
def variables_not_subtracted(M: ndarray, q: int, J: int, S: int, steps: int) -> ndarray:
    return impute_mixed_table(M, q, 0, S, steps)


@impute_mixed_table.mistake("You overwrote the observed entries. Refill the missing values only.")
def mixed_overwritten(M: ndarray, q: int, J: int, S: int, steps: int) -> ndarray:
    completed = fill_with_means(M)
    for _ in range(steps):
        completed = _fit_mixed(completed, mixed_divisors(completed, q), S, M.shape[1] - J)
    return completed


@impute_mixed_table.mistake(
    "You added the means back, but did not multiply by the divisors first. The fit is still in "
    "scaled units."
)
def units_not_restored(M: ndarray, q: int, J: int, S: int, steps: int) -> ndarray:
    def fit(completed: ndarray) -> Any:
        mean = completed.mean(axis=0)
        A_hat = shrunk_fit((completed - mean) / mixed_divisors(completed, q), S, M.shape[1] - J)
        return mean + A_hat

    return refill_missing(M, fill_with_means(M), fit, steps)


@impute_mixed_table.mistake(
    "Your fit lacks the column means. After you multiply by the divisors, add the means of the "
    "completed matrix, taken before centring."
)
def means_not_added(M: ndarray, q: int, J: int, S: int, steps: int) -> ndarray:
    def fit(completed: ndarray) -> Any:
        fitted = _fit_mixed(completed, mixed_divisors(completed, q), S, M.shape[1] - J)
        return fitted - completed.mean(axis=0)

    return refill_missing(M, fill_with_means(M), fit, steps)


@impute_mixed_table.mistake(
    "NaN reached the fit. Check that the start fills every missing value, and that the means and "
    "the divisors come from the completed matrix, not from M."
)
def divisors_with_nan(M: ndarray, q: int, J: int, S: int, steps: int) -> ndarray:
    def fit(completed: ndarray) -> Any:
        return _fit_mixed(completed, mixed_divisors(M, q), S, M.shape[1] - J)

    return refill_missing(M, fill_with_means(M), fit, steps)


@impute_mixed_table.mistake(
    "The data matrix was not centred. Subtract its column means before the fit, and add them after."
)
def never_centred(M: ndarray, q: int, J: int, S: int, steps: int) -> Any:
    def fit(completed: ndarray) -> Any:
        divisors = mixed_divisors(completed, q)
        return divisors * shrunk_fit(completed / divisors, S, M.shape[1] - J)

    return refill_missing(M, fill_with_means(M), fit, steps)


@impute_mixed_table.mistake(
    "You divided every column by its standard deviation. Use your mixed_divisors."
)
def all_deviations(M: ndarray, q: int, J: int, S: int, steps: int) -> Any:
    def fit(completed: ndarray) -> Any:
        divisors = completed.std(axis=0)
        return _fit_mixed(completed, divisors, S, M.shape[1] - J)

    return refill_missing(M, fill_with_means(M), fit, steps)


@impute_mixed_table.mistake(
    "Your rank K − J leaves out the q numeric columns. It is M.shape[1] - J."
)
def numbers_not_in_rank(M: ndarray, q: int, J: int, S: int, steps: int) -> Any:
    return impute_mixed_table(M, q, J + q, S, steps)


@impute_mixed_table.mistake(
    "You kept the first means throughout. Take them afresh from the completed matrix at every step."
)
def means_not_updated(M: ndarray, q: int, J: int, S: int, steps: int) -> Any:
    mean = np.nanmean(M, axis=0)

    def fit(completed: ndarray) -> Any:
        divisors = mixed_divisors(completed, q)
        A_hat = shrunk_fit((completed - mean) / divisors, S, M.shape[1] - J)
        return mean + divisors * A_hat

    return refill_missing(M, fill_with_means(M), fit, steps)


@impute_mixed_table.mistake(
    "You added the means and then multiplied. Undo the last step first: mean + divisors * fit."
)
def undone_in_wrong_order(M: ndarray, q: int, J: int, S: int, steps: int) -> Any:
    def fit(completed: ndarray) -> Any:
        mean, divisors = completed.mean(axis=0), mixed_divisors(completed, q)
        A_hat = shrunk_fit((completed - mean) / divisors, S, M.shape[1] - J)
        return divisors * (mean + A_hat)

    return refill_missing(M, fill_with_means(M), fit, steps)


@impute_mixed_table.mistake(
    "You kept the memberships between 0 and 1. A linear fit may leave that range: take it as it is."
)
def memberships_clipped(M: ndarray, q: int, J: int, S: int, steps: int) -> Any:
    def fit(completed: ndarray) -> Any:
        fitted = _fit_mixed(completed, mixed_divisors(completed, q), S, M.shape[1] - J)
        fitted[:, q:] = fitted[:, q:].clip(0, 1)
        return fitted

    return refill_missing(M, fill_with_means(M), fit, steps)
