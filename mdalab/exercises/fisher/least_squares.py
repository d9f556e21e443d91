"""Lab 05, exercise `least_squares`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.checks.compare import directions
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.shared import draw_unequal_classes


@lab.exercise(
    draw_unequal_classes,
    hints=[
        "np.vstack stacks the two classes, and np.repeat([a, b], [n1, n2]) makes their targets.",
        "Centre the stacked matrix on its own mean, then take np.linalg.lstsq(Xc, targets)[0].",
    ],
)
def least_squares(X1: ndarray, X2: ndarray) -> ndarray:
    """X1 is (n1, p) and X2 is (n2, p), not yet centred.

    Return beta, (p,), for the targets n/n1 (class 1) and -n/n2 (class 2), where n = n1 + n2.
    """
    X = np.vstack([X1, X2])
    targets = np.repeat([len(X) / len(X1), -len(X) / len(X2)], [len(X1), len(X2)])
    return np.linalg.lstsq(X - X.mean(axis=0), targets)[0]


@least_squares.alternative
def solve_alternatively(X1: ndarray, X2: ndarray) -> Any:
    n = len(X1) + len(X2)
    A = np.array([[1, *row] for row in [*X1, *X2]])
    targets = [n / len(X1)] * len(X1) + [-n / len(X2)] * len(X2)
    return np.linalg.solve(A.T @ A, A.T @ targets)[1:]


def _fit_slopes(X: ndarray, targets: ndarray) -> ndarray:
    return np.linalg.lstsq(X - X.mean(axis=0), targets)[0]


@least_squares.mistake(
    "The data matrix was not centred. Subtract the mean of all n rows before the fit."
)
def fitted_uncentred(X1: ndarray, X2: ndarray) -> ndarray:
    n1, n2 = len(X1), len(X2)
    targets = np.repeat([(n1 + n2) / n1, -(n1 + n2) / n2], [n1, n2])
    return np.linalg.lstsq(np.vstack([X1, X2]), targets)[0]


@least_squares.mistake(
    "You subtracted one mean from every column. Give mean() the argument axis=0."
)
def one_mean_for_all_columns(X1: ndarray, X2: ndarray) -> ndarray:
    n1, n2, X = len(X1), len(X2), np.vstack([X1, X2])
    return np.linalg.lstsq(X - X.mean(), np.repeat([len(X) / n1, -len(X) / n2], [n1, n2]))[0]


@least_squares.mistake("The target of class 2 has lost its sign: it is −n/n₂.")
def both_positive(X1: ndarray, X2: ndarray) -> ndarray:
    n1, n2 = len(X1), len(X2)
    return _fit_slopes(np.vstack([X1, X2]), np.repeat([(n1 + n2) / n1, (n1 + n2) / n2], [n1, n2]))


@least_squares.mistake(
    "You centred halfway between the class means. Centre on the mean of all n rows, which differs "
    "when the classes have different sizes."
)
def centred_on_midpoint(X1: ndarray, X2: ndarray) -> Any:
    n1, n2, X = len(X1), len(X2), np.vstack([X1, X2])
    midpoint = (X1.mean(axis=0) + X2.mean(axis=0)) / 2
    return np.linalg.lstsq(X - midpoint, np.repeat([len(X) / n1, -len(X) / n2], [n1, n2]))[0]


@least_squares.mistake(
    "The direction is right, as it is for any two targets, but not the length or the sign. Print "
    "your targets: they must be n/n₁ and −n/n₂, which an integer array would truncate. Then check "
    "that the coefficients are not rescaled.",
    same=directions(),
)
def other_targets(X1: ndarray, X2: ndarray) -> ndarray:
    return _fit_slopes(np.vstack([X1, X2]), np.repeat([1.0, -1.0], [len(X1), len(X2)]))


@least_squares.mistake(
    "You centred each class on its own mean, which removes the difference of the means. Stack "
    "the classes first, then centre."
)
def centred_by_class(X1: ndarray, X2: ndarray) -> ndarray:
    X = np.vstack([X1 - X1.mean(axis=0), X2 - X2.mean(axis=0)])
    return _fit_slopes(X, np.repeat([1.0, -1.0], [len(X1), len(X2)]))
