"""Lab 04, exercise `rebuild`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.shared import draw_rows_and_axes


@lab.exercise(
    draw_rows_and_axes,
    hints=[
        "First the scores: T = (X - mean) @ K.T, which is (m, S).",
        "T @ K is a weighted sum of the eigenfaces, and is (m, p). One thing is left to add.",
    ],
)
def rebuild(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    """X is (m, p): any images, not centred. mean is (p,), and K is (S, p), one eigenface a row.

    Return X_hat, (m, p): each image reconstructed from its S scores.
    """
    T = (X - mean) @ K.T
    return mean + T @ K


@rebuild.alternative
def solve_alternatively(X: ndarray, mean: ndarray, K: ndarray) -> Any:
    return [mean + sum(np.dot(k, x - mean) * k for k in K) for x in X]


@rebuild.mistake(
    "The images are reconstructed around black: the mean face is missing from them. Add `mean` "
    "itself after the projection."
)
def mean_not_restored(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return (X - mean) @ K.T @ K


@rebuild.mistake("You took the scores of the raw images. Subtract the mean face first.")
def mean_not_subtracted(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return mean + X @ K.T @ K


@rebuild.mistake("You left the mean face out. Subtract it before projecting, and add it after.")
def mean_ignored(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return X @ K.T @ K


@rebuild.mistake("Those are the scores. Now weight the eigenfaces by them, and add the mean.")
def scores_only(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return (X - mean) @ K.T


@rebuild.mistake("You used the mean of X. These may be new images: use the `mean` that is given.")
def mean_of_new_images(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return X.mean(axis=0) + (X - X.mean(axis=0)) @ K.T @ K
