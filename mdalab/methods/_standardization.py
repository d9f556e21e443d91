"""Standardise an incomplete matrix for the imputation loop, and convert results back."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._arguments import get_max_rank
from mdalab.methods._encoding import EncodedTable
from mdalab.methods._indicators import expand_indicators, get_variable_indices
from mdalab.methods._linalg import sum_column_squares
from mdalab.methods._validation import Array
from mdalab.methods.shrinkage import LowRankFit

MIN_DEVIATION = 1e-150  # the square of a smaller value underflows


@dataclass(frozen=True, eq=False)
class StandardizedMatrix:
    """The q non-constant columns of X, as Z = (X − center) / units, mean-imputed.

    X is a table's numeric columns followed by its indicator columns, which stay 0 or 1. A constant
    column carries no information about the others, so it is left out and imputed with its value.
    """

    X: Array  # (n, p), with NaN in its missing entries
    missing_mask: NDArray[np.bool_]  # (n, p)
    varying_mask: NDArray[np.bool_]  # (p,)
    center: Array  # (p,)
    units: Array  # (q,)
    Z: Array  # (n, q)
    missing_indices: NDArray[np.intp]  # (m,): into the flattened Z
    deviations: Array  # (q,): standard deviations of the observed values of Z
    variable_indices: NDArray[np.intp]  # (q,): the table's column that each column of Z encodes
    variance_unit: float  # converts a variance of Z to the units of the fit: 1 if it is scaled

    @property
    def observed_count(self) -> int:
        return self.Z.size - self.missing_indices.size

    @property
    def observed_mask(self) -> NDArray[np.bool_]:
        """Which entries of Z are observed, (n, q)."""
        return ~self.missing_mask[:, self.varying_mask]

    @property
    def max_rank(self) -> int:
        """The largest S that Z supports. A variable's indicators sum to 1, and lose a dimension."""
        return get_max_rank(len(self.Z), self.Z.shape[1] - self.categorical_count)

    @property
    def categorical_count(self) -> int:
        """The number of categorical variables in Z."""
        return int(np.count_nonzero(np.bincount(self.variable_indices) > 1))

    @cached_property
    def observed_proportions(self) -> Array:
        """For each indicator column of Z, the proportion of all rows observed in its category."""
        is_indicator = np.bincount(self.variable_indices)[self.variable_indices] > 1
        totals = self.Z[:, is_indicator].sum(axis=0, where=self.observed_mask[:, is_indicator])
        return totals / len(self.Z)

    def compute_residuals(self, fitted: Array) -> Array:
        """Z − fitted, with 0 in the missing entries."""
        residuals = self.Z - fitted
        residuals.reshape(-1)[self.missing_indices] = 0
        return residuals

    def restore_units(self, Z: Array) -> Array:
        """Convert matrices like Z, (..., n, q), to matrices like X, (..., n, p). Overwrites Z."""
        Z *= self.units
        Z = self._insert_constant_columns(Z, 0)
        Z += self.center
        return Z

    def restore_deviations(self, Z: Array) -> Array:
        """Convert differences between rows of Z, (..., q), to the units of X, (..., p)."""
        return self._insert_constant_columns(Z * self.units, 0)

    def restore_fit(self, fit: LowRankFit) -> LowRankFit:
        """Convert a fit of Z to a fit of X."""
        return LowRankFit(
            mean=self.restore_units(fit.mean.copy()),
            scales=self._insert_constant_columns(fit.scales * self.units, 1),
            components=self._insert_constant_columns(fit.components, 0),
            shrinkage=fit.shrinkage,
        )

    def fill_missing(self, imputed: Array) -> Array:
        """Copies of X, (B, n, p), completed with `imputed`, (B, m), which is in the units of Z."""
        matrices = np.broadcast_to(self.X, (len(imputed), *self.X.shape)).copy()
        rows, z_columns = np.divmod(self.missing_indices, max(len(self.units), 1))
        x_columns = np.flatnonzero(self.varying_mask)[z_columns]
        matrices[:, rows, x_columns] = imputed * self.units[z_columns] + self.center[x_columns]
        if not self.varying_mask.all():
            np.copyto(matrices, self.center, where=self.missing_mask & ~self.varying_mask)
        return matrices

    def _insert_constant_columns(self, Z: Array, fill_value: float) -> Array:
        if self.varying_mask.all():
            return Z
        expanded = np.full((*Z.shape[:-1], len(self.varying_mask)), fill_value, dtype=float)
        expanded[..., self.varying_mask] = Z
        return expanded


def validate_deviations(
    table: EncodedTable, deviations: Array, indices: list[int] | NDArray[np.intp]
) -> None:
    """Reject a standard deviation that underflowed or overflowed.

    `deviations` belong to the non-constant columns of `table` at `indices`.
    """
    is_in_range = (deviations > MIN_DEVIATION) & (deviations < np.inf)
    if not is_in_range.all():
        name = table.get_column_name(indices[is_in_range.argmin()])
        raise ValueError(
            f"The values of column {name} are too large or too small to square. Change its unit."
        )


def standardize(table: EncodedTable, scale: bool = True) -> StandardizedMatrix:
    """Standardise a table's numeric columns by their observed values, with divisor n − 1.

    The loop centres and scales again at each step. Doing it once beforehand keeps a large offset
    or an extreme unit from costing precision. Without `scale`, all columns share one unit.
    """
    X = expand_indicators(table)
    n, p = X.shape
    missing_mask = table.missing_mask if X is table.values else np.isnan(X)
    observed_counts = n - np.count_nonzero(missing_mask, axis=0)
    missing_indices = np.flatnonzero(missing_mask)

    # Subtracting one of its observed values first makes a constant column exactly 0.
    center = X[missing_mask.argmin(axis=0), np.arange(p)]
    Z = np.subtract(X, center, order="C")
    Z.reshape(-1)[missing_indices] = 0
    shift = np.ones(n) @ Z / observed_counts
    Z -= shift
    Z.reshape(-1)[missing_indices] = 0
    center += shift
    deviations = np.sqrt(sum_column_squares(Z) / np.maximum(observed_counts - 1, 1))

    varying_mask = deviations > MIN_DEVIATION
    variable_indices = get_variable_indices(table.category_counts)
    is_constant = ~varying_mask
    is_constant[is_constant] = ~Z[:, is_constant].any(axis=0)
    validate_deviations(table, deviations[~is_constant], variable_indices[~is_constant])
    units = deviations.copy() if scale else np.full(p, deviations.max())
    if (is_indicator := varying_mask & (table.category_counts[variable_indices] > 0)).any():
        Z += np.where(is_indicator, center, 0)
        center[is_indicator], units[is_indicator] = 0, 1
    if not varying_mask.all():
        Z = np.ascontiguousarray(Z[:, varying_mask])
        missing_indices = np.flatnonzero(missing_mask[:, varying_mask])
    units = units[varying_mask]
    Z /= units
    return StandardizedMatrix(
        X=X,
        missing_mask=missing_mask,
        varying_mask=varying_mask,
        center=center,
        units=units,
        Z=Z,
        missing_indices=missing_indices,
        deviations=deviations[varying_mask] / units,
        variable_indices=variable_indices[varying_mask],
        variance_unit=1.0 if scale else float(deviations.max()) ** 2,
    )
