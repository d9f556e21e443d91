"""Two bootstraps of a PCA: of the rows for a sample, of the residuals for a whole population."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._arguments import validate_draw_count, validate_rank
from mdalab.methods._encoding import EncodedTable, encode_table
from mdalab.methods._solver import Solution, solve_imputation
from mdalab.methods._standardization import StandardizedMatrix, standardize
from mdalab.methods._validation import attach_labels, validate_component_count, validate_matrix
from mdalab.methods.dimensions import make_reference_model
from mdalab.methods.placement import Draws
from mdalab.methods.shrinkage import LowRankModel, count_parameters


def bootstrap_rows(
    X: Any,
    n_components: int = 2,
    *,
    n_draws: int = 200,
    scale: bool = True,
    seed: int | np.random.Generator | None = None,
) -> RowBootstrap:
    """Resample the rows of a complete table, (n, p), with replacement, `n_draws` times.

    `n_components` and `scale` only set the PCA on whose axes the result's `place` puts the draws.
    """
    table = _encode_complete_table(X)
    n, p = table.values.shape
    S = validate_component_count(n_components, min(n - 1, p), "the smaller of n − 1 and p")
    validate_draw_count(n_draws, n * p)

    rows = np.random.default_rng(seed).integers(n, size=(n_draws, n))
    source = table.source
    return RowBootstrap(
        draws=source[rows] if isinstance(source, np.ndarray) else [*map(source.take, rows)],
        completed=source.copy(),
        n_components=S,
        scale=scale,
        method="bootstrap of the rows",
        rows=rows,
    )


def bootstrap_residuals(
    X: Any,
    n_components: int = 2,
    *,
    n_draws: int = 200,
    scale: bool = True,
    seed: int | np.random.Generator | None = None,
) -> ResidualBootstrap:
    """Simulate new measurements of the rows of a complete table: its fit of rank S, plus noise.

    The noise is normal, of variance σ² = RSS / (np − trace), with trace = p + S(n + p − S − 1).
    S is `n_components`, and `scale` says whether the columns are standardised for the fit.
    """
    table = _encode_complete_table(X)
    n, p = table.values.shape
    validate_rank(n_components, n, p, minimum=1)
    validate_draw_count(n_draws, n * p)

    matrix = standardize(table, scale)
    model, solution, variance = estimate_signal_and_noise(matrix, n_components, scale)
    rng = np.random.default_rng(seed)
    noisy = rng.normal(solution.compute_fitted(), np.sqrt(variance), (n_draws, *matrix.Z.shape))
    draws: Any = matrix.restore_units(noisy)
    if table.columns is not None:
        draws = [attach_labels(draw, table.index, table.columns) for draw in draws]
    return ResidualBootstrap(
        draws=draws,
        completed=table.source.copy(),
        n_components=model.n_components,
        scale=scale,
        method="bootstrap of the residuals",
        noise_variance=variance * matrix.variance_unit,
    )


@dataclass(frozen=True, repr=False, eq=False)
class RowBootstrap(Draws):
    """Each draw is n rows of the table, sampled with replacement."""

    rows: NDArray[np.intp]  #: (B, n): the row indices of each draw

    def get_row_indices(self, draw: int) -> NDArray[np.intp]:
        return self.rows[draw]


@dataclass(frozen=True, repr=False, eq=False)
class ResidualBootstrap(Draws):
    """Each draw is the fit of rank S plus new noise."""

    noise_variance: float  #: σ², in the units of the fit


def estimate_signal_and_noise(
    matrix: StandardizedMatrix, S: int, scale: bool
) -> tuple[LowRankModel, Solution, float]:
    """The model, its solution, and σ² = RSS / (N − trace) over the N observed entries of Z."""
    (n, p), N = matrix.Z.shape, matrix.observed_count
    if p == 0:
        raise ValueError("Every column of X is constant, so there is no noise to estimate.")
    S = min(S, matrix.max_rank)  # a constant column adds no dimension
    trace = count_parameters(n, p, S)
    if trace >= N:
        max_rank = max(rank for rank in range(S) if count_parameters(n, p, rank) < N)
        raise ValueError(
            f"n_components={S} has {trace} parameters for {N} observed entries, which leaves no "
            f"degree of freedom for the noise: use at most {max_rank}."
        )
    model = make_reference_model(matrix, S, scale)
    solution = solve_imputation(matrix, model)
    residuals = matrix.compute_residuals(solution.compute_fitted())
    return model, solution, float(np.vdot(residuals, residuals) / (N - trace))


def _encode_complete_table(X: Any) -> EncodedTable:
    table = encode_table(X, "numeric")
    if table.missing_mask.any():
        validate_matrix(X)  # raises the error that names the first missing entry
    return table
