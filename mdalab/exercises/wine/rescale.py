"""Lab 03, exercise `rescale`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.wine import lab
from mdalab.exercises.wine.min_max import min_max
from mdalab.exercises.wine.shared import draw_training_and_new_rows

SCALINGS = ("z-score", "min-max", "none")


def draw_cases(rng: Generator) -> list[Case]:
    return [(*pair, scaling) for pair in draw_training_and_new_rows(rng) for scaling in SCALINGS]


@lab.exercise(
    draw_cases,
    hints=[
        'Write one branch for each name: if scaling == "min-max": return min_max(X_train, X_new).',
        "For z-scores, subtract X_train.mean(axis=0) and divide by X_train.std(axis=0, ddof=1).",
    ],
)
def rescale(X_train: ndarray, X_new: ndarray, scaling: str) -> ndarray:
    """X_train is (n, p), X_new is (m, p), and scaling is "min-max", "z-score" or "none".

    Return (m, p): X_new on the scale that X_train sets.
    """
    if scaling == "min-max":
        return min_max(X_train, X_new)
    if scaling == "z-score":
        return (X_new - X_train.mean(axis=0)) / X_train.std(axis=0, ddof=1)
    return X_new


@rescale.alternative
def solve_alternatively(X_train: ndarray, X_new: ndarray, scaling: str) -> Any:
    if scaling == "none":
        return X_new.copy()
    if scaling == "z-score":
        return (X_new - X_train.mean(axis=0)) / np.sqrt(np.diag(np.cov(X_train.T)))
    return np.array(min_max(X_train=X_train, X_new=X_new))


def _select_scaling(X_train: ndarray, X_new: ndarray, scaling: str, z_scores: ndarray) -> ndarray:
    return {"min-max": min_max(X_train, X_new), "z-score": z_scores, "none": X_new}[scaling]


@rescale.mistake("Your standard deviations divide by n, NumPy's default. Give std ddof=1.")
def deviation_over_n(X_train: ndarray, X_new: ndarray, scaling: str) -> ndarray:
    return _select_scaling(
        X_train, X_new, scaling, (X_new - X_train.mean(axis=0)) / X_train.std(axis=0)
    )


@rescale.mistake("Your z-scores use the mean and deviation of X_new. Take both from X_train.")
def z_scores_of_new_rows(X_train: ndarray, X_new: ndarray, scaling: str) -> ndarray:
    z_scores = (X_new - X_new.mean(axis=0)) / X_new.std(axis=0, ddof=1)
    return _select_scaling(X_train, X_new, scaling, z_scores)


@rescale.mistake("Your z-scores divide by the variance. Divide by the standard deviation.")
def by_the_variance(X_train: ndarray, X_new: ndarray, scaling: str) -> ndarray:
    z_scores = (X_new - X_train.mean(axis=0)) / X_train.var(axis=0, ddof=1)
    return _select_scaling(X_train, X_new, scaling, z_scores)


@rescale.mistake("Your z-scores use one mean and deviation for the whole matrix. Give both axis=0.")
def one_deviation(X_train: ndarray, X_new: ndarray, scaling: str) -> ndarray:
    return _select_scaling(X_train, X_new, scaling, (X_new - X_train.mean()) / X_train.std(ddof=1))


@rescale.mistake('For "none" you return X_train. All three branches return the rows of X_new.')
def none_returns_training_rows(X_train: ndarray, X_new: ndarray, scaling: str) -> ndarray:
    return X_train if scaling == "none" else rescale(X_train, X_new, scaling)


@rescale.mistake("The arguments of min_max are swapped: the training rows go first.")
def min_max_backwards(X_train: ndarray, X_new: ndarray, scaling: str) -> ndarray:
    return min_max(X_new, X_train) if scaling == "min-max" else rescale(X_train, X_new, scaling)
