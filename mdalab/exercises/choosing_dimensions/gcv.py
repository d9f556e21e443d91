"""Lab 07, exercise `gcv`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.choosing_dimensions.noise_variance import noise_variance
from mdalab.exercises.choosing_dimensions.shared import (
    OVERDETERMINED_SHAPES,
    draw_residual_matrices,
)
from mdalab.exercises.steps import count_parameters


def draw_cases(rng: Generator) -> list[Case]:
    """In the last two the trace exceeds N, and equals it."""
    return draw_residual_matrices(rng, [*OVERDETERMINED_SHAPES, (5, 3, 2), (6, 3, 2)])


@lab.exercise(
    draw_cases,
    hints=[
        "Count N and the trace as in noise_variance. If N - trace <= 0, return np.inf at once.",
        "Otherwise multiply E by N / (N - trace), square, and take np.nanmean.",
    ],
)
def gcv(E: ndarray, S: int) -> Any:
    """E is (n, p): the residuals of a fit with S components, with NaN in any missing entries.

    Return one number: GCV(S), or np.inf if S is ruled out.
    """
    n, p = E.shape
    N = np.sum(~np.isnan(E))
    dof = N - (p + S * (n + p - S - 1))
    return np.nanmean((N * E / dof) ** 2) if dof > 0 else np.inf


@gcv.alternative
def solve_alternatively(E: ndarray, S: int) -> Any:
    dof = (E.shape[0] - 1 - S) * (E.shape[1] - S) - np.isnan(E).sum()
    return float("inf") if dof < 1 else noise_variance(E, S) * np.isfinite(E).sum() / dof


def _count_degrees_of_freedom(E: ndarray, S: int) -> tuple[int, int]:
    """N, and N − trace."""
    N = int(np.sum(~np.isnan(E)))
    return N, N - count_parameters(E.shape[0], E.shape[1], S)


@gcv.mistake(
    "An S whose trace exceeds N got a finite score. Return np.inf whenever N − trace is not "
    "positive, and test that before you square it."
)
def never_ruled_out(E: ndarray, S: int) -> Any:
    N, dof = _count_degrees_of_freedom(E, S)
    return np.nanmean((N * E / dof) ** 2)


@gcv.mistake("That is the noise variance. In GCV the factor N / (N − trace) is squared too.")
def factor_not_squared(E: ndarray, S: int) -> Any:
    return noise_variance(E, S) if _count_degrees_of_freedom(E, S)[1] > 0 else np.inf


@gcv.mistake("Your N is n × p. It counts the observed entries only.")
def gcv_counts_missing(E: ndarray, S: int) -> Any:
    dof = E.size - count_parameters(E.shape[0], E.shape[1], S)
    return np.nanmean((E.size * E / dof) ** 2)


@gcv.mistake("You took N to be n × p throughout. It counts the observed entries only.")
def gcv_over_every_entry(E: ndarray, S: int) -> Any:
    dof = E.size - count_parameters(E.shape[0], E.shape[1], S)
    return np.nansum((E.size * E / dof) ** 2) / E.size


@gcv.mistake("Your score is N times too small. Divide by N only once: a mean has already done it.")
def averaged_twice(E: ndarray, S: int) -> Any:
    return gcv(E, S) / np.sum(~np.isnan(E))


@gcv.mistake(
    "Your result is NaN. Missing values spread through a sum or a mean: skip them with np.nansum "
    "or np.nanmean."
)
def nan_averaged(E: ndarray, S: int) -> Any:
    N, dof = _count_degrees_of_freedom(E, S)
    return np.mean((N * E / dof) ** 2) if dof > 0 else np.inf


@gcv.mistake("That is the sum over the observed entries. Take their mean.")
def gcv_summed(E: ndarray, S: int) -> Any:
    N, dof = _count_degrees_of_freedom(E, S)
    return np.nansum((N * E / dof) ** 2) if dof > 0 else np.inf
