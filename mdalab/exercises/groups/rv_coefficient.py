"""Lab 10, exercise `rv_coefficient`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.shared import (
    centre_columns,
    standardise_columns,
)


def draw_cases(rng: Generator) -> list[Case]:
    shapes = [(4, 2, 2), (6, 1, 3), (8, 3, 2), (5, 6, 4)]
    return [(table(rng, n, p), table(rng, n, q)) for n, p, q in shapes]


@lab.exercise(
    draw_cases,
    hints=[
        "Centre X and Y. Their Gram matrices, X @ X.T and Y @ Y.T, are both (n, n).",
        "The inner product of two matrices is (U * W).sum(), and np.linalg.norm(U) is the "
        "square root of U's sum of squares.",
    ],
)
def rv_coefficient(X: ndarray, Y: ndarray) -> float:
    """X is (n, p) and Y is (n, q), for the same rows. Centre their columns, but do not scale them.

    Return their RV coefficient, between 0 and 1.
    """
    X, Y = X - X.mean(axis=0), Y - Y.mean(axis=0)
    gram_x, gram_y = X @ X.T, Y @ Y.T
    return (gram_x * gram_y).sum() / (np.linalg.norm(gram_x) * np.linalg.norm(gram_y))


@rv_coefficient.alternative
def solve_alternatively(X: ndarray, Y: ndarray) -> Any:
    squares, p = np.cov(X.T, Y.T) ** 2, X.shape[1]
    return float(squares[:p, p:].sum() / np.sqrt(squares[:p, :p].sum() * squares[p:, p:].sum()))


def _compute_gram_cosine(X: ndarray, Y: ndarray) -> Any:
    return np.sum((X.T @ Y) ** 2) / (np.linalg.norm(X @ X.T) * np.linalg.norm(Y @ Y.T))


@rv_coefficient.mistake(
    "You did not centre the columns. Subtract their means before you form the Gram matrices."
)
def not_centred(X: ndarray, Y: ndarray) -> Any:
    return _compute_gram_cosine(X, Y)


@rv_coefficient.mistake(
    "You standardised the columns. Only centre them: the caller chooses the scale."
)
def columns_standardised(X: ndarray, Y: ndarray) -> Any:
    return rv_coefficient(standardise_columns(X), standardise_columns(Y))


@rv_coefficient.mistake(
    "You divided by the squared norms. Take the square root of each sum of squares."
)
def no_root(X: ndarray, Y: ndarray) -> Any:
    X, Y = centre_columns(X), centre_columns(Y)
    return np.sum((X.T @ Y) ** 2) / (np.sum((X @ X.T) ** 2) * np.sum((Y @ Y.T) ** 2))


@rv_coefficient.mistake(
    "You divided by the traces of the Gram matrices. Divide by their norms: np.linalg.norm."
)
def divided_by_traces(X: ndarray, Y: ndarray) -> Any:
    X, Y = centre_columns(X), centre_columns(Y)
    return np.sum((X.T @ Y) ** 2) / (np.sum(X**2) * np.sum(Y**2))


@rv_coefficient.mistake("You centred X but not Y. Centre the columns of both.")
def only_x_centred(X: ndarray, Y: ndarray) -> Any:
    return _compute_gram_cosine(centre_columns(X), Y)


@rv_coefficient.mistake(
    "You subtracted the mean of all the entries. Centre each column: X.mean(axis=0)."
)
def overall_mean_subtracted(X: ndarray, Y: ndarray) -> Any:
    return _compute_gram_cosine(X - X.mean(), Y - Y.mean())


@rv_coefficient.mistake(
    "You divided by the largest singular values of the Gram matrices, which np.linalg.norm(…, 2) "
    "returns. Each norm here is the root of the sum of the squared entries."
)
def spectral_norms(X: ndarray, Y: ndarray) -> Any:
    X, Y = centre_columns(X), centre_columns(Y)
    return np.sum((X.T @ Y) ** 2) / (np.linalg.norm(X, 2) * np.linalg.norm(Y, 2)) ** 2


@rv_coefficient.mistake(
    "One of the two norms multiplies your result instead of dividing it. Divide by their product: "
    "check the parentheses."
)
def parentheses_omitted(X: ndarray, Y: ndarray) -> Any:
    X, Y = centre_columns(X), centre_columns(Y)
    return rv_coefficient(X, Y) * np.sum((Y @ Y.T) ** 2)


@rv_coefficient.mistake(
    "Your inner product covers only the diagonals of the Gram matrices. Multiply them entry by "
    "entry, and add all the products."
)
def diagonals_only(X: ndarray, Y: ndarray) -> Any:
    X, Y = centre_columns(X), centre_columns(Y)
    U, W = X @ X.T, Y @ Y.T
    return np.trace(U * W) / (np.linalg.norm(U) * np.linalg.norm(W))
