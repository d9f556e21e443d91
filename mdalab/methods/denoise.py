"""Denoising of a complete matrix by regularised PCA."""

from typing import Any

import numpy as np

from mdalab.methods._columns import validate_variables
from mdalab.methods._validation import validate_component_count
from mdalab.methods.pca import pca
from mdalab.methods.shrinkage import compute_shrinkage, estimate_dof_noise


def denoise_pca(X: Any, n_components: int, *, scale: Any = False) -> Any:
    """Estimate the signal of `X` by multiplying component s of its PCA by (λ_s − σ²) / λ_s.

    σ² comes from the discarded eigenvalues, corrected for degrees of freedom as in `impute_pca`.
    The result has the shape, units and labels of `X`.

    Parameters
    ----------
    X
        (n, p) array or data frame, one observation per row, with no missing values.
    n_components
        S, the rank of the signal. It must be less than min(n − 1, p).
    scale
        As in `pca`. The model gives all columns one noise variance after scaling.
    """
    values = validate_variables(X).values
    n, p = len(values), int(np.count_nonzero(np.ptp(values, axis=0)))
    if n < 3 or p < 2:
        raise ValueError(f"X needs at least 3 rows and 2 non-constant columns, got {n} and {p}.")
    reason = "which leaves one eigenvalue to estimate the noise variance"
    S = validate_component_count(n_components, min(n - 1, p) - 1, reason)
    fit = pca(X, S, scale=scale)
    shrinkage = compute_shrinkage(fit.eigenvalues, estimate_dof_noise(fit.spectrum, n, p, S))
    return fit.inverse_transform(fit.scores * shrinkage)
