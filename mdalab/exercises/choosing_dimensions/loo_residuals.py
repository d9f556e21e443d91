"""Lab 07, exercise `loo_residuals`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.choosing_dimensions import lab


def draw_cases(rng: Generator) -> list[Case]:
    """No row has a leverage near 1, so each can be left out."""
    cases: list[Case] = []
    for n, q in [(5, 2), (7, 3), (10, 4)]:
        A = np.eye(n, q)
        while np.diag(_compute_hat_matrix(A)).max() > 0.9:
            A = np.column_stack([np.ones(n), table(rng, n, q - 1)])
        cases.append((A, rng.normal(5, 3, n).round(1)))
    return cases


def _compute_hat_matrix(A: ndarray) -> ndarray:
    return A @ np.linalg.pinv(A)


@lab.exercise(
    draw_cases,
    hints=[
        "H = A @ np.linalg.inv(A.T @ A) @ A.T is n × n, and H @ y is the fit.",
        "np.diag(H) is the vector of leverages. Divide the residuals by 1 minus it.",
    ],
)
def loo_residuals(A: ndarray, y: ndarray) -> ndarray:
    """A is (n, q), and already has its column of ones. y is (n,).

    Return (n,): each y[i] minus its prediction from the least-squares fit to the other rows.
    """
    H = A @ np.linalg.inv(A.T @ A) @ A.T
    return (y - H @ y) / (1 - np.diag(H))


@loo_residuals.alternative
def solve_alternatively(A: ndarray, y: ndarray) -> Any:
    fits = [np.linalg.lstsq(np.delete(A, i, 0), np.delete(y, i))[0] for i in range(len(y))]
    return [value - row @ fit for value, row, fit in zip(y, A, fits, strict=True)]


@loo_residuals.mistake("Those are the ordinary residuals. Divide each by 1 − Hᵢᵢ.")
def ordinary_residuals(A: ndarray, y: ndarray) -> ndarray:
    return y - _compute_hat_matrix(A) @ y


@loo_residuals.mistake("You multiplied by 1 − Hᵢᵢ. Divide: leaving a point out enlarges its error.")
def multiplied(A: ndarray, y: ndarray) -> ndarray:
    return (y - _compute_hat_matrix(A) @ y) * (1 - np.diag(_compute_hat_matrix(A)))


@loo_residuals.mistake("You divided by the leverage itself. Divide by 1 − Hᵢᵢ.")
def by_leverage(A: ndarray, y: ndarray) -> ndarray:
    return (y - _compute_hat_matrix(A) @ y) / np.diag(_compute_hat_matrix(A))


@loo_residuals.mistake("You divided by the whole matrix 1 − H. Use its diagonal, np.diag(H).")
def by_whole_matrix(A: ndarray, y: ndarray) -> ndarray:
    return (y - _compute_hat_matrix(A) @ y) / (1 - _compute_hat_matrix(A))


@loo_residuals.mistake("The sign is reversed. A residual is y minus its fit.")
def prediction_minus_value(A: ndarray, y: ndarray) -> ndarray:
    return (_compute_hat_matrix(A) @ y - y) / (1 - np.diag(_compute_hat_matrix(A)))


@loo_residuals.mistake("Those are the predictions. Return y minus each prediction.")
def predictions_returned(A: ndarray, y: ndarray) -> ndarray:
    return y - loo_residuals(A, y)
