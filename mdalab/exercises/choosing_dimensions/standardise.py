"""Lab 07, exercise `standardise`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, tables
from mdalab.exercises.choosing_dimensions import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [(add_missing_values(rng, X),) for (X,) in tables(rng)]


@lab.exercise(
    draw_cases,
    hints=[
        "np.nanmean and np.nanstd skip the missing values. Give each axis=0.",
        "np.nanstd divides by the count unless you give it ddof=1. The missing values stay NaN by "
        "themselves.",
    ],
)
def standardise(X: ndarray) -> ndarray:
    """X is (n, p), and may have missing values.

    Return a new (n, p) array, with NaN in the same entries.
    """
    return (X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0, ddof=1)


@standardise.alternative
def solve_alternatively(X: ndarray) -> Any:
    import pandas as pd

    frame = pd.DataFrame(X)
    return (frame - frame.mean()) / frame.std()


@standardise.mistake(
    "Your standard deviations divide by m, not m − 1. np.nanstd does that unless you give it "
    "ddof=1."
)
def deviation_over_m(X: ndarray) -> ndarray:
    return (X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0)


@standardise.mistake(
    "One missing value has turned its whole column to NaN. Use np.nanmean and np.nanstd."
)
def nan_propagated(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


@standardise.mistake("You divided by the variance. Divide by the standard deviation.")
def by_variance(X: ndarray) -> ndarray:
    return (X - np.nanmean(X, axis=0)) / np.nanvar(X, axis=0, ddof=1)


@standardise.mistake(
    "You used one mean and one standard deviation for the whole matrix. Give each axis=0."
)
def whole_matrix(X: ndarray) -> ndarray:
    return (X - np.nanmean(X)) / np.nanstd(X, ddof=1)


@standardise.mistake(
    "Your result is X − (mean / sd): only the mean is divided. Subtract first, then divide the "
    "difference."
)
def only_mean_divided(X: ndarray) -> ndarray:
    return X - np.nanmean(X, axis=0) / np.nanstd(X, axis=0, ddof=1)


@standardise.mistake(
    "You filled the missing values with 0. Leave them as NaN: they must not be scored later."
)
def missing_filled(X: ndarray) -> ndarray:
    return np.nan_to_num(standardise(X))
