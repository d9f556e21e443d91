"""Lab 03, exercise `pca_scores`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import columns_up_to_sign
from mdalab.exercises.cases import table
from mdalab.exercises.wine import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (table(rng, n, p), table(rng, max(m, 2), p)[:m], S)
        for n, m, p, S in [(5, 3, 3, 2), (7, 1, 4, 1), (8, 6, 4, 3), (9, 7, 5, 5)]
    ]


@lab.exercise(
    draw_cases,
    same=columns_up_to_sign(),
    hints=[
        "The mean and the axes both come from Z_train. Z_new is only shifted and projected.",
        "np.linalg.eigh(np.cov(Z_train, rowvar=False)) gives the axes as columns, with the "
        "smallest eigenvalue first.",
        "Reverse the columns with [:, ::-1] and keep the first S. That is P, and T = (Z_new − μ) P.",
    ],
)
def pca_scores(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    """Z_train is (n, p) and Z_new is (m, p), both already scaled. S is between 1 and p.

    Return (m, S): the scores of Z_new, using the mean and the first S axes of Z_train.
    """
    _, columns = np.linalg.eigh(np.cov(Z_train, rowvar=False))
    P = columns[:, ::-1][:, :S]
    return (Z_new - Z_train.mean(axis=0)) @ P


@pca_scores.alternative
def solve_alternatively(Z_train: ndarray, Z_new: ndarray, S: int) -> Any:
    mean = Z_train.mean(axis=0)
    K = -np.linalg.svd(Z_train - mean)[2][:S]
    return [K @ (z - mean) for z in Z_new]


def _compute_axes(Z: ndarray) -> ndarray:
    return np.linalg.eigh(np.cov(Z, rowvar=False))[1].T[::-1]


@pca_scores.mistake(
    "You centred Z_new on its own mean. New rows are measured from the mean of Z_train."
)
def centred_on_itself(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    return (Z_new - Z_new.mean(axis=0)) @ _compute_axes(Z_train)[:S].T


@pca_scores.mistake("Z_new was not centred. Subtract the mean of Z_train before you project.")
def not_centred(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    return Z_new @ _compute_axes(Z_train)[:S].T


@pca_scores.mistake(
    "You kept the axes of the smallest eigenvalues, which eigh puts first. Reverse the order."
)
def smallest_axes(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    return (Z_new - Z_train.mean(axis=0)) @ _compute_axes(Z_train)[::-1][:S].T


@pca_scores.mistake("You have the right S axes, but backwards. Put the largest eigenvalue's first.")
def axes_backwards(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    return (Z_new - Z_train.mean(axis=0)) @ _compute_axes(Z_train)[:S][::-1].T


@pca_scores.mistake("You returned all p scores. Keep only the first S.")
def all_scores(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    return (Z_new - Z_train.mean(axis=0)) @ _compute_axes(Z_train).T


@pca_scores.mistake("Those are the scores of the training rows. Project Z_new.")
def training_scores(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    return (Z_train - Z_train.mean(axis=0)) @ _compute_axes(Z_train)[:S].T


@pca_scores.mistake("You took rows of eigh's result for the axes. Its eigenvectors are columns.")
def rows_of_eigh(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    columns = np.linalg.eigh(np.cov(Z_train, rowvar=False))[1]
    return (Z_new - Z_train.mean(axis=0)) @ columns[::-1][:S].T


@pca_scores.mistake(
    "The entries within each axis are reversed, but the order of the axes is not. eigh returns "
    "them as columns: use [:, ::-1], not [::-1]."
)
def rows_reversed(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    columns = np.linalg.eigh(np.cov(Z_train, rowvar=False))[1]
    return (Z_new - Z_train.mean(axis=0)) @ columns[::-1][:, :S]


@pca_scores.mistake(
    "Your axes come from a covariance matrix of the rows, but our variables are columns. np.cov "
    "does that unless you give it rowvar=False."
)
def rows_as_variables(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    return (Z_new - Z_train.mean(axis=0)) @ _compute_axes(Z_train.T)[:S].T


@pca_scores.mistake(
    "Your axes come from the uncentred matrix. Centre Z_train first, or use np.cov."
)
def uncentred_axes(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    return (Z_new - Z_train.mean(axis=0)) @ np.linalg.svd(Z_train)[2][:S].T


@pca_scores.mistake("Your axes come from Z_new. Find them from Z_train, and only project Z_new.")
def axes_of_new_rows(Z_train: ndarray, Z_new: ndarray, S: int) -> ndarray:
    return (Z_new - Z_train.mean(axis=0)) @ _compute_axes(Z_new)[:S].T


@pca_scores.mistake(
    "Your axes belong to the S smallest eigenvalues. That happens when eigh's columns are cut to "
    "S before they are reversed: reverse first, then keep S."
)
def cut_then_reversed(Z_train: ndarray, Z_new: ndarray, S: int) -> Any:
    return (Z_new - Z_train.mean(axis=0)) @ _compute_axes(Z_train)[-S:].T
