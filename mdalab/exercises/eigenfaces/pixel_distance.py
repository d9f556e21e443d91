"""Lab 04, exercise `pixel_distance`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.shared import draw_images


def draw_cases(rng: Generator) -> list[Case]:
    return [tuple(draw_images(rng, 2, *shape)) for shape in [(2, 2), (3, 4), (9, 7)]]


@lab.exercise(
    draw_cases,
    hints=[
        "Once a difference has wrapped round, no later conversion can bring it back.",
        "Convert with a.astype(float) before you subtract. Then square, sum and take the root.",
    ],
)
def pixel_distance(a: ndarray, b: ndarray) -> Any:
    """a and b are (height, width) images of type uint8.

    Return one number: the square root of the sum of their pixels' true squared differences.
    """
    return np.linalg.norm(a.astype(float) - b.astype(float))


@pixel_distance.alternative
def solve_alternatively(a: ndarray, b: ndarray) -> Any:
    import math

    return math.sqrt(sum((int(u) - int(v)) ** 2 for u, v in zip(a.flat, b.flat, strict=True)))


@pixel_distance.mistake(
    "The subtraction overflowed in uint8: each negative difference wrapped round. Convert before "
    "you subtract, and keep the result: a = a.astype(float)."
)
def wrapped_difference(a: ndarray, b: ndarray) -> Any:
    return np.linalg.norm(a - b)


@pixel_distance.mistake(
    "The squares were taken in uint8, where 16² is already 0. Convert first, and keep the result: "
    "a = a.astype(float). astype does not change `a` itself."
)
def wrapped_squares(a: ndarray, b: ndarray) -> Any:
    return np.sqrt(np.sum((a - b) ** 2))


@pixel_distance.mistake("int16 holds the differences, but their squares wrap round. Use float.")
def sixteen_bits(a: ndarray, b: ndarray) -> Any:
    return np.sqrt(np.sum((a.astype(np.int16) - b) ** 2))


@pixel_distance.mistake("That is the squared distance. Take the square root.")
def root_missing(a: ndarray, b: ndarray) -> Any:
    return np.sum((a.astype(float) - b) ** 2)


@pixel_distance.mistake(
    "That is the largest singular value of the difference, which np.linalg.norm(…, 2) returns for "
    "a matrix. The distance is the root of the sum of all the squared differences."
)
def matrix_norm(a: ndarray, b: ndarray) -> Any:
    return np.linalg.norm(a.astype(float) - b, 2)
