"""Impute a table whose rows form groups: the loop of `shrinkage.py`, with one PCA for each level."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from mdalab.methods._arguments import (
    validate_choice,
    validate_integer,
    validate_rank,
    validate_stopping_rule,
)
from mdalab.methods._batched_imputation import Factors, impute_batch
from mdalab.methods._convergence import warn_unless_converged
from mdalab.methods._decomposition import decompose
from mdalab.methods._encoding import encode_table
from mdalab.methods._groups import encode_row_groups
from mdalab.methods._linalg import sum_column_squares
from mdalab.methods._standardization import standardize
from mdalab.methods._validation import Array, attach_labels
from mdalab.methods.impute import complete_table, describe_imputation, find_lower_bounds
from mdalab.methods.shrinkage import (
    MAX_ITERATIONS,
    TOLERANCE,
    compute_shrinkage,
    estimate_mean_noise,
    get_standard_deviations,
)

RANK_TOLERANCE = 1e-10  # without noise, the axes of the two parts may be linearly dependent
CONVERGENCE_ADVICE = "Use a smaller n_between or n_within, or a larger max_iterations."


def impute_multilevel(
    X: Any,
    row_groups: Any,
    n_between: int = 2,
    n_within: int = 2,
    *,
    method: Literal["joint", "separate"] = "joint",
    tolerance: float = TOLERANCE,
    max_iterations: int = MAX_ITERATIONS,
    accelerate: bool = True,
    clip_negative: bool = True,
) -> MultilevelImputation:
    """Impute X from mean + between + within, where each part is a shrunk PCA (`MultilevelModel`).

    Parameters
    ----------
    X
        (n, p) array or data frame of numbers, with NaN for a missing value.
    row_groups
        The label of each row's group. Each of the G groups needs two rows or more.
    n_between
        The number of axes of the group means. From min(G − 1, p), they are fitted exactly.
    n_within
        The number of axes of the deviations from those means, from 0 to min(n − G, p) − 1.
    method
        "separate" fits each part on its axes alone, as lab 10 does. "joint" usually imputes better.
        It fits the group means on the axes of both parts, because the mean of a few rows keeps some
        of their within-group signal, and it corrects σ² for the imputed entries.

    Notes
    -----
    The other arguments are those of `impute_pca`.
    """
    table = encode_table(X, "numeric")
    codes = encode_row_groups(row_groups, table)
    (n, p), G = table.values.shape, int(codes.max()) + 1
    validate_integer(n_between, "n_between", 0)
    validate_rank(n_within, n - G + 1, p, name="n_within")
    validate_choice(method, "method", ("joint", "separate"))
    validate_stopping_rule(tolerance, max_iterations)

    # 1. Start from the column means.
    matrix = standardize(table)
    q = matrix.Z.shape[1]  # a constant column adds no dimension
    n_between, n_within = min(n_between, G - 1, q), min(n_within, matrix.max_rank)
    # 2. Alternate fitting both levels and refilling the missing entries.
    joint = method == "joint"
    # Imputed entries have no residual, so the discarded eigenvalues underestimate σ².
    noise_factor = matrix.Z.size / matrix.observed_count if joint and q else 1.0
    model = MultilevelModel(codes, n_between, n_within, joint, noise_factor)
    result = impute_batch(
        matrix.Z[None],
        matrix.missing_indices,
        model.fit,
        matrix.deviations,
        tolerance=tolerance,
        max_iterations=max_iterations,
        accelerate=accelerate,
    )
    # 3. Express the last fit in the units of X.
    factors = result.last_fit
    scores, axes = factors.left[0], matrix.restore_deviations(factors.right[0])
    mean = matrix.restore_units(factors.offset[0, 0])
    group_scores = model.compute_group_means(scores)[codes]
    between, within = group_scores @ axes, (scores - group_scores) @ axes

    lower_bounds = find_lower_bounds(table, clip_negative)
    return MultilevelImputation(
        completed=complete_table(table, matrix, result.imputed[0], lower_bounds),
        mean=mean,
        between=attach_labels(between, table.index, table.columns),
        within=attach_labels(within, table.index, table.columns),
        missing=table.missing_mask,
        converged=warn_unless_converged(result.converged, CONVERGENCE_ADVICE),
        history=result.history,
        n_between=n_between,
        n_within=n_within,
    )


@dataclass(frozen=True, eq=False)
class MultilevelModel:
    """One shrunk PCA of the group means, and one of the rows' deviations from them."""

    codes: NDArray[np.intp]  # (n,): the group of each row
    n_between: int
    n_within: int
    joint: bool  # whether to fit the group means on the within axes too
    noise_factor: float  # multiplies σ², the mean discarded eigenvalue of each part

    def fit(self, batch: Array) -> Factors:
        """Fit a batch of one complete matrix, (1, n, p)."""
        (X,), codes, sizes = batch, self.codes, np.bincount(self.codes)
        n, G = len(X), len(sizes)

        # 1. X = mean + between + within. The between part has one distinct row for each group.
        group_means = self.compute_group_means(X)
        mean = sizes @ group_means / n
        between, within = group_means - mean, X - group_means[codes]
        # 2. Standardise. The sums of squares of the two parts add up.
        variance = (sizes @ between**2 + sum_column_squares(within)) / n
        scales = get_standard_deviations(X, mean, variance)
        between /= scales
        within /= scales
        # 3. Take a PCA of each part. A group's mean has the weight of all its rows.
        weighted = between * np.sqrt(sizes)[:, None]
        V_b, shrinkage_b = self._fit_axes(weighted, self.n_between, G - 1)
        V_w, shrinkage_w = self._fit_axes(within, self.n_within, n - G)
        # 4. The fit is the sum of both parts' shrunk reconstructions.
        V = np.vstack([V_b, V_w])
        scores = _regress_on_axes(between, V, np.r_[shrinkage_b, shrinkage_w * self.joint])[codes]
        scores[:, self.n_between :] += within @ V_w.T * shrinkage_w
        return Factors(scores[None], (V * scales)[None], mean[None, None])

    def compute_group_means(self, X: Array) -> Array:
        """The mean row of each group of X, (G, p)."""
        return self._averaging_matrix @ X

    @cached_property
    def _averaging_matrix(self) -> Any:
        weights = 1 / np.bincount(self.codes)[self.codes]
        return csr_array((weights, (self.codes, np.arange(len(self.codes)))))

    def _fit_axes(self, Z: Array, S: int, row_dof: int) -> tuple[Array, Array]:
        """Return S axes of Z, (S, p), and their shrinkage, (S,). Z has rank `row_dof` at most."""
        if S == 0:
            return np.empty((0, Z.shape[1])), np.empty(0)
        eigenvalues, axes = decompose(Z, S)
        rank = min(row_dof, Z.shape[1])
        noise = estimate_mean_noise(eigenvalues, len(Z), rank, S) if rank > S else np.zeros(1)
        return axes, compute_shrinkage(eigenvalues[:S], self.noise_factor * noise).clip(0)


