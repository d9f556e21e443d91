"""Linear algebra that several methods share: centring, scatter matrices and distances."""

import numpy as np

from mdalab.methods._parallel import map_row_chunks
from mdalab.methods._validation import Array, require_finite

EPSILON = np.finfo(float).eps
LARGE_OFFSET_RATIO = 1e3  # of a column's mean to its spread
SPREAD_SAMPLE_SIZE = 32  # rows
CANCELLATION_RATIO = 1e-6  # a difference this small, relative to its terms, has lost 6 digits


def center_columns(X: Array, *, in_place: bool = False) -> tuple[Array, Array]:
    """Return X − mean, (n, p), and the mean, (p,).

    A column that is constant, up to rounding error, becomes exactly 0.
    """
    mean = _compute_column_means(X)
    require_finite(mean)
    Z = X if in_place else np.empty_like(X)
    map_row_chunks(lambda rows: np.subtract(X[rows], mean, out=Z[rows]), X)

    # Under a large offset, the rounding error of the mean is not negligible: centre a second time.
    spread = np.abs(Z[:SPREAD_SAMPLE_SIZE]).max(axis=0)
    if (np.abs(mean) > LARGE_OFFSET_RATIO * spread).any():
        correction = _compute_column_means(Z)
        map_row_chunks(lambda rows: np.subtract(Z[rows], correction, out=Z[rows]), Z)
        mean = mean + correction
        rounding_error = 4 * EPSILON * np.abs(mean)
        candidates = np.flatnonzero(np.abs(Z[0]) <= rounding_error)
        is_constant = (np.abs(Z[:, candidates]) <= rounding_error[candidates]).all(axis=0)
        Z[:, candidates[is_constant]] = 0
    return Z, mean


def compute_scatter(Z: Array) -> Array:
    """Return ZᵀZ, (p, p)."""
    return np.sum(map_row_chunks(lambda rows: Z[rows].T @ Z[rows], Z), axis=0)


def sum_column_squares(Z: Array) -> Array:
    """Return the diagonal of ZᵀZ, (p,)."""
    return np.einsum("ij,ij->j", Z, Z)


def compute_eigenpairs(symmetric: Array) -> tuple[Array, Array]:
    """Return a scatter matrix's eigenvalues in descending order, and its eigenvectors as rows."""
    require_finite(4 * symmetric.trace())  # with a margin, so that no eigenvalue overflows
    eigenvalues, eigenvectors = np.linalg.eigh(symmetric)
    return eigenvalues[::-1].clip(0), np.ascontiguousarray(eigenvectors.T[::-1])


def compute_squared_distances(X: Array, points: Array) -> Array:
    """Return ‖x − m‖² for each row x of `X` and each row m of `points`."""
    # ‖x‖² − 2x·m + ‖m‖² is one matrix product. Centring both sides keeps its terms small.
    center = points.mean(axis=0)
    A, B = X - center, points - center
    squared_norms = np.vecdot(A, A)[:, None]
    squared = A @ (-2 * B.T)
    squared += squared_norms
    squared += np.vecdot(B, B)
    inaccurate = squared < CANCELLATION_RATIO * squared_norms
    for row in np.flatnonzero(inaccurate.any(axis=1)):
        differences = points[inaccurate[row]] - X[row]
        squared[row, inaccurate[row]] = np.vecdot(differences, differences)
    return squared


def compute_correlations(A: Array, B: Array) -> Array:
    """Correlate each column of A, (n, p), with each of B, (n, q): (p, q), 0 for a constant one."""
    A, B = center_columns(A)[0], center_columns(B)[0]
    norms = np.sqrt(sum_column_squares(A))[:, None] * np.sqrt(sum_column_squares(B))
    return safe_divide(A.T @ B, norms)


def safe_divide(numerator: Array | float, denominator: Array | float) -> Array:
    """Return numerator / denominator, with 0 where the denominator is 0."""
    return numerator / np.where(denominator == 0, np.inf, denominator)


def _compute_column_means(X: Array) -> Array:
    ones = np.ones(len(X))  # for few columns, 1ᵀX is several times faster than X.sum(axis=0)
    return np.sum(map_row_chunks(lambda rows: ones[rows] @ X[rows], X), axis=0) / len(X)
