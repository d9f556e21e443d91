"""Lab 03, by-hand exercise `hand_confusion`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import Tolerance, close, each
from mdalab.exercises.wine import lab

COUNTS = np.array([[18, 2, 0], [3, 15, 2], [0, 8, 2]])
SAME_PROPORTION = close(Tolerance(absolute=0.006, relative=0, overall=0))


@lab.by_hand(
    variables=("hand_rate", "hand_recall", "hand_precision"),
    same=each(
        hand_rate=SAME_PROPORTION, hand_recall=SAME_PROPORTION, hand_precision=SAME_PROPORTION
    ),
    hints=[
        "The right answers are on the diagonal. The whole matrix holds 50 wines.",
        "Recall divides the diagonal entry of cultivar 2 by the total of its row, and precision by "
        "the total of its column. Cultivar 2 is the middle one.",
    ],
)
def hand_confusion() -> Any:
    correct_count = COUNTS[1, 1]
    return (
        np.trace(COUNTS) / COUNTS.sum(),
        correct_count / COUNTS[1].sum(),
        correct_count / COUNTS[:, 1].sum(),
    )


@hand_confusion.alternative
def solve_alternatively() -> Any:
    return 0.7, 15 / 20, 0.60


@hand_confusion.mistake(
    "Recall and precision are swapped. Recall starts from the wines that truly are of "
    "cultivar 2: a row."
)
def recall_for_precision() -> Any:
    rate, recall, precision = hand_confusion()
    return rate, precision, recall


@hand_confusion.mistake("Those are percentages. Give proportions between 0 and 1.")
def hand_in_percent() -> Any:
    return 100 * np.array(hand_confusion())


@hand_confusion.mistake(
    "You read the first row and column, which are cultivar 1. Take the middle ones."
)
def first_class() -> Any:
    return hand_confusion()[0], COUNTS[0, 0] / COUNTS[0].sum(), COUNTS[0, 0] / COUNTS[:, 0].sum()


@hand_confusion.mistake(
    "The rate is right. But recall and precision are not proportions of all 50 wines: divide by "
    "the total of the row, and of the column."
)
def over_all_wines() -> Any:
    return hand_confusion()[0], COUNTS[1, 1] / COUNTS.sum(), COUNTS[1, 1] / COUNTS.sum()


@hand_confusion.mistake(
    "You averaged the three recalls. The recognition rate counts wines: the diagonal over the total."
)
def mean_recall() -> Any:
    return np.mean(np.diag(COUNTS) / COUNTS.sum(axis=1)), *hand_confusion()[1:]
