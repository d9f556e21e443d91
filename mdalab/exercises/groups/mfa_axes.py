"""Lab 10, exercise `mfa_axes`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.mfa_divisors import mfa_divisors
from mdalab.exercises.groups.principal_axes import principal_axes
from mdalab.exercises.groups.shared import (
    SAME_EIGENPAIRS,
    centre_columns,
    draw_grouped_matrices,
    standardise_columns,
)


def draw_cases(rng: Generator) -> list[Case]:
    return [(*case, S) for case, S in zip(draw_grouped_matrices(rng), (1, 2, 3, 2), strict=True)]


@lab.exercise(
    draw_cases,
    same=SAME_EIGENPAIRS,
    hints=[
        "The weighted matrix A is X, centred, over mfa_divisors(X, groups).",
        "Those divisors already standardise the columns. Pass A to principal_axes as it is.",
    ],
)
def mfa_axes(X: ndarray, groups: ndarray, S: int) -> tuple[ndarray, ndarray]:
    """X is (n, p), neither centred nor scaled. groups is (p,): the integer label of each column.

    Return (eigenvalues, axes) of the weighted matrix A, as principal_axes does: (S,) and (S, p).
    """
    A = (X - X.mean(axis=0)) / mfa_divisors(X, groups)
    return principal_axes(A, S)


@mfa_axes.alternative
def solve_alternatively(X: ndarray, groups: ndarray, S: int) -> Any:
    values, vectors = np.linalg.eigh(np.cov((X / mfa_divisors(X, groups)).T, ddof=0))
    order = np.argsort(-values)[:S]
    return values[order].tolist(), -vectors[:, order].T


@mfa_axes.mistake(
    "That is the PCA of the standardised columns: the group weights have no effect. Divide by "
    "mfa_divisors; standardising afterwards would remove the weights again."
)
def weights_lost(X: ndarray, groups: ndarray, S: int) -> Any:
    return principal_axes(standardise_columns(X), S)


@mfa_axes.mistake("You did not centre X. Subtract the column means before you divide.")
def not_centred(X: ndarray, groups: ndarray, S: int) -> Any:
    return principal_axes(X / mfa_divisors(X, groups), S)


@mfa_axes.mistake(
    "You divided by the standard deviations twice: mfa_divisors already includes them."
)
def standardised_twice(X: ndarray, groups: ndarray, S: int) -> Any:
    return principal_axes(standardise_columns(X) / mfa_divisors(X, groups), S)


@mfa_axes.mistake("You multiplied by the divisors. Divide by them.")
def multiplied(X: ndarray, groups: ndarray, S: int) -> Any:
    return principal_axes(centre_columns(X) * mfa_divisors(X, groups), S)


@mfa_axes.mistake(
    "Your columns are divided by √λ₁ alone, without their standard deviations. mfa_divisors "
    "includes those only if it is given the unscaled X."
)
def deviations_omitted(X: ndarray, groups: ndarray, S: int) -> Any:
    return principal_axes(centre_columns(X) / mfa_divisors(standardise_columns(X), groups), S)


@mfa_axes.mistake(
    "You divided by the square roots of the divisors. mfa_divisors already takes the root."
)
def root_taken_twice(X: ndarray, groups: ndarray, S: int) -> Any:
    return principal_axes(centre_columns(X) / np.sqrt(mfa_divisors(X, groups)), S)


@mfa_axes.mistake("You subtracted the mean of all the entries. Centre each column: X.mean(axis=0).")
def overall_mean_subtracted(X: ndarray, groups: ndarray, S: int) -> Any:
    return principal_axes((X - X.mean()) / mfa_divisors(X, groups), S)
