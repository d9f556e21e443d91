"""Lab 05, exercise `discriminate`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.between_scatter import between_scatter
from mdalab.exercises.fisher.classify import classify
from mdalab.exercises.fisher.fisher_axes import fisher_axes
from mdalab.exercises.fisher.shared import draw_training_and_new_rows
from mdalab.exercises.fisher.shrink import shrink
from mdalab.exercises.fisher.within_scatter import within_scatter


def draw_cases(rng: Generator) -> list[Case]:
    """The last case has too few rows for its columns, so its S_w is singular until it is shrunk."""
    cases = [
        (*draw_training_and_new_rows(rng, sizes, p, m), alpha)
        for sizes, p, m, alpha in [
            ((4, 3), 2, 4, 0.0),
            ((5, 8, 4), 4, 60, 0.0),
            ((4, 6, 3, 5), 5, 80, 0.5),
            ((3, 2, 3), 7, 60, 0.3),
        ]
    ]
    X, y, X_new, _ = cases[1]
    units = np.array([1, 1, 1, 100])  # any shrinkage now changes the predictions
    return [*cases[:-1], (X * units, y, X_new * units, 0.0), cases[-1]]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "Chain within_scatter, shrink, between_scatter, fisher_axes and classify.",
        "There are len(np.unique(y)) - 1 axes. Give the shrunk S_w to both fisher_axes and classify.",
    ],
)
def discriminate(X: ndarray, y: ndarray, X_new: ndarray, alpha: float) -> ndarray:
    """X is (n, p) with classes y, from 0 to C - 1, and p is at least C - 1. X_new is (m, p).

    Return (m,) integers: the class of each row of X_new, on C - 1 axes with shrinkage alpha.
    """
    Sw = shrink(within_scatter(X, y), alpha)
    _, K = fisher_axes(between_scatter(X, y), Sw, len(np.unique(y)) - 1)
    return classify(X, y, X_new, K, Sw)


@discriminate.alternative
def solve_alternatively(X: ndarray, y: ndarray, X_new: ndarray, alpha: float) -> Any:
    """With all C − 1 axes, the rule is the nearest mean in the whole whitened space."""
    inverse = np.linalg.inv(shrink(within_scatter(X, y), alpha))
    means = [X[y == c].mean(axis=0) for c in sorted(set(y))]
    return [np.argmin([(x - mean) @ inverse @ (x - mean) for mean in means]) for x in X_new]


@discriminate.mistake(
    "You found the axes with the shrunk S_w, but gave classify the plain one. Give both the same."
)
def scaled_by_plain_sw(X: ndarray, y: ndarray, X_new: ndarray, alpha: float) -> ndarray:
    Sw = within_scatter(X, y)
    K = fisher_axes(between_scatter(X, y), shrink(Sw, alpha), y.max())[1]
    return classify(X, y, X_new, K, Sw)


@discriminate.mistake("You kept one axis. Keep C − 1, where C is the number of classes.")
def one_axis(X: ndarray, y: ndarray, X_new: ndarray, alpha: float) -> ndarray:
    Sw = shrink(within_scatter(X, y), alpha)
    return classify(X, y, X_new, fisher_axes(between_scatter(X, y), Sw, 1)[1], Sw)


@discriminate.mistake(
    "You kept C − 2 axes, one too few. Keep C − 1, which is y.max(), because the classes count "
    "from 0."
)
def one_axis_short(X: ndarray, y: ndarray, X_new: ndarray, alpha: float) -> ndarray:
    Sw = shrink(within_scatter(X, y), alpha)
    return classify(X, y, X_new, fisher_axes(between_scatter(X, y), Sw, y.max() - 1)[1], Sw)


@discriminate.mistake(
    "Your result is that of the unshrunk S_w, whatever alpha is. Check that the result of shrink "
    "is what reaches fisher_axes and classify."
)
def never_shrunk(X: ndarray, y: ndarray, X_new: ndarray, alpha: float) -> ndarray:
    if len(X) - len(np.unique(y)) < X.shape[1]:
        raise ValueError("S_w is singular, so rounding would decide the answer")
    Sw = within_scatter(X, y)
    return classify(X, y, X_new, fisher_axes(between_scatter(X, y), Sw, y.max())[1], Sw)


@discriminate.mistake(
    "You gave classify the shrunk S_w, but found the axes with the plain one. Give both the same."
)
def axes_of_plain_sw(X: ndarray, y: ndarray, X_new: ndarray, alpha: float) -> ndarray:
    if len(X) - len(np.unique(y)) < X.shape[1]:
        raise ValueError("S_w is singular, so rounding would decide the answer")
    Sw = within_scatter(X, y)
    K = fisher_axes(between_scatter(X, y), Sw, y.max())[1]
    return classify(X, y, X_new, K, shrink(Sw, alpha))


@discriminate.mistake(
    "You kept two axes where there were four classes. Keep C − 1, where C is the number of classes."
)
def always_two_axes(X: ndarray, y: ndarray, X_new: ndarray, alpha: float) -> Any:
    Sw = shrink(within_scatter(X, y), alpha)
    return classify(X, y, X_new, fisher_axes(between_scatter(X, y), Sw, 2)[1], Sw)
