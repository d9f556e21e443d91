"""Lab 04, exercise `recognise`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import each, labels
from mdalab.exercises.cases import classes
from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.class_means import class_means
from mdalab.exercises.eigenfaces.distances import distances
from mdalab.exercises.eigenfaces.eigenfaces import eigenfaces
from mdalab.exercises.eigenfaces.nearest_name import nearest_name


def draw_cases(rng: Generator) -> list[Case]:
    """New rows are shifted mixtures of the training rows, so the two means differ."""
    cases = []
    for sizes, p, m, S in [((2, 2), 5, 3, 1), ((3, 2, 3), 9, 40, 2), ((2, 4, 3, 2), 12, 40, 3)]:
        X, y = classes(rng, sizes, p)
        mixtures = rng.dirichlet(np.full(len(X), 0.3), size=m) @ X
        new = mixtures + 0.3 * (X[0] - X.mean(axis=0)) + rng.normal(size=(m, p))
        cases.append((X, y, new.round(1), S))
    return cases


@lab.exercise(
    draw_cases,
    same=each(by_mean=labels(), by_neighbour=labels()),
    hints=[
        "The mean and K come from X_train alone. Use the same two for the scores of both matrices.",
        "For the nearest neighbour, the gallery is the training scores and its names are y_train.",
        "For the nearest class mean, the gallery is class_means(T_train, y_train), and its names "
        "are np.unique(y_train).",
    ],
)
def recognise(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    """X_train is (n, p) and X_new is (m, p), neither centred. y_train is (n,), from 0 to C - 1.

    Return (by_mean, by_neighbour), each (m,): the class of each new image by that rule.
    """
    mean = X_train.mean(axis=0)
    K = eigenfaces(X_train - mean, S)
    T_train, T_new = (X_train - mean) @ K.T, (X_new - mean) @ K.T
    by_mean = nearest_name(T_new, class_means(T_train, y_train), np.unique(y_train))
    return by_mean, nearest_name(T_new, T_train, y_train)


@recognise.alternative
def solve_alternatively(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    P = np.linalg.svd(X_train - X_train.mean(axis=0), full_matrices=False)[2][:S].T
    old, new = X_train @ P, X_new @ P
    by_mean = np.argmin(distances(new, class_means(old, y_train)), axis=1)
    return np.array([by_mean, nearest_name(new, old, y_train)])


def _apply_both_rules(
    T_train: ndarray, y_train: ndarray, T_new: ndarray
) -> tuple[ndarray, ndarray]:
    by_mean = nearest_name(T_new, class_means(T_train, y_train), np.unique(y_train))
    return by_mean, nearest_name(T_new, T_train, y_train)


@recognise.mistake(
    "You centred the new images on their own mean. Subtract the mean of the training images: one "
    "photograph, centred on itself, would be all zeros."
)
def new_centred_on_itself(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    Xc = X_train - X_train.mean(axis=0)
    K = eigenfaces(Xc, S)
    return _apply_both_rules(Xc @ K.T, y_train, (X_new - X_new.mean(axis=0)) @ K.T)


@recognise.mistake("You centred the training images but not the new ones. Subtract the same mean.")
def new_not_centred(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    Xc = X_train - X_train.mean(axis=0)
    K = eigenfaces(Xc, S)
    return _apply_both_rules(Xc @ K.T, y_train, X_new @ K.T)


@recognise.mistake("You centred the new images, but scored the training images raw. Centre both.")
def training_not_centred(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    mean = X_train.mean(axis=0)
    K = eigenfaces(X_train - mean, S)
    return _apply_both_rules(X_train @ K.T, y_train, (X_new - mean) @ K.T)


@recognise.mistake("You gave eigenfaces the raw training images. It takes a centred matrix.")
def fitted_uncentred(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    K = eigenfaces(X_train, S)
    return _apply_both_rules(X_train @ K.T, y_train, X_new @ K.T)


@recognise.mistake("You compared all the pixels. Compare the scores on the first S eigenfaces.")
def all_pixels(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    return _apply_both_rules(X_train, y_train, X_new)


@recognise.mistake("The two results are swapped. The nearest class mean comes first.")
def rules_swapped(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    return recognise(X_train, y_train, X_new, S)[::-1]


@recognise.mistake(
    "You named the class means with y_train, which has a name for each image. Row c of the class "
    "means is person c: its names are np.unique(y_train)."
)
def means_misnamed(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    by_mean, by_neighbour = recognise(X_train, y_train, X_new, S)
    return y_train[by_mean], by_neighbour


@recognise.mistake(
    "The new images helped to find your eigenfaces. Fit the mean and K to X_train alone."
)
def fitted_to_both(X_train: ndarray, y_train: ndarray, X_new: ndarray, S: int) -> Any:
    both = np.vstack([X_train, X_new])
    K = eigenfaces(both - both.mean(axis=0), S)
    return _apply_both_rules(X_train @ K.T, y_train, X_new @ K.T)
