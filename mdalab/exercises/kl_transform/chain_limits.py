"""Lab 01, by-hand exercise `chain_limits`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, close, each, ignore_value
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.chain_axes import chain_axes
from mdalab.exercises.kl_transform.energy_kept import energy_kept

ENERGY_ONLY = each(chain_energy=close(ROUNDED), largest_rho=ignore_value)


@lab.by_hand(
    variables=("chain_energy", "largest_rho"),
    same=each(chain_energy=close(ROUNDED), largest_rho=close(ROUNDED)),
    hints=[
        "The energy kept is the sum of the first S eigenvalues over the sum of all three.",
        "Each eigenvalue is a variance, so none can be negative. Which of the three is at risk?",
    ],
)
def chain_limits() -> Any:
    return energy_kept(chain_axes()[0])[:2], 1 / np.sqrt(2)


@chain_limits.alternative
def solve_alternatively() -> Any:
    return [0.57, 0.9], 0.7


@chain_limits.mistake(
    "Your second number is the second axis alone. With S = 2, add the first.", same=ENERGY_ONLY
)
def chain_not_cumulative() -> Any:
    return chain_axes()[0][:2] / 3, 1 / np.sqrt(2)


@chain_limits.mistake("Those are percentages. Give proportions between 0 and 1.", same=ENERGY_ONLY)
def chain_in_percent() -> Any:
    return 100 * chain_limits()[0], 1 / np.sqrt(2)


@chain_limits.mistake(
    "The energies are right. But ρ = 1 is too much for this matrix: its smallest eigenvalue, a "
    "variance, would be negative. Find the ρ at which that eigenvalue reaches zero."
)
def any_correlation() -> Any:
    return chain_limits()[0], 1


@chain_limits.mistake(
    "Those are the proportions that are lost. Give the proportions that are kept.", same=ENERGY_ONLY
)
def chain_energy_lost() -> Any:
    return 1 - chain_limits()[0], 1 / np.sqrt(2)


@chain_limits.mistake(
    "Those are the energies kept. For proportions, divide them by the total, 3.", same=ENERGY_ONLY
)
def chain_not_a_proportion() -> Any:
    return 3 * chain_limits()[0], 1 / np.sqrt(2)


@chain_limits.mistake(
    "The energies are right, but a correlation cannot exceed 1. Solve 1 − ρ√2 = 0 again."
)
def rho_inverted() -> Any:
    return chain_limits()[0], np.sqrt(2)


@chain_limits.mistake(
    "The energies are right, but ρ can be larger than 0.5. If you solved 2ρ² = 1, a square root "
    "is still to be taken."
)
def rho_squared() -> Any:
    return chain_limits()[0], 0.5


@chain_limits.mistake("The energies are right, but that is the smallest ρ. Give the largest.")
def smallest_rho() -> Any:
    return chain_limits()[0], -1 / np.sqrt(2)
