"""Hold out observed values, impute them, and measure the error: leave-one-out and k-fold."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import batched

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._batched_imputation import fit_batch, impute_batch
from mdalab.methods._batching import BATCH_ENTRIES, split_batches
from mdalab.methods._parallel import get_thread_limit, map_parallel
from mdalab.methods._progress import track_progress
from mdalab.methods._standardization import StandardizedMatrix
from mdalab.methods._validation import Array
from mdalab.methods.shrinkage import LowRankModel

TOLERANCE = 1e-3  # of each prediction. Their mean squared error is far more precise.
BATCHES_PER_THREAD = 8  # in one step of the progress bar


@dataclass(frozen=True)
class PredictionError:
    """The estimated mean squared prediction error of one model."""

    value: float
    converged: NDArray[np.bool_]  # one flag for each fit behind the estimate


def split_folds(
    matrix: StandardizedMatrix, n_folds: int | None, seed: int | np.random.Generator | None
) -> NDArray[np.intp]:
    """Flat indices into Z, one fold a row. `n_folds=None` makes each observed value a fold.

    The folds are stratified by variable, so none holds out a whole column, and the indicators of
    one value share a fold. A shorter fold is padded with its first index.
    """
    _, first_columns, variables = np.unique(
        matrix.variable_indices, return_index=True, return_inverse=True
    )
    observed_mask = matrix.observed_mask[:, first_columns]
    entries = np.flatnonzero(observed_mask)
    if n_folds is None or n_folds >= len(entries):
        n_folds = len(entries)
    else:
        entries = np.random.default_rng(seed).permutation(entries)
        entries = entries[np.argsort(entries % len(first_columns), kind="stable")]
    fold_numbers = np.full(observed_mask.shape, n_folds)  # missing values sort last
    fold_numbers.flat[entries] = np.arange(len(entries)) % n_folds

    fold_numbers = fold_numbers[:, variables].ravel()
    sizes = np.bincount(fold_numbers)[:n_folds, None]
    starts, offsets = sizes.cumsum(axis=0) - sizes, np.arange(sizes.max())
    return np.argsort(fold_numbers, kind="stable")[starts + np.where(offsets < sizes, offsets, 0)]


def cross_validate(
    matrix: StandardizedMatrix, models: Sequence[LowRankModel], folds: NDArray[np.intp]
) -> Generator[PredictionError]:
    """Yield the error of each model in turn, under one progress bar."""
    # A large matrix uses one thread: each refit holds several copies, and is slow to interrupt.
    thread_count = get_thread_limit() if matrix.Z.size <= BATCH_ENTRIES else 1
    group_size = BATCHES_PER_THREAD * thread_count if thread_count > 1 else 1
    batches = [folds[rows] for rows in split_batches(len(folds), matrix.Z.size)]
    groups = list(batched(batches, group_size, strict=False))
    weights = _compute_error_weights(matrix)

    results: list[tuple[float, NDArray[np.bool_]]] = []
    steps = range(len(models) * len(groups))
    for step in track_progress(steps, "Cross-validating", open_ended=True):
        model, group = models[step // len(groups)], groups[step % len(groups)]
        refit = partial(_refit_folds, matrix, model, weights)
        results += map_parallel(refit, group, thread_count, "Cross-validating")
        if group is groups[-1]:
            errors, flags = zip(*results, strict=True)
            yield PredictionError(sum(errors), np.concatenate(flags))
            results = []


def _compute_error_weights(matrix: StandardizedMatrix) -> Array:
    """Weights, (q,), that turn the squared errors of Z into a mean over the observed values.

    The squared errors of a categorical value are divided by Σ p_k (1 − p_k), the variance of its
    indicators, so that it counts as much as a standardised numeric value.
    """
    variables = matrix.variable_indices
    column_counts = np.bincount(variables)[variables]
    variances = np.bincount(variables, matrix.deviations**2)[variables]
    value_count = np.sum(matrix.observed_mask.sum(axis=0) / column_counts)
    return np.where(column_counts > 1, 1 / variances, 1.0) / value_count


def _refit_folds(
    matrix: StandardizedMatrix, model: LowRankModel, weights: Array, folds: NDArray[np.intp]
) -> tuple[float, NDArray[np.bool_]]:
    """The weighted sum of squared errors over `folds`, and whether each refit converged."""
    (n, p), (count, size) = matrix.Z.shape, folds.shape
    always_missing = np.broadcast_to(matrix.missing_indices, (count, matrix.missing_indices.size))
    missing_indices = np.hstack([folds, always_missing])
    is_padding = (folds == folds[:, :1]) & (np.arange(size) > 0)

    # Start from the means of the remaining values. Starting from the full fit would be faster, but
    # that fit depends on the held-out values, which biases the error of a large S downwards.
    held_out, columns = matrix.Z.take(folds), folds % p
    bins = (np.arange(count)[:, None] * p + columns)[~is_padding]
    observed_mask = matrix.observed_mask
    sums = np.bincount(bins, held_out[~is_padding], count * p).reshape(count, p)
    counts = np.bincount(bins, minlength=count * p).reshape(count, p)
    means = (matrix.Z.sum(axis=0, where=observed_mask) - sums) / (
        observed_mask.sum(axis=0) - counts
    )
    copies = np.repeat(matrix.Z.reshape(1, -1), count, axis=0)
    initial_values = np.take_along_axis(means, missing_indices % p, axis=1)
    np.put_along_axis(copies, missing_indices, initial_values, axis=1)

    refits = impute_batch(
        copies.reshape(count, n, p),
        missing_indices,
        partial(fit_batch, model),
        matrix.deviations,
        tolerance=TOLERANCE,
    )
    squared_errors = (refits.imputed[:, :size] - held_out) ** 2 * weights[columns]
    return float(squared_errors.sum(where=~is_padding)), refits.converged
