"""Lab 07, exercise `noise_variance`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.choosing_dimensions import lab
from mdalab.exercises.choosing_dimensions.shared import (
    OVERDETERMINED_SHAPES,
    draw_residual_matrices,
)
from mdalab.exercises.steps import count_parameters


def draw_cases(rng: Generator) -> list[Case]:
    return draw_residual_matrices(rng, OVERDETERMINED_SHAPES)


@lab.exercise(
    draw_cases,
    hints=[
        "n, p = E.shape, and N = np.sum(~np.isnan(E)).",
        "np.nansum(E**2) is the sum of squares over the observed entries. Divide it by N - trace.",
    ],
)
def noise_variance(E: ndarray, S: int) -> float:
    """E is (n, p): the residuals of a fit with S components, with NaN in any missing entries.

    The trace is less than N. Return one number, the estimate of σ².
    """
    n, p = E.shape
    N = np.sum(~np.isnan(E))
    return np.nansum(E**2) / (N - (p + S * (n + p - S - 1)))


@noise_variance.alternative
def solve_alternatively(E: ndarray, S: int) -> Any:
    n, p = E.shape
    return np.sum(E[E == E] ** 2) / ((n - 1 - S) * (p - S) - np.isnan(E).sum())


@noise_variance.mistake("You divided by N. Divide by N − trace, the degrees of freedom left.")
def over_n(E: ndarray, S: int) -> Any:
    return np.nanmean(E**2)


@noise_variance.mistake("You took N to be n × p. It counts the observed entries only.")
def missing_counted(E: ndarray, S: int) -> float:
    return np.nansum(E**2) / (E.size - count_parameters(E.shape[0], E.shape[1], S))


@noise_variance.mistake("You used the trace without centring. It is p + S(n + p − S − 1).")
def trace_uncentred(E: ndarray, S: int) -> float:
    return np.nansum(E**2) / (np.sum(~np.isnan(E)) - S * (sum(E.shape) - S))


@noise_variance.mistake(
    "Your result is NaN. Missing values spread through a sum: skip them with np.nansum."
)
def nan_summed(E: ndarray, S: int) -> float:
    return np.sum(E**2) / (np.sum(~np.isnan(E)) - count_parameters(E.shape[0], E.shape[1], S))


@noise_variance.mistake(
    "Your divisor is N − p + S(n + p − S − 1), but the whole trace is subtracted from N. Check "
    "the brackets and the signs."
)
def trace_without_brackets(E: ndarray, S: int) -> float:
    n, p = E.shape
    return np.nansum(E**2) / (np.sum(~np.isnan(E)) - p + S * (n + p - S - 1))
