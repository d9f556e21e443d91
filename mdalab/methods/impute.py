"""Impute the missing values of a numeric table by iterative PCA."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._arguments import is_regularized, validate_choice, validate_rank
from mdalab.methods._batching import split_batches
from mdalab.methods._convergence import warn_unless_converged
from mdalab.methods._encoding import EncodedTable, encode_table
from mdalab.methods._indicators import collapse_indicators, expand_indicators
from mdalab.methods._schema import TableSchema
from mdalab.methods._solver import Solution, solve_imputation
from mdalab.methods._standardization import StandardizedMatrix, standardize
from mdalab.methods._validation import Array, attach_labels
from mdalab.methods.shrinkage import (
    MAX_ITERATIONS,
    TOLERANCE,
    LowRankFit,
    assume_no_noise,
    estimate_dof_noise,
    estimate_mean_noise,
    make_pca_model,
)

NOISE_RULES = {"dof": estimate_dof_noise, "mean": estimate_mean_noise}
CONVERGENCE_ADVICE = "Use fewer components, method='regularized', or a larger max_iterations."
MIN_COUNT_FOR_SIGN = 20  # fewer observed values may all be non-negative by chance
RIDGE = 1e-10  # selects the smallest scores where a row's observed values do not determine them


def impute_pca(
    X: Any,
    n_components: int = 2,
    *,
    scale: bool = True,
    method: Literal["regularized", "em"] = "regularized",
    noise: Literal["dof", "mean"] = "dof",
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    accelerate: bool = True,
    clip_negative: bool = True,
) -> PCAImputation:
    """Impute X from S principal components, each multiplied by (λ_s − σ²) / λ_s.

    Start from the column means, then alternate that fit with refilling the missing entries.
    `shrinkage.py` has the loop.

    Parameters
    ----------
    X
        (n, p) array or data frame, with NaN for a missing value.
    n_components
        S, from 0 (the column means) to min(n − 2, p − 1).
    scale
        Whether to standardise the columns at each step.
    method
        "em" sets σ² = 0. It minimises the error on the observed entries, and overfits.
    noise
        How σ² is estimated from r = Σ_{s>S} λ_s. "mean" is r / (p − S), and "dof" is
        min(λ_{S+1}, n·p·r / (min(p, n − 1)·(n − 1 − S)·(p − S))).
    tolerance
        The distance to the fixed point at which to stop, in column standard deviations.
    max_iterations
        Reaching this number of steps issues a `ConvergenceWarning`.
    accelerate
        False runs the plain loop, which reaches the same fixed point more slowly.
    clip_negative
        Whether a negative imputed value becomes 0 in a column that has at least 20 observed values,
        none of them negative. This follows the loop, and leaves `fitted` as it is.
    """
    table = encode_table(X, "numeric")
    regularized = is_regularized(method)
    validate_choice(noise, "noise", tuple(NOISE_RULES))
    validate_rank(n_components, *table.values.shape)

    matrix = standardize(table, scale)
    S = min(n_components, matrix.max_rank)  # a constant column adds no dimension
    model = make_pca_model(S, scale, NOISE_RULES[noise] if regularized else assume_no_noise)
    solution = solve_imputation(matrix, model, tolerance, max_iterations, accelerate)

    name = "regularised iterative PCA" if regularized else "iterative PCA (EM)"
    return make_imputation(table, matrix, solution, S, name, clip_negative)


@dataclass(frozen=True, repr=False, eq=False)
class Imputation:
    """A completed table and the model that completed it."""

    completed: Any  #: (n, p): the input's labels, dtypes and observed values
    missing: NDArray[np.bool_]  #: (n, p)
    converged: bool  #: whether the loop reached its tolerance
    history: Array  #: the largest change of an imputed value at each step, in standard deviations
    n_components: int  #: S
    method: str  #: the `method` argument
    fit: LowRankFit  #: of the numeric columns, followed by the indicator columns
    lower_bounds: Array  #: (p,): of each column's imputed values, 0 or −∞
    schema: TableSchema

    def transform(self, X_new: Any) -> Any:
        """Complete new rows from the fitted model, each independently of the others.

        Columns are matched by name if both tables have names, and other columns are returned
        unchanged. A Series or a vector is one row.
        """
        rows = self.schema.encode_rows(X_new)
        completed = impute_rows(expand_indicators(rows.table), self.fit)
        return rows.decode(
            np.maximum(collapse_indicators(rows.table, completed), self.lower_bounds)
        )

    def __repr__(self) -> str:
        return describe_imputation(self, f"{self.method}, S = {self.n_components}")


@dataclass(frozen=True, repr=False, eq=False)
class PCAImputation(Imputation):
    """The result of `impute_pca` or `impute_mfa`. A data frame as input gives DataFrames."""

    fitted: Any  #: (n, p): the model's value for every entry, as floats


def make_imputation(
    table: EncodedTable,
    matrix: StandardizedMatrix,
    solution: Solution,
    n_components: int,
    method: str,
    clip_negative: bool,
) -> PCAImputation:
    """Express the `solution` for a numeric table in that table's units, labels and dtypes."""
    lower_bounds = find_lower_bounds(table, clip_negative)
    return PCAImputation(
        completed=complete_table(table, matrix, solution.imputed, lower_bounds),
        fitted=attach_labels(
            matrix.restore_units(solution.compute_fitted()), table.index, table.columns
        ),
        missing=table.missing_mask,
        converged=warn_unless_converged(solution.converged, CONVERGENCE_ADVICE),
        history=solution.history,
        n_components=n_components,
        method=method,
        fit=matrix.restore_fit(solution.fit),
        lower_bounds=lower_bounds,
        schema=TableSchema(table.columns, table.categories),
    )


