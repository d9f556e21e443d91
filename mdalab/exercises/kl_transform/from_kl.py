"""Lab 01, exercise `from_kl`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation, table
from mdalab.exercises.kl_transform import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (table(rng, n, p)[:, :S], table(rng, 2, p)[0], rotation(rng, p))
        for n, p, S in [(2, 3, 2), (4, 3, 3), (5, 4, 1), (6, 5, 3)]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "S is the number of columns of Y. Only the first S rows of K are needed.",
        "Y is (n, S) and K[:S] is (S, p), so their product is (n, p). One thing is left to add.",
    ],
)
def from_kl(Y: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    """Y is (n, S), the first S KL coordinates. mean is (p,), and K is the whole (p, p) matrix.

    Return X_hat, (n, p): the reconstructed rows.
    """
    S = Y.shape[1]
    return mean + Y @ K[:S]


@from_kl.alternative
def solve_alternatively(Y: ndarray, mean: ndarray, K: ndarray) -> Any:
    padded = np.zeros((len(Y), len(K)))
    padded[:, : Y.shape[1]] = Y
    return np.linalg.solve(K, padded.T).T + mean


@from_kl.mistake("The rows are reconstructed around zero. Add the mean back.")
def mean_not_restored(Y: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return Y @ K[: Y.shape[1]]


@from_kl.mistake("You used the columns of K. The axes are its rows: K[:S], with no transpose.")
def reconstructed_from_columns(Y: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return Y @ K.T[: Y.shape[1]] + mean


@from_kl.mistake("You subtracted the mean. The reconstruction adds it.")
def mean_subtracted(Y: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return Y @ K[: Y.shape[1]] - mean


@from_kl.mistake("You used the last S rows of K. The coordinates belong to the first: K[:S].")
def reconstructed_from_last_axes(Y: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return Y @ K[-Y.shape[1] :] + mean


@from_kl.mistake(
    "The shapes in a product do not match. Y is (n, S) and K[:S] is (S, p), so they multiply as "
    "they are, with no transpose."
)
def axes_transposed(Y: ndarray, mean: ndarray, K: ndarray) -> ndarray:
    return Y @ K[: Y.shape[1]].T + mean
