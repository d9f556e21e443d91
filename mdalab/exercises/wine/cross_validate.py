"""Lab 03, exercise `cross_validate`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.wine import lab
from mdalab.exercises.wine.class_means import class_means
from mdalab.exercises.wine.classify import classify
from mdalab.exercises.wine.distances import distances
from mdalab.exercises.wine.pca_scores import pca_scores
from mdalab.exercises.wine.rescale import rescale
from mdalab.exercises.wine.shared import draw_overlapping_classes
from mdalab.exercises.wine.stratified_folds import stratified_folds


def draw_cases(rng: Generator) -> list[Case]:
    cases = []
    for sizes, p, k, S, scaling in [
        ((4, 4), 3, 2, 1, "min-max"),
        ((8, 11, 9), 5, 2, 2, "min-max"),
        ((9, 7, 8, 6), 5, 3, 3, "z-score"),
        ((12, 13, 12), 4, 6, 2, "none"),
    ]:
        X, y = draw_overlapping_classes(rng, sizes, p)
        cases.append((X, y, stratified_folds(y, k), S, scaling))
    return cases


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "For each fold f, test = folds == f picks the rows held out, and ~test the training rows.",
        "Pass the raw rows to your classify: it fits the scale, the axes and the means itself.",
        "Start from predicted = np.zeros(len(y), dtype=int), and store each result in "
        "predicted[test].",
    ],
)
def cross_validate(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> ndarray:
    """X is (n, p), in raw units. y is (n,) labels, and folds is (n,) integers from 0 to k - 1.

    Return (n,), in the order of X: each row's label, as predicted by the classifier that was
    fitted on the other folds.
    """
    predicted = np.zeros(len(y), dtype=int)
    for fold in np.unique(folds):
        test = folds == fold
        predicted[test] = classify(X[~test], y[~test], X[test], S, scaling)
    return predicted


@cross_validate.alternative
def solve_alternatively(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    return [
        classify(X[folds != fold], y[folds != fold], X[[i]], S, scaling)[0]
        for i, fold in enumerate(folds)
    ]


@cross_validate.mistake(
    "The classifier was fitted on all the rows, those held out included. Train on X[~test] and y[~test]."
)
def trained_on_everything(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    return classify(X, y, X, S, scaling)


@cross_validate.mistake(
    "You scaled the whole matrix before splitting it, so the held-out rows helped to set the "
    "scale. That is data leakage: pass the raw rows to classify."
)
def scaled_before_the_split(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    return cross_validate(rescale(X, X, scaling), y, folds, S, "none")


@cross_validate.mistake(
    "You fitted the scale and the axes on the whole matrix before splitting it. That is data "
    "leakage: pass the raw rows of each split to classify."
)
def axes_before_the_split(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    Z = rescale(X, X, scaling)
    T, predicted = pca_scores(Z, Z, S), np.zeros(len(y), dtype=int)
    for fold in np.unique(folds):
        test = folds == fold
        predicted[test] = distances(T[test], class_means(T[~test], y[~test])).argmin(axis=1)
    return predicted


@cross_validate.mistake(
    "Your predictions are grouped fold by fold. Put each at the index of its row: "
    "predicted[test] = …"
)
def grouped_by_fold(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    return cross_validate(X, y, folds, S, scaling)[np.argsort(folds, kind="stable")]


@cross_validate.mistake("The last fold was never predicted. There are folds.max() + 1 of them.")
def last_fold_skipped(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    return np.where(folds == folds.max(), 0, cross_validate(X, y, folds, S, scaling))


@cross_validate.mistake("You always use five folds. There are folds.max() + 1 of them.")
def always_five(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    return np.where(folds < 5, cross_validate(X, y, folds, S, scaling), 0)


@cross_validate.mistake("Only the first fold was predicted. Is your `return` inside the loop?")
def first_fold_only(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    return np.where(folds == 0, cross_validate(X, y, folds, S, scaling), 0)


@cross_validate.mistake(
    "Your predictions overwrite y, so later folds learn from wrong labels. Store them in a new "
    "array: np.zeros(len(y), dtype=int)."
)
def labels_overwritten(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    for fold in np.unique(folds):
        test = folds == fold
        y[test] = classify(X[~test], y[~test], X[test], S, scaling)
    return y


@cross_validate.mistake("That is the recognition rate. Return the predicted class of every row.")
def rate_returned(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    return np.mean(cross_validate(X, y, folds, S, scaling) == y)


@cross_validate.mistake(
    "You trained on one fold and predicted the others. It is the other way round: test = folds == "
    "f."
)
def one_fold_trains(X: ndarray, y: ndarray, folds: ndarray, S: int, scaling: str) -> Any:
    predicted = np.zeros(len(y), dtype=int)
    for fold in np.unique(folds):
        test = folds != fold
        predicted[test] = classify(X[~test], y[~test], X[test], S, scaling)
    return predicted
