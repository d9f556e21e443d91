"""Lab 03, exercise `classify`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.wine import lab
from mdalab.exercises.wine.class_means import class_means
from mdalab.exercises.wine.distances import distances
from mdalab.exercises.wine.pca_scores import pca_scores
from mdalab.exercises.wine.rescale import rescale
from mdalab.exercises.wine.shared import draw_overlapping_classes


def draw_cases(rng: Generator) -> list[Case]:
    cases = []
    for m, sizes, p, S, scaling in [
        (4, (3, 2), 3, 1, "min-max"),
        (1, (4, 3, 5), 3, 2, "min-max"),
        (30, (4, 6, 3), 4, 2, "min-max"),
        (30, (5, 3, 4, 6), 5, 3, "z-score"),
        (30, (4, 6, 3), 4, 2, "none"),
    ]:
        X, y = draw_overlapping_classes(rng, sizes, p)
        X_new = rng.normal(X.mean(axis=0), X.std(axis=0), (m, p)).round(2)
        cases.append((X, y, X_new, S, scaling))
    return cases


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "You need two matrices of scores: the training rows' for the class means, and the new "
        "rows'.",
        "Call rescale twice and pca_scores twice. The first argument is always the training "
        "matrix: Z_train = rescale(X_train, X_train, scaling), for example.",
        "distances(T_new, class_means(T_train, y_train)) has one column a class. Take "
        "np.argmin along axis=1.",
    ],
)
def classify(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> ndarray:
    """X_train is (n, p) and X_new is (m, p), in raw units. y_train is (n,), the training labels.

    Scale as `scaling` says, and keep S components. Return (m,): the predicted label of each new row.
    """
    Z_train = rescale(X_train, X_train, scaling)
    Z_new = rescale(X_train, X_new, scaling)
    means = class_means(pca_scores(Z_train, Z_train, S), y_train)
    return distances(pca_scores(Z_train, Z_new, S), means).argmin(axis=1)


@classify.alternative
def solve_alternatively(
    X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str
) -> Any:
    n = len(X_train)
    Z = rescale(X_train, np.vstack([X_train, X_new]), scaling)
    T = pca_scores(Z[:n], Z, S)
    return [list(row).index(min(row)) for row in distances(T[n:], class_means(T[:n], y_train))]


def _classify_scaled(Z_train: ndarray, y_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    means = class_means(pca_scores(Z_train, Z_train, S), y_train)
    return np.argmin(distances(pca_scores(Z_train, Z_new, S), means), axis=1)


@classify.mistake(
    "You scaled the new rows on themselves. Scale them as the training rows were: "
    "rescale(X_train, X_new, scaling)."
)
def scaled_separately(
    X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str
) -> Any:
    Z_train, Z_new = rescale(X_train, X_train, scaling), rescale(X_new, X_new, scaling)
    return _classify_scaled(Z_train, y_train, Z_new, S)


@classify.mistake(
    "Nothing was scaled. Pass both matrices through rescale, with the given `scaling`."
)
def unscaled(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    return classify(X_train, y_train, X_new, S, "none")


@classify.mistake(
    "Your result always uses min-max scaling, whatever `scaling` is. Check that the argument "
    "reaches rescale."
)
def always_min_max(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    return classify(X_train, y_train, X_new, S, "min-max")


@classify.mistake("You measured distances with all p columns. Use the first S scores.")
def no_pca(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    return classify(X_train, y_train, X_new, X_train.shape[1], scaling)


@classify.mistake(
    "The new rows were scaled, but the axes came from the raw X_train. The first argument of "
    "pca_scores must be the scaled training matrix."
)
def raw_axes(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    Z_train, Z_new = (rescale(X_train, rows, scaling) for rows in (X_train, X_new))
    means = class_means(pca_scores(X_train, Z_train, S), y_train)
    return distances(pca_scores(X_train, Z_new, S), means).argmin(axis=1)


@classify.mistake(
    "The new rows are still in raw units: either they were not scaled, or their scale came from a "
    "training matrix that was scaled already. Use rescale(X_train, X_new, scaling), with the raw "
    "X_train."
)
def scaled_twice(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    X_train = rescale(X_train, X_train, scaling)
    return _classify_scaled(X_train, y_train, rescale(X_train, X_new, scaling), S)


@classify.mistake(
    "You ran a second PCA on the new rows, so their scores are on other axes than the class means. "
    "Use pca_scores(Z_train, Z_new, S)."
)
def second_pca(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    Z_train, Z_new = (rescale(X_train, rows, scaling) for rows in (X_train, X_new))
    means = class_means(pca_scores(Z_train, Z_train, S), y_train)
    return distances(pca_scores(Z_new, Z_new, S), means).argmin(axis=1)


@classify.mistake(
    "You picked one row for each class, but each new row needs one class. Take argmin along the "
    "axis that runs over the classes: for distances(T, means), that is axis=1."
)
def nearest_row(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    Z_train, Z_new = (rescale(X_train, rows, scaling) for rows in (X_train, X_new))
    means = class_means(pca_scores(Z_train, Z_train, S), y_train)
    return distances(pca_scores(Z_train, Z_new, S), means).argmin(axis=0)


@classify.mistake(
    "You chose the furthest class mean. The nearest has the smallest distance: argmin."
)
def furthest(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    Z_train, Z_new = (rescale(X_train, rows, scaling) for rows in (X_train, X_new))
    means = class_means(pca_scores(Z_train, Z_train, S), y_train)
    return distances(pca_scores(Z_train, Z_new, S), means).argmax(axis=1)


@classify.mistake("Each is 1 too large. Return labels, which count from 0, and not cultivars.")
def cultivars(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    return classify(X_train, y_train, X_new, S, scaling) + 1


@classify.mistake("You always keep two components. Pass the argument `S` to pca_scores.")
def always_two(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int, scaling: str) -> Any:
    return classify(X_train, y_train, X_new, 2, scaling)
