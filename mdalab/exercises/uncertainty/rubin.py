"""Lab 08, exercise `rubin`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each
from mdalab.exercises.cases import table
from mdalab.exercises.uncertainty import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [(table(rng, B, 1)[:, 0], rng.uniform(1.5, 4, B).round(1)) for B in (3, 4, 10)]


@lab.exercise(
    draw_cases,
    same=each(estimate=close(), total=close()),
    hints=[
        "B is len(estimates). `within` is the mean of the variances.",
        "np.var divides by B unless you give it ddof=1.",
    ],
)
def rubin(estimates: ndarray, variances: ndarray) -> tuple[Any, Any]:
    """estimates and variances are (B,): the q_b and the u_b.

    Return (estimate, total): the pooled estimate and its total variance.
    """
    B = len(estimates)
    within, between = np.mean(variances), np.var(estimates, ddof=1)
    return np.mean(estimates), within + (1 + 1 / B) * between


@rubin.alternative
def solve_alternatively(estimates: ndarray, variances: ndarray) -> Any:
    import statistics

    B = len(estimates)
    return [sum(estimates) / B, sum(variances) / B + (B + 1) / B * statistics.variance(estimates)]


@rubin.mistake(
    "Your total has no between-imputation variance, so it treats the imputed values as known. "
    "Add (1 + 1/B) × between."
)
def no_between(estimates: ndarray, variances: ndarray) -> Any:
    return estimates.mean(), variances.mean()


@rubin.mistake(
    "Your between variance divides by B, not B − 1. np.var does that unless you give it ddof=1."
)
def between_over_b(estimates: ndarray, variances: ndarray) -> Any:
    return estimates.mean(), variances.mean() + (1 + 1 / len(estimates)) * estimates.var()


@rubin.mistake("Your total is within + between. Multiply `between` by 1 + 1/B first.")
def no_factor(estimates: ndarray, variances: ndarray) -> Any:
    return estimates.mean(), variances.mean() + estimates.var(ddof=1)


@rubin.mistake("You multiplied both terms by 1 + 1/B. It applies to `between` only.")
def factor_on_both(estimates: ndarray, variances: ndarray) -> Any:
    return estimates.mean(), (1 + 1 / len(estimates)) * (variances.mean() + estimates.var(ddof=1))


@rubin.mistake("That is the standard error. Return the total variance, with no square root.")
def total_rooted(estimates: ndarray, variances: ndarray) -> Any:
    estimate, total = rubin(estimates, variances)
    return estimate, np.sqrt(total)


@rubin.mistake("`between` is a variance, and you used the standard deviation of the estimates.")
def between_not_squared(estimates: ndarray, variances: ndarray) -> Any:
    return estimates.mean(), variances.mean() + (1 + 1 / len(estimates)) * estimates.std(ddof=1)


@rubin.mistake("You added up the variances. `within` is their mean.")
def within_summed(estimates: ndarray, variances: ndarray) -> Any:
    return estimates.mean(), variances.sum() + (1 + 1 / len(estimates)) * estimates.var(ddof=1)
