"""Lab 07, exercise `hidden_error`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

import mdalab
from mdalab.checks import Case
from mdalab.checks.remember import remembered
from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.choosing_dimensions.shared import (
    IMPUTATION_MODULES,
    SAME_AT_CONVERGENCE,
    draw_folds,
    draw_low_rank_matrices,
)
from mdalab.exercises.choosing_dimensions.standardise import standardise


def draw_cases(rng: Generator) -> list[Case]:
    cases = draw_low_rank_matrices(rng, [(6, 3, 1), (5, 3, 0), (9, 5, 2)])
    return [(X, draw_folds(rng, X, 5) == 0, S) for X, S in cases]


@lab.exercise(
    draw_cases,
    same=SAME_AT_CONVERGENCE,
    allows=IMPUTATION_MODULES,
    hints=[
        "np.where(hidden, np.nan, X) is a copy of X with the hidden entries turned into missing "
        "values.",
        "Impute that copy. (X - completed)[hidden] is then the vector of errors.",
    ],
)
@remembered
def hidden_error(X: ndarray, hidden: ndarray, S: int) -> Any:
    """X is (n, p), and may have missing values. hidden is boolean, (n, p), and True on some
    observed entries.

    Return one number: the squared errors of the hidden entries, summed.
    """
    completed = mdalab.impute_pca(np.where(hidden, np.nan, X), S).completed
    return np.sum((X - completed)[hidden] ** 2)


@hidden_error.alternative
def solve_alternatively(X: ndarray, hidden: ndarray, S: int) -> Any:
    incomplete = X.copy()
    incomplete[hidden] = np.nan
    fitted = mdalab.impute_pca(incomplete, n_components=S).fitted
    return sum((X[i, k] - fitted[i, k]) ** 2 for i, k in np.argwhere(hidden))


def _compute_hidden_residuals(X: ndarray, hidden: ndarray, S: int) -> ndarray:
    return (X - mdalab.impute_pca(np.where(hidden, np.nan, X), S).completed)[hidden]


@hidden_error.mistake("That is the mean of the squared errors. This function returns their sum.")
def hidden_mean(X: ndarray, hidden: ndarray, S: int) -> Any:
    return np.mean(_compute_hidden_residuals(X, hidden, S) ** 2)


@hidden_error.mistake(
    "Your error is 0. Either the entries were never hidden, or you hid them in X itself and lost "
    "their true values. Impute a copy of X that has NaN in them."
)
def never_hidden(X: ndarray, hidden: ndarray, S: int) -> Any:
    return np.sum((X - mdalab.impute_pca(X, S).completed)[hidden] ** 2)


@hidden_error.mistake(
    "A NaN got into the sum. Check that the true values survive (hide the entries in a copy of "
    "X), and that only the hidden entries are scored: (X - completed)[hidden]."
)
def true_values_lost(X: ndarray, hidden: ndarray, S: int) -> Any:
    incomplete = np.where(hidden, np.nan, X)
    return np.sum((incomplete - mdalab.impute_pca(incomplete, S).completed)[hidden] ** 2)


@hidden_error.mistake(
    "Your imputation always has two components, whatever S is. Check that S reaches "
    "mdalab.impute_pca."
)
def default_components(X: ndarray, hidden: ndarray, S: int) -> Any:
    return np.sum(_compute_hidden_residuals(X, hidden, 2) ** 2)


@hidden_error.mistake("You set the hidden entries to 0, which the fit takes for data. Use np.nan.")
def hidden_as_zero(X: ndarray, hidden: ndarray, S: int) -> Any:
    return np.sum((X - mdalab.impute_pca(np.where(hidden, 0, X), S).completed)[hidden] ** 2)


@hidden_error.mistake("You added the errors and then squared. Square each error first.")
def sum_squared(X: ndarray, hidden: ndarray, S: int) -> Any:
    return np.sum(_compute_hidden_residuals(X, hidden, S)) ** 2


@hidden_error.mistake(
    "That is the square root of the sum. Return the sum of the squared errors itself."
)
def length_of_errors(X: ndarray, hidden: ndarray, S: int) -> Any:
    return np.linalg.norm(_compute_hidden_residuals(X, hidden, S))


@hidden_error.mistake(
    "Your errors are those of an unscaled imputation, as with scale=False. Call mdalab.impute_pca "
    "with the data matrix and S alone."
)
def imputed_unscaled(X: ndarray, hidden: ndarray, S: int) -> Any:
    completed = mdalab.impute_pca(np.where(hidden, np.nan, X), S, scale=False).completed
    return np.sum((X - completed)[hidden] ** 2)


@hidden_error.mistake(
    "You standardised X. Take it as it comes, and give the errors in its own units."
)
def standardised_again(X: ndarray, hidden: ndarray, S: int) -> Any:
    return np.sum(_compute_hidden_residuals(standardise(X), hidden, S) ** 2)
