"""Lab 01, exercise `nearest_mean`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, labels
from mdalab.exercises.cases import rotation
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.centre import centre
from mdalab.exercises.kl_transform.to_kl import to_kl


def draw_cases(rng: Generator) -> list[Case]:
    """The last case has the scale of grey levels, so using 1000 for infinity fails."""
    cases = [
        (rng.normal(4, 3, (n, p)).round(2), rng.normal(4, 3, (C, p)).round(2), rotation(rng, p), S)
        for n, p, C, S in [(4, 3, 2, 1), (12, 3, 3, 2), (60, 5, 4, 2), (60, 5, 5, 4)]
    ]
    X, class_means, K, S = cases[1]
    return [*cases, (50 * X, 50 * class_means, K, S)]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "Project both X and class_means on the first S rows of K.",
        "For one projected row y and the projected means M, ((M - y) ** 2).sum(axis=1) has one "
        "squared distance for each class.",
        "np.argmin gives the index of the smallest. A loop over the rows is fine.",
    ],
)
def nearest_mean(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    """X is (n, p). class_means is (C, p), one class a row. K is (p, p), one axis a row.

    Return (n,) integers: for each row of X, the row of class_means (counting from 0) that is
    nearest when both are cut to their first S KL coordinates.
    """
    Y, M = X @ K[:S].T, class_means @ K[:S].T
    return np.array([((M - y) ** 2).sum(axis=1).argmin() for y in Y])


@nearest_mean.alternative
def solve_alternatively(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> Any:
    origin = X.mean(axis=0)
    Y, M = to_kl(X, origin, K)[:, :S], to_kl(class_means, origin, K)[:, :S]
    return [min(range(len(M)), key=lambda c: np.linalg.norm(y - M[c])) for y in Y]


@nearest_mean.mistake("You measured distances with all p coordinates. Keep only the first S.")
def all_coordinates(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    return ((X[:, None] - class_means) ** 2).sum(axis=2).argmin(axis=1)


@nearest_mean.mistake("You picked the farthest mean. Use argmin.")
def farthest(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    return (((X[:, None] - class_means) @ K[:S].T) ** 2).sum(axis=2).argmax(axis=1)


@nearest_mean.mistake("You projected on the columns of K. The axes are its rows: K[:S].T.")
def on_columns(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    return nearest_mean(X, class_means, K.T, S)


@nearest_mean.mistake("Your classes count from 1. Return the row of class_means, counting from 0.")
def counted_from_one(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    return nearest_mean(X, class_means, K, S) + 1


@nearest_mean.mistake(
    "You centred the rows and the class means on different origins, which moves one against the "
    "other. Subtract the same vector from both, or none."
)
def two_origins(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    return nearest_mean(centre(X), centre(class_means), K, S)


@nearest_mean.mistake("You kept the first S of the original columns. Transform with K first.")
def not_transformed(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    return nearest_mean(X, class_means, np.eye(len(K)), S)


@nearest_mean.mistake("You transformed the rows but not the class means. Both need K.")
def means_not_transformed(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    differences = (X @ K[:S].T)[:, None] - class_means[:, :S]
    return (differences**2).sum(axis=2).argmin(axis=1)


@nearest_mean.mistake(
    "You centred the rows but not the class means. Subtract the same vector from both, or none."
)
def only_rows_centred(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    return nearest_mean(centre(X), class_means, K, S)


@nearest_mean.mistake(
    "Those are the smallest squared distances. np.argmin gives their indices.", same=close()
)
def distance_for_class(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    differences = (X[:, None] - class_means) @ K[:S].T
    return (differences**2).sum(axis=2).min(axis=1)


@nearest_mean.mistake("You found the nearest row for each class. Take argmin along the other axis.")
def nearest_row(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    differences = (X[:, None] - class_means) @ K[:S].T
    return (differences**2).sum(axis=2).argmin(axis=0)


@nearest_mean.mistake("You added absolute differences. Euclidean distance adds their squares.")
def absolute_differences(X: ndarray, class_means: ndarray, K: ndarray, S: int) -> ndarray:
    differences = (X[:, None] - class_means) @ K[:S].T
    return np.abs(differences).sum(axis=2).argmin(axis=1)
