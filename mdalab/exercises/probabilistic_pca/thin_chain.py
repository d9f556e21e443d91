"""Lab 11, exercise `thin_chain`."""

from typing import Any

from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.shared import draw_normal


def draw_cases(rng: Generator) -> list[Case]:
    """In the last case, neither burn_in nor burn_in + 1 is a multiple of step."""
    return [
        (draw_normal(rng, T, 2, 2), burn_in, step)
        for T, burn_in, step in [(5, 1, 2), (4, 0, 1), (12, 5, 3), (15, 2, 5)]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "One slice does it.",
        "A slice is start:stop:step, and an empty stop means the end.",
    ],
)
def thin_chain(chain: ndarray, burn_in: int, step: int) -> ndarray:
    """chain is (T, n, p). Discard its first burn_in matrices.

    Return (B, n, p): the matrices at indices burn_in, burn_in + step, burn_in + 2 step, …
    """
    return chain[burn_in::step]


@thin_chain.alternative
def solve_alternatively(chain: ndarray, burn_in: int, step: int) -> Any:
    return [chain[t] for t in range(burn_in, len(chain), step)]


@thin_chain.mistake("You thinned the chain but kept its beginning. Start at index burn_in.")
def keep_burn_in(chain: ndarray, burn_in: int, step: int) -> Any:
    return chain[::step]


@thin_chain.mistake("You kept every matrix after the burn-in. Keep one in every `step`.")
def omit_thinning(chain: ndarray, burn_in: int, step: int) -> Any:
    return chain[burn_in:]


@thin_chain.mistake("You thinned first, so you discarded burn_in × step iterations. Discard first.")
def thin_before_discarding(chain: ndarray, burn_in: int, step: int) -> Any:
    return chain[::step][burn_in:]


@thin_chain.mistake(
    "You kept consecutive matrices, and stopped at index `step`, as chain[burn_in:step] does. A "
    "slice is start:stop:step, so it needs two colons."
)
def use_step_as_stop(chain: ndarray, burn_in: int, step: int) -> Any:
    return chain[burn_in:step]


@thin_chain.mistake(
    "You start one matrix too late. Python counts from 0, so the first to keep has index burn_in."
)
def discard_extra_matrix(chain: ndarray, burn_in: int, step: int) -> Any:
    return chain[burn_in + 1 :: step]


@thin_chain.mistake("You kept the burn-in and discarded the rest. Start the slice at burn_in.")
def return_burn_in(chain: ndarray, burn_in: int, step: int) -> Any:
    return chain[:burn_in:step]


@thin_chain.mistake(
    "The last matrix of the chain is never kept, even when it falls on a step. A stop of -1 does "
    "that: leave the stop empty."
)
def omit_last_matrix(chain: ndarray, burn_in: int, step: int) -> Any:
    return chain[burn_in:-1:step]
