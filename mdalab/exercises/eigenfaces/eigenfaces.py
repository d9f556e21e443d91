"""Lab 04, exercise `eigenfaces`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import directions, magnitudes, rows_up_to_sign
from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.gram_eigenpairs import gram_eigenpairs
from mdalab.exercises.eigenfaces.shared import draw_wide_matrix, get_covariance_shape
from mdalab.exercises.steps import compute_eigenpairs


def draw_cases(rng: Generator) -> list[Case]:
    return [(draw_wide_matrix(rng, n, p), S) for n, p, S in [(3, 5, 2), (4, 6, 1), (7, 12, 4)]]


@lab.exercise(
    draw_cases,
    same=rows_up_to_sign(),
    avoids=get_covariance_shape,
    hints=[
        "Row s of weights @ Xc is the sum of the images weighted by u_s. Take the first S rows.",
        "np.linalg.norm(K, axis=1, keepdims=True) has one length for each row, ready to divide by.",
    ],
)
def eigenfaces(Xc: ndarray, S: int) -> ndarray:
    """Xc is (n, p), already centred, and S is between 1 and n - 1.

    Return K, (S, p): one eigenface a row, of length 1, that of the largest eigenvalue first.
    """
    _, weights = gram_eigenpairs(Xc)
    K = weights[:S] @ Xc
    return K / np.linalg.norm(K, axis=1, keepdims=True)


@eigenfaces.alternative
def solve_alternatively(Xc: ndarray, S: int) -> Any:
    import math

    values, weights = gram_eigenpairs(Xc)
    return [-Xc.T @ weights[s] / math.sqrt((len(Xc) - 1) * values[s]) for s in range(S)]


@eigenfaces.mistake(
    "You built a p × p matrix. For the real faces it would fill 850 MB, and the figures would "
    "take minutes. np.cov(Xc.T), Xc.T @ Xc and K.T @ K are all p × p, and np.linalg.svd builds "
    "one unless you give it full_matrices=False. You need only the weights from "
    "gram_eigenpairs(Xc), times Xc."
)
def through_the_covariance(Xc: ndarray, S: int) -> ndarray:
    return compute_eigenpairs(np.cov(Xc.T))[1][:S]


@eigenfaces.mistake(
    "You divided by the length of the whole matrix. Each row needs its own: give np.linalg.norm "
    "axis=1 and keepdims=True."
)
def one_length_for_all(Xc: ndarray, S: int) -> ndarray:
    K = gram_eigenpairs(Xc)[1][:S] @ Xc
    return K / np.linalg.norm(K)


@eigenfaces.mistake(
    "Your rows point the right way, but are not of length 1. Xcᵀu has length √((n − 1) λ), even "
    "though u has length 1: divide each row by its length.",
    same=directions(),
)
def not_normalised(Xc: ndarray, S: int) -> ndarray:
    return gram_eigenpairs(Xc)[1][:S] @ Xc


@eigenfaces.mistake(
    "Your eigenfaces are normalised pixel by pixel, across the S of them. Each eigenface needs "
    "length 1: with one a row, take the norm along axis=1."
)
def columns_normalised(Xc: ndarray, S: int) -> ndarray:
    K = gram_eigenpairs(Xc)[1][:S] @ Xc
    return K / np.linalg.norm(K, axis=0)


@eigenfaces.mistake("Those are the n weights of each eigenface. Multiply them by Xc to get pixels.")
def weights_returned(Xc: ndarray, S: int) -> ndarray:
    return gram_eigenpairs(Xc)[1][:S]


@eigenfaces.mistake("Your eigenfaces are columns. Transpose: one a row.", same=magnitudes())
def faces_in_columns(Xc: ndarray, S: int) -> ndarray:
    K = Xc.T @ gram_eigenpairs(Xc)[1][:S].T
    return K / np.linalg.norm(K, axis=0)


@eigenfaces.mistake(
    "Your eigenfaces combine the images with the wrong weights: columns of the eigenvector "
    "matrix. gram_eigenpairs gives one eigenvector a row, so take its first S rows."
)
def weights_by_column(Xc: ndarray, S: int) -> ndarray:
    K = gram_eigenpairs(Xc)[1][:, :S].T @ Xc
    return K / np.linalg.norm(K, axis=1, keepdims=True)


@eigenfaces.mistake(
    "Your eigenfaces combine the images with the wrong weights: columns of the eigenvector "
    "matrix. In the result of gram_eigenpairs, each u_s is a row."
)
def columns_over_roots(Xc: ndarray, S: int) -> Any:
    eigenvalues, weights = gram_eigenpairs(Xc)
    return (Xc.T @ weights[:, :S] / np.sqrt((len(Xc) - 1) * eigenvalues[:S])).T
