"""Lab 02, exercise `standardise`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.cases import tables
from mdalab.exercises.pca_svd import lab


@lab.exercise(
    tables,
    hints=[
        "You need p means and p standard deviations, so both take axis=0.",
        "np.std divides by n unless you give it ddof=1.",
    ],
)
def standardise(X: ndarray) -> ndarray:
    """X is (n, p), with no constant column.

    Return Z, (n, p): each column has mean 0 and standard deviation 1 (divisor n - 1).
    """
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


@standardise.alternative
def solve_alternatively(X: ndarray) -> Any:
    centred = X - X.sum(axis=0) / len(X)
    return (centred @ np.diag(np.diag(np.cov(X.T)) ** -0.5)).tolist()


@standardise.mistake("Your standard deviations divide by n, NumPy's default. Give std ddof=1.")
def deviation_over_n(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)


@standardise.mistake("You divided by the variance. Divide by its root, the standard deviation.")
def by_the_variance(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)) / X.var(axis=0, ddof=1)


@standardise.mistake("The columns are scaled but not centred. Subtract their means first.")
def scaled_only(X: ndarray) -> ndarray:
    return X / X.std(axis=0, ddof=1)


@standardise.mistake(
    "Your result is X − (mean / sd): only the mean is divided. Subtract first, then divide the "
    "difference."
)
def no_brackets(X: ndarray) -> ndarray:
    return X - X.mean(axis=0) / X.std(axis=0, ddof=1)


@standardise.mistake(
    "You divided every column by one standard deviation. Each needs its own: give std axis=0."
)
def one_deviation(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)) / X.std(ddof=1)


@standardise.mistake("You used one mean and one deviation for the whole matrix. Give both axis=0.")
def whole_matrix(X: ndarray) -> ndarray:
    return (X - X.mean()) / X.std(ddof=1)


@standardise.mistake("You standardised the rows. Each column needs its own mean and std: axis=0.")
def rows_standardised(X: ndarray) -> ndarray:
    return (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, ddof=1, keepdims=True)
