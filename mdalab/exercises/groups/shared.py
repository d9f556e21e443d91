"""Case generators and computations that several exercises of lab 10 use."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks.compare import close, each, rows_up_to_sign
from mdalab.exercises.cases import classes, table
from mdalab.exercises.steps import refill_missing

SAME_EIGENPAIRS = each(eigenvalues=close(), axes=rows_up_to_sign())


def draw_label_values(rng: Generator, count: int) -> ndarray:
    """Draw `count` distinct labels, none of which is an index below `count`."""
    return rng.choice(np.arange(count, 40), count, replace=False)


def draw_labels(rng: Generator, sizes: Sequence[int]) -> ndarray:
    """Draw shuffled labels for groups of the given `sizes`. The smallest is never the first."""
    while True:
        labels = rng.permutation(np.repeat(draw_label_values(rng, len(sizes)), sizes))
        if labels[0] != labels.min():
            return labels


def draw_grouped_matrices(rng: Generator) -> list[tuple[ndarray, ndarray]]:
    """Draw four (X, groups). Only the first has sorted labels from 0, and the last has p > n."""
    shapes = [(7, (1, 3, 2)), (10, (4, 2, 3)), (6, (2, 5))]
    return [
        (table(rng, 5, 3), np.array([0, 0, 1])),
        *((table(rng, n, sum(sizes)), draw_labels(rng, sizes)) for n, sizes in shapes),
    ]


def draw_multilevel_matrix(
    rng: Generator, sizes: tuple[int, ...], p: int
) -> tuple[ndarray, ndarray]:
    """Draw shuffled rows in groups of the given `sizes`, and their labels."""
    X, group_indices = classes(rng, sizes, p)
    return X, draw_label_values(rng, len(sizes))[group_indices]


def centre_columns(X: ndarray) -> ndarray:
    return X - X.mean(axis=0)


def standardise_columns(X: ndarray) -> ndarray:
    return centre_columns(X) / X.std(axis=0)


def fill_with_means(X: ndarray) -> ndarray:
    return np.where(np.isnan(X), np.nanmean(X, axis=0), X)


def impute_from_means(X: ndarray, fit: Callable[[ndarray], ndarray], steps: int) -> ndarray:
    """Start the missing entries of `X` at the column means, and refill them `steps` times."""
    return refill_missing(X, fill_with_means(X), fit, steps)
