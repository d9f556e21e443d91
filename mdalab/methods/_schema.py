"""Encode new rows with the columns and categories of a fitted table."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods._encoding import EncodedTable, factorize_column, select_source
from mdalab.methods._frames import to_pandas_frame
from mdalab.methods._validation import Array, validate_matrix, warn_caller


@dataclass(frozen=True, eq=False)
class TableSchema:
    """The column names and categories of an `EncodedTable`."""

    columns: pd.Index | None
    categories: list[Any]

    @property
    def is_numeric(self) -> bool:
        """Whether no column is categorical."""
        return all(each is None for each in self.categories)

    def encode_rows(self, X: Any, name: str = "X_new") -> NewRows:
        """Encode rows, or one row, in which a column may have no observed value."""
        X = to_pandas_frame(X)
        is_single_row = np.ndim(X) == 1
        if isinstance(X, pd.Series):
            X = X.to_frame().T.infer_objects()
        elif is_single_row:
            X = X[None] if isinstance(X, np.ndarray) else [list(X)]
        is_numeric = np.array([each is None for each in self.categories])

        if not isinstance(X, pd.DataFrame):
            if np.ndim(X) == 2:
                self._check_column_count(np.shape(X)[1], name)
            if is_numeric.all() or np.ndim(X) != 2:  # validate_matrix reports a wrong shape
                values = _read_numbers(X, name)
                table = EncodedTable(values, self.categories, select_source(X, values))
                return NewRows(table, None, np.arange(len(is_numeric)), is_single_row)
            X = pd.DataFrame(X, columns=self.columns).infer_objects()

        column_indices = self._match_columns(X.columns, name)
        frame = X.take(column_indices, axis=1)
        for index in np.flatnonzero(is_numeric & frame.isna().all().to_numpy()):
            if frame.dtypes.iloc[index].kind not in "biuf":  # such as a column of None
                frame.isetitem(index, np.full(len(frame), np.nan))
        values = np.empty(frame.shape)
        if is_numeric.any():
            values[:, is_numeric] = _read_numbers(frame.loc[:, is_numeric], name)
        for index in np.flatnonzero(~is_numeric):
            column = frame.iloc[:, index]
            values[:, index] = _encode_categories(column.name, column, self.categories[index])
        table = EncodedTable(values, self.categories, frame)
        return NewRows(table, X, column_indices, is_single_row)

    def _match_columns(self, columns: pd.Index, name: str) -> NDArray[np.intp]:
        """The index in `columns` of each fitted column: by name, if the fit has names."""
        if self.columns is None or columns.equals(self.columns):
            self._check_column_count(len(columns), name)
            return np.arange(len(columns))
        if len(absent := self.columns.difference(columns, sort=False)):
            raise ValueError(f"{name} lacks the column {absent.tolist()[0]!r}, which the fit used.")
        if columns.has_duplicates or self.columns.has_duplicates:
            raise ValueError(f"Column names repeat, so {name} must list them in the fit's order.")
        return columns.get_indexer(self.columns)

    def _check_column_count(self, count: int, name: str) -> None:
        if count != len(self.categories):
            raise ValueError(f"{name} has {count} columns, but the fit had {len(self.categories)}.")


@dataclass(frozen=True, eq=False)
class NewRows:
    """Rows encoded in the fit's column order, and the layout that they came in."""

    table: EncodedTable
    frame: pd.DataFrame | None  # with the columns that the fit did not use; None for an array
    column_indices: NDArray[np.intp]  # of the fit's columns in `frame`
    is_single_row: bool

    def warn_about_unused_columns(self) -> None:
        """For a caller whose result does not carry the columns that the fit did not use."""
        if self.frame is not None and len(self.column_indices) < self.frame.shape[1]:
            unused = self.frame.columns.delete(self.column_indices).tolist()
            warn_caller(f"Ignoring columns that the fit did not use: {unused}.")

    def decode(self, matrix: Array) -> Any:
        """`table.decode(matrix)`, in the layout of the input."""
        completed = self.table.decode(matrix)
        if self.frame is None:
            return completed[0] if self.is_single_row else completed
        other_indices = np.setdiff1d(np.arange(self.frame.shape[1]), self.column_indices)
        if len(other_indices):
            completed = pd.concat([completed, self.frame.take(other_indices, axis=1)], axis=1)
        completed = completed.take(np.argsort([*self.column_indices, *other_indices]), axis=1)
        return completed.iloc[0] if self.is_single_row else completed


def reject_missing_values(table: EncodedTable, advice: str) -> None:
    """Raise a ValueError that names the first missing entry of `table`."""
    if table.missing_mask.any():
        row, column = np.argwhere(table.missing_mask)[0].tolist()
        label = row if table.index is None else table.index.tolist()[row]
        raise ValueError(
            f"Column {table.get_column_name(column)} has a missing value in row {label!r}. {advice}"
        )


def _read_numbers(X: Any, name: str) -> Array:
    matrix = validate_matrix(X, name=name, check_finite=False)
    if (is_infinite := np.isinf(matrix.values).any(axis=0)).any():
        raise ValueError(
            f"{name} contains infinity in column {matrix.format_column_name(int(is_infinite.argmax()))}. "
            "Replace it by a number, or by NaN if the value is unknown."
        )
    return matrix.values


def _encode_categories(name: Hashable, column: pd.Series, categories: Any) -> Array:
    """The code of each entry of `column` among the fitted `categories`, or NaN."""
    codes, labels = factorize_column(name, column)
    fitted_codes = {label: code for code, label in enumerate(categories.tolist())}
    try:
        return np.array([*(fitted_codes[label] for label in labels.tolist()), np.nan])[codes]
    except KeyError as error:
        raise ValueError(
            f"Column {name!r} contains {error.args[0]!r}, a category that the fit did not observe. "
            f"Use one of {list(fitted_codes)[:20]}, or fit again."
        ) from None
