"""Impute a table whose columns form groups: the loop of `shrinkage.py`, with MFA's weights."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._arguments import is_regularized, validate_rank
from mdalab.methods._encoding import encode_table
from mdalab.methods._groups import encode_column_groups
from mdalab.methods._solver import solve_imputation
from mdalab.methods._standardization import standardize
from mdalab.methods._validation import Array
from mdalab.methods.impute import PCAImputation, make_imputation
from mdalab.methods.shrinkage import (
    MAX_ITERATIONS,
    TOLERANCE,
    LowRankModel,
    ScaleRule,
    assume_no_noise,
    estimate_dof_noise,
    get_standard_deviations,
)


def impute_mfa(
    X: Any,
    groups: Mapping[Any, Any],
    n_components: int = 2,
    *,
    method: Literal["regularized", "em"] = "regularized",
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    accelerate: bool = True,
    clip_negative: bool = True,
) -> PCAImputation:
    """Impute X, (n, p), from S shrunk components of its MFA, with new group weights at each step.

    `groups` is as in `mfa`, and a row may lack a whole group. The other arguments are those of
    `impute_pca`.
    """
    table = encode_table(X, "numeric")
    codes = encode_column_groups(groups, table.columns, table.values.shape[1])
    regularized = is_regularized(method)
    validate_rank(n_components, *table.values.shape)

    # 1. Start from the column means.
    matrix = standardize(table)
    S = min(n_components, matrix.max_rank)  # a constant column adds no dimension
    # 2. The model is that of iterative PCA, with another divisor for each column.
    get_scales = make_group_scale_rule(codes[matrix.varying_mask])
    model = LowRankModel(S, get_scales, estimate_dof_noise if regularized else assume_no_noise)
    # 3. Alternate fitting it and refilling the missing entries.
    solution = solve_imputation(matrix, model, tolerance, max_iterations, accelerate)

    name = "regularised iterative MFA" if regularized else "iterative MFA (EM)"
    return make_imputation(table, matrix, solution, S, name, clip_negative)


def make_group_scale_rule(codes: NDArray[np.intp]) -> ScaleRule:
    """The rule σ_j·√λ₁(Z_g) for column j of group g = codes[j], where Z_g is standardised."""
    group_columns = [np.flatnonzero(codes == code) for code in np.unique(codes)]

    def get_scales(X: Array, mean: Array, variance: Array) -> Array:
        scales = get_standard_deviations(X, mean, variance)
        for columns in group_columns:
            Z = X.take(columns, axis=-1)
            Z -= mean[..., columns]
            Z /= scales[..., columns]
            n, size = Z.shape[-2:]
            first = np.linalg.eigvalsh(Z @ Z.mT if size > n else Z.mT @ Z)[..., -1:] / n
            scales[..., columns] *= np.sqrt(first).reshape(*scales.shape[:-1], 1)
        return scales

    return get_scales
