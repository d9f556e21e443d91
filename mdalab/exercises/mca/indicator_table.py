"""Lab 09, exercise `indicator_table`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import draw_survey
from mdalab.exercises.steps import mask_first_missing


def draw_cases(rng: Generator) -> list[Case]:
    """The last case has an unused category."""
    shapes = [(4, (2, 3), 0), (5, (3, 2), 2), (9, (3, 2, 4), 4)]
    unused = (draw_survey(rng, 5, (2, 2))[0], np.array([3, 2]))
    return [*(draw_survey(rng, *shape) for shape in shapes), unused]


@lab.exercise(
    draw_cases,
    hints=[
        "Make one block of sizes[j] columns for each question, and join them with np.hstack.",
        "codes[:, [j]] == np.arange(sizes[j]) is the block of question j, as True and False.",
        "Turn the block into floats, then set its rows to NaN where np.isnan(codes[:, j]).",
    ],
)
def indicator_table(codes: ndarray, sizes: ndarray) -> ndarray:
    """codes is (n, J), with NaN for no answer. sizes is (J,), and K is its sum.

    Return Z, (n, K), of floats: the sizes[0] columns of question 0, then those of question 1,
    and so on. A category that nobody chose still has its column.
    """
    blocks = []
    for answers, size in zip(codes.T, sizes, strict=True):
        block = (answers[:, None] == np.arange(size)).astype(float)
        block[np.isnan(answers)] = np.nan
        blocks.append(block)
    return np.hstack(blocks)


@indicator_table.alternative
def solve_alternatively(codes: ndarray, sizes: ndarray) -> Any:
    def encode_one_hot(code: float, size: int) -> Any:
        return [np.nan] * size if np.isnan(code) else np.eye(size)[int(code)]

    return np.array(
        [np.concatenate(list(map(encode_one_hot, row, sizes, strict=True))) for row in codes]
    )


def _list_category_codes(sizes: ndarray) -> ndarray:
    return np.concatenate([np.arange(size) for size in sizes])


@indicator_table.mistake(
    "An unanswered question came out as zeros, which says 'none of these'. All its columns should "
    "be NaN. Check that you detect it with np.isnan (== np.nan is never true), and that your "
    "array holds floats."
)
def missing_as_zeros(codes: ndarray, sizes: ndarray) -> ndarray:
    return 1.0 * (np.repeat(codes, sizes, axis=1) == _list_category_codes(sizes))


@indicator_table.mistake("You counted the categories from 1. The codes run from 0 to sizes[j] − 1.")
def counted_from_one(codes: ndarray, sizes: ndarray) -> ndarray:
    answers = np.repeat(codes, sizes, axis=1)
    return np.where(np.isnan(answers), np.nan, answers == _list_category_codes(sizes) + 1)


@indicator_table.mistake(
    "One missing value blanked the whole row. Only the columns of the unanswered question are NaN."
)
def whole_row_blank(codes: ndarray, sizes: ndarray) -> ndarray:
    Z = np.repeat(codes, sizes, axis=1) == _list_category_codes(sizes)
    return np.where(np.isnan(codes).any(axis=1, keepdims=True), np.nan, Z)


@indicator_table.mistake(
    "You took the categories from the answers, and lost one that nobody chose. Question j has "
    "sizes[j] columns, whoever answered."
)
def unused_category_lost(codes: ndarray, sizes: ndarray) -> ndarray:
    observed_sizes = np.nanmax(codes, axis=0).astype(int) + 1
    answers = np.repeat(codes, observed_sizes, axis=1)
    return np.where(np.isnan(answers), np.nan, answers == _list_category_codes(observed_sizes))


@indicator_table.mistake(
    "A missing value put NaN in only the first column of its question. All sizes[j] of them are "
    "unknown."
)
def one_column_blank(codes: ndarray, sizes: ndarray) -> ndarray:
    answers = np.repeat(codes, sizes, axis=1)
    first = _list_category_codes(sizes) == 0
    return np.where(np.isnan(answers) & first, np.nan, answers == _list_category_codes(sizes))


@indicator_table.mistake(
    "A NaN was turned into an integer, which cannot be done. Test for a missing value with "
    "np.isnan before you call int (== np.nan is never true), and make Z an array of floats."
)
def nan_as_integer(codes: ndarray, sizes: ndarray) -> ndarray:
    Z, starts = np.zeros((len(codes), sum(sizes))), np.cumsum(sizes) - sizes
    for (i, j), code in np.ndenumerate(codes):
        Z[i, starts[j] + int(code)] = 1
    return Z


@indicator_table.mistake(
    "Only each person's first missing value became NaN, but someone may skip several questions."
)
def first_missing_only(codes: ndarray, sizes: ndarray) -> Any:
    first = np.repeat(mask_first_missing(codes), sizes, axis=1)
    return np.where(first, np.nan, np.repeat(codes, sizes, axis=1) == _list_category_codes(sizes))
