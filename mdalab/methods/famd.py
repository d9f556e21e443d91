"""Factor analysis of mixed data: one PCA of standardised numbers and weighted indicators."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mdalab.methods._decomposition import decompose
from mdalab.methods._encoding import EncodedTable, encode_table, validate_frame
from mdalab.methods._indicators import (
    expand_indicators,
    get_variable_indices,
    make_indicator_labels,
)
from mdalab.methods._linalg import center_columns
from mdalab.methods._schema import TableSchema, reject_missing_values
from mdalab.methods._validation import (
    Array,
    LabelledMatrix,
    report_invalid_entries,
    validate_component_count,
)
from mdalab.methods.pca import PCA, compute_divisors

MISSING_VALUE_ADVICE = "Impute it first, as in famd(impute_mixed(table).completed)."


def famd(table: Any, n_components: int | None = None) -> FAMD:
    """The PCA, with divisor n, of (x_ij − mean_j) / σ_j beside (z_ik − p_k) / √p_k.

    With these weights a variable of either kind adds at most 1 to an eigenvalue: its squared
    correlation with the scores, or its correlation ratio η².

    Parameters
    ----------
    table
        n rows with no missing values. Text, boolean and `category` columns are categorical: J
        variables with K categories in all. The other q columns are numeric.
    n_components
        S, from 1 to min(n − 1, q + K − J). By default all of them.
    """
    encoded = encode_table(validate_frame(table, "table"), "infer", "table")
    reject_missing_values(encoded, MISSING_VALUE_ADVICE)
    max_rank, S = _validate_axis_count(n_components, encoded)
    n, q = len(encoded.values), np.count_nonzero(encoded.category_counts == 0)

    labels = make_indicator_labels(encoded)
    data, Z, mean, divisors = standardize_mixed(encoded, labels)
    eigenvalues, axes = decompose(Z, S)

    return FAMD(
        spectrum=eigenvalues[:max_rank] / n,
        mean=mean,
        scale=divisors,
        ddof=0,
        _axes=axes,
        _standardized=LabelledMatrix(Z, data.index, data.columns),
        proportions=pd.Series(mean[q:], labels),
        _variables=pd.Index(encoded.columns).take(get_variable_indices(encoded.category_counts)),
        _schema=TableSchema(encoded.columns, encoded.categories),
    )


def standardize_mixed(
    table: EncodedTable, labels: pd.MultiIndex
) -> tuple[LabelledMatrix, Array, Array, Array]:
    """Return the expanded matrix X of a complete table, Z = (X − mean) / divisors, mean and divisors.

    `labels` holds (variable, category) for each indicator column.
    """
    q = np.count_nonzero(table.category_counts == 0)
    # 1. Replace each categorical variable by its indicators, after the numeric columns.
    data = LabelledMatrix(expand_indicators(table), table.index, _name_columns(table, labels))
    with report_invalid_entries(data):
        # 2. Centre each column. The mean of an indicator is the proportion p_k.
        Z, mean = center_columns(data.values)
        # 3. Divide a numeric column by its standard deviation, and an indicator by √p_k.
        divisors = np.r_[compute_divisors(Z[:, :q], True, 0, data), np.sqrt(mean[q:])]
    Z /= divisors
    return data, Z, mean, divisors


@dataclass(frozen=True, repr=False, eq=False)
class FAMD(PCA):
    """A `PCA` of the q numeric columns, followed by K indicators labelled "variable=category"."""

    proportions: pd.Series  #: (K,): p_k, indexed by (variable, category)
    _variables: pd.Index  # (q + K,): the variable that each column encodes
    _schema: TableSchema

    @property
    def categories(self) -> pd.DataFrame:
        """(K, S): the mean score of each category's rows, which is λ_s·k_sk / √p_k."""
        q = len(self.mean) - len(self.proportions)
        means = self._axes.T[q:] * self.eigenvalues / self.scale[q:, None]
        return pd.DataFrame(means, self.proportions.index, self._axis_names)

    @property
    def variable_contributions(self) -> pd.DataFrame:
        """(q + J, S): `contributions`, summed over the indicators of each variable."""
        sums = self.contributions.groupby(self._variables.to_flat_index(), sort=False).sum()
        return sums.reindex(self._schema.columns)

    def _make_title(self) -> str:
        q = len(self.mean) - len(self.proportions)
        n, J = len(self._standardized.values), len(self._schema.categories) - q
        return f"FAMD of {n:,} rows, {q:,} numeric and {J:,} categorical variables"

    def _standardize(self, X: Any) -> tuple[Array, LabelledMatrix, bool]:
        if X is None:
            return super()._standardize(None)
        new_rows = self._schema.encode_rows(X, "table")
        new_rows.warn_about_unused_columns()
        reject_missing_values(new_rows.table, MISSING_VALUE_ADVICE)
        rows = LabelledMatrix(expand_indicators(new_rows.table), new_rows.table.index)
        return (rows.values - self.mean) / self.scale, rows, new_rows.is_single_row


def _name_columns(table: EncodedTable, indicator_labels: pd.MultiIndex) -> pd.Index:
    assert table.columns is not None
    numeric_names = table.columns[table.category_counts == 0].tolist()
    indicator_names = [f"{variable}={category}" for variable, category in indicator_labels]
    return pd.Index(numeric_names + indicator_names, tupleize_cols=False)


def _validate_axis_count(n_components: int | None, table: EncodedTable) -> tuple[int, int]:
    """Return the largest possible S, and the S to use."""
    n, counts = len(table.values), table.category_counts
    dimension_count = int(np.where(counts == 0, 1, counts - 1).sum())
    reason = f"the smaller of n − 1 = {n - 1} and q + K − J = {dimension_count}"
    if (max_rank := min(n - 1, dimension_count)) == 0:
        raise ValueError(
            f"No column of table varies over its {n} rows: there is nothing to analyse."
        )
    return max_rank, validate_component_count(n_components, max_rank, reason)