@dataclass(frozen=True, repr=False, eq=False)
class MultilevelImputation:
    """The result of `impute_multilevel`. Tables are DataFrames if the input was a data frame."""

    completed: Any  #: (n, p): the input's labels, dtypes and observed values
    mean: Array  #: (p,)
    between: Any  #: (n, p): the same in all the rows of a group
    within: Any  #: (n, p): of rank n_within, with a mean of 0 in each group
    missing: NDArray[np.bool_]  #: (n, p)
    converged: bool  #: whether the loop reached its tolerance
    history: Array  #: the largest change of an imputed value at each step, in standard deviations
    n_between: int  #: the number of axes of the group means
    n_within: int  #: the number of axes of the deviations from those means

    @property
    def fitted(self) -> Any:
        """mean + between + within, (n, p): the model's value for every entry."""
        return self.between + self.within + self.mean

    def __repr__(self) -> str:
        model = f"multilevel PCA, n_between = {self.n_between}, n_within = {self.n_within}"
        return describe_imputation(self, model)


def _regress_on_axes(Z: Array, V: Array, shrinkage: Array) -> Array:
    """The scores t that minimise ‖z − tV‖² + Σ_s t_s²·(1 / shrinkage_s − 1), for each row z of Z.

    If the rows of V are orthonormal, this ridge regression gives Z Vᵀ · shrinkage.
    """
    weights = np.sqrt(shrinkage)
    W = weights[:, None] * V
    inverse = np.linalg.pinv(W @ W.T + np.diag(1 - shrinkage), RANK_TOLERANCE, hermitian=True)
    return Z @ W.T @ inverse * weights
