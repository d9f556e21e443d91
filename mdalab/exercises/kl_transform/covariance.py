"""Lab 01, exercise `covariance`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.cases import tables
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.centre import centre


@lab.exercise(
    tables,
    hints=[
        "Start from the centred matrix, which your own centre(X) gives.",
        "Entry (j, l) of Xc.T @ Xc is the sum over the rows of Xc[i, j] * Xc[i, l].",
        "Divide that p × p product by len(X) - 1, with brackets around the subtraction.",
    ],
)
def covariance(X: ndarray) -> ndarray:
    """X is (n, p), not yet centred. Return the (p, p) covariance matrix, with divisor n - 1."""
    Xc = centre(X)
    return Xc.T @ Xc / (len(X) - 1)


@covariance.alternative
def solve_alternatively(X: ndarray) -> Any:
    return np.cov(X.T)


@covariance.mistake("You divided by n; this exercise asks for n − 1.")
def divided_by_n(X: ndarray) -> ndarray:
    return centre(X).T @ centre(X) / len(X)


@covariance.mistake("Those are the sums of products. Now divide them by n − 1.")
def no_divisor(X: ndarray) -> ndarray:
    return centre(X).T @ centre(X)


@covariance.mistake(
    "The data matrix was not centred. Subtract the column means before you multiply."
)
def not_centred(X: ndarray) -> ndarray:
    return X.T @ X / (len(X) - 1)


@covariance.mistake(
    "That is n × n: it compares rows. For p × p, the product is Xcᵀ Xc, with one observation a "
    "row of the centred Xc."
)
def n_by_n(X: ndarray) -> ndarray:
    return centre(X) @ centre(X).T / (len(X) - 1)


@covariance.mistake(
    "Your matrix is n × n: it takes each row as a variable, but ours are columns. np.cov does "
    "that unless you give it rowvar=False."
)
def rows_as_variables(X: ndarray) -> ndarray:
    return np.cov(X)


@covariance.mistake("You divided by the number of columns less one. n is the number of rows.")
def divided_by_columns(X: ndarray) -> ndarray:
    return centre(X).T @ centre(X) / (X.shape[1] - 1)


@covariance.mistake("You divided by n and then subtracted 1. Write the divisor as (n - 1).")
def no_brackets(X: ndarray) -> ndarray:
    return centre(X).T @ centre(X) / len(X) - 1


@covariance.mistake(
    "That is the correlation matrix. Covariances are not divided by the standard deviations."
)
def correlations(X: ndarray) -> ndarray:
    return np.corrcoef(X.T)


@covariance.mistake(
    "You subtracted the mean of the whole matrix. Each column needs its own: axis=0."
)
def centred_on_grand_mean(X: ndarray) -> ndarray:
    return (X - X.mean()).T @ (X - X.mean()) / (len(X) - 1)


@covariance.mistake(
    "You divided by the number of entries less one, X.size - 1. n is the number of rows, len(X)."
)
def divided_by_size(X: ndarray) -> ndarray:
    return centre(X).T @ centre(X) / (X.size - 1)
