"""Lab 01, exercise `mean_squared_error`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import tables
from mdalab.exercises.kl_transform import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [(X, (X + rng.normal(size=X.shape)).round(1)) for (X,) in tables(rng)]


@lab.exercise(
    draw_cases,
    hints=[
        "The squared distance between two rows is the sum of their squared differences.",
        "Summing that over the rows is summing every entry of (X - X_hat) ** 2. Then divide.",
    ],
)
def mean_squared_error(X: ndarray, X_hat: ndarray) -> float:
    """X and X_hat are (n, p). Return one number: the rows' squared distances, summed, over n - 1."""
    return ((X - X_hat) ** 2).sum() / (len(X) - 1)


@mean_squared_error.alternative
def solve_alternatively(X: ndarray, X_hat: ndarray) -> Any:
    return np.linalg.norm(X - X_hat) ** 2 / (X.shape[0] - 1)


@mean_squared_error.mistake("You divided by n. Use n − 1, as the covariance does.")
def error_over_n(X: ndarray, X_hat: ndarray) -> float:
    return np.sum((X - X_hat) ** 2) / len(X)


@mean_squared_error.mistake(
    "You averaged over all n × p entries. Sum them instead, and divide by n − 1."
)
def error_per_entry(X: ndarray, X_hat: ndarray) -> Any:
    return np.mean((X - X_hat) ** 2)


@mean_squared_error.mistake("You added up distances. The error adds up their squares.")
def distances_not_squared(X: ndarray, X_hat: ndarray) -> float:
    return np.linalg.norm(X - X_hat, axis=1).sum() / (len(X) - 1)


@mean_squared_error.mistake("That is the total squared error. Now divide it by n − 1.")
def error_undivided(X: ndarray, X_hat: ndarray) -> float:
    return np.sum((X - X_hat) ** 2)


@mean_squared_error.mistake(
    "You squared the sum, in which differences cancel. Square first, then sum."
)
def summed_before_squaring(X: ndarray, X_hat: ndarray) -> float:
    return np.sum(X - X_hat) ** 2 / (len(X) - 1)


@mean_squared_error.mistake("That is one number for each row. Add them up.")
def error_of_each_row(X: ndarray, X_hat: ndarray) -> Any:
    return np.sum((X - X_hat) ** 2, axis=1) / (len(X) - 1)


@mean_squared_error.mistake("You divided by n and then subtracted 1. Write the divisor as (n - 1).")
def error_without_brackets(X: ndarray, X_hat: ndarray) -> float:
    return np.sum((X - X_hat) ** 2) / len(X) - 1


@mean_squared_error.mistake(
    "Your numerator is the square root of the total squared error, as np.linalg.norm returns. "
    "Divide the total itself by n − 1."
)
def norm_not_squared(X: ndarray, X_hat: ndarray) -> Any:
    return np.linalg.norm(X - X_hat) / (len(X) - 1)


@mean_squared_error.mistake(
    "You divided by the number of entries less one, X.size - 1. n is the number of rows, len(X)."
)
def error_over_size(X: ndarray, X_hat: ndarray) -> float:
    return np.sum((X - X_hat) ** 2) / (X.size - 1)


@mean_squared_error.mistake(
    "Your numerator is the largest squared singular value of X − X̂, as from np.linalg.norm(…, "
    "2). It should be the sum of all the squared entries."
)
def largest_singular_value(X: ndarray, X_hat: ndarray) -> Any:
    return np.linalg.norm(X - X_hat, 2) ** 2 / (len(X) - 1)
