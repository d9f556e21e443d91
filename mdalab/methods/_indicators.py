"""Convert between category codes and indicator columns (one-hot encoding).

An expanded matrix holds a table's numeric columns, and then the indicators of each categorical
column in turn.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods._category_checks import list_categories
from mdalab.methods._encoding import EncodedTable
from mdalab.methods._validation import Array


def get_variable_indices(category_counts: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each column of the expanded matrix, the index of the table's column that it encodes."""
    categorical_indices = np.repeat(np.arange(len(category_counts)), category_counts)
    return np.concatenate([np.flatnonzero(category_counts == 0), categorical_indices])


def expand_indicators(table: EncodedTable) -> Array:
    """The expanded matrix, with NaN in every indicator of a missing value."""
    counts = table.category_counts
    if not counts.any():
        return table.values
    codes = np.repeat(table.values, counts, axis=1)
    column_codes = np.arange(counts.sum()) - np.repeat(counts.cumsum() - counts, counts)
    indicators = np.where(np.isnan(codes), np.nan, codes == column_codes)
    return np.hstack([table.values[:, counts == 0], indicators])


def collapse_indicators(table: EncodedTable, expanded: Array) -> Array:
    """The inverse of `expand_indicators`: each code is that of the largest membership."""
    counts = table.category_counts
    if not counts.any():
        return expanded
    variable_indices = get_variable_indices(counts)
    matrix = np.empty(table.values.shape)
    matrix[:, counts == 0] = expanded[:, : np.count_nonzero(counts == 0)]
    for index in np.flatnonzero(counts):
        matrix[:, index] = expanded[:, variable_indices == index].argmax(axis=1)
    return matrix


def make_indicator_labels(table: EncodedTable) -> pd.MultiIndex:
    """(variable, category) for each of the K indicator columns."""
    counts = table.category_counts
    names = pd.RangeIndex(len(counts)) if table.columns is None else table.columns.to_flat_index()
    labels = [
        label for each in table.categories if each is not None for label in list_categories(each)
    ]
    label_codes, distinct_labels = pd.factorize(np.fromiter(labels, object))
    return pd.MultiIndex(
        levels=[names[counts > 0], pd.Index(distinct_labels, dtype=object)],
        codes=[np.repeat(np.arange(np.count_nonzero(counts)), counts[counts > 0]), label_codes],
        names=["variable", "category"],
        verify_integrity=False,
    )
