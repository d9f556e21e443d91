"""Lab 11, exercise `fit_regression`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each, ignore_value
from mdalab.exercises.cases import table
from mdalab.exercises.probabilistic_pca import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [(table(rng, n, k),) for n, k in [(5, 2), (7, 3), (12, 4)]]


@lab.exercise(
    draw_cases,
    same=each(coefficients=close(), variances=close()),
    hints=[
        "np.column_stack([np.ones(n), X[:, 1:]]) is the design matrix D.",
        "D has k columns, the intercept included, so the residual variance divides by n − k.",
        "Invert the whole matrix D.T @ D, then take np.diag of the inverse.",
    ],
)
def fit_regression(X: ndarray) -> tuple[ndarray, ndarray]:
    """X is (n, k), with no NaN and n > k. Regress column 0 on an intercept and the other columns.

    Return (coefficients, variances), both (k,), with the intercept first.
    """
    n, k = X.shape
    y, D = X[:, 0], np.column_stack([np.ones(n), X[:, 1:]])
    inverse = np.linalg.inv(D.T @ D)
    coefficients = inverse @ D.T @ y
    residuals = y - D @ coefficients
    return coefficients, residuals @ residuals / (n - k) * np.diag(inverse)


@fit_regression.alternative
def solve_alternatively(X: ndarray) -> Any:
    D = X.copy()
    D[:, 0] = 1
    coefficients, squared_error = np.linalg.lstsq(D, X[:, 0])[:2]
    return [
        coefficients,
        (np.linalg.pinv(D) ** 2).sum(axis=1) * squared_error / (len(X) - len(D.T)),
    ]


@fit_regression.mistake("Those are standard errors. Return their squares, the variances.")
def return_standard_errors(X: ndarray) -> Any:
    coefficients, variances = fit_regression(X)
    return coefficients, np.sqrt(variances)


@fit_regression.mistake(
    "Your residual variance divides by n. The fit has k coefficients, so divide by n − k."
)
def divide_by_n(X: ndarray) -> Any:
    coefficients, variances = fit_regression(X)
    return coefficients, variances * (len(X) - X.shape[1]) / len(X)


@fit_regression.mistake(
    "You divided by n − k − 1. Here k already counts the intercept: divide by n − k."
)
def count_intercept_twice(X: ndarray) -> Any:
    coefficients, variances = fit_regression(X)
    n, k = X.shape
    return coefficients, variances * (n - k) / (n - k - 1)


@fit_regression.mistake("Your intercept comes last. Put the column of ones first.")
def put_intercept_last(X: ndarray) -> Any:
    return [np.roll(values, -1) for values in fit_regression(X)]


@fit_regression.mistake(
    "You divided by n − k + 1. The intercept counts too: D has k columns, so divide by n − k."
)
def omit_intercept_from_divisor(X: ndarray) -> Any:
    coefficients, variances = fit_regression(X)
    n, k = X.shape
    return coefficients, variances * (n - k) / (n - k + 1)


@fit_regression.mistake(
    "Your residual variance divides by n − 1. The fit has k coefficients, so divide by n − k."
)
def divide_by_n_minus_1(X: ndarray) -> Any:
    coefficients, variances = fit_regression(X)
    return coefficients, variances * (len(X) - X.shape[1]) / (len(X) - 1)


@fit_regression.mistake(
    "You have k − 1 coefficients. Put a column of ones first in D, for the intercept.",
    same=each(coefficients=close(), variances=ignore_value),
)
def omit_intercept(X: ndarray) -> Any:
    y, D = X[:, 0], X[:, 1:]
    coefficients, squared_error = np.linalg.lstsq(D, y)[:2]
    return coefficients, squared_error / (len(X) - X.shape[1]) * np.diag(np.linalg.inv(D.T @ D))


@fit_regression.mistake(
    "You inverted the diagonal of DᵀD. Invert the whole matrix, then take the diagonal."
)
def invert_diagonal(X: ndarray) -> Any:
    coefficients = fit_regression(X)[0]
    D = np.column_stack([np.ones(len(X)), X[:, 1:]])
    s2 = ((X[:, 0] - D @ coefficients) ** 2).sum() / (len(X) - X.shape[1])
    return coefficients, s2 / np.diag(D.T @ D)


@fit_regression.mistake("Your second result is the whole matrix s²(DᵀD)⁻¹. Return its diagonal.")
def return_covariance_matrix(X: ndarray) -> Any:
    coefficients = fit_regression(X)[0]
    D = np.column_stack([np.ones(len(X)), X[:, 1:]])
    s2 = ((X[:, 0] - D @ coefficients) ** 2).sum() / (len(X) - X.shape[1])
    return coefficients, s2 * np.linalg.inv(D.T @ D)


@fit_regression.mistake("Your variances are the diagonal of (DᵀD)⁻¹ alone. Multiply it by s².")
def omit_residual_variance(X: ndarray) -> Any:
    D = np.column_stack([np.ones(len(X)), X[:, 1:]])
    return fit_regression(X)[0], np.diag(np.linalg.inv(D.T @ D))


@fit_regression.mistake("Your s² uses the norm of the residuals. Square that norm.")
def use_residual_norm(X: ndarray) -> Any:
    coefficients, variances = fit_regression(X)
    D = np.column_stack([np.ones(len(X)), X[:, 1:]])
    return coefficients, variances / np.linalg.norm(X[:, 0] - D @ coefficients)


@fit_regression.mistake(
    "Your response is all ones. That happens when y is a view of a column that is then "
    "overwritten, or is read from D. Build D as a new array, and take y from X."
)
def overwrite_response(X: ndarray) -> Any:
    return fit_regression(np.column_stack([np.ones(len(X)), X[:, 1:]]))
