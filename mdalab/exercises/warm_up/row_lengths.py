"""Lab 00, exercise `row_lengths`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.cases import tables
from mdalab.exercises.warm_up import lab


@lab.exercise(
    tables,
    hints=["X ** 2 squares every entry.", "Sum along each row with axis=1, then take np.sqrt."],
)
def row_lengths(X: ndarray) -> ndarray:
    return np.sqrt((X**2).sum(axis=1))


@row_lengths.alternative
def solve_alternatively(X: ndarray) -> Any:
    return np.linalg.norm(X, axis=1)


@row_lengths.mistake("Those are the squared lengths. Take their square roots.")
def no_root(X: ndarray) -> ndarray:
    return (X**2).sum(axis=1)


@row_lengths.mistake("Those are the lengths of the columns. Sum along each row, with axis=1.")
def column_lengths(X: ndarray) -> ndarray:
    return np.sqrt((X**2).sum(axis=0))


@row_lengths.mistake("That is one length for the whole matrix. Give it the argument axis=1.")
def one_length(X: ndarray) -> float:
    return np.sqrt((X**2).sum())


@row_lengths.mistake("You took the square roots before adding. Add the squares first.")
def root_before_sum(X: ndarray) -> ndarray:
    return np.sqrt(X**2).sum(axis=1)


@row_lengths.mistake("You added the entries before squaring. Square them first.")
def sum_before_square(X: ndarray) -> ndarray:
    return np.sqrt(X.sum(axis=1) ** 2)


@row_lengths.mistake("You averaged the squares. Sum them.")
def mean_for_sum(X: ndarray) -> ndarray:
    return np.sqrt((X**2).mean(axis=1))


@row_lengths.mistake(
    "Those are the numbers of entries in the rows, as len() gives. Here length means distance "
    "from the origin."
)
def entries_counted(X: ndarray) -> ndarray:
    return np.array([len(row) for row in X])


@row_lengths.mistake(
    "Those are half the squared lengths. That happens with ** 1/2, which raises to the power 1 "
    "and then halves. Use np.sqrt, or ** 0.5."
)
def halved(X: ndarray) -> ndarray:
    return (X**2).sum(axis=1) / 2
