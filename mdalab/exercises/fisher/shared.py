"""Constants, case generators and computations that several exercises of lab 05 use."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import classes, table

FIRST = np.array([[3.0, 1.0], [5.0, 3.0], [7.0, 3.0], [9.0, 5.0]])
SECOND = np.array([[0.0, 2.0], [2.0, 2.0], [4.0, 4.0], [6.0, 4.0]])


def draw_two_classes(rng: Generator, n1: int, n2: int, p: int) -> tuple[ndarray, ndarray]:
    """Classes of different shapes, whose means differ in every column."""
    X1, X2 = table(rng, n1, p), table(rng, n2, p)
    difference = rng.uniform(2, 6, size=p) * rng.choice([-1, 1], size=p)
    return X1, (X2 - X2.mean(axis=0) + X1.mean(axis=0) + difference).round(1)


def draw_equal_classes(rng: Generator) -> list[Case]:
    return [draw_two_classes(rng, n, n, p) for n, p in [(3, 2), (5, 3), (8, 4)]]


def draw_equal_class_cases(rng: Generator) -> list[Case]:
    """The last pair lies either side of 0, and apart in its second column far more than its first."""
    cases, half_difference = draw_equal_classes(rng), np.array([0.1, 3])
    X1, X2 = (X - X.mean(axis=0) for X in draw_two_classes(rng, 5, 5, 2))
    return [*cases, ((X1 + half_difference).round(1), (X2 - half_difference).round(1))]


def compute_covariance(X: ndarray) -> ndarray:
    return np.cov(X.T, ddof=0)


def draw_unequal_classes(rng: Generator) -> list[Case]:
    return [draw_two_classes(rng, *shape) for shape in [(4, 3, 2), (4, 7, 3), (11, 5, 4)]]


def compute_scatter(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)).T @ (X - X.mean(axis=0))


def draw_labelled_rows(rng: Generator) -> list[Case]:
    return [classes(rng, sizes, p) for sizes, p in [((3, 2), 2), ((3, 5, 2), 3), ((4, 3, 6, 2), 5)]]


def compute_class_means(X: ndarray, y: ndarray) -> ndarray:
    return np.array([X[y == c].mean(axis=0) for c in np.unique(y)])


def compute_whitening(Sw: ndarray) -> ndarray:
    variances, columns = np.linalg.eigh(Sw)
    return columns / np.sqrt(variances)


def draw_training_and_new_rows(rng: Generator, sizes: tuple[int, ...], p: int, m: int) -> Case:
    """Labelled rows, and m new ones that lie between the classes, where rules disagree."""
    X, y = classes(rng, sizes, p)
    between = rng.dirichlet(np.ones(len(sizes)), size=m) @ compute_class_means(X, y)
    return X, y, (between + rng.normal(scale=2, size=(m, p))).round(1)
