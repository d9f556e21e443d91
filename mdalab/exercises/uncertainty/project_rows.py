"""Lab 08, exercise `project_rows`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation, table
from mdalab.exercises.uncertainty import lab
from mdalab.exercises.uncertainty.shared import draw_stack


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (draw_stack(rng, B, n, p), table(rng, 2, p)[0], rotation(rng, p)[:S])
        for B, n, p, S in [(2, 2, 3, 2), (2, 4, 3, 3), (3, 5, 4, 2)]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "For one matrix this is lab 01's transform: subtract the mean, then multiply by K.T.",
        "The same expression works on a stack: @ multiplies each of the B matrices in turn.",
    ],
)
def project_rows(tables: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    """tables is (B, n, p). mean is (p,), and K is (S, p), one reference axis a row.

    Return (B, n, S): the coordinates of every row of every matrix.
    """
    return (tables - mean) @ K.T


@project_rows.alternative
def solve_alternatively(tables: ndarray, mean: ndarray, K: ndarray) -> Any:
    return [[K @ (x - mean) for x in matrix] for matrix in tables]


@project_rows.mistake(
    "You centred each matrix on its own mean, which moves rows that had no missing value. Use the "
    "`mean` that is given: it is the origin of the reference map."
)
def centred_on_each_matrix(tables: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return (tables - tables.mean(axis=1, keepdims=True)) @ K.T


@project_rows.mistake("The mean was not subtracted. Centre on `mean` before you project.")
def not_centred(tables: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return tables @ K.T


@project_rows.mistake(
    "You averaged over the matrices. Keep all B positions of each row: their spread is the point."
)
def positions_averaged(tables: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return (tables.mean(axis=0) - mean) @ K.T


@project_rows.mistake("Those are the reconstructed rows. Stop at the S coordinates.")
def reconstruction_returned(tables: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return (tables - mean) @ K.T @ K + mean


@project_rows.mistake(
    "Each matrix came out as (S, n). Keep one observation a row: (matrix - mean) @ K.T."
)
def rows_in_columns(tables: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return np.array([K @ (matrix - mean).T for matrix in tables])
