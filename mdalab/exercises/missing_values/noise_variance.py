"""Lab 06, exercise `noise_variance`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import spectrum
from mdalab.exercises.missing_values import lab


def draw_cases(rng: Generator) -> list[Case]:
    """Tall and wide matrices whose "dof" σ² is below its cap, and one where it is above."""

    def draw_spectrum(n: int, p: int, S: int, tail: list[float]) -> tuple[Any, ...]:
        dropped = (np.array(tail) * rng.uniform(1, 3)).round(2)
        return np.append(spectrum(rng, S) + 4, dropped), n, p, S

    return [
        (*draw_spectrum(10, 4, 1, [1, 0.3, 0.1]), "mean"),
        (*draw_spectrum(12, 5, 2, [1, 0.2, 0.1]), "dof"),
        (*draw_spectrum(6, 4, 2, [1, 0.9]), "dof"),
        (*draw_spectrum(7, 9, 1, [1, 0.3, 0.2, 0.1, 0.1, 0]), "dof"),
        (*draw_spectrum(5, 8, 2, [1, 0.4, 0]), "mean"),
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "Python counts from 0, so the dropped eigenvalues are eigenvalues[S:], and the first of "
        "them, λ_{S+1}, is eigenvalues[S].",
        'Compute r, and return r / (p - S) if rule == "mean". Otherwise compute the long fraction, '
        "with brackets round its whole denominator, and take the smaller of it and eigenvalues[S].",
    ],
)
def noise_variance(eigenvalues: ndarray, n: int, p: int, S: int, rule: str = "dof") -> float:
    """eigenvalues are those of an (n, p) matrix, largest first; if n < p there may be fewer than p.

    rule is "mean" or "dof". Return one number, σ².
    """
    r = np.sum(eigenvalues[S:])
    if rule == "mean":
        return r / (p - S)
    return min(eigenvalues[S], n * p * r / (min(p, n - 1) * (n - 1 - S) * (p - S)))


@noise_variance.alternative
def solve_alternatively(eigenvalues: ndarray, n: int, p: int, S: int, rule: str = "dof") -> Any:
    plain = (sum(eigenvalues) - sum(eigenvalues[:S])) / (p - S)
    corrected = np.clip(plain * n * p / min(n - 1, p) / (n - S - 1), 0, eigenvalues[S])
    return {"mean": plain, "dof": corrected}[rule]


def _estimate_noise(r: float, cap: float, n: int, p: int, S: int, rule: str) -> float:
    if rule == "mean":
        return r / (p - S)
    return min(cap, n * p * r / (min(p, n - 1) * (n - 1 - S) * (p - S)))


@noise_variance.mistake(
    'Your "dof" rule has no cap, or too high a one. σ² is at most λ_{S+1}, the first eigenvalue '
    "dropped, which is eigenvalues[S]."
)
def no_cap(eigenvalues: ndarray, n: int, p: int, S: int, rule: str = "dof") -> float:
    return _estimate_noise(eigenvalues[S:].sum(), np.inf, n, p, S, rule)


@noise_variance.mistake(
    "Your cap is λ_{S+2}, one eigenvalue too far. Python counts from 0, so λ_{S+1} is "
    "eigenvalues[S]."
)
def cap_one_late(eigenvalues: ndarray, n: int, p: int, S: int, rule: str = "dof") -> float:
    return _estimate_noise(eigenvalues[S:].sum(), eigenvalues[S + 1], n, p, S, rule)


@noise_variance.mistake(
    "Your r misses the first dropped eigenvalue. It is the sum of eigenvalues[S:]."
)
def sum_one_late(eigenvalues: ndarray, n: int, p: int, S: int, rule: str = "dof") -> float:
    return _estimate_noise(eigenvalues[S + 1 :].sum(), eigenvalues[S], n, p, S, rule)


@noise_variance.mistake(
    "You divided r by the number of dropped eigenvalues in the array. A wide matrix lists fewer "
    "than p, the rest being 0, so divide by p − S."
)
def mean_of_those_listed(eigenvalues: ndarray, n: int, p: int, S: int, rule: str = "dof") -> float:
    if rule == "mean":
        return eigenvalues[S:].mean()
    return _estimate_noise(eigenvalues[S:].sum(), eigenvalues[S], n, p, S, rule)


@noise_variance.mistake(
    'Your result follows the "dof" formula for both rules. Check that rule="mean" reaches its own '
    "formula, and that its result is returned."
)
def rule_ignored(eigenvalues: ndarray, n: int, p: int, S: int, rule: str = "dof") -> float:
    return noise_variance(eigenvalues, n, p, S, "dof")


@noise_variance.mistake(
    'Your "dof" rule always returns its cap. Either the fraction is too large (a / b * c '
    "multiplies by c: bracket the whole denominator), or the smaller of the two values is not the "
    "one returned."
)
def no_brackets(eigenvalues: ndarray, n: int, p: int, S: int, rule: str = "dof") -> float:
    r = eigenvalues[S:].sum()
    if rule == "mean":
        return r / (p - S)
    return min(eigenvalues[S], n * p * r / min(p, n - 1) * (n - 1 - S) * (p - S))
