"""Impute one standardised matrix, with the plain loop or the fast one."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from mdalab.methods._arguments import validate_stopping_rule
from mdalab.methods._batched_imputation import fit_batch, impute_batch
from mdalab.methods._standardization import StandardizedMatrix
from mdalab.methods._validation import Array
from mdalab.methods.shrinkage import (
    MAX_ITERATIONS,
    TOLERANCE,
    LowRankFit,
    LowRankModel,
    assume_no_noise,
    count_parameters,
    impute_iteratively,
)

MIN_DEVIATION_RATIO = 1e-6  # of column S + 1 to the widest: the Gram matrix squares this ratio


@dataclass(frozen=True, eq=False)
class Solution:
    """The fixed point, in the units of Z."""

    imputed: Array  # (m,)
    compute_fitted: Callable[[], Array]  # returns (n, q), which only some callers need
    fit: LowRankFit
    converged: bool
    history: Array


def solve_imputation(
    matrix: StandardizedMatrix,
    model: LowRankModel,
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    accelerate: bool = True,
) -> Solution:
    """Iterate from the column means to the fixed point of `model`."""
    validate_stopping_rule(tolerance, max_iterations)
    if matrix.Z.size == 0:  # every column is constant
        empty = np.empty(0)
        fit = LowRankFit(empty, empty, np.empty((0, 0)), empty)
        return Solution(empty, matrix.Z.copy, fit, True, empty)
    if np.sort(matrix.deviations)[-1 - model.n_components] < MIN_DEVIATION_RATIO:
        raise ValueError(
            "Some columns vary over a million times more than the others, which would be lost to "
            "rounding error. Use scale=True, or put the columns in comparable units."
        )
    if accelerate:
        return _solve_fast(matrix, model, tolerance, max_iterations)

    Z = np.where(matrix.observed_mask, matrix.Z, np.nan)
    result = impute_iteratively(Z, model.approximate, tolerance, max_iterations)
    fit = model.fit(result.completed)
    imputed = result.completed.take(matrix.missing_indices)
    return Solution(
        imputed, partial(fit.reconstruct, result.completed), fit, result.converged, result.history
    )


def _solve_fast(
    matrix: StandardizedMatrix, model: LowRankModel, tolerance: float, max_iterations: int
) -> Solution:
    batch, initial_values = matrix.Z[None], matrix.Z.take(matrix.missing_indices)
    result = impute_batch(
        batch,
        matrix.missing_indices,
        partial(fit_batch, model),
        matrix.deviations,
        tolerance=tolerance,
        max_iterations=max_iterations,
        accelerate=_is_identifiable(matrix, model),
    )
    converged = bool(result.converged[0])
    # Before convergence, the last step may have moved the fit by more than the tolerance.
    factors = result.last_fit if converged else fit_batch(model, batch)
    # Restore the missing entries of Z, which impute_batch overwrites: a copy would cost more.
    matrix.Z.put(matrix.missing_indices, initial_values)
    return Solution(
        result.imputed[0],
        lambda: factors.compute_fitted()[0],
        factors.get_fit(0),
        converged,
        result.history,
    )


def _is_identifiable(matrix: StandardizedMatrix, model: LowRankModel) -> bool:
    """Whether the observed entries determine the fit.

    If they do not, the fixed points form a continuum and the limit depends on the path, so only a
    step size of 1 agrees with the plain loop.
    """
    (n, p), S = matrix.Z.shape, model.n_components
    if count_parameters(n, p, S) >= matrix.observed_count:
        return False
    if model.estimate_noise is not assume_no_noise:
        return True
    observed_mask = matrix.observed_mask
    return bool(observed_mask.sum(axis=1).min() >= S and observed_mask.sum(axis=0).min() > S)
