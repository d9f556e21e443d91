"""Impute a categorical or mixed table: the loop of `shrinkage.py`, run on indicator columns."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from mdalab.methods._arguments import is_regularized, validate_rank
from mdalab.methods._convergence import warn_unless_converged
from mdalab.methods._encoding import EncodedTable, encode_table, validate_frame
from mdalab.methods._indicators import collapse_indicators, make_indicator_labels
from mdalab.methods._schema import TableSchema
from mdalab.methods._solver import solve_imputation
from mdalab.methods._standardization import StandardizedMatrix, standardize
from mdalab.methods._validation import Array
from mdalab.methods.impute import CONVERGENCE_ADVICE, Imputation, find_lower_bounds
from mdalab.methods.shrinkage import (
    MAX_ITERATIONS,
    TOLERANCE,
    LowRankModel,
    assume_no_noise,
    estimate_mean_noise,
    get_standard_deviations,
)

# Negative memberships can drive a proportion p_k to 0, and its weight 1 / √p_k to infinity. So p_k
# is at least this fraction of the proportion of rows that were observed in category k.
MIN_PROPORTION_RATIO = 0.5


def impute_mca(
    table: Any,
    n_components: int = 2,
    *,
    method: Literal["regularized", "em"] = "regularized",
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    accelerate: bool = True,
) -> CategoryImputation:
    """Regularised iterative MCA of n rows and J categorical variables with K categories in all.

    The missing entries of the indicator matrix start at the proportions p_k. Each step fits S
    components to (z_ik − p_k) / √p_k, shrinks them by σ², the mean of the other non-trivial
    eigenvalues, refills the missing entries and updates p. Every column is categorical, even one
    coded in numbers. The other arguments are those of `impute_pca`.
    """
    encoded = encode_table(table, "categorical", "table")
    return _impute_table(encoded, n_components, method, tolerance, max_iterations, accelerate)


def impute_mixed(
    table: Any,
    n_components: int = 2,
    *,
    method: Literal["regularized", "em"] = "regularized",
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    accelerate: bool = True,
    clip_negative: bool = True,
) -> CategoryImputation:
    """As `impute_mca`, with the numeric columns standardised beside the weighted indicators.

    Text, boolean and `category` columns are categorical, and the others are numeric.
    """
    encoded = encode_table(validate_frame(table, "table"), "infer", "table")
    return _impute_table(
        encoded, n_components, method, tolerance, max_iterations, accelerate, clip_negative
    )


@dataclass(frozen=True, repr=False, eq=False)
class CategoryImputation(Imputation):
    """In `completed`, a missing categorical value is the category of largest membership."""

    #: (n, K), with columns (variable, category). A variable's memberships sum to 1. They are 0 or 1
    #: where it was observed; where it was missing, they can fall slightly outside [0, 1].
    memberships: pd.DataFrame


def make_mixed_model(
    matrix: StandardizedMatrix, n_components: int, regularized: bool = True
) -> LowRankModel:
    """The model of numeric columns followed by the K indicators of J categorical variables."""
    min_proportions = MIN_PROPORTION_RATIO * matrix.observed_proportions
    K, J = len(min_proportions), matrix.categorical_count

    def get_scales(X: Array, mean: Array, variance: Array) -> Array:
        """The standard deviation of a numeric column, and √p_k for an indicator."""
        p = X.shape[-1]
        scales = get_standard_deviations(X, mean, variance)
        proportions: Array = np.maximum(mean[..., p - K :], min_proportions)
        indicator_scales: Array = np.sqrt(proportions)
        scales[..., p - K :] = indicator_scales
        return scales

    def estimate_noise(eigenvalues: Array, n: int, p: int, S: int) -> Array:
        """The mean discarded eigenvalue, without the J that are 0 because indicators sum to 1."""
        # With too few rows to span p − J dimensions, missMDA's results stop at λ_{n−2}.
        stop = p - J if p - J < n else max(n - 2, S + 1)
        return eigenvalues[..., S:stop].mean(axis=-1, keepdims=True)

    if not regularized:
        return LowRankModel(n_components, get_scales, assume_no_noise)
    return LowRankModel(n_components, get_scales, estimate_noise if J else estimate_mean_noise)


def _impute_table(
    table: EncodedTable,
    n_components: int,
    method: str,
    tolerance: float,
    max_iterations: int,
    accelerate: bool,
    clip_negative: bool = False,
) -> CategoryImputation:
    regularized = is_regularized(method)
    counts = table.category_counts
    matrix = standardize(table)
    n, p = matrix.X.shape
    # Each variable's indicators sum to 1, which costs one dimension.
    validate_rank(n_components, n, p - int(np.count_nonzero(counts)))
    S = min(n_components, matrix.max_rank)  # a constant column adds no dimension

    model = make_mixed_model(matrix, S, regularized)
    solution = solve_imputation(matrix, model, tolerance, max_iterations, accelerate)

    completed = matrix.fill_missing(solution.imputed[None])[0]
    lower_bounds = find_lower_bounds(table, clip_negative)
    numeric_count = int(np.sum(counts == 0))
    name = "PCA of mixed data" if numeric_count else "MCA"
    return CategoryImputation(
        completed=table.decode(np.maximum(collapse_indicators(table, completed), lower_bounds)),
        memberships=pd.DataFrame(
            completed[:, numeric_count:], table.index, make_indicator_labels(table), copy=False
        ),
        missing=table.missing_mask,
        converged=warn_unless_converged(solution.converged, CONVERGENCE_ADVICE),
        history=solution.history,
        n_components=S,
        method=f"regularised iterative {name}" if regularized else f"iterative {name} (EM)",
        fit=matrix.restore_fit(solution.fit),
        lower_bounds=lower_bounds,
        schema=TableSchema(table.columns, table.categories),
    )
