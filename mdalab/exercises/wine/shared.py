"""Constants, case generators and computations that several exercises of lab 03 use."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.exercises.cases import table


def draw_training_and_new_rows(rng: Generator) -> list[tuple[ndarray, ndarray]]:
    """Training rows and new rows, of which the first lies outside the training range."""
    cases = []
    for n, m, p in [(4, 2, 3), (4, 4, 4), (8, 1, 3), (9, 5, 5)]:
        X_train, X_new = table(rng, n, p), table(rng, max(m, 2), p)[:m]
        X_new[0, 0] = (X_train[:, 0].max() + rng.uniform(1, 3)).round(1)
        cases.append((X_train, X_new))
    X_train, X_new = cases[0]
    return [*cases, (X_train / 100, X_new / 100)]  # some of the wines' ranges are below 1


def draw_overlapping_classes(
    rng: Generator, sizes: tuple[int, ...], p: int
) -> tuple[ndarray, ndarray]:
    """Classes that overlap, in unequal units, so that any mistake changes some predictions."""
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    X = rng.standard_t(4, (len(y), p)) + 0.6 * rng.normal(size=(len(sizes), p))[y]
    return (X * rng.permutation(np.geomspace(1, 12, p)) + rng.uniform(5, 40, p)).round(2), y


def draw_predictions(rng: Generator) -> list[tuple[ndarray, ndarray]]:
    """True and predicted labels. The errors are asymmetric, so a transpose is detected."""
    cases = []
    for sizes in [(4, 3), (5, 2, 4), (9, 12, 7, 5), (14, 8, 19)]:
        y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
        error_mask = rng.permutation(len(y)) < rng.integers(2, (len(y) + 1) // 2)
        cases.append((y, (y + error_mask) % len(sizes)))
    return cases
