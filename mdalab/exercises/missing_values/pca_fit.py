"""Lab 06, exercise `pca_fit`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.missing_values import lab
from mdalab.exercises.missing_values.shared import decompose_covariance, draw_matrices_and_ranks


@lab.exercise(
    draw_matrices_and_ranks,
    hints=[
        "Keep the column means, subtract them, and call np.linalg.svd(..., full_matrices=False).",
        "U[:, :S] * d[:S] multiplies each kept column of U by its singular value: the scores T.",
        "The fit is T @ K[:S], with the means added back.",
    ],
)
def pca_fit(X: ndarray, S: int) -> ndarray:
    """X is (n, p), with no missing values, not yet centred.

    Return its (n, p) fit from S components.
    """
    mean = X.mean(axis=0)
    U, d, K = np.linalg.svd(X - mean, full_matrices=False)
    return mean + (U[:, :S] * d[:S]) @ K[:S]


@pca_fit.alternative
def solve_alternatively(X: ndarray, S: int) -> Any:
    P = decompose_covariance(X)[1][:, :S]
    return (X - X.mean(0)) @ P @ P.T + X.mean(0)


@pca_fit.mistake(
    "The fit is centred on zero. Add back the column means of the original X. (Once X is centred, "
    "its means are 0.)"
)
def mean_not_restored(X: ndarray, S: int) -> ndarray:
    return pca_fit(X, S) - X.mean(axis=0)


@pca_fit.mistake("You took the SVD of X itself. Subtract the column means first.")
def not_centred(X: ndarray, S: int) -> ndarray:
    U, d, K = np.linalg.svd(X, full_matrices=False)
    return U[:, :S] * d[:S] @ K[:S]


@pca_fit.mistake(
    "Your result is the column means plus a fit of the uncentred X. The SVD must be that of the "
    "centred matrix."
)
def mean_added_only(X: ndarray, S: int) -> ndarray:
    U, d, K = np.linalg.svd(X, full_matrices=False)
    return X.mean(axis=0) + U[:, :S] * d[:S] @ K[:S]


@pca_fit.mistake("You centred on the mean of the whole matrix. Each column has its own: axis=0.")
def one_mean_for_all(X: ndarray, S: int) -> ndarray:
    U, d, K = np.linalg.svd(X - X.mean(), full_matrices=False)
    return X.mean() + U[:, :S] * d[:S] @ K[:S]


@pca_fit.mistake("You took the axes from the columns of K. They are its rows: K[:S].")
def axes_from_columns(X: ndarray, S: int) -> ndarray:
    U, d, K = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return X.mean(axis=0) + U[:, :S] * d[:S] @ K[:, :S].T


@pca_fit.mistake("You kept S + 1 components, one too many. The slice [:S] has exactly S entries.")
def one_too_many(X: ndarray, S: int) -> ndarray:
    return pca_fit(X, S + 1)


@pca_fit.mistake("The singular values were left out. Multiply column s of U by d[s].")
def no_singular_values(X: ndarray, S: int) -> ndarray:
    U, _, K = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return X.mean(axis=0) + U[:, :S] @ K[:S]


@pca_fit.mistake(
    "You kept the axes of the smallest eigenvalues, which eigh puts first. Reverse their order."
)
def smallest_axes(X: ndarray, S: int) -> Any:
    Xc = X - X.mean(axis=0)
    P = np.linalg.eigh(Xc.T @ Xc)[1][:, :S]
    return X.mean(axis=0) + Xc @ P @ P.T
