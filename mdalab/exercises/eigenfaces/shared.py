"""Constants, case generators and computations that several exercises of lab 04 use."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation, table

DISTANCE_SCALE = 400  # distances in the thousands, as for faces: 1000 fails as infinity


def draw_images(rng: Generator, *shape: int) -> ndarray:
    return rng.integers(0, 256, size=shape, dtype=np.uint8)


def draw_wide_matrix(rng: Generator, n: int, p: int) -> ndarray:
    """A centred matrix with more columns than rows."""
    X = table(rng, n, p)
    return X - X.mean(axis=0)


def get_covariance_shape(Xc: ndarray, *others: Any) -> tuple[int, int]:
    return Xc.shape[1], Xc.shape[1]


def draw_rows_and_axes(rng: Generator) -> list[Case]:
    """The mean is not that of the rows, as for images that arrive after the fit."""
    return [
        (table(rng, m, p), table(rng, 2, p)[0], rotation(rng, p)[:S])
        for m, p, S in [(2, 3, 1), (4, 4, 2), (5, 8, 3)]
    ]


def draw_points(rng: Generator, n: int, S: int) -> ndarray:
    return rng.normal(2, 4, size=(n, S)).round(2)
