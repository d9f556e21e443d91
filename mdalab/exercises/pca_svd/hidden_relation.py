"""Lab 02, exercise `hidden_relation`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.checks.compare import directions, labels, magnitudes
from mdalab.exercises.pca_svd import lab
from mdalab.exercises.pca_svd.principal_axes import principal_axes
from mdalab.exercises.pca_svd.shared import draw_collinear_cases
from mdalab.exercises.pca_svd.standardise import standardise


@lab.exercise(
    draw_collinear_cases,
    same=directions(),
    hints=[
        "X @ w is constant when its variance, wᵀΣw, is zero. Which axis has that variance?",
        "Your principal_axes sorts the eigenvalues largest first, so the zero is last.",
    ],
)
def hidden_relation(X: ndarray) -> ndarray:
    """X is (n, p), not centred, and its columns obey exactly one linear relation.

    Return w, (p,), such that all the entries of X @ w are equal. Any length but 0 will do.
    """
    _, K = principal_axes(X)
    return K[-1]


@hidden_relation.alternative
def solve_alternatively(X: ndarray) -> Any:
    w = np.linalg.svd(np.column_stack([X, np.ones(len(X))]))[2][-1, :-1]
    return list(-3 * w / np.abs(w).max())


@hidden_relation.mistake("That is the axis of the largest variance. You want that of the smallest.")
def first_axis(X: ndarray) -> ndarray:
    return principal_axes(X)[1][0]


@hidden_relation.mistake(
    "Your weights are the last entry of every axis, not the last axis. With one axis a row of K, "
    "that is K[-1].",
    same=magnitudes(),
)
def last_column(X: ndarray) -> ndarray:
    return principal_axes(X)[1][:, -1]


@hidden_relation.mistake(
    "Your weights are the first entry of every eigenvector, not one eigenvector. eigh returns "
    "them as columns: the smallest eigenvalue's is [:, 0].",
    same=magnitudes(),
)
def row_of_eigh(X: ndarray) -> ndarray:
    return np.linalg.eigh(np.cov(X, rowvar=False))[1][0]


@hidden_relation.mistake(
    "Your result is empty. After rounding, no eigenvalue is exactly 0: take the smallest.",
    same=labels(),
)
def no_exact_zero(X: ndarray) -> ndarray:
    return principal_axes(X)[1][:0]


@hidden_relation.mistake(
    "The data matrix was not centred, so you looked for X @ w = 0. It may be any constant: centre "
    "first."
)
def relation_uncentred(X: ndarray) -> ndarray:
    return np.linalg.svd(X)[2][-1]


@hidden_relation.mistake(
    "Those weights are for the standardised columns. Use X in its own units, or divide them by "
    "the standard deviations."
)
def relation_standardised(X: ndarray) -> ndarray:
    return principal_axes(standardise(X))[1][-1]


@hidden_relation.mistake(
    "You explained column 0 by the others, but it may take no part in the relation. Use the axis "
    "of the smallest eigenvalue."
)
def first_column_regressed(X: ndarray) -> Any:
    Xc = X - X.mean(axis=0)
    return np.r_[-1, np.linalg.lstsq(Xc[:, 1:], Xc[:, 0])[0]]


@hidden_relation.mistake(
    "You solved X @ w = 1, which fails when the constant is 0. Use the axis of the smallest "
    "eigenvalue."
)
def constant_taken_as_one(X: ndarray) -> Any:
    return np.linalg.lstsq(X, np.ones(len(X)))[0]


@hidden_relation.mistake(
    "Your weights pick out a column that hardly varies, but does vary. Take the axis of the "
    "smallest eigenvalue of all, with no threshold, whichever columns it involves."
)
def first_small_eigenvalue(X: ndarray) -> Any:
    eigenvalues, K = principal_axes(X)
    return K[eigenvalues < 0.01][0]
