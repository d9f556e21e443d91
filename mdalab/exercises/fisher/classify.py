"""Lab 05, exercise `classify`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.cases import table
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.between_scatter import between_scatter
from mdalab.exercises.fisher.fisher_axes import fisher_axes
from mdalab.exercises.fisher.shared import (
    compute_class_means,
    compute_whitening,
    draw_training_and_new_rows,
)
from mdalab.exercises.fisher.within_scatter import within_scatter


def draw_cases(rng: Generator) -> list[Case]:
    """In the last case, K has too few axes and is not Fisher's, and Sw is not the scatter of X."""
    cases = []
    for sizes, p, m in [((3, 2, 3), 2, 4), ((4, 7, 3), 3, 60), ((5, 3, 8, 4), 5, 60)]:
        X, y, X_new = draw_training_and_new_rows(rng, sizes, p, m)
        Sw = within_scatter(X, y)
        K = fisher_axes(between_scatter(X, y), Sw, len(sizes) - 1)[1]
        cases.append((X, y, X_new, K * rng.uniform(1, 2) * 4.0 ** np.arange(len(K))[:, None], Sw))
    Sw = np.cov(table(rng, 6, 4).T) * np.outer(10.0 ** np.arange(4), 10.0 ** np.arange(4))
    K = np.array([[1.0, 0, 0, 0], [1, 1, 0, 0]])
    return [*cases, (*draw_training_and_new_rows(rng, (4, 3, 5, 3, 4), 4, 80), K, Sw)]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "The diagonal of K @ Sw @ K.T holds θᵀS_wθ for every axis. Divide each row of K by the "
        "square root of its entry.",
        "Project the class means and X_new on the rescaled axes. No centring is needed, since it "
        "would move both alike.",
        "For one projected row t and the projected means M, take ((M - t) ** 2).sum(axis=1).argmin().",
    ],
)
def classify(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> ndarray:
    """X is (n, p) with classes y, from 0 to C - 1. X_new is (m, p).

    K is (S, p), one axis a row, each of any length. Sw is the (p, p) matrix to rescale them by.
    Return (m,) integers: the class of each row of X_new.
    """
    K = K / np.sqrt(np.diag(K @ Sw @ K.T))[:, None]
    M = np.array([X[y == c].mean(axis=0) for c in np.unique(y)]) @ K.T
    return np.array([((M - t) ** 2).sum(axis=1).argmin() for t in X_new @ K.T])


@classify.alternative
def solve_alternatively(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> Any:
    means = [X[y == c].mean(axis=0) for c in range(max(y) + 1)]
    return [
        np.argmin([sum((k @ (x - mean)) ** 2 / (k @ Sw @ k) for k in K) for mean in means])
        for x in X_new
    ]


def _find_nearest_mean(T: ndarray, y: ndarray, T_new: ndarray) -> ndarray:
    return np.linalg.norm(T_new[:, None] - compute_class_means(T, y), axis=2).argmin(axis=1)


def _rescale_axes(K: ndarray, Sw: ndarray) -> ndarray:
    return K / np.sqrt(np.diag(K @ Sw @ np.transpose(K)))[:, None]


@classify.mistake(
    "Your distances use the axes at their original lengths, so the longest one decides. Each must "
    "be divided by √(θᵀS_wθ). If you do that in a loop, check that the result is stored: "
    "assigning to the loop variable leaves K unchanged."
)
def not_rescaled(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> ndarray:
    return _find_nearest_mean(X @ K.T, y, X_new @ K.T)


@classify.mistake(
    "You gave each axis length 1. It should have a within-class spread of 1: divide by √(θᵀS_wθ)."
)
def unit_length(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> ndarray:
    K = K / np.linalg.norm(K, axis=1, keepdims=True)
    return _find_nearest_mean(X @ K.T, y, X_new @ K.T)


@classify.mistake("You divided each axis by θᵀS_wθ. Divide by its square root.")
def over_the_square(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> ndarray:
    K = K / np.diag(K @ Sw @ K.T)[:, None]
    return _find_nearest_mean(X @ K.T, y, X_new @ K.T)


@classify.mistake("You measured distances in the original columns. Project on the axes first.")
def not_projected(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> ndarray:
    return _find_nearest_mean(X, y, X_new)


@classify.mistake(
    "You centred the new rows on their own mean. Subtract the same vector from both matrices, or "
    "none."
)
def two_origins(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> ndarray:
    return classify(X - X.mean(axis=0), y, X_new - X_new.mean(axis=0), K, Sw)


@classify.mistake("You centred the new rows but not the class means. Centre both, or neither.")
def only_new_centred(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> ndarray:
    return classify(X, y, X_new - X.mean(axis=0), K, Sw)


@classify.mistake(
    "You rescaled the axes by the spread of X. Use the `Sw` that you are given: later it will be "
    "a shrunk one."
)
def scatter_recomputed(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> Any:
    return classify(X, y, X_new, K, within_scatter(X, y))


@classify.mistake(
    "Only the first len(K) + 1 classes are ever chosen, but K may hold fewer than C − 1 axes. The "
    "classes are np.unique(y)."
)
def classes_from_axes(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> Any:
    K, kept = _rescale_axes(K, Sw), y <= len(K)
    return _find_nearest_mean(X[kept] @ K.T, y[kept], X_new @ K.T)


@classify.mistake(
    "Your classes are those of all of Fisher's axes, whatever K holds. Project on the axes that "
    "you are given."
)
def axes_ignored(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> Any:
    return _find_nearest_mean(X @ compute_whitening(Sw), y, X_new @ compute_whitening(Sw))


@classify.mistake("You found the nearest row of X. Find the nearest class mean.")
def nearest_row(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> Any:
    K = _rescale_axes(K, Sw)
    return y[np.linalg.norm((X_new[:, None] - X) @ K.T, axis=2).argmin(axis=1)]


@classify.mistake(
    "The last class is never chosen. The labels run from 0 to y.max(), inclusive, so "
    "range(y.max()) would stop one short."
)
def last_mean_missing(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> Any:
    K, kept = _rescale_axes(K, Sw), y < y.max()
    return _find_nearest_mean(X[kept] @ K.T, y[kept], X_new @ K.T)


@classify.mistake("The index of the nearest mean is already the class. Do not look it up in y.")
def class_looked_up(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> Any:
    return y[classify(X, y, X_new, K, Sw)]


@classify.mistake(
    "You projected the class means before rescaling the axes. Both projections need the rescaled "
    "axes."
)
def means_on_raw_axes(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> Any:
    return _find_nearest_mean(X @ K.T, y, X_new @ _rescale_axes(K, Sw).T)


@classify.mistake("You added absolute differences. Euclidean distance adds their squares.")
def absolute_differences(X: ndarray, y: ndarray, X_new: ndarray, K: ndarray, Sw: ndarray) -> Any:
    differences = (X_new[:, None] - compute_class_means(X, y)) @ _rescale_axes(K, Sw).T
    return np.abs(differences).sum(axis=2).argmin(axis=1)
