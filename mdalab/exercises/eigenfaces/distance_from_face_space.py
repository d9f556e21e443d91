"""Lab 04, exercise `distance_from_face_space`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.distances import distances
from mdalab.exercises.eigenfaces.rebuild import rebuild
from mdalab.exercises.eigenfaces.shared import draw_rows_and_axes


@lab.exercise(
    draw_rows_and_axes,
    hints=[
        "X - rebuild(X, mean, K) is the residual: what the eigenfaces could not reconstruct.",
        "Take the length of each of its rows: np.linalg.norm with axis=1.",
    ],
)
def distance_from_face_space(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    """X is (m, p), not centred. mean is (p,), and K is (S, p), one eigenface a row.

    Return (m,): the distance from each image to its reconstruction.
    """
    return np.linalg.norm(X - rebuild(X, mean, K), axis=1)


@distance_from_face_space.alternative
def solve_alternatively(X: ndarray, mean: ndarray, K: ndarray) -> Any:
    return np.sqrt(((X - mean) ** 2).sum(axis=1) - (((X - mean) @ K.T) ** 2).sum(axis=1))


@distance_from_face_space.mistake("Those are squared distances. Take the square root.")
def residual_squared(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return ((X - rebuild(X, mean, K)) ** 2).sum(axis=1)


@distance_from_face_space.mistake("That is one length for the whole matrix. Use axis=1.")
def residual_of_all(X: ndarray, mean: ndarray, K: ndarray) -> Any:
    return np.linalg.norm(X - rebuild(X, mean, K))


@distance_from_face_space.mistake(
    "That is the length of the scores, a distance within face space. Measure what is left over: "
    "the image minus its reconstruction."
)
def within_face_space(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return np.linalg.norm((X - mean) @ K.T, axis=1)


@distance_from_face_space.mistake(
    "Your differences are off by the mean face. That happens when only one of the image and its "
    "reconstruction is centred: X and rebuild(X, mean, K) both include the mean."
)
def mean_on_one_side(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return np.linalg.norm(X - mean - rebuild(X, mean, K), axis=1)


@distance_from_face_space.mistake(
    "You have one distance for each pixel, not one for each image. With one image a row, take the "
    "lengths along axis=1."
)
def residual_by_pixel(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return np.linalg.norm(X - rebuild(X, mean, K), axis=0)


@distance_from_face_space.mistake(
    "Your result compares every image with every reconstruction, as `distances` does. Each needs "
    "only its own: take the length of each row of X minus its reconstruction."
)
def against_every_reconstruction(X: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return distances(X, rebuild(X, mean, K))
