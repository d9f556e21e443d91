"""Iterative PCA as in lab 06: fit S shrunk components, refill the missing entries, and repeat.

This is the loop that `accelerate=False` runs. `_batched_imputation` reaches the same fixed point
in fewer and cheaper steps. PCA, MCA and mixed data differ only in their `LowRankModel`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from mdalab.methods._convergence import ConvergenceMonitor
from mdalab.methods._progress import track_progress
from mdalab.methods._validation import Array

TOLERANCE = 1e-4  # distance to the fixed point, in column standard deviations
MAX_ITERATIONS = 1000
MIN_VARIANCE = 1e-12  # variances are of order 1, because callers standardise X first


def impute_iteratively(
    X: Array,
    fit: Callable[[Array], Array],
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
) -> IterationResult:
    """Complete X, (n, p), whose missing entries are NaN.

    `fit` maps a complete matrix to its fitted values, as `LowRankModel.approximate` does.
    """
    missing_mask = np.isnan(X)
    completed = np.where(missing_mask, np.nanmean(X, axis=0), X)
    monitor = ConvergenceMonitor(X, tolerance)
    for _ in track_progress(range(max_iterations), "Imputing", open_ended=True):
        fitted = fit(completed)
        monitor.record_change(fitted[missing_mask] - completed[missing_mask])
        completed = np.where(missing_mask, fitted, X)
        if monitor.converged:
            break
    return IterationResult(completed, monitor.converged, np.array(monitor.history))


@dataclass(frozen=True, eq=False)
class IterationResult:
    completed: Array  # (n, p)
    converged: bool
    history: Array  # the largest change of an imputed value at each step, in standard deviations


# (X, column means, column variances) -> the divisor of each centred column
type ScaleRule = Callable[[Array, Array, Array], Array]
# (descending eigenvalues, n, p, S) -> σ², with a last axis of length 1
type NoiseRule = Callable[[Array, int, int, int], Array]


@dataclass(frozen=True)
class LowRankModel:
    """What to fit. Both rules must also accept a batch: leading axes on every array."""

    n_components: int
    get_scales: ScaleRule
    estimate_noise: NoiseRule

    def fit(self, X: Array) -> LowRankFit:
        """The PCA of a complete matrix, (n, p), with component s multiplied by (λ_s − σ²) / λ_s."""
        (n, p), S = X.shape, self.n_components
        mean = X.mean(axis=0)
        scales = self.get_scales(X, mean, X.var(axis=0))
        _, singular_values, Vt = np.linalg.svd((X - mean) / scales, full_matrices=False)
        eigenvalues = singular_values**2 / n
        noise = self.estimate_noise(eigenvalues, n, p, S)
        return LowRankFit(mean, scales, Vt[:S].copy(), compute_shrinkage(eigenvalues[:S], noise))

    def approximate(self, X: Array) -> Array:
        """The fitted values of a complete matrix, (n, p)."""
        return self.fit(X).reconstruct(X)


@dataclass(frozen=True, eq=False)
class LowRankFit:
    """The parameters of a fitted `LowRankModel`."""

    mean: Array  #: (p,)
    scales: Array  #: (p,)
    components: Array  #: (S, p): the unit axes of (X − mean) / scales, one a row
    shrinkage: Array  #: (S,): (λ_s − σ²) / λ_s

    def reconstruct(self, X: Array) -> Array:
        """Project complete rows, (m, p), on the axes, shrink their scores, and map them back."""
        scores = (X - self.mean) / self.scales @ self.components.T
        return (scores * self.shrinkage) @ self.components * self.scales + self.mean


def compute_shrinkage(eigenvalues: Array, noise: Array) -> Array:
    """(λ − σ²) / λ: the proportion of each component's variance that is signal."""
    return 1.0 - noise / (eigenvalues + 1e-300)  # avoids 0 / 0 in a matrix of lower rank


def get_standard_deviations(X: Array, mean: Array, variance: Array) -> Array:
    """The scales of a standardised PCA."""
    return np.sqrt(np.maximum(variance, MIN_VARIANCE))


def get_unit_scales(X: Array, mean: Array, variance: Array) -> Array:
    """The scales of a PCA in the columns' units."""
    return np.ones_like(variance)


def estimate_mean_noise(eigenvalues: Array, n: int, p: int, S: int) -> Array:
    """σ² as the mean of the p − S discarded eigenvalues."""
    return eigenvalues[..., S:].sum(axis=-1, keepdims=True) / (p - S)


def estimate_dof_noise(eigenvalues: Array, n: int, p: int, S: int) -> Array:
    """σ² corrected for the degrees of freedom of the fit, and at most λ_{S+1}."""
    discarded = eigenvalues[..., S:].sum(axis=-1, keepdims=True)
    noise = discarded * (n * p / (min(p, n - 1) * (n - 1 - S) * (p - S)))
    return np.minimum(noise, eigenvalues[..., S : S + 1])


def assume_no_noise(eigenvalues: Array, n: int, p: int, S: int) -> Array:
    """σ² = 0, so that nothing is shrunk: the EM algorithm."""
    return np.zeros_like(eigenvalues[..., :1])


def make_pca_model(
    n_components: int, scale: bool = True, estimate_noise: NoiseRule = estimate_dof_noise
) -> LowRankModel:
    """The model of a numeric matrix."""
    get_scales = get_standard_deviations if scale else get_unit_scales
    return LowRankModel(n_components, get_scales, estimate_noise)


def count_parameters(n: int, p: int, S: int) -> int:
    """The number of free parameters in a centred fit of rank S: the trace of its smoother."""
    return p + S * (n + p - S - 1)
