"""Lab 03, exercise `simplest_S`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.wine import lab


def draw_cases(rng: Generator) -> list[Case]:
    """Rates that rise to a maximum, none near the threshold, and then five edge cases."""
    cases = []
    for p in (4, 5, 6, 7, 8, 9, 10, 13):
        n, best, S = 10 * rng.integers(4, 13), rng.uniform(0.7, 0.85), rng.integers(1, p - 1)
        below = [*np.linspace(1.2, 3, S - 1)[::-1], *rng.uniform(0.3, 0.8, p - S - 1), 0, 0.5]
        cases.append(((best - np.sqrt(best * (1 - best) / n) * np.array(below)).round(3), int(n)))
    tie = np.array([16, 24, 28, 30, 32]) / 64, 64  # the standard error is exactly 4 / 64
    non_monotonic = np.array([0.8, 0.96, 0.9, 0.97, 0.85, 0.85, 0.85, 0.85]), 100
    just_below_threshold = np.array([0.5, 0.698, 0.75, 0.8]), 16  # the threshold is 0.7
    return [
        *cases,
        (np.array([0.5, 0.6, 0.9]), 100),
        (np.array([0.6, 0.87, 0.95]), 15),
        tie,
        non_monotonic,
        just_below_threshold,
    ]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "With best = rates.max(), the threshold is best - np.sqrt(best * (1 - best) / n).",
        "np.argmax(rates >= threshold) is the index of the first True. Index 0 belongs to S = 1.",
    ],
)
def simplest_S(rates: ndarray, n: int) -> int:
    """rates is (p,): the recognition rates, 0 to 1, with S = 1, 2, ..., p, each on n rows.

    Return the integer S, from 1 to p, that the one-standard-error rule chooses.
    """
    best = rates.max()
    good_enough = rates >= best - np.sqrt(best * (1 - best) / n)
    return int(np.argmax(good_enough)) + 1


@simplest_S.alternative
def solve_alternatively(rates: ndarray, n: int) -> Any:
    best = max(rates)
    error = (best - best**2) ** 0.5 / n**0.5
    return min(S for S, rate in enumerate(rates, start=1) if best - rate <= error)


def _compute_threshold(best: float, n: int) -> Any:
    return best - np.sqrt(best * (1 - best) / n)


@simplest_S.mistake("Your S is one too small: that is an index, and rates[0] belongs to S = 1.")
def index_for_count(rates: ndarray, n: int) -> int:
    return simplest_S(rates, n) - 1


@simplest_S.mistake(
    "That is the S of the best rate, and a smaller S is within one standard error of it. "
    "The threshold is the best rate minus √(r(1 − r) / n), with all of that under the root."
)
def best_rate(rates: ndarray, n: int) -> int:
    return 1 + int(np.argmax(rates))


@simplest_S.mistake(
    "A rate exactly on the threshold is rejected, but it is good enough. Check that the "
    "comparison includes equality, and that nothing is rounded."
)
def strictly_above(rates: ndarray, n: int) -> int:
    return 1 + int(np.argmax(rates > _compute_threshold(rates.max(), n)))


@simplest_S.mistake(
    "That is an index, and rates[0] belongs to S = 1. And a rate exactly on the threshold is good "
    "enough: compare with >=, not >."
)
def index_strictly_above(rates: ndarray, n: int) -> int:
    return int(np.argmax(rates > _compute_threshold(rates.max(), n)))


@simplest_S.mistake("You took the largest S that is good enough. Take the smallest.")
def largest_good_enough(rates: ndarray, n: int) -> int:
    return 1 + int(np.flatnonzero(rates >= _compute_threshold(rates.max(), n))[-1])


@simplest_S.mistake("You gave each rate its own standard error. Use only that of the best rate.")
def standard_error_of_each_rate(rates: ndarray, n: int) -> int:
    return 1 + int(np.argmax(rates >= rates.max() - np.sqrt(rates * (1 - rates) / n)))


@simplest_S.mistake("Your standard error is always that of 178 wines. Use the argument `n`.")
def always_178(rates: ndarray, n: int) -> int:
    return simplest_S(rates, 178)


@simplest_S.mistake(
    "Your S was 1 in every test. Either no rate, or every rate, passes your threshold, which should be "
    "best − √(best (1 − best) / n). Or you used np.argmin, which finds the first False: np.argmax "
    "finds the first True."
)
def threshold_above_best(rates: ndarray, n: int) -> int:
    best = rates.max()
    return 1 + int(np.argmax(rates >= best + np.sqrt(best * (1 - best) / n)))


@simplest_S.mistake(
    "You counted the rates below the threshold, but rates can fall as S grows. Find the first "
    "that reaches it."
)
def failures_counted(rates: ndarray, n: int) -> Any:
    good = rates >= _compute_threshold(rates.max(), n)
    return 1 + int(np.sum(~good))


@simplest_S.mistake(
    "Your S is that of a binary search, such as np.searchsorted, which assumes that the rates "
    "never fall. These can fall: find the first that reaches the threshold."
)
def searched_as_sorted(rates: ndarray, n: int) -> Any:
    return 1 + int(np.searchsorted(rates, _compute_threshold(rates.max(), n)))


@simplest_S.mistake(
    "You searched backwards from the best rate, up to the first that is too low. A smaller S may be "
    "good enough: search from S = 1."
)
def stopped_at_local_minimum(rates: ndarray, n: int) -> Any:
    good = rates >= _compute_threshold(rates.max(), n)
    S = int(rates.argmax())
    while S > 0 and good[S - 1]:
        S -= 1
    return S + 1


@simplest_S.mistake("You divided by n − 1. The standard error of a rate divides by n.")
def error_over_n_less_one(rates: ndarray, n: int) -> Any:
    return simplest_S(rates, n - 1)


@simplest_S.mistake(
    "You divided by the number of rates. The standard error divides by `n`, the number of rows."
)
def error_over_p(rates: ndarray, n: int) -> Any:
    return simplest_S(rates, len(rates))


@simplest_S.mistake("Your standard error is far too large. Divide r(1 − r) by n, under the root.")
def error_undivided(rates: ndarray, n: int) -> Any:
    best = rates.max()
    return 1 + int(np.argmax(rates >= best - np.sqrt(best * (1 - best))))


@simplest_S.mistake("You took the last rate for the best, but rates can fall. Use rates.max().")
def last_for_best(rates: ndarray, n: int) -> Any:
    return 1 + int(np.argmax(rates >= _compute_threshold(rates[-1], n)))