def complete_table(
    table: EncodedTable, matrix: StandardizedMatrix, imputed: Array, lower_bounds: Array
) -> Any:
    """A copy of a numeric table, completed with `imputed`, (m,), which is in the units of Z."""
    completed = matrix.fill_missing(imputed[None])[0]
    return table.decode(np.maximum(completed, lower_bounds, out=completed))


def describe_imputation(result: Any, model: str) -> str:
    """The `repr` of a dataclass with the fields `missing`, `converged` and `history`."""
    n, p = result.missing.shape
    status = "converged in" if result.converged else "NOT converged after"
    return (
        f"Imputation of {result.missing.sum():,} missing values ({result.missing.mean():.1%}) "
        f"in a table of {n:,} × {p:,}\n"
        f"  {model}, {status} {len(result.history)} steps\n"
        f"  fields: {', '.join(result.__dataclass_fields__)}"
    )


def find_lower_bounds(table: EncodedTable, clip_negative: bool) -> Array:
    """0 for each column whose observed values show it to be non-negative, and otherwise −∞."""
    observed_counts = len(table.values) - np.count_nonzero(table.missing_mask, axis=0)
    is_non_negative = (observed_counts >= MIN_COUNT_FOR_SIGN) & (
        np.nanmin(table.values, axis=0) >= 0
    )
    return np.where(is_non_negative & clip_negative, 0.0, -np.inf)


def impute_rows(X: Array, fit: LowRankFit) -> Array:
    """The fixed point of the imputation loop for each row of X, (m, p), with `fit` held constant.

    With W = diag(√shrinkage)·components, the fit of a standardised row z is WᵀWz. Split into
    observed and missing entries, z_m = W_mᵀu with u = Wz, so (I − W_m W_mᵀ) u = W_o z_o.
    """
    missing_mask = np.isnan(X)
    Z = np.where(missing_mask, 0, (X - fit.mean) / fit.scales)
    W = np.sqrt(fit.shrinkage.clip(0))[:, None] * fit.components
    u = Z @ W.T
    incomplete_rows = np.flatnonzero(missing_mask.any(axis=1))
    for batch in split_batches(len(incomplete_rows), W.size):
        rows = incomplete_rows[batch]
        system = (1 + RIDGE) * np.eye(len(W)) - (W * missing_mask[rows, None]) @ W.T
        solutions: Array = np.linalg.solve(system, u[rows, :, None])
        u[rows] = solutions[..., 0]
    return np.where(missing_mask, u @ W * fit.scales + fit.mean, X)
