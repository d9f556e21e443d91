"""Lab 07, exercise `row_error`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.choosing_dimensions.residuals import residuals
from mdalab.exercises.choosing_dimensions.shared import (
    compute_axes,
    compute_dropped_axes,
    draw_matrices_and_ranks,
    remove_projection,
)


@lab.exercise(
    draw_matrices_and_ranks,
    hints=[
        "Loop over i. np.delete(X, i, axis=0) is the data matrix without row i.",
        "Take both the mean and the axes K[:S] from those other rows.",
        "With x = X[i] - mean, the row's errors are x - x @ K[:S].T @ K[:S]. Square them, add "
        "them up over all the rows, and divide by X.size.",
    ],
)
def row_error(X: ndarray, S: int) -> Any:
    """X is (n, p), with no missing values. S may be 0.

    Return one number: the mean squared error per entry.
    """
    total = 0
    for i in range(len(X)):
        others = np.delete(X, i, axis=0)
        mean = others.mean(axis=0)
        K = np.linalg.svd(others - mean, full_matrices=False)[2][:S]
        x = X[i] - mean
        total += np.sum((x - x @ K.T @ K) ** 2)
    return total / X.size


@row_error.alternative
def solve_alternatively(X: ndarray, S: int) -> Any:
    total = 0
    for i in range(len(X)):
        rest = X[np.arange(len(X)) != i]
        total += np.sum(((X[i] - rest.mean(0)) @ compute_dropped_axes(rest, S)) ** 2)
    return total / X.size


def _compute_held_out_residuals(X: ndarray, S: int) -> ndarray:
    others = [np.delete(X, i, axis=0) for i in range(len(X))]
    return np.array(
        [
            remove_projection(X[i] - rest.mean(axis=0), compute_axes(rest, S))
            for i, rest in enumerate(others)
        ]
    )


@row_error.mistake("No row was left out: the mean and the axes must come from the other rows.")
def nothing_left_out(X: ndarray, S: int) -> Any:
    return np.mean(residuals(X, S) ** 2)


@row_error.mistake("You divided by the n rows. Divide by the n × p entries.")
def error_per_row(X: ndarray, S: int) -> Any:
    return np.sum(_compute_held_out_residuals(X, S) ** 2) / len(X)


@row_error.mistake("That is the sum of the squared errors. Divide it by the n × p entries.")
def rows_summed(X: ndarray, S: int) -> Any:
    return np.sum(_compute_held_out_residuals(X, S) ** 2)


@row_error.mistake(
    "The row left out still influences the mean. Centre on the mean of the other rows only, which "
    "is different for each row left out."
)
def centred_once(X: ndarray, S: int) -> Any:
    Xc = X - X.mean(axis=0)
    axes = [np.linalg.svd(np.delete(Xc, i, axis=0))[2][:S] for i in range(len(X))]
    return np.mean([remove_projection(Xc[i], K) ** 2 for i, K in enumerate(axes)])


@row_error.mistake("The row left out was not centred. Subtract the other rows' mean from it too.")
def row_not_centred(X: ndarray, S: int) -> Any:
    axes = [compute_axes(np.delete(X, i, axis=0), S) for i in range(len(X))]
    return np.mean([remove_projection(X[i], K) ** 2 for i, K in enumerate(axes)])


@row_error.mistake(
    "Your axes come from rows that were not centred. Subtract the other rows' mean from them "
    "before the SVD."
)
def others_not_centred(X: ndarray, S: int) -> Any:
    others = [np.delete(X, i, axis=0) for i in range(len(X))]
    rows = [X[i] - rest.mean(axis=0) for i, rest in enumerate(others)]
    axes = [np.linalg.svd(rest)[2][:S] for rest in others]
    return np.mean([remove_projection(row, K) ** 2 for row, K in zip(rows, axes, strict=True)])


@row_error.mistake("You compared the row with its centred fit. Add the mean back to the fit.")
def fit_without_mean(X: ndarray, S: int) -> Any:
    means = [np.delete(X, i, axis=0).mean(axis=0) for i in range(len(X))]
    return np.mean((_compute_held_out_residuals(X, S) + np.array(means)) ** 2)


@row_error.mistake(
    "The row left out still helps to find the axes. Take the SVD of the other rows only."
)
def row_in_the_axes(X: ndarray, S: int) -> Any:
    rows = [X - np.delete(X, i, axis=0).mean(axis=0) for i in range(len(X))]
    return np.mean(
        [remove_projection(Xc[i], np.linalg.svd(Xc)[2][:S]) ** 2 for i, Xc in enumerate(rows)]
    )


@row_error.mistake(
    "You took the scores of the raw row. Subtract the other rows' mean from it first."
)
def raw_row_projected(X: ndarray, S: int) -> Any:
    errors = []
    for i in range(len(X)):
        others = np.delete(X, i, axis=0)
        K = compute_axes(others, S)
        errors.append(X[i] - others.mean(axis=0) - X[i] @ K.T @ K)
    return np.mean(np.square(errors))
