"""Lab 09, exercise `likeliest`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.mca import lab


def draw_cases(rng: Generator) -> list[Case]:
    """Each variable's memberships sum to 1 and never tie. Often all are below 0.5."""
    memberships = {2: [0.3, 0.7], 3: [0.25, 0.35, 0.4], 4: [-0.1, 0.2, 0.3, 0.6]}
    return [
        (np.hstack([rng.permuted([memberships[k]] * n, axis=1) for k in sizes]), np.array(sizes))
        for n, sizes in [(3, (2, 3)), (12, (3, 2, 4)), (30, (4, 3, 3, 2))]
    ]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "Cut Z into one block of columns for each question. The blocks end at np.cumsum(sizes).",
        "block.argmax(axis=1) gives one code for each row. np.column_stack joins the J results.",
    ],
)
def likeliest(Z: ndarray, sizes: ndarray) -> ndarray:
    """Z is (n, K): memberships, with no missing values. sizes is (J,).

    Return (n, J) integers: each question's category of largest membership, counting from 0.
    """
    blocks = np.split(Z, np.cumsum(sizes)[:-1], axis=1)
    return np.column_stack([block.argmax(axis=1) for block in blocks])


@likeliest.alternative
def solve_alternatively(Z: ndarray, sizes: ndarray) -> Any:
    ends = np.cumsum(sizes)
    return [[float(np.argmax(z[e - k : e])) for e, k in zip(ends, sizes, strict=True)] for z in Z]


def _split_blocks(Z: ndarray, sizes: ndarray) -> list[ndarray]:
    return np.split(np.asarray(Z), np.cumsum(sizes)[:-1], axis=1)


@likeliest.mistake("Your questions came out as rows. Transpose the result: one person a row.")
def variables_in_rows(Z: ndarray, sizes: ndarray) -> ndarray:
    return likeliest(Z, sizes).T


@likeliest.mistake("Those are columns of Z. Count each question's categories from 0.")
def columns_of_z(Z: ndarray, sizes: ndarray) -> ndarray:
    return likeliest(Z, sizes) + np.cumsum(sizes) - sizes


@likeliest.mistake("Those are the largest memberships. Return their positions: argmax, not max.")
def largest_values(Z: ndarray, sizes: ndarray) -> ndarray:
    return np.column_stack([block.max(axis=1) for block in _split_blocks(Z, sizes)])


@likeliest.mistake(
    "You looked for a membership above a half. With three categories there may be none: take the "
    "largest."
)
def rounded(Z: ndarray, sizes: ndarray) -> ndarray:
    return np.column_stack([(block > 0.5).argmax(axis=1) for block in _split_blocks(Z, sizes)])


@likeliest.mistake(
    "You split Z at the wrong columns. Question j starts after all the columns of the earlier "
    "questions, at sum(sizes[:j])."
)
def blocks_misplaced(Z: ndarray, sizes: ndarray) -> ndarray:
    return np.column_stack([Z[:, j : j + size].argmax(axis=1) for j, size in enumerate(sizes)])


@likeliest.mistake(
    "From the third question on, your blocks start too early. A question starts after the columns "
    "of all the earlier questions, not just the last: np.cumsum(sizes) gives the boundaries."
)
def offsets_not_summed(Z: ndarray, sizes: ndarray) -> Any:
    starts = np.r_[0, sizes[:-1]]
    return np.column_stack(
        [Z[:, j : j + size].argmax(axis=1) for j, size in zip(starts, sizes, strict=True)]
    )
