"""Principal component analysis, also known as the Karhunen–Loève transform."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from mdalab.methods._columns import reject_class_code_columns, validate_variables
from mdalab.methods._decomposition import decompose
from mdalab.methods._frames import to_pandas_frame
from mdalab.methods._linalg import center_columns, safe_divide, sum_column_squares
from mdalab.methods._summary import SummaryMixin, make_variance_table
from mdalab.methods._validation import (
    Array,
    LabelledMatrix,
    attach_labels,
    make_axis_names,
    report_invalid_entries,
    require_finite,
    validate_component_count,
    validate_new_rows,
    wrap_output,
    wrap_row_values,
)
from mdalab.methods.supplementary import SupplementaryVariables, project_variables


def pca(X: Any, n_components: int | None = None, *, scale: Any = False, ddof: int = 1) -> PCA:
    """Find the leading eigenvectors of ZᵀZ / (n − ddof), where Z = (X − mean) / scale.

    Parameters
    ----------
    X
        (n, p) array or data frame, one observation per row, with no missing values.
    n_components
        S, from 1 to min(n − 1, p). By default all of them.
    scale
        The divisor of each column. False: 1. True: its standard deviation. "range": its maximum
        minus its minimum. Or p numbers, such as known measurement errors.
    ddof
        1 divides variances by n − 1, and 0 by n.
    """
    data, S = validate_pca_arguments(X, n_components, ddof)
    n, p = data.values.shape

    with report_invalid_entries(data):
        # 1. Centre each column.
        Z, mean = center_columns(data.values)
        # 2. Divide each column by its scale.
        divisors = compute_divisors(Z, scale, ddof, data)
        if scale is not False:
            Z /= divisors
        # 3. The principal axes are the eigenvectors of ZᵀZ with the largest eigenvalues.
        eigenvalues, axes = decompose(Z, S)

    # 4. The variance along each axis is its eigenvalue over n − ddof. Z has rank min(n − 1, p) at most.
    variances = eigenvalues[: min(n - 1, p)] / (n - ddof)
    return PCA(variances, mean, divisors, ddof, _axes=axes, _standardized=replace(data, values=Z))


@dataclass(frozen=True, repr=False, eq=False)
class PCA(SummaryMixin):
    """S principal axes of Z = (X − mean) / scale. Matrices are DataFrames if X was a data frame."""

    spectrum: Array  #: (min(n − 1, p),): every eigenvalue, retained or not
    mean: Array  #: (p,)
    scale: Array  #: (p,)
    ddof: int  #: variances have the divisor n − ddof
    _axes: Array  # K, (S, p)
    _standardized: LabelledMatrix  # Z, (n, p)

    @property
    def n_components(self) -> int:
        """S, the number of axes retained."""
        return len(self._axes)

    @property
    def eigenvalues(self) -> Array:
        """λ₁ ≥ … ≥ λ_S, the variances of the scores."""
        return self.spectrum[: self.n_components]

    @property
    def explained_ratio(self) -> Array:
        """λ_s / Σ λ, where the sum includes the eigenvalues that were not retained."""
        return safe_divide(self.eigenvalues, self.spectrum.sum())

    @property
    def components(self) -> Any:
        """K, (S, p): orthonormal axes, one per row."""
        return attach_labels(self._axes, self._axis_names, self._standardized.columns)

    @property
    def scores(self) -> Any:
        """T = ZKᵀ, (n, S)."""
        return self._label_by_row(self._scores)

    @property
    def loadings(self) -> Any:
        """(p, S): the correlation of each column with each score, √λ_s · k_sj / σ_j."""
        covariances = self._axes.T * np.sqrt(self.eigenvalues)
        deviations = _compute_deviations(self._standardized.values, self.ddof)
        return self._label_by_column(safe_divide(covariances, deviations[:, None]))

    @property
    def contributions(self) -> Any:
        """(p, S): each column's contribution to each axis, k_sj². They sum to 1 on each axis."""
        return self._label_by_column(self._axes.T**2)

    @property
    def cos2(self) -> Any:
        """(p, S): the proportion of each column's variance that each axis explains."""
        return self.loadings**2

    @property
    def row_contributions(self) -> Any:
        """(n, S): each row's contribution to each axis's variance. They sum to 1 on each axis."""
        totals = (len(self._scores) - self.ddof) * self.eigenvalues
        return self._label_by_row(safe_divide(self._scores**2, totals))

    @property
    def row_cos2(self) -> Any:
        """(n, S): the proportion of each row's squared distance from the mean along each axis."""
        Z = self._standardized.values
        return self._label_by_row(safe_divide(self._scores**2, np.vecdot(Z, Z)[:, None]))

    def transform(self, X: Any) -> Any:
        """Return the scores of new rows, (m, S), centred and scaled as in the fit."""
        Z, rows, is_single_row = self._standardize(X)
        return wrap_output(Z @ self._axes.T, rows, is_single_row, self._axis_names)

    def inverse_transform(self, scores: Any) -> Any:
        """Return TK · scale + mean, (m, p): rows in the units of X, from their scores T."""
        scores = to_pandas_frame(scores)
        names = self._axis_names if "PC1" in getattr(scores, "columns", ()) else None
        T, is_single_row = validate_new_rows(scores, names, self.n_components, "scores")
        return wrap_output(
            self._back_project(T.values), T, is_single_row, self._standardized.columns
        )

    def reconstruct(self, X: Any = None) -> Any:
        """Return X̂, the rank-S reconstruction of `X`: by default, of the fitted rows."""
        Z, rows, is_single_row = self._standardize(X)
        reconstruction = self._back_project(Z @ self._axes.T)
        return wrap_output(reconstruction, rows, is_single_row, self._standardized.columns)

    def t2(self, X: Any = None) -> Any:
        """Return each row's Hotelling T² = Σ_s t_s² / λ_s, its outlyingness along the S axes."""
        Z, rows, is_single_row = self._standardize(X)
        t2 = safe_divide((Z @ self._axes.T) ** 2, self.eigenvalues).sum(axis=1)
        return wrap_row_values(t2, rows, is_single_row, "T²")

    def q(self, X: Any = None) -> Any:
        """Return each row's Q = ‖z − zKᵀK‖², its squared distance from the span of the S axes."""
        Z, rows, is_single_row = self._standardize(X)
        residuals = Z - Z @ self._axes.T @ self._axes
        return wrap_row_values(np.vecdot(residuals, residuals), rows, is_single_row, "Q")

    def components_for(self, energy: float) -> int:
        """Return the smallest S that explains at least the proportion `energy` of the variance."""
        if not 0 < energy <= 1:
            raise ValueError(f"energy must be a proportion in (0, 1], such as 0.8, got {energy!r}.")
        cumulative = self.spectrum.cumsum()
        return int(np.searchsorted(cumulative, (energy - 1e-12) * cumulative[-1])) + 1

    def truncated(self, n_components: int) -> Self:
        """Return the same fit with fewer components."""
        S = validate_component_count(n_components, self.n_components, "the number in this fit")
        return replace(self, _axes=self._axes[:S])

    def supplementary(self, table: Any) -> SupplementaryVariables:
        """Project other variables of the fitted rows, numeric or categorical, on the axes."""
        return project_variables(table, self.scores, self._axis_names)

    def summary(self) -> tuple[str, pd.DataFrame]:
        title = f"{self._make_title()}, S = {self.n_components}"
        return title, make_variance_table(self.eigenvalues, self.explained_ratio, self._axis_names)

    def _make_title(self) -> str:
        n, p = self._standardized.values.shape
        preprocessing = "centred" if (self.scale == 1).all() else "scaled"
        return f"PCA of {n:,} rows and {p:,} {preprocessing} columns"

    @cached_property
    def _scores(self) -> Array:
        return self._standardized.values @ self._axes.T

    @property
    def _axis_names(self) -> pd.Index:
        return make_axis_names(self.n_components)

    def _label_by_row(self, values: Array) -> Any:
        return attach_labels(values, self._standardized.index, self._axis_names)

    def _label_by_column(self, values: Array) -> Any:
        return attach_labels(values, self._standardized.columns, self._axis_names)

    def _standardize(self, X: Any) -> tuple[Array, LabelledMatrix, bool]:
        if X is None:
            return self._standardized.values, self._standardized, False
        rows, is_single_row = validate_new_rows(X, self._standardized.columns, len(self.mean))
        return (rows.values - self.mean) / self.scale, rows, is_single_row

    def _back_project(self, T: Array) -> Array:
        return T @ (self._axes * self.scale) + self.mean


