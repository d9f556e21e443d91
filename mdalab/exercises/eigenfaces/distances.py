"""Lab 04, exercise `distances`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import align_shapes, require_close
from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.shared import draw_points


def draw_cases(rng: Generator) -> list[Case]:
    """In the last case A equals B, as in `stranger_threshold`, so some distances are 0."""
    cases = [
        (draw_points(rng, m, S), draw_points(rng, n, S))
        for m, n, S in [(2, 3, 2), (3, 3, 3), (5, 4, 6)]
    ]
    cloud = draw_points(rng, 40, 12)
    return [*cases, (cloud, cloud.copy())]


@lab.exercise(
    draw_cases,
    hints=[
        "For one row a of A, np.linalg.norm(B - a, axis=1) is its distance to every row of B.",
        "That is one row of the result. A loop over the rows of A is fine.",
    ],
)
def distances(A: ndarray, B: ndarray) -> ndarray:
    """A is (m, S) and B is (n, S), both floats. They may have rows in common.

    Return (m, n): entry [i, j] is the distance from A[i] to B[j].
    """
    return np.array([np.linalg.norm(B - a, axis=1) for a in A])


@distances.alternative
def solve_alternatively(A: ndarray, B: ndarray) -> Any:
    import math

    return [[math.dist(a, b) for b in B] for a in A]


def _compare_nan_as_zero(actual: Any, expected: Any, case: Case) -> None:
    """Which of the zeros turn to NaN depends on the order of the sums."""
    actual_array, expected_array = align_shapes(actual, expected)
    require_close(np.nan_to_num(actual_array), np.nan_to_num(expected_array))


@distances.mistake("Those are squared distances. Take the square root.")
def squared(A: ndarray, B: ndarray) -> ndarray:
    return ((A[:, None] - B) ** 2).sum(axis=2)


@distances.mistake("Your matrix is transposed. Row i belongs to A[i], and column j to B[j].")
def rows_for_b(A: ndarray, B: ndarray) -> ndarray:
    return np.linalg.norm(B[:, None] - A, axis=2)


@distances.mistake("You added absolute differences. Add their squares, then take the root.")
def manhattan_distances(A: ndarray, B: ndarray) -> ndarray:
    return np.abs(A[:, None] - B).sum(axis=2)


@distances.mistake(
    "Your rows are paired one to one, as in A - B. Compare every row of A with every row of B."
)
def row_by_row(A: ndarray, B: ndarray) -> ndarray:
    return np.linalg.norm(A - B, axis=1)


@distances.mistake(
    "You have one number for each row of A, which covers all of B. Each pair of rows needs its "
    "own distance: sum over the coordinates only."
)
def one_length_a_row(A: ndarray, B: ndarray) -> ndarray:
    return np.array([np.linalg.norm(B - a) for a in A])


@distances.mistake(
    "Your squared differences are summed over the rows of B. A distance sums over the coordinates "
    "of one pair of rows: check the axis."
)
def lengths_of_columns(A: ndarray, B: ndarray) -> ndarray:
    return np.array([np.linalg.norm(B - a, axis=0) for a in A])


@distances.mistake(
    "The distance between two equal rows came out as NaN. Rounding can take ‖a‖² + ‖b‖² − 2a·b "
    "just below 0, so apply np.maximum(…, 0) before the root.",
    same=_compare_nan_as_zero,
)
def root_below_zero(A: ndarray, B: ndarray) -> Any:
    return np.sqrt((A**2).sum(axis=1)[:, None] + (B**2).sum(axis=1) - 2 * A @ B.T)
