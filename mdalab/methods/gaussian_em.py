"""Fit a Gaussian with a shrunk full covariance to incomplete data, by the EM algorithm."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._batching import split_batches
from mdalab.methods._convergence import warn_unless_converged
from mdalab.methods._parallel import limit_blas_threads
from mdalab.methods._validation import Array
from mdalab.methods.data_augmentation import RIDGE

MAX_COLUMN_COUNT = 500
TOLERANCE = 0.01  # on the imputed values and the residual deviations, in standard deviations
MAX_ITERATIONS = 200
PRIOR_WEIGHTS = (1, 4, 16, 64, 256, 1024)  # the last leaves Σ nearly diagonal
VALIDATION_PROPORTION = 0.1
MIN_VALIDATION_COUNT = 30


def fit_gaussian_imputer(X: Array) -> GaussianImputer:
    """Standardise `X`, (n, p), with NaN for missing values, choose the shrinkage, and run EM."""
    if X.shape[1] > MAX_COLUMN_COUNT:
        raise ValueError(
            f"X has {X.shape[1]:,} columns, and the limit for a full covariance is "
            f"{MAX_COLUMN_COUNT:,}. Set n_components to fit a model of low rank."
        )
    is_constant = np.nanmin(X, axis=0) == np.nanmax(X, axis=0)
    centre = np.where(is_constant, np.nanmax(X, axis=0), np.nanmean(X, axis=0))
    scale = np.nanstd(X[:, ~is_constant], axis=0)
    Z = (X - centre)[:, ~is_constant] / scale
    with limit_blas_threads():  # the matrices are too small to gain from threads
        prior_weight = choose_prior_weight(Z)
        fit = fit_gaussian(Z, prior_weight)
    warn_unless_converged(fit.converged, "Drop the columns that are mostly missing.")
    return GaussianImputer(~is_constant, centre, scale, fit.mean, fit.precision, prior_weight)


class GaussianImputer(NamedTuple):
    """A Gaussian model of the q columns that are not constant, in standardised units."""

    is_modelled: NDArray[np.bool_]  # (p,)
    centre: Array  # (p,)
    scale: Array  # (q,)
    mean: Array  # (q,)
    precision: Array  # (q, q)
    prior_weight: float

    def transform(self, X: Array) -> Array:
        """Replace each NaN of `X`, (m, p), by its mean given the observed entries of its row."""
        Z = (X - self.centre)[:, self.is_modelled] / self.scale
        deviations = np.zeros(X.shape)
        deviations[:, self.is_modelled] = (
            compute_expectations(Z, self.mean, self.precision)[0] * self.scale
        )
        return np.where(np.isnan(X), self.centre + deviations, X)


def fit_gaussian(Z: Array, prior_weight: float) -> GaussianFit:
    """Estimate μ and P = Σ⁻¹ from the standardised `Z`, (n, p), with NaN for missing values.

    The E-step gives the expected scatter matrix. With w = `prior_weight`, the M-step is
    Σ = (scatter + w · diag ψ) / (n + w · p). Here ψ_j = (p + 2) / (P_jj + 1), its conditional mean
    in data_augmentation.py, so a column that the others predict well is shrunk little.
    """
    n, p = Z.shape
    missing_mask = np.isnan(Z)
    completed = np.where(missing_mask, 0, Z)
    missing_scatter, psi = np.zeros((p, p)), np.ones(p)
    for _ in range(MAX_ITERATIONS):
        mean = completed.mean(axis=0)
        centred = completed - mean
        scatter = centred.T @ centred + missing_scatter + np.diag(prior_weight * psi + n * RIDGE)
        precision = (n + prior_weight * p) * np.linalg.inv(scatter)
        previous_psi, psi = psi, (p + 2) / (np.diag(precision) + 1)

        previous = completed
        completed, missing_scatter = compute_expectations(Z, mean, precision)
        change = np.linalg.norm(completed - previous) / np.sqrt(missing_mask.sum() + 1)
        deviation_changes = (np.sqrt(psi) - np.sqrt(previous_psi)) / np.sqrt(p + 2)
        if change <= TOLERANCE and (abs(deviation_changes) <= TOLERANCE).all():
            return GaussianFit(mean, precision, completed, converged=True)
    return GaussianFit(mean, precision, completed, converged=False)


class GaussianFit(NamedTuple):
    mean: Array  # (p,)
    precision: Array  # (p, p)
    completed: Array  # (n, p): with the conditional means
    converged: bool


def choose_prior_weight(Z: Array) -> float:
    """Hide a tenth of the observed entries, and raise the weight while their error falls."""
    rng = np.random.default_rng(0)
    hidden_mask = ~np.isnan(Z) & (rng.random(Z.shape) < VALIDATION_PROPORTION)
    best_weight, best_error = PRIOR_WEIGHTS[0], np.inf
    if hidden_mask.sum() < MIN_VALIDATION_COUNT:
        return best_weight
    for weight in PRIOR_WEIGHTS:
        completed = fit_gaussian(np.where(hidden_mask, np.nan, Z), weight).completed
        error = np.sum((completed - Z)[hidden_mask] ** 2)
        if error >= best_error:
            break
        best_weight, best_error = weight, error
    return best_weight


def compute_expectations(Z: Array, mean: Array, precision: Array) -> tuple[Array, Array]:
    """The E-step: `Z` with conditional means for NaN, and the sum of conditional covariances.

    It is `data_augmentation.compute_conditional` for every row, in batches of rows that have the
    same number of missing entries.
    """
    p = len(mean)
    missing_mask = np.isnan(Z)
    counts = missing_mask.sum(axis=1)
    gradients = np.where(missing_mask, 0, Z - mean) @ precision
    completed, missing_scatter = Z.copy(), np.zeros(p * p)
    for count in np.unique(counts[counts > 0]):
        group = np.flatnonzero(counts == count)
        for batch in split_batches(len(group), count**2):
            rows = group[batch, None]
            columns = np.nonzero(missing_mask[group[batch]])[1].reshape(-1, count)
            indices = columns[:, :, None] * p + columns[:, None, :]
            covariances = np.linalg.inv(precision.take(indices))
            completed[rows, columns] = mean[columns] - np.matvec(
                covariances, gradients[rows, columns]
            )
            missing_scatter += np.bincount(indices.ravel(), covariances.ravel(), p * p)
    return completed, missing_scatter.reshape(p, p)
