"""Lab 01, exercise `compress`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import columns_up_to_sign
from mdalab.exercises.cases import table
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.centre import centre
from mdalab.exercises.kl_transform.covariance import covariance
from mdalab.exercises.kl_transform.from_kl import from_kl
from mdalab.exercises.kl_transform.kl_axes import kl_axes
from mdalab.exercises.kl_transform.to_kl import to_kl


def draw_cases(rng: Generator) -> list[Case]:
    return [(table(rng, n, p), S) for n, p, S in [(4, 3, 1), (6, 4, 2), (9, 5, 3), (5, 3, 3)]]


@lab.exercise(
    draw_cases,
    hints=[
        "There is no new mathematics here: chain covariance, kl_axes, to_kl and from_kl.",
        "to_kl gives all p coordinates. Keep the first S columns, Y[:, :S], and pass them to from_kl.",
    ],
)
def compress(X: ndarray, S: int) -> ndarray:
    """X is (n, p), and S is between 1 and p.

    Return X reconstructed from S KL coordinates, (n, p).
    """
    mean = X.mean(axis=0)
    _, K = kl_axes(covariance(X))
    Y = to_kl(X, mean, K)
    return from_kl(Y[:, :S], mean, K)


@compress.alternative
def solve_alternatively(X: ndarray, S: int) -> Any:
    U, singular_values, Vt = np.linalg.svd(centre(X), full_matrices=False)
    return U[:, :S] * singular_values[:S] @ Vt[:S] + X.mean(axis=0)


@compress.mistake(
    "You kept S + 1 coordinates, one too many. The slice [:, :S] has exactly S columns."
)
def one_too_many(X: ndarray, S: int) -> ndarray:
    return compress(X, S + 1)


@compress.mistake(
    "You kept S − 1 coordinates, one too few. The slice [:, :S] has exactly S columns."
)
def one_too_few(X: ndarray, S: int) -> ndarray:
    mean, K = X.mean(axis=0), kl_axes(covariance(X))[1]
    return from_kl(to_kl(X, mean, K)[:, : S - 1], mean, K)


@compress.mistake("X came back unchanged, so nothing was dropped. Keep only Y[:, :S].")
def nothing_dropped(X: ndarray, S: int) -> ndarray:
    return compress(X, X.shape[1])


@compress.mistake(
    "Those are the S coordinates. Reconstruct the rows from them with from_kl.",
    same=columns_up_to_sign(),
)
def not_reconstructed(X: ndarray, S: int) -> ndarray:
    return to_kl(X, X.mean(axis=0), kl_axes(covariance(X))[1])[:, :S]


@compress.mistake(
    "The rows are reconstructed around zero: the mean is missing. Add back the mean of the "
    "original X. (Once X is centred, its mean is 0.)"
)
def reconstructed_around_zero(X: ndarray, S: int) -> ndarray:
    return compress(X, S) - X.mean(axis=0)


@compress.mistake(
    "You kept S observations, not S coordinates. The coordinates are the columns: Y[:, :S]."
)
def rows_dropped(X: ndarray, S: int) -> ndarray:
    mean, K = X.mean(axis=0), kl_axes(covariance(X))[1]
    return from_kl(to_kl(X, mean, K)[:S], mean, K)


@compress.mistake("You kept the axes of the smallest eigenvalues. Keep those of the largest.")
def smallest_kept(X: ndarray, S: int) -> ndarray:
    mean, K = X.mean(axis=0), kl_axes(covariance(X))[1]
    return mean + (X - mean) @ K[-S:].T @ K[-S:]


@compress.mistake(
    "You left the mean out. Subtract it before projecting, and add it when reconstructing."
)
def mean_left_out(X: ndarray, S: int) -> ndarray:
    K = kl_axes(covariance(X))[1]
    return X @ K[:S].T @ K[:S]


@compress.mistake(
    "You added the mean when reconstructing, but did not subtract it before projecting."
)
def mean_only_added(X: ndarray, S: int) -> ndarray:
    mean, K = X.mean(axis=0), kl_axes(covariance(X))[1]
    return from_kl(X @ K[:S].T, mean, K)


@compress.mistake("You used the mean of the whole matrix. Give mean() the argument axis=0.")
def one_mean_for_all(X: ndarray, S: int) -> ndarray:
    K = kl_axes(covariance(X))[1]
    return X.mean() + (X - X.mean()) @ K[:S].T @ K[:S]


@compress.mistake(
    "The mean is subtracted twice before the projection. to_kl does the centring, so it takes the "
    "uncentred X."
)
def centred_twice(X: ndarray, S: int) -> Any:
    mean, K = X.mean(axis=0), kl_axes(covariance(X))[1]
    return from_kl(to_kl(centre(X), mean, K)[:, :S], mean, K)
