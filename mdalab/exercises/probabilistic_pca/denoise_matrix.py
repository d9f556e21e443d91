"""Lab 11, exercise `denoise_matrix`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.build_covariance import build_covariance
from mdalab.exercises.probabilistic_pca.fit_ppca import fit_ppca
from mdalab.exercises.probabilistic_pca.shared import compute_scatter
from mdalab.exercises.steps import compute_eigenpairs


def draw_cases(rng: Generator) -> list[Case]:
    return [(table(rng, n, p), S) for n, p, S in [(5, 3, 1), (7, 4, 2), (10, 5, 2), (9, 5, 3)]]


@lab.exercise(
    draw_cases,
    hints=[
        "Get W and σ² from fit_ppca, and Σ from build_covariance.",
        "The rows of X are observations, so transpose the formula: the centred matrix is "
        "multiplied on the right by Σ⁻¹WWᵀ.",
        "Subtract the column means first, and add them back last.",
    ],
)
def denoise_matrix(X: ndarray, S: int) -> ndarray:
    """X is (n, p), complete and not centred, with n > p > S.

    Return (n, p): the posterior mean of each row's signal, in the units of X, under the
    maximum likelihood fit with S components.
    """
    W, sigma2 = fit_ppca(X, S)
    mu = X.mean(axis=0)
    return mu + (X - mu) @ np.linalg.solve(build_covariance(W, sigma2), W @ W.T)


@denoise_matrix.alternative
def solve_alternatively(X: ndarray, S: int) -> Any:
    U, singular_values, K = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    factors = 1 - np.mean(singular_values[S:] ** 2) / singular_values[:S] ** 2
    return X.mean(axis=0) + U[:, :S] * (singular_values[:S] * factors) @ K[:S]


@denoise_matrix.mistake("That is the truncated PCA. Multiply component s by (λ_s − σ²)/λ_s.")
def omit_shrinkage(X: ndarray, S: int) -> Any:
    K = compute_eigenpairs(compute_scatter(X), S)[1]
    return X.mean(axis=0) + (X - X.mean(axis=0)) @ K.T @ K


@denoise_matrix.mistake(
    "Your result is centred. Add back the column means of the original X. (Once X is centred, its "
    "means are 0.)"
)
def omit_mean(X: ndarray, S: int) -> Any:
    return denoise_matrix(X, S) - X.mean(axis=0)


@denoise_matrix.mistake(
    "You multiplied X itself. Subtract the column means first, so that the rows shrink towards μ."
)
def shrink_uncentred_rows(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    return X.mean(axis=0) + X @ np.linalg.solve(build_covariance(W, sigma2), W @ W.T)


@denoise_matrix.mistake("You multiplied by WWᵀ alone. The formula also has Σ⁻¹.")
def omit_inverse(X: ndarray, S: int) -> Any:
    W = fit_ppca(X, S)[0]
    return X.mean(axis=0) + (X - X.mean(axis=0)) @ W @ W.T


@denoise_matrix.mistake(
    "You shrank the rows towards 0. Subtract the column means first, and add them back last."
)
def shrink_towards_origin(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    return X @ np.linalg.solve(build_covariance(W, sigma2), W @ W.T)


@denoise_matrix.mistake("You multiplied by Σ. The formula has its inverse.")
def multiply_by_covariance(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    mu = X.mean(axis=0)
    return mu + (X - mu) @ build_covariance(W, sigma2) @ W @ W.T


@denoise_matrix.mistake(
    "Σ is inverted entry by entry, as dividing by it does. Multiply by the matrix inverse, "
    "np.linalg.inv(Sigma)."
)
def divide_elementwise(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    mu = X.mean(axis=0)
    return mu + (X - mu) @ (W @ W.T / build_covariance(W, sigma2))


@denoise_matrix.mistake(
    "You used the columns of W as the axes v_s. Divide each by its length: the axes are unit "
    "vectors."
)
def use_loadings_as_axes(X: ndarray, S: int) -> Any:
    W, sigma2 = fit_ppca(X, S)
    mu = X.mean(axis=0)
    signal_variances = (W**2).sum(axis=0)
    return mu + (X - mu) @ W * (signal_variances / (signal_variances + sigma2)) @ W.T


@denoise_matrix.mistake(
    "Your deviations from the mean are (n − 1) / n times what they should be. That happens when Σ "
    "has divisor n − 1, as in np.cov. Use the model's Σ, from build_covariance."
)
def use_sample_covariance(X: ndarray, S: int) -> Any:
    mu = X.mean(axis=0)
    return mu + (denoise_matrix(X, S) - mu) * (len(X) - 1) / len(X)