def validate_pca_arguments(X: Any, n_components: Any, ddof: Any) -> tuple[LabelledMatrix, int]:
    """Return X as a matrix, whose entries are not yet known to be finite, and S."""
    data = validate_variables(X, check_finite=False)
    reject_class_code_columns(data)
    n, p = data.values.shape
    if n < 2:
        raise ValueError("X has one row, and pca needs at least two: one observation per row.")
    if ddof not in range(n):
        raise ValueError(f"ddof must be an integer in [0, {n}), usually 1 or 0, got {ddof!r}.")
    reason = f"the smaller of n − 1 = {n - 1} and p = {p}"
    return data, validate_component_count(n_components, min(n - 1, p), reason)


def _compute_deviations(Z: Array, ddof: int) -> Array:
    return np.sqrt(sum_column_squares(Z) / (len(Z) - ddof))


def compute_divisors(Z: Array, scale: Any, ddof: int, data: LabelledMatrix) -> Array:
    """Return the divisor that `scale` selects for each centred column: 1 for a constant one."""
    p = Z.shape[1]
    if scale is None or isinstance(scale, bool | np.bool_):
        divisors = _compute_deviations(Z, ddof) if scale else np.ones(p)
    elif isinstance(scale, str) and scale == "range":
        divisors = np.ptp(Z, axis=0)
    elif np.ndim(scale) == 1 or isinstance(scale, dict):
        vector = pd.Series(scale) if isinstance(scale, dict) else scale
        divisors = validate_new_rows(vector, data.columns, p, "scale")[0].values[0]
        if (divisors <= 0).any():
            column = data.format_column_name(int(divisors.argmin()))
            raise ValueError(f"scale must be positive, got {divisors.min():g} for column {column}.")
    else:
        raise ValueError(f'scale must be False, True, "range" or {p} numbers, got {scale!r}.')
    require_finite(divisors)
    return np.where(divisors > 0, divisors, 1.0)
