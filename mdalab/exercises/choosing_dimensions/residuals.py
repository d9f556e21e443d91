"""Lab 07, exercise `residuals`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.choosing_dimensions.shared import (
    compute_axes,
    compute_dropped_axes,
    draw_matrices_and_ranks,
    remove_projection,
)


def draw_cases(rng: Generator) -> list[Case]:
    return [*draw_matrices_and_ranks(rng), (table(rng, 14, 10), 8), (table(rng, 14, 10), 9)]


@lab.exercise(
    draw_cases,
    hints=[
        "Centre X, and take its SVD with full_matrices=False.",
        "The centred fit is Xc @ K[:S].T @ K[:S]. Subtract it from Xc; the means cancel.",
    ],
)
def residuals(X: ndarray, S: int) -> ndarray:
    """X is (n, p), with no missing values, not yet centred. S may be 0. Return E, (n, p)."""
    Xc = X - X.mean(axis=0)
    K = np.linalg.svd(Xc, full_matrices=False)[2][:S]
    return Xc - Xc @ K.T @ K


@residuals.alternative
def solve_alternatively(X: ndarray, S: int) -> Any:
    P = compute_dropped_axes(X, S)
    return (X - X.mean(0)) @ P @ P.T


@residuals.mistake("That is the fit. Return the residuals: X minus the fit.")
def fit_returned(X: ndarray, S: int) -> ndarray:
    return X - residuals(X, S)


@residuals.mistake("The sign is reversed. A residual is the value minus its fit.")
def fit_minus_value(X: ndarray, S: int) -> ndarray:
    return -residuals(X, S)


@residuals.mistake("You took the SVD of X itself. Centre it first: it may not be standardised.")
def not_centred(X: ndarray, S: int) -> ndarray:
    return remove_projection(X, np.linalg.svd(X)[2][:S])


@residuals.mistake(
    "Your residuals still hold the column means. That happens when a centred fit is subtracted "
    "from X itself: centre both, or neither."
)
def means_left_in(X: ndarray, S: int) -> ndarray:
    return residuals(X, S) + X.mean(axis=0)


@residuals.mistake("You took the axes from the columns of K. They are its rows: K[:S].")
def axes_from_columns(X: ndarray, S: int) -> ndarray:
    return remove_projection(X - X.mean(axis=0), compute_axes(X, X.shape[1]).T[:S])


@residuals.mistake("Your axes come from the SVD of X itself. Take the SVD of the centred matrix.")
def axes_uncentred(X: ndarray, S: int) -> Any:
    return remove_projection(X - X.mean(axis=0), np.linalg.svd(X)[2][:S])


@residuals.mistake(
    "Your S axes are not always those of the largest eigenvalues. np.linalg.eig, for one, lists "
    "them in no set order: sort them, or take the axes from the SVD."
)
def axes_unsorted(X: ndarray, S: int) -> Any:
    return remove_projection(X - X.mean(axis=0), np.linalg.eig(np.cov(X.T))[1].T.real[:S])
