"""Multiple imputation under a model of rank S, by a bootstrap of the residuals (lab 08)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._arguments import validate_draw_count, validate_rank
from mdalab.methods._batched_imputation import fit_batch, impute_batch
from mdalab.methods._batching import split_batches
from mdalab.methods._encoding import EncodedTable
from mdalab.methods._progress import track_progress
from mdalab.methods._standardization import standardize
from mdalab.methods._validation import Array
from mdalab.methods.bootstrap import estimate_signal_and_noise


def draw_pca_imputations(
    table: EncodedTable,
    n_components: int,
    *,
    n_draws: int,
    scale: bool,
    proper: bool,
    seed: int | np.random.Generator | None,
) -> PCADraws:
    """Draw B = `n_draws` completions of a numeric table.

    Fit S regularised components, and estimate σ² = RSS / (N − trace) on the N observed entries.
    Then, B times: add new noise to the fit, remove the same entries, refit, and draw each missing
    entry from N(refit, σ²). `proper=False` skips the refit, which makes intervals too short.
    """
    _reject_categorical_columns(table)
    validate_rank(n_components, *table.values.shape)
    validate_draw_count(n_draws, table.values.size)
    matrix = standardize(table, scale)
    model, solution, variance = estimate_signal_and_noise(matrix, n_components, scale)
    rng, sigma = np.random.default_rng(seed), np.sqrt(variance)

    imputed = np.tile(solution.imputed, (n_draws, 1))
    converged = np.full(n_draws, solution.converged)
    if proper and imputed.size:
        fit, fitted = partial(fit_batch, model), solution.compute_fitted()
        for batch in track_progress(split_batches(n_draws, matrix.Z.size), "Drawing tables"):
            noisy = rng.normal(fitted, sigma, (batch.stop - batch.start, *fitted.shape))
            noisy.reshape(len(noisy), -1)[:, matrix.missing_indices] = solution.imputed
            refits = impute_batch(noisy, matrix.missing_indices, fit, matrix.deviations)
            imputed[batch] = refits.imputed
            converged[batch] &= refits.converged
    imputed += rng.normal(0, sigma, imputed.shape)

    return PCADraws(
        draws=matrix.fill_missing(imputed),
        completed=matrix.fill_missing(solution.imputed[None])[0],
        n_components=model.n_components,
        noise_variance=variance * matrix.variance_unit,
        converged=converged,
    )


@dataclass(frozen=True, eq=False)
class PCADraws:
    """Completed matrices in the units of the table, ready for `EncodedTable.decode`."""

    draws: Array  # (B, n, p)
    completed: Array  # (n, p): the single imputation
    n_components: int  # S, reduced if constant columns leave fewer dimensions
    noise_variance: float  # σ², in the units of the fit
    converged: NDArray[np.bool_]  # (B,)


def _reject_categorical_columns(table: EncodedTable) -> None:
    if table.category_counts.any():
        name = table.get_column_name(int(np.flatnonzero(table.category_counts)[0]))
        raise ValueError(f"Column {name} is categorical, but method='pca' takes only numbers.")
