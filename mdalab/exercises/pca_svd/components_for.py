"""Lab 02, exercise `components_for`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.cases import spectrum
from mdalab.exercises.pca_svd import lab


def draw_cases(rng: Generator) -> list[Case]:
    """`share` lies between two cumulative proportions, then equals one, then just exceeds one."""
    cases = []
    for p, S in [
        (4, 2),
        (3, 1),
        (4, 4),
        *((p, int(rng.integers(2, p - 1))) for p in (5, 6, 7) * 3),
    ]:
        eigenvalues = spectrum(rng, p)
        target_variance = eigenvalues[: S - 1].sum() + eigenvalues[S - 1] * rng.uniform(0.3, 0.7)
        cases.append((eigenvalues, round(target_variance / eigenvalues.sum(), 3)))
    eighths = np.array([4.0, 2.0, 1.5, 0.5])  # division by 8 is exact
    return [*cases, (eighths, 0.75), (np.array([5.0, 2.97, 1.23, 0.8]), 0.8)]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "np.cumsum(eigenvalues) / eigenvalues.sum() gives the cumulative proportions.",
        "Find the first of them that reaches `share`. Its index counts from 0, but S from 1.",
    ],
)
def components_for(eigenvalues: ndarray, share: float) -> int:
    """eigenvalues is (p,), largest first, and share is between 0 and 1, such as 0.8.

    Return the smallest integer S, from 1 to p, whose cumulative proportion is at least share.
    """
    cumulative = np.cumsum(eigenvalues) / np.sum(eigenvalues)
    return int(np.sum(cumulative[:-1] < share)) + 1


@components_for.alternative
def solve_alternatively(eigenvalues: ndarray, share: float) -> Any:
    S = 1
    while sum(eigenvalues[:S]) / sum(eigenvalues) < share:
        S += 1
    return S


@components_for.mistake(
    "Your S is one too small: those components fall just short of the proportion. Index 0 of the "
    "cumulative proportions belongs to S = 1."
)
def index_for_count(eigenvalues: ndarray, share: float) -> int:
    return components_for(eigenvalues, share) - 1


@components_for.mistake(
    "Your S is one too large: one component fewer already reaches the proportion."
)
def one_too_many(eigenvalues: ndarray, share: float) -> int:
    return components_for(eigenvalues, share) + 1


@components_for.mistake(
    "Your S was 1 in every test. Look for the first True in np.cumsum(eigenvalues) / eigenvalues.sum() >= "
    "share. Check the divisor, the direction of the comparison, and that `share` runs from 0 to "
    "1. (np.argmax finds the first True, and np.argmin the first False.)"
)
def not_proportions(eigenvalues: ndarray, share: float) -> int:
    return 1 + int(np.argmax(np.cumsum(eigenvalues) >= share))


@components_for.mistake(
    "Your S is one too large when a cumulative proportion equals `share` exactly. That is enough: "
    "look for one that is >= share, or count those that are < share."
)
def strictly_more(eigenvalues: ndarray, share: float) -> int:
    return 1 + int(np.argmax(np.cumsum(eigenvalues) / eigenvalues.sum() > share))


@components_for.mistake(
    "Index 0 of the cumulative proportions belongs to S = 1, so add 1. And one that equals "
    "`share` is enough: look for one that is >= share, or count those that are < share."
)
def index_strictly_more(eigenvalues: ndarray, share: float) -> int:
    return int(np.argmax(np.cumsum(eigenvalues) / eigenvalues.sum() > share))


@components_for.mistake("You always aim at 80%. Use the argument `share`.")
def always_eighty(eigenvalues: ndarray, share: float) -> int:
    return components_for(eigenvalues, 0.8)


@components_for.mistake(
    "You rounded the proportions before comparing, but 0.797 does not reach 0.8."
)
def rounded_first(eigenvalues: ndarray, share: float) -> Any:
    return 1 + int(np.argmax((np.cumsum(eigenvalues) / eigenvalues.sum()).round(2) >= share))
