"""Lab 06, exercise `mean_impute`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, table
from mdalab.exercises.missing_values import lab
from mdalab.exercises.steps import mask_first_missing


def draw_cases(rng: Generator) -> list[Case]:
    return [(add_missing_values(rng, table(rng, n, p)),) for n, p in [(4, 3), (5, 5), (9, 4)]]


@lab.exercise(
    draw_cases,
    hints=[
        "np.nanmean(X, axis=0) gives each column's mean over its observed entries.",
        "np.where(condition, a, b) builds a new array: a where the condition holds, b elsewhere. "
        "It repeats a row of p means down the data matrix for you.",
    ],
)
def mean_impute(X: ndarray) -> ndarray:
    """X is (n, p), with NaN in its missing entries.

    Return a new (n, p) array with no missing values.
    """
    return np.where(np.isnan(X), np.nanmean(X, axis=0), X)


@mean_impute.alternative
def solve_alternatively(X: ndarray) -> Any:
    import pandas as pd

    return pd.DataFrame(X).fillna(pd.DataFrame(X).mean())


@mean_impute.mistake(
    "The missing values are still NaN. There are two usual causes: X == np.nan is never true, so "
    "use np.isnan(X); and np.mean of a column with a missing value is NaN, so use np.nanmean."
)
def missing_not_filled(X: ndarray) -> ndarray:
    return np.where(np.isnan(X), X.mean(axis=0), X)


@mean_impute.mistake(
    "Every missing entry was given the mean of the whole matrix. Give np.nanmean axis=0."
)
def grand_mean(X: ndarray) -> ndarray:
    return np.where(np.isnan(X), np.nanmean(X), X)


@mean_impute.mistake(
    "Each missing entry was given the mean of its row. It needs that of its column: axis=0."
)
def row_means(X: ndarray) -> ndarray:
    return np.where(np.isnan(X), np.nanmean(X, axis=1, keepdims=True), X)


@mean_impute.mistake(
    "Your means count the missing values as zeros. Divide each column's sum by its number of "
    "observed entries, as np.nanmean does."
)
def missing_as_zeros(X: ndarray) -> ndarray:
    return np.where(np.isnan(X), np.nansum(X, axis=0) / len(X), X)


@mean_impute.mistake("You filled the missing values with 0. Fill each with the mean of its column.")
def zeros(X: ndarray) -> ndarray:
    return np.nan_to_num(X)


@mean_impute.mistake(
    "Only the first missing value of each row was filled, but a row may have several. np.isnan(X) "
    "selects them all."
)
def first_missing_filled(X: ndarray) -> Any:
    first = mask_first_missing(X)
    return np.where(first, np.nanmean(X, axis=0), X)


@mean_impute.mistake(
    "You replaced an observed 0. Zero is a value: only np.isnan(X) selects the missing values."
)
def zeros_taken_for_missing(X: ndarray) -> Any:
    return np.where(np.nan_to_num(X) == 0, np.nanmean(X, axis=0), X)
