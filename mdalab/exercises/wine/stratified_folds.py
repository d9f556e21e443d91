"""Lab 03, exercise `stratified_folds`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.cases import classes
from mdalab.exercises.wine import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (classes(rng, sizes, 2)[1], k)
        for sizes, k in [((3, 4), 2), ((5, 4, 7), 3), ((7, 11, 6, 9), 5)]
    ]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "Start from np.zeros(len(y), dtype=int), and fill it in one class at a time.",
        "np.arange(size) % k gives 0, 1, …, k − 1, 0, 1, … Assign that to folds[y == c], with size "
        "the number of rows in class c.",
    ],
)
def stratified_folds(y: ndarray, k: int) -> ndarray:
    """y is (n,) labels from 0 to C - 1, in any order, and k is the number of folds.

    Return (n,) integers: the fold, 0 to k - 1, of each row.
    """
    folds = np.zeros(len(y), dtype=int)
    for c in np.unique(y):
        folds[y == c] = np.arange(np.sum(y == c)) % k
    return folds


@stratified_folds.alternative
def solve_alternatively(y: ndarray, k: int) -> Any:
    from collections import Counter

    class_counts: Counter[int] = Counter()
    folds = []
    for label in y:
        folds.append(float(class_counts[label] % k))
        class_counts[label] += 1
    return folds


@stratified_folds.mistake(
    "You numbered all the rows in one sequence, whatever their class. Number each class separately."
)
def classes_ignored(y: ndarray, k: int) -> ndarray:
    return np.arange(len(y)) % k


@stratified_folds.mistake(
    "Your fold numbers are grouped class by class, but y is not sorted. Put each number at the "
    "index of its row: folds[y == c] = …"
)
def grouped_by_class(y: ndarray, k: int) -> ndarray:
    return np.concatenate([np.arange(size) % k for size in np.bincount(y)])


@stratified_folds.mistake("Your folds count from 1. Number them 0 to k − 1.")
def folds_from_one(y: ndarray, k: int) -> ndarray:
    return stratified_folds(y, k) + 1


@stratified_folds.mistake(
    "Those folds are stratified, but you continued counting from where the last class stopped. "
    "This exercise starts each class again at fold 0."
)
def fold_counter_not_reset(y: ndarray, k: int) -> ndarray:
    return np.array([(np.sum(y < y[i]) + np.sum(y[:i] == y[i])) % k for i in range(len(y))])


@stratified_folds.mistake("Your numbers run past k − 1. Wrap them round with % k.")
def never_wrapped(y: ndarray, k: int) -> ndarray:
    return np.array([np.sum(y[:i] == y[i]) for i in range(len(y))])


@stratified_folds.mistake(
    "You assign folds to only three classes. There may be more: loop over np.unique(y)."
)
def three_classes_assigned(y: ndarray, k: int) -> ndarray:
    return np.where(y < 3, stratified_folds(y, k), 0)
