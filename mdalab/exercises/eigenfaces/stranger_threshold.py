"""Lab 04, exercise `stranger_threshold`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.distances import distances
from mdalab.exercises.eigenfaces.shared import DISTANCE_SCALE, draw_points


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (unit * draw_points(rng, n, S), share)
        for n, S, share, unit in [
            (4, 2, 0.8, 1),
            (9, 3, 0.6, 1),
            (20, 4, 0.9, 1),
            (5, 3, 0.7, DISTANCE_SCALE),
        ]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "Start from distances(T, T). What is on its diagonal?",
        "np.fill_diagonal(D, np.inf) changes D in place, so that no row can choose itself.",
        "Take the minimum of each row of D, then np.quantile(those, share).",
    ],
)
def stranger_threshold(T: ndarray, share: float) -> Any:
    """T is (n, S), the training scores, and share is between 0 and 1.

    Return one number: that quantile of the distances from each row to the nearest other row.
    """
    D = distances(T, T)
    np.fill_diagonal(D, np.inf)
    return np.quantile(D.min(axis=1), share)


@stranger_threshold.alternative
def solve_alternatively(T: ndarray, share: float) -> Any:
    nearest = [np.linalg.norm(np.delete(T, i, axis=0) - t, axis=1).min() for i, t in enumerate(T)]
    return np.percentile(nearest, 100 * share)


def _compute_neighbour_distances(T: ndarray) -> ndarray:
    return np.sort(distances(T, T), axis=1)[:, 1]


@stranger_threshold.mistake(
    "Your threshold is 0, as when every face is matched with itself. Exclude the diagonal of "
    "distances(T, T) before you take each row's smallest distance."
)
def matched_with_itself(T: ndarray, share: float) -> Any:
    return np.quantile(distances(T, T).min(axis=1), share)


@stranger_threshold.mistake(
    "Your result is NaN. That happens when np.eye is multiplied by np.inf (0 × inf is NaN), or "
    "when infinities reach the quantile. Set the diagonal with np.fill_diagonal(D, np.inf), and "
    "take the quantile of each row's smallest distance."
)
def zero_times_infinity(T: ndarray, share: float) -> Any:
    return np.quantile((distances(T, T) + np.eye(len(T)) * np.inf).min(axis=1), share)


@stranger_threshold.mistake(
    "Your threshold is the quantile at share / 100. np.percentile counts from 0 to 100; "
    "np.quantile takes a proportion."
)
def percentile(T: ndarray, share: float) -> Any:
    return np.percentile(_compute_neighbour_distances(T), share)


@stranger_threshold.mistake(
    "That would reject the proportion `share` of the faces. It should accept them."
)
def other_tail(T: ndarray, share: float) -> Any:
    return np.quantile(_compute_neighbour_distances(T), 1 - share)


@stranger_threshold.mistake(
    "You took the quantile of all the distances. First keep only each row's smallest."
)
def all_pairs(T: ndarray, share: float) -> Any:
    return np.quantile(distances(T, T)[~np.eye(len(T), dtype=bool)], share)


@stranger_threshold.mistake(
    "You took a proportion of the largest distance. Use np.quantile, which counts a proportion of "
    "the faces."
)
def proportion_of_largest(T: ndarray, share: float) -> Any:
    return share * _compute_neighbour_distances(T).max()


@stranger_threshold.mistake(
    "You took the quantile of the whole matrix. Take it of n numbers: each row's distance to the "
    "nearest other row."
)
def whole_matrix(T: ndarray, share: float) -> Any:
    return np.quantile(distances(T, T), share)


@stranger_threshold.mistake(
    "The number on your diagonal is too small: faces lie thousands apart. Use np.inf."
)
def big_number_for_infinity(T: ndarray, share: float) -> Any:
    return np.quantile((distances(T, T) + 1000 * np.eye(len(T))).min(axis=1), share)
