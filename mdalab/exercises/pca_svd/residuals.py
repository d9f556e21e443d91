"""Lab 02, exercise `residuals`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.pca_svd import lab
from mdalab.exercises.pca_svd.low_rank import low_rank
from mdalab.exercises.pca_svd.shared import draw_rows_and_axes


@lab.exercise(
    draw_rows_and_axes,
    hints=[
        "P is K.T, so the scores are Z @ K.T and the reconstructed rows are those scores @ K.",
        "Subtract the reconstructed rows from Z.",
    ],
)
def residuals(Z: ndarray, K: ndarray) -> ndarray:
    """Z is (n, p), already standardised: use it as it is. K is (S, p), one axis a row.

    Return E, (n, p): each row minus its reconstructed version.
    """
    return Z - Z @ K.T @ K


@residuals.alternative
def solve_alternatively(Z: ndarray, K: ndarray) -> Any:
    return [z - K.T @ np.linalg.lstsq(K.T, z, rcond=None)[0] for z in Z]


@residuals.mistake("Those are the reconstructed rows. The residuals are what they leave out of Z.")
def reconstruction_returned(Z: ndarray, K: ndarray) -> ndarray:
    return Z @ K.T @ K


@residuals.mistake("Every sign is reversed. A residual is the row minus the reconstructed row.")
def fit_minus_row(Z: ndarray, K: ndarray) -> ndarray:
    return Z @ K.T @ K - Z


@residuals.mistake("Your I has 1 in every entry, as in 1 - K.T @ K. The identity is np.eye(p).")
def one_for_identity(Z: ndarray, K: ndarray) -> ndarray:
    return Z @ (1 - K.T @ K)


@residuals.mistake(
    "You decomposed Z itself. These rows may be new ones: project them on the axes in K."
)
def axes_refitted(Z: ndarray, K: ndarray) -> ndarray:
    return Z - low_rank(Z, len(K))
