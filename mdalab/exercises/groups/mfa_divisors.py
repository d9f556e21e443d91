"""Lab 10, exercise `mfa_divisors`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.principal_axes import principal_axes
from mdalab.exercises.groups.shared import (
    centre_columns,
    draw_grouped_matrices,
)


def draw_cases(rng: Generator) -> list[Case]:
    return list(draw_grouped_matrices(rng))


@lab.exercise(
    draw_cases,
    hints=[
        "Standardise X first. X.std(axis=0) has divisor n.",
        "For each label, principal_axes(Z[:, groups == label], 1) gives the group's λ₁.",
        "Start from the standard deviations, and multiply those of each group by its √λ₁.",
    ],
)
def mfa_divisors(X: ndarray, groups: ndarray) -> ndarray:
    """X is (n, p), neither centred nor scaled. groups is (p,): the integer label of each column.

    Return (p,), in the order of X's columns: each column's standard deviation, times the square
    root of the first eigenvalue of its standardised group. Both have divisor n.
    """
    divisors = X.std(axis=0)
    Z = (X - X.mean(axis=0)) / divisors
    for label in np.unique(groups):
        eigenvalues, _ = principal_axes(Z[:, groups == label], 1)
        divisors[groups == label] *= np.sqrt(eigenvalues[0])
    return divisors


@mfa_divisors.alternative
def solve_alternatively(X: ndarray, groups: ndarray) -> Any:
    correlations = np.corrcoef(X.T)
    blocks = [correlations[groups == label][:, groups == label] for label in groups]
    return [
        np.sqrt(x.var() * np.linalg.norm(block, 2)) for x, block in zip(X.T, blocks, strict=True)
    ]


def _compute_group_norms(Z: ndarray, groups: ndarray) -> ndarray:
    """Return, for each column, the first singular value of its group of Z / √n."""
    return np.array([np.linalg.norm(Z[:, groups == label], 2) for label in groups]) / len(Z) ** 0.5


@mfa_divisors.mistake("You multiplied by λ₁. A variance is a square, so the divisor takes √λ₁.")
def no_root(X: ndarray, groups: ndarray) -> Any:
    return mfa_divisors(X, groups) ** 2 / X.std(axis=0)


@mfa_divisors.mistake("That is √λ₁ alone. Multiply it by each column's standard deviation.")
def deviations_omitted(X: ndarray, groups: ndarray) -> Any:
    return mfa_divisors(X, groups) / X.std(axis=0)


@mfa_divisors.mistake(
    "You took λ₁ from the group in its original units. Standardise its columns first."
)
def group_not_standardised(X: ndarray, groups: ndarray) -> Any:
    return X.std(axis=0) * _compute_group_norms(centre_columns(X), groups)


@mfa_divisors.mistake(
    "You took λ₁ from columns that were scaled but not centred. Subtract their means too."
)
def group_not_centred(X: ndarray, groups: ndarray) -> Any:
    return X.std(axis=0) * _compute_group_norms(X / X.std(axis=0), groups)


@mfa_divisors.mistake(
    "Your divisors are √n times too large. λ₁ is the squared singular value divided by n."
)
def singular_value_unscaled(X: ndarray, groups: ndarray) -> Any:
    return mfa_divisors(X, groups) * np.sqrt(len(X))


@mfa_divisors.mistake(
    "Your divisors are √(n / (n − 1)) times too large: one of the variances has divisor n − 1, as "
    "in np.cov. Use n throughout."
)
def divided_by_n_minus_1(X: ndarray, groups: ndarray) -> Any:
    return mfa_divisors(X, groups) * np.sqrt(len(X) / (len(X) - 1))


@mfa_divisors.mistake(
    "You used the number of columns in the group. MFA uses the group's first eigenvalue."
)
def column_counts(X: ndarray, groups: ndarray) -> Any:
    return X.std(axis=0) * np.sqrt([np.sum(groups == label) for label in groups])


@mfa_divisors.mistake("You used the first eigenvalue of the whole matrix. Each group has its own.")
def one_eigenvalue_for_all(X: ndarray, groups: ndarray) -> Any:
    return mfa_divisors(X, np.zeros_like(groups))


@mfa_divisors.mistake(
    "The values are right, but you listed them group by group. Keep the order of X's columns."
)
def sorted_by_group(X: ndarray, groups: ndarray) -> Any:
    return mfa_divisors(X, groups)[np.argsort(groups, kind="stable")]


@mfa_divisors.mistake(
    "You divided the standard deviations by √λ₁. The result is itself a divisor, so multiply."
)
def root_divides(X: ndarray, groups: ndarray) -> Any:
    return X.var(axis=0) / mfa_divisors(X, groups)


@mfa_divisors.mistake(
    "You used each group's smallest eigenvalue. np.linalg.eigh and eigvalsh list the largest last."
)
def smallest_eigenvalue(X: ndarray, groups: ndarray) -> Any:
    correlations = np.corrcoef(X.T)
    blocks = [correlations[groups == label][:, groups == label] for label in groups]
    return X.std(axis=0) * np.sqrt([np.linalg.eigvalsh(block)[0] for block in blocks])


@mfa_divisors.mistake(
    "You listed the √λ₁ group by group, but a group's columns need not be adjacent. Select them "
    "with groups == label."
)
def roots_sorted_by_group(X: ndarray, groups: ndarray) -> Any:
    roots = mfa_divisors(X, groups) / X.std(axis=0)
    return X.std(axis=0) * roots[np.argsort(groups)]
