"""Lab 01, exercise `centre`."""

from typing import Any

from numpy import ndarray

from mdalab.exercises.cases import tables
from mdalab.exercises.kl_transform import lab


@lab.exercise(
    tables,
    hints=[
        "You need one mean for each column: p numbers in all.",
        "X.mean(axis=0) has shape (p,), and NumPy subtracts it from every row of X.",
    ],
)
def centre(X: ndarray) -> ndarray:
    """X is (n, p). Return a new (n, p) array whose columns have mean 0."""
    return X - X.mean(axis=0)


@centre.alternative
def solve_alternatively(X: ndarray) -> Any:
    return [[value - sum(X[:, j]) / len(X) for j, value in enumerate(row)] for row in X]


@centre.mistake("You subtracted each row's mean. Each column needs its own: use axis=0.")
def row_means(X: ndarray) -> ndarray:
    return X - X.mean(axis=1, keepdims=True)


@centre.mistake(
    "You took the mean of each row, not of each column. The column means are X.mean(axis=0)."
)
def row_means_across(X: ndarray) -> ndarray:
    return X - X.mean(axis=1)


@centre.mistake(
    "You subtracted one mean, that of the whole matrix. Give mean() the argument axis=0."
)
def grand_mean(X: ndarray) -> ndarray:
    return X - X.mean()


@centre.mistake(
    "That is the mean itself. Return the data matrix with the mean subtracted from each row."
)
def mean_only(X: ndarray) -> ndarray:
    return X.mean(axis=0)


@centre.mistake("The subtraction is the wrong way round: take the mean from X.")
def mean_minus_data(X: ndarray) -> ndarray:
    return X.mean(axis=0) - X


@centre.mistake("You also divided by the standard deviations. Centring only subtracts.")
def standardised(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)
