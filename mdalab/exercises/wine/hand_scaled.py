"""Lab 03, by-hand exercise `hand_scaled`."""

from typing import Any

import numpy as np

from mdalab.exercises.wine import lab
from mdalab.exercises.wine.min_max import min_max

TRAINING_WINES = np.array([[12, 400], [14, 1200], [12.5, 800]])
NEW_WINE = np.array([13.5, 1400])


@lab.by_hand(
    hints=[
        "Take each column's minimum and maximum from the three training wines alone.",
        "Alcohol runs from 12 to 14, so its range is 2. Subtract the minimum, then divide.",
    ],
)
def hand_scaled() -> Any:
    return min_max(TRAINING_WINES, NEW_WINE)


@hand_scaled.alternative
def solve_alternatively() -> Any:
    return (3 / 4, 1.25)


@hand_scaled.mistake(
    "You let the new wine set the maximum, or clipped its value to 1. The training wines alone "
    "fix the scale, and a new wine may land outside [0, 1]."
)
def new_wine_sets_the_range() -> Any:
    return min_max(np.vstack([TRAINING_WINES, NEW_WINE]), NEW_WINE)


@hand_scaled.mistake("You divided by the maximum. Divide by the range: maximum minus minimum.")
def hand_over_maximum() -> Any:
    return (NEW_WINE - TRAINING_WINES.min(axis=0)) / TRAINING_WINES.max(axis=0)


@hand_scaled.mistake("Subtract each column's minimum before you divide by its range.")
def hand_minimum_kept() -> Any:
    return NEW_WINE / np.ptp(TRAINING_WINES, axis=0)
