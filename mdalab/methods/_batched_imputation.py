"""The fast equivalent of `shrinkage.py`, for a batch of B matrices, (B, n, p).

Hundreds of refits cost one NumPy call a step. The fit decomposes the smaller Gram matrix instead
of the data matrix, and an adaptive step size cuts the number of steps.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._batching import MatrixBatch
from mdalab.methods._convergence import StepSizeController
from mdalab.methods._linalg import safe_divide
from mdalab.methods._progress import track_progress
from mdalab.methods._validation import Array
from mdalab.methods.shrinkage import (
    MAX_ITERATIONS,
    TOLERANCE,
    LowRankFit,
    LowRankModel,
    compute_shrinkage,
)


def impute_batch[Fit: Factors](
    matrices: Array,
    missing_indices: NDArray[np.intp],
    fit: Callable[[Array], Fit],
    deviations: Array,
    *,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    accelerate: bool = True,
) -> BatchResult[Fit]:
    """Refit and refill until every matrix is within `tolerance` of its fixed point.

    Parameters
    ----------
    matrices : (B, n, p), with an initial value in each missing entry. Overwritten.
    missing_indices : (m,) indices into a flattened matrix, or (B, m) if the matrices differ.
    fit : maps complete matrices to their fitted values, as `partial(fit_batch, model)` does.
    deviations : (p,) column standard deviations, the unit of `tolerance`.
    accelerate : False fixes the step size at 1.
    """
    batch = MatrixBatch(matrices, missing_indices, deviations)
    controller = StepSizeController(len(matrices), accelerate)
    history = []
    for _ in track_progress(range(max_iterations), "Imputing", open_ended=True):
        factors = fit(batch.matrices)
        fitted = batch.evaluate_at_missing(factors.left, factors.right, factors.offset)
        change = fitted - batch.imputed
        max_change = batch.compute_max_change(change)
        history.append(max_change.max())

        step_size, distance = controller.update_step_size(change, max_change)
        batch.set_imputed(batch.imputed + step_size * change)

        converged = distance <= tolerance
        if converged.any():
            batch.drop_converged(converged)
            if converged.all():
                break
            controller.drop_converged(converged)
    return BatchResult(*batch.get_results(), np.array(history), factors)


@dataclass(frozen=True, eq=False)
class BatchResult[Fit: Factors]:
    imputed: Array  # (B, m)
    converged: NDArray[np.bool_]  # (B,)
    history: Array  # the largest change over the batch at each step
    last_fit: Fit  # of the matrices that took the most steps


@dataclass(eq=False, slots=True)
class Factors:
    """The fitted values of a batch, as left @ right + offset."""

    left: Array  # (B, n, S)
    right: Array  # (B, S, p)
    offset: Array  # (B, 1, p)

    def compute_fitted(self) -> Array:
        """The fitted matrices, (B, n, p)."""
        fitted = self.left @ self.right
        fitted += self.offset
        return fitted


@dataclass(eq=False, slots=True)
class LowRankFactors(Factors):
    """The factors of a `LowRankModel`. The rows of right / scales are parallel to its axes."""

    mean: Array  # (B, 1, p)
    scales: Array  # (B, 1, p)
    shrinkage: Array  # (B, S)

    def get_fit(self, index: int) -> LowRankFit:
        """The parameters of one matrix of the batch."""
        axes = self.right[index] / self.scales[index]
        axes = safe_divide(axes, np.linalg.norm(axes, axis=1, keepdims=True))
        return LowRankFit(self.mean[index, 0], self.scales[index, 0], axes, self.shrinkage[index])


def fit_batch(model: LowRankModel, X: Array) -> LowRankFactors:
    """`model.fit` for complete matrices, (B, n, p).

    With Z = (X − mean) / scales, it decomposes the smaller of ZᵀZ/n and ZZᵀ/n, which have the same
    non-zero eigenvalues.
    """
    _, n, p = X.shape
    S = model.n_components
    mean = _get_mean_weights(n) @ X
    if n >= p:
        covariance = X.mT @ X / n - mean.mT * mean
        scales = model.get_scales(X, mean, covariance.diagonal(axis1=1, axis2=2)[:, None])
        gram = covariance / (scales.mT * scales)
    else:
        Z = X - mean
        scales = model.get_scales(X, mean, np.einsum("bij,bij->bj", Z, Z)[:, None] / n)
        Z *= 1 / scales  # multiplication is faster than division
        gram = Z @ Z.mT / n

    eigenvalues, vectors = np.linalg.eigh(gram)
    eigenvalues = np.maximum(eigenvalues[:, ::-1], 0.0)  # descending
    vectors = vectors[:, :, : -S - 1 : -1].copy()
    shrinkage = compute_shrinkage(eigenvalues[:, :S], model.estimate_noise(eigenvalues, n, p, S))
    shrunk = vectors * shrinkage[:, None]

    if n >= p:  # Z V diag(shrinkage) Vᵀ in the units of X, without forming Z
        weights, right = shrunk / scales.mT, vectors.mT * scales
        left, offset = X @ weights, mean - mean @ weights @ right
    else:  # U diag(shrinkage) Uᵀ Z
        left, right, offset = shrunk, vectors.mT @ Z * scales, mean
    return LowRankFactors(left, right, offset, mean, scales, shrinkage)


@lru_cache(maxsize=1)  # every step of a loop uses the same n
def _get_mean_weights(n: int) -> Array:
    """The row vector whose product with a matrix of n rows is its mean row."""
    return np.full((1, n), 1 / n)
