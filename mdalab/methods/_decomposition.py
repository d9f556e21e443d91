"""The eigendecomposition behind PCA, and behind every method that is a weighted PCA."""

import numpy as np

from mdalab.methods._linalg import EPSILON, compute_eigenpairs, compute_scatter
from mdalab.methods._signs import fix_signs
from mdalab.methods._validation import Array

# Forming ZᵀZ adds an error of about EPSILON · λ₁ to every eigenvalue. Down to this proportion of
# λ₁, 8 digits remain.
MIN_EIGENVALUE_RATIO = 1e-7


def decompose(Z: Array, n_components: int) -> tuple[Array, Array]:
    """Return the min(n, p) largest eigenvalues of ZᵀZ, and `n_components` eigenvectors as rows.

    `Z`, (n, p), is already centred. To give column j the weight w_j, multiply it by √w_j first.
    The result equals that of `decompose_by_svd`, but comes from the smaller of ZᵀZ and ZZᵀ.
    """
    n, p = Z.shape
    eigenvalues, eigenvectors = compute_eigenpairs(Z @ Z.T if p > n else compute_scatter(Z))
    if eigenvalues[n_components - 1] <= MIN_EIGENVALUE_RATIO * eigenvalues[0]:
        return decompose_by_svd(Z, n_components)
    axes = eigenvectors[:n_components]
    if p > n:  # if ZZᵀu = λu, then Zᵀu / √λ is a unit eigenvector of ZᵀZ
        axes = axes / np.sqrt(eigenvalues[:n_components, None]) @ Z
    return eigenvalues, fix_signs(axes)


def decompose_by_svd(Z: Array, n_components: int) -> tuple[Array, Array]:
    """Compute `decompose` from Z = UDVᵀ: slower, but accurate for very small eigenvalues too."""
    n, p = Z.shape
    R = np.linalg.qr(Z, mode="r") if n > p else Z  # the same D and V, without an n × p factor U
    _, singular_values, axes = np.linalg.svd(R, full_matrices=False)
    rounding_error = 4 * EPSILON * np.sqrt(max(n, p)) * singular_values[0]
    singular_values[singular_values < rounding_error] = 0
    return singular_values**2, fix_signs(axes[:n_components])
