"""Lab 04, exercise `error_rates`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each
from mdalab.exercises.eigenfaces import lab


def draw_cases(rng: Generator) -> list[Case]:
    """Only in the last case do distances lie exactly on the threshold: one in each group."""
    cases = [
        (rng.uniform(1, 7, m).round(1), rng.uniform(3, 9, n).round(1), threshold)
        for m, n, threshold in [(5, 4, 4.55), (20, 25, 5.25), (50, 40, 3.95)]
    ]
    known, strangers, _ = cases[0]
    return [*cases, (np.append(known, 5.0), np.append(strangers, 5.0), 5.0)]


@lab.exercise(
    draw_cases,
    same=each(false_rejects=close(), false_accepts=close()),
    hints=[
        "A known person is rejected at a distance above the threshold. When is a stranger accepted?",
        "The mean of an array of True and False is the proportion that is True.",
    ],
)
def error_rates(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    """known is (m,), the distances of known people's images. strangers is (n,), those of strangers.

    Return (false_rejects, false_accepts): two proportions between 0 and 1.
    """
    return np.mean(known > threshold), np.mean(strangers <= threshold)


@error_rates.alternative
def solve_alternatively(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    accepted = [sum(d <= threshold for d in group) / len(group) for group in (known, strangers)]
    return [1 - accepted[0], accepted[1]]


@error_rates.mistake("The two rates are swapped. False rejects, of known people, come first.")
def rates_swapped(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    return np.mean(strangers <= threshold), np.mean(known > threshold)


@error_rates.mistake(
    "Those are the proportions of right decisions. A small distance means 'accept'."
)
def successes(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    return np.mean(known <= threshold), np.mean(strangers > threshold)


@error_rates.mistake("Your second rate counts rejected strangers. Count those who are accepted.")
def strangers_rejected(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    return np.mean(known > threshold), np.mean(strangers > threshold)


@error_rates.mistake("Those are counts. Divide each by the size of its own group.")
def counts(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    return np.sum(known > threshold), np.sum(strangers <= threshold)


@error_rates.mistake(
    "You divided by both groups together. Each rate is a proportion of its own group."
)
def over_everyone(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    n = len(known) + len(strangers)
    return np.sum(known > threshold) / n, np.sum(strangers <= threshold) / n


@error_rates.mistake("Those are percentages. Return proportions between 0 and 1.")
def in_percent(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    return 100 * np.mean(known > threshold), 100 * np.mean(strangers <= threshold)


@error_rates.mistake(
    "A distance equal to the threshold is accepted. Reject with >, accept with <=."
)
def equal_is_rejected(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    return np.mean(known >= threshold), np.mean(strangers < threshold)


@error_rates.mistake("A stranger exactly on the threshold is accepted too: use <=.")
def equal_is_not_counted(known: ndarray, strangers: ndarray, threshold: float) -> Any:
    return np.mean(known > threshold), np.mean(strangers < threshold)
