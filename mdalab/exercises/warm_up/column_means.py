"""Lab 00, exercise `column_means`."""

from typing import Any

from numpy import ndarray

from mdalab.exercises.cases import tables
from mdalab.exercises.warm_up import lab


@lab.exercise(
    tables,
    hints=[
        "`axis` names the direction that disappears. X is (n, p), and you want p numbers.",
        "The rows are axis 0, so use X.mean(axis=0).",
    ],
)
def column_means(X: ndarray) -> ndarray:
    return X.mean(axis=0)


@column_means.alternative
def solve_alternatively(X: ndarray) -> Any:
    return [sum(column) / len(X) for column in X.T]


@column_means.mistake("Those are the means of the rows. For the columns, use axis=0.")
def row_means(X: ndarray) -> ndarray:
    return X.mean(axis=1)


@column_means.mistake("That is the mean of the whole matrix. Give mean() the argument axis=0.")
def grand_mean(X: ndarray) -> float:
    return X.mean()


@column_means.mistake("Those are the sums of the columns. Divide by the number of rows, len(X).")
def column_sums(X: ndarray) -> ndarray:
    return X.sum(axis=0)


@column_means.mistake("You divided by the number of columns. Each column has len(X) entries.")
def divided_by_columns(X: ndarray) -> ndarray:
    return X.sum(axis=0) / X.shape[1]
