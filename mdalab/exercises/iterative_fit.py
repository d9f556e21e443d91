"""Lab 06's fit, as lab 08 provides it. It has a separate module so that answers may call it."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from mdalab.checks.remember import remembered
from mdalab.methods._batched_imputation import fit_batch, impute_batch
from mdalab.methods.shrinkage import make_pca_model

TOLERANCE = 0.01  # in standard deviations: far below the noise that is added to the fit


def iterative_fit(X: ArrayLike, S: int) -> np.ndarray:
    """The fitted value of every entry, by regularised iterative PCA with S components.

    X is one matrix, (n, p), or B matrices with the same missing entries, (B, n, p). Its columns
    have standard deviations near 1, and its missing entries are NaN. The result has the shape of X.
    """
    matrices = np.array(X, dtype=float, ndmin=3)
    missing_mask = np.isnan(matrices)
    if matrices.ndim > 3 or (missing_mask != missing_mask[0]).any():
        raise ValueError(
            "fit takes one matrix, (n, p), or B matrices with the same missing entries, (B, n, p)."
        )
    if missing_mask.all(axis=1).any():
        raise ValueError("fit was given a matrix in which a whole column is NaN.")
    fit = _fit_matrices_cached if len(matrices) == 1 else _fit_matrices
    return fit(matrices, S).reshape(np.shape(X))


def _fit_matrices(matrices: np.ndarray, S: int) -> np.ndarray:
    missing_mask, fit = np.isnan(matrices), partial(fit_batch, make_pca_model(S))
    if missing_mask.any():
        initial = np.where(missing_mask, np.nanmean(matrices, axis=1, keepdims=True), matrices)
        missing_indices, deviations = np.flatnonzero(missing_mask[0]), np.ones(matrices.shape[2])
        result = impute_batch(initial, missing_indices, fit, deviations, tolerance=TOLERANCE)
        matrices[:, missing_mask[0]] = result.imputed
    return fit(matrices).compute_fitted()


# Each of the lab's three methods begins by fitting the same matrix.
_fit_matrices_cached = remembered(_fit_matrices)
