"""Lab 07, exercise `kfold_error`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, table
from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.choosing_dimensions.hidden_error import hidden_error
from mdalab.exercises.choosing_dimensions.shared import (
    IMPUTATION_MODULES,
    SAME_AT_CONVERGENCE,
    draw_folds,
    draw_low_rank_matrices,
)


def draw_cases(rng: Generator) -> list[Case]:
    """With one missing value, with four and with none."""
    cases = draw_low_rank_matrices(rng, [(6, 3, 1), (9, 5, 0), (8, 5, 2)])
    cases += [(add_missing_values(rng, table(rng, 7, 3)), 0), (table(rng, 4, 3), 0)]
    return [
        (X, draw_folds(rng, X, k), S) for (X, S), k in zip(cases, (4, 11, 5, 3, 2), strict=True)
    ]


@lab.exercise(
    draw_cases,
    same=SAME_AT_CONVERGENCE,
    allows=IMPUTATION_MODULES,
    hints=[
        "The folds are numbered 0 to folds.max(), and folds == f marks the entries of fold f.",
        "Add up your hidden_error over the folds, and divide once, by the number of observed "
        "entries.",
    ],
)
def kfold_error(X: ndarray, folds: ndarray, S: int) -> Any:
    """X is (n, p), and may have missing values. folds is (n, p): each entry's fold, 0, 1, ..., or
    -1 in a missing entry.

    The folds may differ in size. Return one number: the mean squared error of a hidden entry.
    """
    total = sum(hidden_error(X, folds == fold, S) for fold in range(folds.max() + 1))
    return total / np.sum(folds >= 0)


@kfold_error.alternative
def solve_alternatively(X: ndarray, folds: ndarray, S: int) -> Any:
    total = sum(hidden_error(X, hidden=folds == fold, S=S) for fold in set(folds.flat) - {-1})
    return total / np.isfinite(X).sum()


def _compute_fold_errors(X: ndarray, folds: ndarray, S: int) -> ndarray:
    return np.array([hidden_error(X, folds == fold, S) for fold in range(folds.max() + 1)])


@kfold_error.mistake("You divided by the number of folds. Divide by N, the observed entries.")
def over_the_folds(X: ndarray, folds: ndarray, S: int) -> Any:
    return _compute_fold_errors(X, folds, S).mean()


@kfold_error.mistake("You divided by n × p. The missing values belong to no fold, so divide by N.")
def folds_over_every_entry(X: ndarray, folds: ndarray, S: int) -> Any:
    return _compute_fold_errors(X, folds, S).sum() / X.size


@kfold_error.mistake(
    "The errors of the last fold are missing from your sum. The folds run from 0 to folds.max(), "
    "inclusive."
)
def last_fold_missed(X: ndarray, folds: ndarray, S: int) -> Any:
    return _compute_fold_errors(X, folds, S)[:-1].sum() / np.sum(folds >= 0)


@kfold_error.mistake(
    "A NaN got into the sum. That happens when a missing value is scored: −1 marks those in "
    "`folds`, and is no fold. Score folds 0 to folds.max() only."
)
def missing_as_a_fold(X: ndarray, folds: ndarray, S: int) -> Any:
    return sum(hidden_error(X, folds == fold, S) for fold in np.unique(folds)) / np.sum(folds >= 0)


@kfold_error.mistake(
    "You averaged each fold's mean, but the folds differ in size. Add up all the squared errors, "
    "and divide once, by N."
)
def mean_of_means(X: ndarray, folds: ndarray, S: int) -> Any:
    fold_sizes = np.bincount(folds[folds >= 0])
    fold_means = _compute_fold_errors(X, folds, S) / fold_sizes
    return np.mean(fold_means)


@kfold_error.mistake(
    "When X has no missing values, the errors of fold 0 are left out. `folds` then has no −1 to "
    "skip: loop over range(folds.max() + 1)."
)
def first_value_dropped(X: ndarray, folds: ndarray, S: int) -> Any:
    return sum(hidden_error(X, folds == fold, S) for fold in np.unique(folds)[1:]) / np.sum(
        folds >= 0
    )


@kfold_error.mistake(
    "When X has no missing values, the errors of the last fold are left out. `folds` then has no "
    "−1 to discount: there are always folds.max() + 1 folds."
)
def one_value_fewer(X: ndarray, folds: ndarray, S: int) -> Any:
    return _compute_fold_errors(X, folds, S)[: len(np.unique(folds)) - 1].sum() / np.sum(folds >= 0)


@kfold_error.mistake(
    "The errors of fold 0 are missing from your sum. The folds run from 0 to folds.max(), "
    "inclusive."
)
def first_fold_missed(X: ndarray, folds: ndarray, S: int) -> Any:
    return _compute_fold_errors(X, folds, S)[1:].sum() / np.sum(folds >= 0)


@kfold_error.mistake("You always use ten folds. There are folds.max() + 1 of them.")
def always_ten(X: ndarray, folds: ndarray, S: int) -> Any:
    return _compute_fold_errors(X, folds, S)[:10].sum() / np.sum(folds >= 0)


@kfold_error.mistake("You always use five folds. There are folds.max() + 1 of them.")
def always_five(X: ndarray, folds: ndarray, S: int) -> Any:
    return _compute_fold_errors(X, folds, S)[:5].sum() / np.sum(folds >= 0)


@kfold_error.mistake("That is the sum of the squared errors. Divide it by N, the observed entries.")
def folds_summed(X: ndarray, folds: ndarray, S: int) -> Any:
    return _compute_fold_errors(X, folds, S).sum()


@kfold_error.mistake("Your N leaves out fold 0. Count the entries where folds >= 0.")
def fold_zero_uncounted(X: ndarray, folds: ndarray, S: int) -> Any:
    return _compute_fold_errors(X, folds, S).sum() / np.sum(folds > 0)
