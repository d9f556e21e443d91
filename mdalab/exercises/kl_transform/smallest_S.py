"""Lab 01, exercise `smallest_S`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.cases import spectrum
from mdalab.exercises.kl_transform import lab


def draw_cases(rng: Generator) -> list[Case]:
    """`max_error` lies well between two errors, so rounding cannot change S, or at an extreme."""
    cases = []
    for p, S in [(4, 2), *((p, int(rng.integers(1, p))) for p in range(5, 10)), (4, 4), (3, 0)]:
        eigenvalues = spectrum(rng, p)
        margin = eigenvalues[S - 1] * rng.uniform(0.2, 0.8)
        cases.append((eigenvalues, round(eigenvalues[S:].sum() + margin, 2)))
    # The second eigenvalue is below `max_error`, but the sum of the last three is not.
    cases.append((np.array([9.0, 2.0, 1.9, 1.8]) + rng.integers(10) / 100, 2.5))
    # The error equals `max_error`. The total is a power of two, so proportions are exact too.
    return [*cases, (np.array([8.0, 5.0, 2.0, 1.0]), 3.0)]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "The error with S coordinates is eigenvalues[S:].sum().",
        "Try S = 0, 1, …, p in turn, and return the first whose error is small enough. "
        "range(p + 1) includes p.",
    ],
)
def smallest_S(eigenvalues: ndarray, max_error: float) -> int:
    """eigenvalues is (p,), largest first, and max_error is positive. Return an integer, 0 to p."""
    S = 0
    while eigenvalues[S:].sum() > max_error:
        S += 1
    return S


@smallest_S.alternative
def solve_alternatively(eigenvalues: ndarray, max_error: float) -> Any:
    return np.sum(np.cumsum(eigenvalues[::-1]) > max_error)


@smallest_S.mistake("Your S is one too small: that is the index of the last eigenvalue kept.")
def index_for_count(eigenvalues: ndarray, max_error: float) -> int:
    return int(np.argmax(eigenvalues.sum() - np.cumsum(eigenvalues) <= max_error))


@smallest_S.mistake("Your S is one too large. eigenvalues[S:] is what S coordinates leave out.")
def one_more_than_needed(eigenvalues: ndarray, max_error: float) -> int:
    return smallest_S(eigenvalues, max_error) + 1


@smallest_S.mistake(
    "You compared single eigenvalues. The error is the sum of all the dropped ones."
)
def single_eigenvalues(eigenvalues: ndarray, max_error: float) -> int:
    return int(np.sum(eigenvalues > max_error))


@smallest_S.mistake(
    "Nearly: your S is never 0. When max_error covers all the eigenvalues, the mean alone is "
    "enough and the answer is 0."
)
def never_zero(eigenvalues: ndarray, max_error: float) -> int:
    return max(1, smallest_S(eigenvalues, max_error))


@smallest_S.mistake(
    "Nearly: you return None when all p coordinates are needed, as for a very small max_error. S "
    "runs from 0 to p, inclusive."
)
def never_all(eigenvalues: ndarray, max_error: float) -> Any:
    for S in range(len(eigenvalues)):
        if eigenvalues[S:].sum() <= max_error:
            return S
    return None


@smallest_S.mistake(
    "Nearly: your S is too large when the error equals max_error exactly. An equal error is "
    "allowed: check the comparison."
)
def strictly_below(eigenvalues: ndarray, max_error: float) -> int:
    return int(np.sum(np.cumsum(eigenvalues[::-1]) >= max_error))


@smallest_S.mistake(
    "max_error is not a proportion. Compare it with the sum of the dropped eigenvalues, undivided."
)
def max_error_as_proportion(eigenvalues: ndarray, max_error: float) -> int:
    return int(np.sum(np.cumsum(eigenvalues[::-1]) / eigenvalues.sum() > max_error))


@smallest_S.mistake("That is how many coordinates can be dropped. S is how many are kept.")
def counted_the_dropped(eigenvalues: ndarray, max_error: float) -> int:
    return int(np.sum(np.cumsum(eigenvalues[::-1]) <= max_error))
