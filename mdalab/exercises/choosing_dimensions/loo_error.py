"""Lab 07, exercise `loo_error`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

import mdalab
from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, table
from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.choosing_dimensions.hidden_error import hidden_error
from mdalab.exercises.choosing_dimensions.shared import (
    IMPUTATION_MODULES,
    SAME_AT_CONVERGENCE,
    draw_low_rank_matrices,
)


def draw_cases(rng: Generator) -> list[Case]:
    """With one missing value, with two and with none."""
    cases = draw_low_rank_matrices(rng, [(3, 3, 0), (5, 2, 1)])
    return [*cases, (add_missing_values(rng, table(rng, 4, 3)), 0), (table(rng, 3, 2), 0)]


@lab.exercise(
    draw_cases,
    same=SAME_AT_CONVERGENCE,
    allows=IMPUTATION_MODULES,
    hints=[
        "np.argwhere(~np.isnan(X)) lists the row and column of every observed entry.",
        "For each, make a fresh np.zeros(X.shape, dtype=bool), set that one entry to True, and "
        "hand it to your hidden_error.",
        "Return the mean of those N numbers.",
    ],
)
def loo_error(X: ndarray, S: int) -> Any:
    """X is (n, p), and may have missing values.

    Return one number: the mean squared error of a hidden entry.
    """
    errors = []
    for i, k in np.argwhere(~np.isnan(X)):
        hidden = np.zeros(X.shape, dtype=bool)
        hidden[i, k] = True
        errors.append(hidden_error(X, hidden, S))
    return np.mean(errors)


@loo_error.alternative
def solve_alternatively(X: ndarray, S: int) -> Any:
    errors = np.zeros(X.shape)
    for i, k in np.ndindex(X.shape):
        incomplete = X.copy()
        incomplete[i, k] = np.nan
        errors[i, k] = mdalab.impute_pca(incomplete, S).completed[i, k] - X[i, k]
    return np.nanmean(errors**2)


def _compute_entry_errors(X: ndarray, S: int) -> ndarray:
    indices = np.arange(X.size).reshape(X.shape)
    return np.array([hidden_error(X, indices == index, S) for index in indices[~np.isnan(X)]])


@loo_error.mistake("That is the sum of the squared errors. Divide it by N, the observed entries.")
def entries_summed(X: ndarray, S: int) -> Any:
    return _compute_entry_errors(X, S).sum()


@loo_error.mistake("You divided by n × p. The missing values were not scored, so divide by N.")
def over_every_entry(X: ndarray, S: int) -> Any:
    return _compute_entry_errors(X, S).sum() / X.size


@loo_error.mistake(
    "A NaN got into the sum. That happens when a missing entry is scored, or when a true value in "
    "X is overwritten. Test for an observed entry with np.isnan: x != np.nan is always true."
)
def missing_scored(X: ndarray, S: int) -> Any:
    indices = np.arange(X.size).reshape(X.shape)
    return np.mean([hidden_error(X, indices == index, S) for index in range(X.size)])


@loo_error.mistake("You took the square root. This lab compares mean squared errors.")
def root_taken(X: ndarray, S: int) -> Any:
    return np.sqrt(loo_error(X, S))


@loo_error.mistake(
    "Entries that you hid earlier stay hidden, until a whole column is gone. Make a fresh "
    "`hidden` for each entry, inside the loop."
)
def never_unhidden(X: ndarray, S: int) -> Any:
    hidden, errors = np.zeros(X.shape, dtype=bool), []
    for i, k in np.argwhere(~np.isnan(X)):
        hidden[i, k] = True
        errors.append(hidden_error(X, hidden, S))
    return np.mean(errors)


@loo_error.mistake(
    "An array that is neither boolean nor integer was used as an index. That happens when the "
    "mask of hidden entries holds 0.0 and 1.0: create it with dtype=bool."
)
def mask_of_floats(X: ndarray, S: int) -> Any:
    masks = np.eye(X.size).reshape(-1, *X.shape)[~np.isnan(X).ravel()]
    return np.mean([hidden_error(X, hidden, S) for hidden in masks])


@loo_error.mistake(
    "Your result is the mean of the errors' fourth powers. Square each error only once: "
    "hidden_error returns it squared already."
)
def squared_again(X: ndarray, S: int) -> Any:
    return np.mean(_compute_entry_errors(X, S) ** 2)


@loo_error.mistake("You divided by the n rows. Divide by N, the observed entries.")
def over_the_rows(X: ndarray, S: int) -> Any:
    return _compute_entry_errors(X, S).sum() / len(X)
