"""Lab 06, exercise `shrunk_fit`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.missing_values import lab
from mdalab.exercises.missing_values.noise_variance import noise_variance
from mdalab.exercises.missing_values.pca_fit import pca_fit
from mdalab.exercises.missing_values.shared import decompose_covariance, draw_matrices_and_ranks


def draw_cases(rng: Generator) -> list[Case]:
    return [
        *(
            (*case, rule)
            for case, rule in zip(draw_matrices_and_ranks(rng), ["mean", "dof"] * 2, strict=True)
        ),
        (table(rng, 5, 8), 2, "mean"),
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "Copy your pca_fit. After the SVD, the eigenvalues are d**2 / n.",
        "Pass all of them to noise_variance, with n, p, S and rule.",
        "Use d[:S] * (1 - noise / eigenvalues[:S]) where you used d[:S].",
    ],
)
def shrunk_fit(X: ndarray, S: int, rule: str = "dof") -> ndarray:
    """X is (n, p), with no missing values, not yet centred. rule says how σ² is estimated.

    Return the (n, p) fit from S shrunk components.
    """
    n, p = X.shape
    mean = X.mean(axis=0)
    U, d, K = np.linalg.svd(X - mean, full_matrices=False)
    eigenvalues = d**2 / n
    signal = 1 - noise_variance(eigenvalues, n, p, S, rule) / eigenvalues[:S]
    return mean + (U[:, :S] * d[:S] * signal) @ K[:S]


@shrunk_fit.alternative
def solve_alternatively(X: ndarray, S: int, rule: str = "dof") -> Any:
    eigenvalues, P = decompose_covariance(X)
    noise = noise_variance(eigenvalues, *X.shape, S, rule=rule)
    terms = [(1 - noise / eigenvalues[s]) * np.outer(P[:, s], P[:, s]) for s in range(S)]
    return X.mean(0) + (X - X.mean(0)) @ sum(terms)


def _reconstruct_scaled(X: ndarray, factors: Any) -> ndarray:
    """X from its first len(factors) components, each multiplied by its factor."""
    S = len(factors)
    U, d, K = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return X.mean(axis=0) + U[:, :S] * (d[:S] * factors) @ K[:S]


def _compute_eigenvalues(X: ndarray) -> ndarray:
    return np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2 / len(X)


def _compute_noise_proportions(X: ndarray, S: int, rule: str) -> ndarray:
    """σ² / λ for the kept components."""
    eigenvalues = _compute_eigenvalues(X)
    return noise_variance(eigenvalues, X.shape[0], X.shape[1], S, rule) / eigenvalues[:S]


@shrunk_fit.mistake("That is the plain PCA fit. Multiply each d[s] by its factor (λ − σ²) / λ.")
def not_shrunk(X: ndarray, S: int, rule: str = "dof") -> ndarray:
    return pca_fit(X, S)


@shrunk_fit.mistake(
    "You multiplied by σ² / λ, the proportion that is noise. Keep the rest: 1 − σ² / λ."
)
def noise_kept(X: ndarray, S: int, rule: str = "dof") -> ndarray:
    return _reconstruct_scaled(X, _compute_noise_proportions(X, S, rule))


@shrunk_fit.mistake("You used the singular values as eigenvalues. The eigenvalues are d**2 / n.")
def singular_for_eigen(X: ndarray, S: int, rule: str = "dof") -> ndarray:
    d = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    return _reconstruct_scaled(X, 1 - noise_variance(d, X.shape[0], X.shape[1], S, rule) / d[:S])


@shrunk_fit.mistake(
    "You gave noise_variance only the kept eigenvalues. It needs the dropped ones: pass them all."
)
def kept_eigenvalues_only(X: ndarray, S: int, rule: str = "dof") -> ndarray:
    kept = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)[:S] ** 2 / len(X)
    return _reconstruct_scaled(X, 1 - noise_variance(kept, X.shape[0], X.shape[1], S, rule) / kept)


@shrunk_fit.mistake(
    "Your factors use σ⁴ in place of σ². noise_variance returns σ², which is already a square."
)
def noise_squared(X: ndarray, S: int, rule: str = "dof") -> ndarray:
    eigenvalues = _compute_eigenvalues(X)
    noise = noise_variance(eigenvalues, X.shape[0], X.shape[1], S, rule)
    return _reconstruct_scaled(X, 1 - noise**2 / eigenvalues[:S])


@shrunk_fit.mistake(
    'Your result always follows the "dof" rule, the default of noise_variance. Check that `rule` '
    "is passed on to it."
)
def rule_not_passed(X: ndarray, S: int, rule: str = "dof") -> ndarray:
    return shrunk_fit(X, S)


@shrunk_fit.mistake(
    "You shrank the eigenvalue and then took its root. The factor multiplies d[s] itself."
)
def root_of_factor(X: ndarray, S: int, rule: str = "dof") -> ndarray:
    return _reconstruct_scaled(X, np.sqrt(1 - _compute_noise_proportions(X, S, rule)))


@shrunk_fit.mistake(
    "The shrunk fit is centred on zero. Add back the column means of the original X. (Once X is "
    "centred, its means are 0.)"
)
def shrunk_without_mean(X: ndarray, S: int, rule: str = "dof") -> ndarray:
    return shrunk_fit(X, S, rule) - X.mean(axis=0)


@shrunk_fit.mistake(
    "You took p to be the number of eigenvalues, but a wide matrix lists fewer. p is X.shape[1]."
)
def p_from_eigenvalues(X: ndarray, S: int, rule: str = "dof") -> Any:
    eigenvalues = _compute_eigenvalues(X)
    noise = noise_variance(eigenvalues, len(X), len(eigenvalues), S, rule)
    return _reconstruct_scaled(X, 1 - noise / eigenvalues[:S])


@shrunk_fit.mistake(
    "You gave noise_variance p before n. The order is (eigenvalues, n, p, S, rule)."
)
def sizes_swapped(X: ndarray, S: int, rule: str = "dof") -> Any:
    eigenvalues = _compute_eigenvalues(X)
    noise = noise_variance(eigenvalues, X.shape[1], len(X), S, rule)
    return _reconstruct_scaled(X, 1 - noise / eigenvalues[:S])


@shrunk_fit.mistake(
    "You gave noise_variance the singular values. It takes the eigenvalues, d**2 / n."
)
def noise_of_singular_values(X: ndarray, S: int, rule: str = "dof") -> Any:
    d = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    noise = noise_variance(d, X.shape[0], X.shape[1], S, rule)
    return _reconstruct_scaled(X, 1 - noise / (d[:S] ** 2 / len(X)))


@shrunk_fit.mistake("The factors replaced the singular values. Use both: d[:S] times the factors.")
def factor_for_singular_value(X: ndarray, S: int, rule: str = "dof") -> Any:
    d = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    return _reconstruct_scaled(X, (1 - _compute_noise_proportions(X, S, rule)) / d[:S])
