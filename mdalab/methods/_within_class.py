"""The within-class covariance S_w / n, its shrinkage, and its inverse square root."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._labels import group_rows
from mdalab.methods._linalg import (
    EPSILON,
    center_columns,
    compute_eigenpairs,
    compute_scatter,
    safe_divide,
    sum_column_squares,
)
from mdalab.methods._parallel import map_row_chunks
from mdalab.methods._validation import Array, require_finite

MIN_AUTO_SHRINKAGE = 1e-6  # the Ledoit–Wolf estimate can be 0 for very few rows
MAX_SPREAD_RATIO = 30  # columns whose spreads differ by more are assumed to have different units
NULL_SPACE_TOLERANCE = 1e-5
# With fewer degrees of freedom per dimension, the smallest eigenvalues of S_w are mostly noise.
MIN_DOF_PER_DIMENSION = 2
MIN_SHRINKAGE_RANK = 10  # a small example keeps the solution that is calculated by hand


@dataclass(frozen=True)
class WithinCovariance:
    """The covariance Σ of the columns of X / scale, as r eigenpairs: no p × p matrix is stored."""

    scale: Array  # (p,)
    variances: Array  # (r,): the positive eigenvalues
    axes: Array  # (r, p)
    null_space_variance: float  # the eigenvalue of all other directions. If 0, they are ignored
    shrinkage: float

    def whiten(self, rows: Array) -> Array:
        """Map `rows`, (m, p), to the space in which the within-class covariance is the identity."""
        return self._apply_inverse_root(rows / self.scale)

    def map_to_columns(self, directions: Array) -> Array:
        """Return the axes w, (m, p), for which x·w is the coordinate of whiten(x) on `directions`."""
        return self._apply_inverse_root(directions) / self.scale

    def _apply_inverse_root(self, rows: Array) -> Array:
        coordinates = rows @ self.axes.T
        result = coordinates / np.sqrt(self.variances) @ self.axes
        if self.null_space_variance:
            result += (rows - coordinates @ self.axes) / np.sqrt(self.null_space_variance)
        return result


def estimate_class_moments(
    X: Array, codes: NDArray[np.intp], shrinkage: Any
) -> tuple[Array, WithinCovariance]:
    """Return the class means, (C, p), and the covariance about them. See `fisher` for `shrinkage`."""
    n, p = X.shape
    is_wide = p > n
    means, within = _compute_residuals(X, codes) if is_wide else _compute_within_scatter(X, codes)
    spreads = np.sqrt((sum_column_squares(within) if is_wide else within.diagonal()) / n)
    require_finite(spreads)
    differences, _ = center_columns(means)
    scale = _choose_scale(spreads, differences) if shrinkage in (None, "auto", 0) else np.ones(p)

    if is_wide:  # with residuals R, the n × n matrix RRᵀ has the non-zero eigenvalues of S_w = RᵀR
        within /= scale
        eigenvalues, eigenvectors = _compute_positive_eigenpairs(within @ within.T)
        axes = eigenvectors / np.sqrt(eigenvalues[:, None]) @ within
    else:
        eigenvalues, axes = _compute_positive_eigenpairs(within / np.outer(scale, scale))
    variances = eigenvalues / n

    if shrinkage is None:
        # A repeated or constant column also makes S_w singular, but is no reason to shrink it.
        is_singular = _has_null_space_component(differences / scale, axes)
        rank, dof = len(axes), n - len(means)
        is_undersampled = rank >= MIN_SHRINKAGE_RANK and dof < MIN_DOF_PER_DIMENSION * rank
        shrinkage = "auto" if is_singular or is_undersampled else 0
    if shrinkage == "auto":
        squared_norms = np.concatenate(
            [
                np.square((X[rows] - means[c]) / scale).sum(1)
                for c, rows in enumerate(group_rows(codes))
            ]
        )
        shrinkage = max(_estimate_ledoit_wolf(squared_norms, variances, p), MIN_AUTO_SHRINKAGE)
    ridge = shrinkage * (variances.sum() / p if variances.size else 1.0)
    shrunk_variances = (1 - shrinkage) * variances + ridge
    return means, WithinCovariance(scale, shrunk_variances, axes, ridge, float(shrinkage))


def _compute_within_scatter(X: Array, codes: NDArray[np.intp]) -> tuple[Array, Array]:
    """Return the class means and S_w = Σ_c Σ_{i∈c} (x_i − μ_c)(x_i − μ_c)ᵀ, (p, p)."""
    class_rows = group_rows(codes)

    def sum_classes(classes: slice) -> tuple[list[Array], Array]:
        means, scatter = [], np.zeros((X.shape[1], X.shape[1]))
        for rows in class_rows[classes]:
            residuals, mean = center_columns(X[rows], in_place=True)
            scatter += compute_scatter(residuals)
            means.append(mean)
        return means, scatter

    means, scatters = zip(*map_row_chunks(sum_classes, X, len(class_rows)), strict=True)
    return np.concatenate(means), np.sum(scatters, axis=0)


def _compute_residuals(X: Array, codes: NDArray[np.intp]) -> tuple[Array, Array]:
    """Return the class means, and each row minus its class mean, (n, p)."""
    means, residuals = [], np.empty(X.shape)
    for rows in group_rows(codes):
        residuals[rows], mean = center_columns(X[rows], in_place=True)
        means.append(mean)
    return np.array(means), residuals


def _compute_positive_eigenpairs(scatter: Array) -> tuple[Array, Array]:
    eigenvalues, eigenvectors = compute_eigenpairs(scatter)
    is_positive = eigenvalues > 20 * len(scatter) * EPSILON * eigenvalues[0]
    return eigenvalues[is_positive], eigenvectors[is_positive]


def _has_null_space_component(rows: Array, axes: Array) -> bool:
    remainder = rows - rows @ axes.T @ axes
    return bool(np.linalg.norm(remainder) > NULL_SPACE_TOLERANCE * np.linalg.norm(rows))


def _choose_scale(spreads: Array, differences: Array) -> Array:
    """Return 1 if the columns appear to have one unit, as pixels do, and otherwise `spreads`."""
    # A column that varies only between classes separates them perfectly: give it a large weight.
    spreads = np.where(spreads > 0, spreads, 1e-3 * np.ptp(differences, axis=0))
    is_varying = spreads > 0
    if (MAX_SPREAD_RATIO * spreads[is_varying] >= spreads.max()).all():
        return np.ones(len(spreads))
    return np.where(is_varying, spreads, 1.0)


def _estimate_ledoit_wolf(squared_norms: Array, variances: Array, p: int) -> float:
    """Return a covariance's sampling error, divided by its distance from a multiple of I."""
    squared_frobenius_norm = np.square(variances).sum()
    error = (np.square(squared_norms).mean() - squared_frobenius_norm) / len(squared_norms)
    distance = squared_frobenius_norm - variances.sum() ** 2 / p
    return float(safe_divide(error, distance).clip(0, 1))
