"""Lab 09, by-hand exercise `hand_survey`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.checks.compare import ROUNDED, close, each
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import compare_first_part

RESPONDENTS = np.array(
    [[1, 0, 1, 0], [1, 0, 0, 1], [1, 0, 0, 1], [0, 1, 0, 1], [1, 0, 1, 0]], dtype=float
)


def _compute_pair_distances(weights: ndarray) -> ndarray:
    return (RESPONDENTS[[0, 3]] - RESPONDENTS[1]) ** 2 @ weights


@lab.by_hand(
    variables=("hand_p", "hand_distances"),
    same=each(hand_p=close(ROUNDED), hand_distances=close(ROUNDED)),
    hints=[
        "A proportion is the number of people who chose the category, over n = 5.",
        "A and B differ in two columns, `day` and `week`. Each adds 1 / p to the sum.",
        "B and D differ in `hired` and `own`. Remember to divide both sums by J = 2.",
    ],
)
def hand_survey() -> Any:
    p = RESPONDENTS.mean(axis=0)
    return p, _compute_pair_distances(1 / (2 * p))


@hand_survey.alternative
def solve_alternatively() -> Any:
    return (0.8, 0.2, 0.4, 0.6), [2.09, 3.12]


@hand_survey.mistake(
    "Your p holds counts. Divide them by n = 5 to get proportions.", same=compare_first_part
)
def hand_counts() -> Any:
    return RESPONDENTS.sum(axis=0), _compute_pair_distances(1 / (2 * RESPONDENTS.sum(axis=0)))


@hand_survey.mistake("The proportions are right. Now divide both sums by J = 2.")
def hand_no_j() -> Any:
    return hand_survey()[0], 2 * hand_survey()[1]


@hand_survey.mistake("Those are the distances. Give their squares, d², with no square root.")
def hand_rooted() -> Any:
    return hand_survey()[0], np.sqrt(hand_survey()[1])


@hand_survey.mistake("You divided by √p. The difference is squared, so its divisor is p itself.")
def hand_root_of_p() -> Any:
    return hand_survey()[0], _compute_pair_distances(1 / (2 * np.sqrt(RESPONDENTS.mean(axis=0))))


@hand_survey.mistake(
    "The proportions are right, but not both distances. Each pair differs in two columns: add "
    "1 / p for each of the two, then divide by J = 2. A to B comes first.",
    same=compare_first_part,
)
def hand_other_distances() -> Any:
    return hand_survey()[0], _compute_pair_distances(np.full(4, 1 / 2))
