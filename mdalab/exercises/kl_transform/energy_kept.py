"""Lab 01, exercise `energy_kept`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import spectrum
from mdalab.exercises.kl_transform import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [(spectrum(rng, p),) for p in (3, 4, 7)]


@lab.exercise(
    draw_cases,
    hints=[
        "Entry 0 is λ₁ over the total, entry 1 is λ₁ + λ₂ over the total, and so on.",
        "np.cumsum gives all the running totals at once.",
    ],
)
def energy_kept(eigenvalues: ndarray) -> ndarray:
    """eigenvalues is (p,), largest first.

    Return (p,): the proportion of the energy kept with S = 1, 2, ..., p. The last entry is 1.
    """
    return np.cumsum(eigenvalues) / np.sum(eigenvalues)


@energy_kept.alternative
def solve_alternatively(eigenvalues: ndarray) -> Any:
    return [1 - sum(eigenvalues[S + 1 :]) / sum(eigenvalues) for S in range(len(eigenvalues))]


@energy_kept.mistake(
    "Those are the proportions of single axes. Each entry should include all the axes before it "
    "too: a running total, as np.cumsum gives."
)
def not_cumulative(eigenvalues: ndarray) -> ndarray:
    return eigenvalues / eigenvalues.sum()


@energy_kept.mistake("Those are the running totals. Divide them by the sum of all the eigenvalues.")
def not_a_proportion(eigenvalues: ndarray) -> ndarray:
    return np.cumsum(eigenvalues)


@energy_kept.mistake(
    "You squared the eigenvalues. They are variances, so they are squares already."
)
def squared(eigenvalues: ndarray) -> ndarray:
    return energy_kept(eigenvalues**2)


@energy_kept.mistake("Those are percentages. Return proportions between 0 and 1.")
def in_percent(eigenvalues: ndarray) -> ndarray:
    return 100 * energy_kept(eigenvalues)


@energy_kept.mistake("Your proportions are for S = 0 to p − 1. Entry 0 should already include λ₁.")
def starts_at_none(eigenvalues: ndarray) -> ndarray:
    return (np.cumsum(eigenvalues) - eigenvalues) / np.sum(eigenvalues)


@energy_kept.mistake(
    "Those are the proportions that are lost. Return the proportions that are kept."
)
def energy_lost(eigenvalues: ndarray) -> ndarray:
    return 1 - energy_kept(eigenvalues)


@energy_kept.mistake("You divided by p. The total energy is the sum of the eigenvalues.")
def divided_by_p(eigenvalues: ndarray) -> ndarray:
    return np.cumsum(eigenvalues) / len(eigenvalues)
