"""Lab 06, exercise `rms_error`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, table
from mdalab.exercises.missing_values import lab


def draw_cases(rng: Generator) -> list[Case]:
    """X is NaN only where `cells` is False, as when the fit error is computed."""
    cases = []
    for n, p in [(4, 3), (5, 4), (8, 4)]:
        X = table(rng, n, p)
        fitted = (X + rng.normal(0, 2, size=X.shape)).round(1)
        cells = ~np.isnan(add_missing_values(rng, X))
        cases.append((X if n == 4 else np.where(cells, X, np.nan), fitted, cells))
    return cases


@lab.exercise(
    draw_cases,
    hints=[
        "A boolean array is an index: (X - fitted)[cells] is a vector of the chosen differences.",
        "Square them, take the mean, and take the square root of that.",
    ],
)
def rms_error(X: ndarray, fitted: ndarray, cells: ndarray) -> float:
    """X, fitted and cells are (n, p). cells is boolean; where it is False, X may be NaN.

    Return one number: the RMS difference between X and fitted, over the entries marked True.
    """
    return np.sqrt(np.mean((X - fitted)[cells] ** 2))


@rms_error.alternative
def solve_alternatively(X: ndarray, fitted: ndarray, cells: ndarray) -> Any:
    return np.linalg.norm(X[cells] - fitted[cells]) / np.count_nonzero(cells) ** 0.5


@rms_error.mistake("That is the mean squared error. Return its square root.")
def no_root(X: ndarray, fitted: ndarray, cells: ndarray) -> Any:
    return np.mean((X - fitted)[cells] ** 2)


@rms_error.mistake("You divided by all n × p entries. Divide by the number of chosen entries.")
def over_every_entry(X: ndarray, fitted: ndarray, cells: ndarray) -> Any:
    return np.sqrt(np.sum((X - fitted)[cells] ** 2) / X.size)


@rms_error.mistake(
    "Your result is NaN: an entry outside `cells` got into the sum. Multiplying by the mask does "
    "not remove it, because 0 × NaN is NaN. Select with it: (X - fitted)[cells]."
)
def zero_times_nan(X: ndarray, fitted: ndarray, cells: ndarray) -> Any:
    return np.sqrt(np.sum(cells * (X - fitted) ** 2) / cells.sum())


@rms_error.mistake(
    "You scored every entry that has a value. Score only those that `cells` selects."
)
def mask_ignored(X: ndarray, fitted: ndarray, cells: ndarray) -> Any:
    return np.sqrt(np.nanmean((X - fitted) ** 2))


@rms_error.mistake(
    "Your mean also counts the observed entries outside `cells`, as zeros. That happens when you "
    "multiply by the mask. Select with it: (X - fitted)[cells]."
)
def zeros_averaged(X: ndarray, fitted: ndarray, cells: ndarray) -> Any:
    return np.sqrt(np.nanmean(cells * (X - fitted) ** 2))


@rms_error.mistake("You summed the squares. Take their mean before the square root.")
def root_of_sum(X: ndarray, fitted: ndarray, cells: ndarray) -> Any:
    return np.linalg.norm((X - fitted)[cells])
