"""Lab 09, exercise `gaps_as_category`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import draw_survey


def draw_cases(rng: Generator) -> list[Case]:
    """In the last case, the variable with a missing value also has an unused category."""
    shapes = [(4, (2, 3), 1), (6, (3, 2, 2), 2), (9, (3, 2, 4), 5)]
    unused = (draw_survey(rng, 5, (2, 2), 1)[0], np.array([3, 2]))
    first_row_missing = (np.array([[np.nan, 0], [0, 1], [1, 1]]), np.array([2, 2]))
    return [*(draw_survey(rng, *shape) for shape in shapes), first_row_missing, unused]


@lab.exercise(
    draw_cases,
    same=each(new_codes=close(), new_sizes=close()),
    hints=[
        "Question j uses the codes 0 to sizes[j] − 1, so the first free code is sizes[j].",
        "np.where(np.isnan(codes), sizes, codes) gives each missing value the free code of its "
        "column.",
        "np.isnan(codes).any(axis=0) is True, which counts as 1, for each question with a missing "
        "value.",
    ],
)
def gaps_as_category(codes: ndarray, sizes: ndarray) -> tuple[ndarray, ndarray]:
    """codes is (n, J), with NaN for no answer, and sizes is (J,). Return (new_codes, new_sizes).

    new_codes is (n, J), with no NaN. new_sizes is (J,): one more for each question that had a
    missing value.
    """
    missing_mask = np.isnan(codes)
    return np.where(missing_mask, sizes, codes), sizes + missing_mask.any(axis=0)


@gaps_as_category.alternative
def solve_alternatively(codes: ndarray, sizes: ndarray) -> Any:
    codes, new_sizes = codes.copy(), list(sizes)
    for j, column in enumerate(codes.T):
        if np.isnan(column).any():
            column[np.isnan(column)] = sizes[j]
            new_sizes[j] += 1
    return codes.astype(int), new_sizes


@gaps_as_category.mistake(
    "You gave every question a new category. One that nobody chose has p = 0, and MCA would "
    "divide by it: add a category only where there is a missing value."
)
def every_variable_grows(codes: ndarray, sizes: ndarray) -> Any:
    return np.where(np.isnan(codes), sizes, codes), sizes + 1


@gaps_as_category.mistake(
    "The codes are right, but the sizes came back unchanged. Each question with a missing value "
    "gains 1. Look for those in the original codes: once they are replaced, np.isnan finds none."
)
def sizes_unchanged(codes: ndarray, sizes: ndarray) -> Any:
    return np.where(np.isnan(codes), sizes, codes), sizes


@gaps_as_category.mistake("Your new code is one too high. Codes count from 0, so it is sizes[j].")
def code_too_high(codes: ndarray, sizes: ndarray) -> Any:
    return np.where(np.isnan(codes), sizes + 1, codes), sizes + np.isnan(codes).any(axis=0)


@gaps_as_category.mistake(
    "A question gains one category, however many missing values it has: use any()."
)
def one_category_per_missing(codes: ndarray, sizes: ndarray) -> Any:
    return np.where(np.isnan(codes), sizes, codes), sizes + np.isnan(codes).sum(axis=0)


@gaps_as_category.mistake(
    "You took the code after the largest answer given. That may belong to a real category which "
    "nobody chose: use sizes[j]."
)
def code_after_largest(codes: ndarray, sizes: ndarray) -> Any:
    missing_mask = np.isnan(codes)
    return np.where(missing_mask, np.nanmax(codes, axis=0) + 1, codes), sizes + missing_mask.any(
        axis=0
    )


@gaps_as_category.mistake(
    "A missing value in row 0 is overlooked. That happens when the rows are counted from 1, or "
    "when any() is called on indices, where 0 is False, and not on the mask."
)
def row_zero_overlooked(codes: ndarray, sizes: ndarray) -> Any:
    incomplete = np.isnan(codes)[1:].any(axis=0)
    return np.where(np.isnan(codes) & incomplete, sizes, codes), sizes + incomplete
