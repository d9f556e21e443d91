"""Lab 11, exercise `fit_ppca`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, columns_up_to_sign, each, ignore_value
from mdalab.exercises.cases import table
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.shared import compute_scatter
from mdalab.exercises.steps import compute_eigenpairs

# A wrong σ² identifies the mistake, and may make W NaN or complex.
SAME_NOISE_VARIANCE = each(W=ignore_value, sigma2=close())


def draw_cases(rng: Generator) -> list[Case]:
    return [(table(rng, n, p), S) for n, p, S in [(5, 3, 1), (7, 4, 2), (10, 5, 2), (9, 5, 3)]]


@lab.exercise(
    draw_cases,
    same=each(W=columns_up_to_sign(), sigma2=close()),
    hints=[
        "np.cov(X, rowvar=False, ddof=0) has divisor n. np.linalg.eigh returns the smallest "
        "eigenvalue first, and the eigenvectors as columns.",
        "After you reverse the order, the discarded eigenvalues are eigenvalues[S:].",
        "V[:, :S] * lengths multiplies column s by lengths[s].",
    ],
)
def fit_ppca(X: ndarray, S: int) -> tuple[ndarray, float]:
    """X is (n, p), complete and not centred, with n > p > S. Eigenvalues have divisor n.

    Return (W, sigma2). W is (p, S), with the largest component first, and each of its columns
    may have either sign. sigma2 is one number, the noise variance σ².
    """
    eigenvalues, V = np.linalg.eigh(np.cov(X, rowvar=False, ddof=0))
    eigenvalues, V = eigenvalues[::-1], V[:, ::-1]
    sigma2 = eigenvalues[S:].mean()
    return V[:, :S] * np.sqrt(eigenvalues[:S] - sigma2), sigma2


@fit_ppca.alternative
def solve_alternatively(X: ndarray, S: int) -> Any:
    _, singular_values, K = np.linalg.svd(X - X.mean(axis=0))
    eigenvalues = singular_values**2 / len(X)
    sigma2 = sum(eigenvalues[S:]) / (X.shape[1] - S)
    return [-K[:S].T @ np.diag((eigenvalues[:S] - sigma2) ** 0.5), sigma2]


@fit_ppca.mistake(
    "Your eigenvalues have divisor n − 1. Maximum likelihood divides by n: give np.cov ddof=0."
)
def divide_by_n_minus_1(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    ratio = len(X) / (len(X) - 1)
    return W * np.sqrt(ratio), sigma2 * ratio


@fit_ppca.mistake("Your columns have length √λ. Part of λ is noise, so the length is √(λ − σ²).")
def leave_noise_in_loadings(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    return W * np.sqrt(1 + sigma2 / (W**2).sum(axis=0)), sigma2


@fit_ppca.mistake("Your columns have length λ − σ², which is a variance. Take its square root.")
def omit_square_root(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    return W * np.linalg.norm(W, axis=0), sigma2


@fit_ppca.mistake("Your columns are unit eigenvectors. Multiply each by √(λ − σ²).")
def return_unit_axes(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    return W / np.linalg.norm(W, axis=0), sigma2


@fit_ppca.mistake("Your second result is σ. Return the variance σ², with no square root.")
def return_standard_deviation(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    return W, np.sqrt(sigma2)


@fit_ppca.mistake("You divided the sum of the discarded eigenvalues by p. There are p − S of them.")
def average_over_all_dimensions(X: ndarray, S: int) -> Any:
    eigenvalues, K = compute_eigenpairs(compute_scatter(X) / len(X))
    sigma2 = eigenvalues[S:].sum() / X.shape[1]
    return K[:S].T * np.sqrt(eigenvalues[:S] - sigma2), sigma2


@fit_ppca.mistake(
    "Your eigenvalues are n times too large. Divide the centred XᵀX, or its squared singular "
    "values, by n."
)
def omit_divisor(X: ndarray, S: int) -> Any:
    return fit_ppca(X * np.sqrt(len(X)), S)


@fit_ppca.mistake(
    "X is not centred. Subtract the column means before you form the covariance matrix."
)
def omit_centring(X: ndarray, S: int) -> Any:
    eigenvalues, K = compute_eigenpairs(X.T @ X / len(X))
    sigma2 = eigenvalues[S:].mean()
    return K[:S].T * np.sqrt(eigenvalues[:S] - sigma2), sigma2


@fit_ppca.mistake("You standardised the columns. Only centre them: W and σ² are in the units of X.")
def standardise_columns(X: ndarray, S: int) -> Any:
    return fit_ppca(X / X.std(axis=0), S)


@fit_ppca.mistake(
    "Your σ² is the sum of the discarded eigenvalues. Take their mean.",
    same=SAME_NOISE_VARIANCE,
)
def sum_discarded_eigenvalues(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    return W, sigma2 * (X.shape[1] - S)


@fit_ppca.mistake(
    "Your σ² leaves out the first discarded eigenvalue. Python counts from 0, so s > S is "
    "eigenvalues[S:].",
    same=SAME_NOISE_VARIANCE,
)
def skip_discarded_eigenvalue(X: ndarray, S: int) -> Any:
    eigenvalues = compute_eigenpairs(compute_scatter(X) / len(X))[0]
    return fit_ppca(X, S)[0], eigenvalues[S + 1 :].mean()


@fit_ppca.mistake(
    "Your σ² includes the last retained eigenvalue. The discarded ones are eigenvalues[S:].",
    same=SAME_NOISE_VARIANCE,
)
def include_retained_eigenvalue(X: ndarray, S: int) -> Any:
    eigenvalues = compute_eigenpairs(compute_scatter(X) / len(X))[0]
    return fit_ppca(X, S)[0], eigenvalues[S - 1 :].mean()


@fit_ppca.mistake(
    "You kept the smallest eigenvalues. np.linalg.eigh sorts them in ascending order: reverse the "
    "eigenvalues and the columns of V.",
    same=SAME_NOISE_VARIANCE,
)
def use_ascending_order(X: ndarray, S: int) -> Any:
    eigenvalues = compute_eigenpairs(compute_scatter(X) / len(X))[0]
    return fit_ppca(X, S)[0], eigenvalues[:-S].mean()


@fit_ppca.mistake(
    "You reversed the eigenvalues but not the eigenvectors. Reverse those too: V[:, ::-1]."
)
def reverse_eigenvalues_only(X: ndarray, S: int) -> Any:
    V = np.linalg.eigh(compute_scatter(X))[1]
    W, sigma2 = fit_ppca(X, S)
    return V[:, :S] * np.linalg.norm(W, axis=0), sigma2


@fit_ppca.mistake(
    "The entries within each eigenvector are reversed, but the order of the eigenvectors is not. "
    "They are the columns of eigh's V: use V[:, ::-1], not V[::-1]."
)
def reverse_rows(X: ndarray, S: int) -> Any:
    V = np.linalg.eigh(compute_scatter(X))[1]
    W, sigma2 = fit_ppca(X, S)
    return V[::-1, :S] * np.linalg.norm(W, axis=0), sigma2


@fit_ppca.mistake(
    "You used the singular values unsquared. The eigenvalues are their squares, divided by n.",
    same=SAME_NOISE_VARIANCE,
)
def use_singular_values(X: ndarray, S: int) -> Any:
    singular_values = np.linalg.svdvals(X - X.mean(axis=0))
    return fit_ppca(X, S)[0], singular_values[S:].mean() / len(X)


@fit_ppca.mistake(
    "Your results are in the wrong order. Return W first, then sigma2.",
    same=each(sigma2=close(), W=columns_up_to_sign()),
)
def swap_results(X: ndarray, S: int) -> Any:
    return fit_ppca(X, S)[::-1]
