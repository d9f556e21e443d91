"""Lab 07, exercise `first_minimum`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.choosing_dimensions import lab


def draw_cases(rng: Generator) -> list[Case]:
    """One local minimum, two minima, a monotone decrease, a tie, an infinity and an increase."""

    def draw_curve(*final_steps: float) -> ndarray:
        decrements = -rng.uniform(0.05, 0.15, size=rng.integers(1, 6))
        return np.cumsum([2, *decrements.round(2), *final_steps]).round(2)

    shapes = [(0.1, 0.2), (0.05, -0.3, 0.4), (), (0, -0.1, 0.3), (np.inf,)]
    rising = np.cumsum(rng.uniform(0.1, 0.5, size=4)).round(2)
    return [*((draw_curve(*final_steps),) for final_steps in shapes), (rising,)]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "Start at S = 0, and move on while the next error is smaller than this one.",
        "Test that there is a next one first: S + 1 < len(errors).",
    ],
)
def first_minimum(errors: ndarray) -> int:
    """errors is a vector: errors[S] is the criterion for S = 0, 1, ... Return the chosen S."""
    S = 0
    while len(errors) > S + 1 and errors[S + 1] < errors[S]:
        S += 1
    return S


@first_minimum.alternative
def solve_alternatively(errors: ndarray) -> Any:
    return np.flatnonzero(np.r_[errors[1:] >= errors[:-1], True])[0]


@first_minimum.mistake(
    "That is the lowest error of all. Stop at the first local minimum, however shallow."
)
def lowest_of_all(errors: ndarray) -> Any:
    return np.argmin(errors)


@first_minimum.mistake("Your S is one too large. errors[0] belongs to S = 0.")
def counted_from_one(errors: ndarray) -> Any:
    return first_minimum(errors) + 1


@first_minimum.mistake("You went on past a tie. If the next error is the same, keep the smaller S.")
def past_a_tie(errors: ndarray) -> Any:
    return np.append(np.diff(errors) > 0, True).argmax()


@first_minimum.mistake("You never choose S = 0. It wins if errors[1] is not lower than errors[0].")
def zero_skipped(errors: ndarray) -> Any:
    return first_minimum(errors[1:]) + 1


@first_minimum.mistake("You return the S at which the error has risen. Return the one before it.")
def after_the_minimum(errors: ndarray) -> Any:
    return next((S for S in range(1, len(errors)) if errors[S] >= errors[S - 1]), len(errors) - 1)


@first_minimum.mistake(
    "When the errors fall all the way, your S is one too large. The last S is len(errors) - 1."
)
def past_the_end(errors: ndarray) -> Any:
    return next((S for S in range(len(errors) - 1) if errors[S + 1] >= errors[S]), len(errors))


@first_minimum.mistake("When the errors fall all the way you return 0. Return the last S.")
def no_minimum_gives_zero(errors: ndarray) -> Any:
    return np.argmax(np.diff(errors) >= 0)


@first_minimum.mistake(
    "When the errors fall all the way, your function returns None. Return the last S in that case."
)
def no_minimum_gives_none(errors: ndarray) -> Any:
    return next((S for S in range(len(errors) - 1) if errors[S + 1] >= errors[S]), None)
