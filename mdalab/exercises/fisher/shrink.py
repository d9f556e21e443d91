"""Lab 05, exercise `shrink`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.shared import compute_scatter


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (compute_scatter(table(rng, 5, p)).round(1), alpha)
        for p, alpha in [(2, 0.2), (3, 0.7), (6, 0.1)]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "The average eigenvalue is np.trace(Sw) / len(Sw): no need to compute the eigenvalues.",
        "np.eye(len(Sw)) is the identity matrix.",
    ],
)
def shrink(Sw: ndarray, alpha: float) -> ndarray:
    """Sw is (p, p), and alpha is between 0 and 1. Return a new (p, p) matrix."""
    p = len(Sw)
    return (1 - alpha) * Sw + alpha * np.trace(Sw) / p * np.eye(p)


@shrink.alternative
def solve_alternatively(Sw: ndarray, alpha: float) -> Any:
    d, Q = np.linalg.eigh(Sw)
    return Q @ np.diag(d + alpha * (d.mean() - d)) @ Q.T


@shrink.mistake(
    "You mixed S_w with I itself, whose effect depends on the units of the data. Multiply I by the "
    "average eigenvalue, trace(S_w) / p."
)
def bare_identity(Sw: ndarray, alpha: float) -> ndarray:
    return (1 - alpha) * Sw + alpha * np.eye(len(Sw))


@shrink.mistake("You added the number to every entry. Multiply it by np.eye(p): the diagonal only.")
def added_everywhere(Sw: ndarray, alpha: float) -> ndarray:
    return (1 - alpha) * Sw + alpha * np.trace(Sw) / len(Sw)


@shrink.mistake("The trace is the sum of the eigenvalues. Divide it by p to get their average.")
def whole_trace(Sw: ndarray, alpha: float) -> ndarray:
    return (1 - alpha) * Sw + alpha * np.trace(Sw) * np.eye(len(Sw))


@shrink.mistake(
    "Each diagonal entry is shrunk towards its own value over p, where the formula has trace(S_w) "
    "/ p. The trace is one number, the sum of the diagonal: np.trace(Sw)."
)
def diagonal_for_trace(Sw: ndarray, alpha: float) -> ndarray:
    return (1 - alpha) * Sw + alpha * np.diag(Sw) / len(Sw) * np.eye(len(Sw))


@shrink.mistake("The weights are swapped: α = 0 should leave S_w as it is.")
def weights_swapped(Sw: ndarray, alpha: float) -> ndarray:
    return alpha * Sw + (1 - alpha) * np.trace(Sw) / len(Sw) * np.eye(len(Sw))


@shrink.mistake("You kept all of S_w. Multiply it by 1 − α, so that the trace stays the same.")
def only_added(Sw: ndarray, alpha: float) -> ndarray:
    return Sw + alpha * np.trace(Sw) / len(Sw) * np.eye(len(Sw))
