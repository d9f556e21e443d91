"""Encode a numeric, categorical or mixed table as a float matrix, and decode a completed one."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.internals import create_dataframe_from_blocks
from pandas.api.types import infer_dtype

from mdalab.methods._category_checks import check_categories
from mdalab.methods._columns import reject_identifier_columns
from mdalab.methods._frames import to_pandas_frame
from mdalab.methods._validation import Array, validate_matrix

type ColumnKind = Literal["infer", "numeric", "categorical"]

NUMERIC_OBJECTS = {"integer", "floating", "mixed-integer-float", "decimal", "empty"}


@dataclass(frozen=True, eq=False)
class EncodedTable:
    """A table as a float matrix, with what is needed to restore its labels and dtypes."""

    # (n, p), read-only: numbers, or category codes 0, 1, …; NaN where a value is missing
    values: Array
    # For each column, its observed categories in sorted order and in its dtype; None if numeric
    categories: list[Any]
    source: pd.DataFrame | NDArray[Any]  # an array only if the input was a numeric array or list

    @property
    def index(self) -> pd.Index | None:
        return self.source.index if isinstance(self.source, pd.DataFrame) else None

    @property
    def columns(self) -> pd.Index | None:
        return self.source.columns if isinstance(self.source, pd.DataFrame) else None

    @cached_property
    def missing_mask(self) -> NDArray[np.bool_]:
        return np.isnan(self.values)

    @cached_property
    def category_counts(self) -> NDArray[np.intp]:
        """The number of observed categories of each column, (p,); 0 for a numeric column."""
        return np.array([0 if each is None else len(each) for each in self.categories], np.intp)

    def get_column_name(self, index: int) -> str:
        """The name of a column, formatted for an error message."""
        return str(index) if self.columns is None else repr(self.columns.tolist()[index])

    def decode(self, matrix: Array) -> Any:
        """A copy of the table whose missing entries are taken from `matrix`, (n, p).

        `matrix` is encoded as `values` is, and its observed entries are ignored. Every column keeps
        its dtype, so a value for an integer or boolean column is rounded.
        """
        if isinstance(self.source, np.ndarray):
            return _fill_array(self.source, self.missing_mask, matrix)
        blocks = [
            (_fill_array(block, self.missing_mask.T[indices], matrix.T[indices]), indices)
            for block, indices in self._numpy_blocks
        ]
        for column, index in self._other_numeric_columns:
            filled = _fill_column(column, self.missing_mask[:, index], matrix[:, index])
            blocks.append(_make_block(filled, index))
        for index in np.flatnonzero(self.category_counts).tolist():
            codes = np.where(self.missing_mask[:, index], matrix[:, index], self.values[:, index])
            blocks.append(_make_block(self.categories[index].take(codes.astype(np.intp)), index))
        # This constructor skips the per-column checks of DataFrame(), which take 5 times as long.
        return create_dataframe_from_blocks(
            blocks, self.source.index.view(), self.source.columns.view()
        )

    def decode_stack(self, matrices: Array) -> Any:
        """`decode` for B matrices, (B, n, p): a list of DataFrames, or an array for an array."""
        if isinstance(self.source, np.ndarray):
            return _fill_array(self.source, self.missing_mask, matrices)
        return [self.decode(matrix) for matrix in matrices]

    @cached_property
    def _numpy_blocks(self) -> list[tuple[NDArray[Any], NDArray[np.intp]]]:
        """The numeric columns of each NumPy dtype, as the rows of one array, and their indices."""
        assert isinstance(self.source, pd.DataFrame)
        groups: dict[np.dtype[Any], list[int]] = {}
        for index, dtype in enumerate(self.source.dtypes.tolist()):
            if self.categories[index] is None and _is_numpy_number(dtype):
                groups.setdefault(dtype, []).append(index)
        blocks = []
        for dtype, indices in groups.items():
            if dtype.kind == "f":  # `values` holds these exactly, and is faster to index
                block = self.values.T[indices].astype(dtype, copy=False)
            else:
                block = self.source.take(indices, axis=1).to_numpy().T
            blocks.append((block, np.array(indices)))
        return blocks

    @cached_property
    def _other_numeric_columns(self) -> list[tuple[Any, int]]:
        """Each numeric column that is not in `_numpy_blocks`, and its index."""
        assert isinstance(self.source, pd.DataFrame)
        is_other = self.category_counts == 0
        for _, indices in self._numpy_blocks:
            is_other[indices] = False
        other_indices = np.flatnonzero(is_other).tolist()
        return [(_get_array(self.source.iloc[:, index]), index) for index in other_indices]


def encode_table(X: Any, kind: ColumnKind = "infer", name: str = "X") -> EncodedTable:
    """Read an array, a list of rows or a data frame, or reject a column by name.

    `kind` says how to take the columns. Under "infer", text, boolean and `category` columns are
    categorical and the others numeric. `name` is the caller's parameter, for error messages.
    """
    X = to_pandas_frame(X)
    is_frame = isinstance(X, pd.DataFrame)
    if kind == "numeric" or (kind == "infer" and not is_frame and _holds_only_numbers(X)):
        data = validate_matrix(X, allow_missing=True, name=name)
        if is_frame:
            reject_identifier_columns(data, X.dtypes.tolist())
        values = data.values
        return EncodedTable(values, [None] * values.shape[1], select_source(X, values))

    frame = validate_frame(X, name)
    columns = [column for _, column in frame.items()]
    is_numeric = np.array([kind == "infer" and _is_numeric(column) for column in columns])
    values = np.empty(frame.shape)
    categories: list[Any] = [None] * frame.shape[1]
    for index in np.flatnonzero(~is_numeric):
        column = columns[index]
        codes, categories[index] = factorize_column(column.name, column)
        check_categories(column.name, categories[index], int(np.sum(codes >= 0)), kind != "infer")
        values[:, index] = np.where(codes < 0, np.nan, codes)
    if is_numeric.any():
        values[:, is_numeric] = encode_table(
            frame.take(np.flatnonzero(is_numeric), axis=1), "numeric", name
        ).values
    values.flags.writeable = False
    return EncodedTable(values, categories, select_source(frame, values))


def select_source(X: Any, values: Array) -> pd.DataFrame | NDArray[Any]:
    """What `decode` copies the observed values from: `X` if it has dtypes, or else `values`."""
    if isinstance(X, pd.DataFrame):
        return X.copy(deep=False)  # copy-on-write isolates it from later changes to X
    is_plain_array = isinstance(X, np.ndarray) and not np.ma.isMaskedArray(X)
    return np.asarray(X) if is_plain_array and _is_numpy_number(X.dtype) else values


def validate_frame(X: Any, name: str) -> pd.DataFrame:
    """A non-empty DataFrame with distinct column names, from a data frame, an array or a list."""
    X = to_pandas_frame(X)
    if not isinstance(X, pd.DataFrame):
        rows = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
        if rows.ndim != 2:
            raise ValueError(f"{name} must have rows and columns, but its shape is {rows.shape}.")
        X = pd.DataFrame(rows).infer_objects()
    if X.empty:
        raise ValueError(f"{name} is empty: its shape is {X.shape}.")
    if X.columns.has_duplicates:
        duplicate = X.columns[X.columns.duplicated()].tolist()[0]
        raise ValueError(f"Two columns are named {duplicate!r}: rename one of them.")
    return X


def factorize_column(name: Hashable, column: pd.Series) -> tuple[NDArray[Any], Any]:
    """Each entry's category code, −1 if it is missing, and the sorted categories."""
    try:
        return pd.factorize(_get_array(column), sort=True)
    except (TypeError, NotImplementedError) as error:
        raise ValueError(
            f"Column {name!r} contains values that are neither numbers nor categories ({error})."
        ) from None


def _get_array(column: pd.Series) -> Any:
    """The values of `column`: a pandas array if its dtype needs one, or else a NumPy array."""
    is_numpy = isinstance(column.dtype, np.dtype) and column.dtype.kind not in "mM"
    return (
        column.to_numpy() if is_numpy or isinstance(column.dtype, pd.SparseDtype) else column.array
    )


def _is_numpy_number(dtype: Any) -> bool:
    return isinstance(dtype, np.dtype) and dtype.kind in "biuf"


def _is_numeric(column: pd.Series) -> bool:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return False
    if column.dtype.kind == "O":
        return infer_dtype(column.dropna().to_numpy(object)) in NUMERIC_OBJECTS
    return column.dtype.kind in "iufc"  # validate_matrix rejects complex numbers


def _holds_only_numbers(X: Any) -> bool:
    """Whether an array or a list of rows has no categorical column."""
    rows = X if isinstance(X, np.ndarray) else np.array(X, dtype=object)
    if rows.dtype.kind in "iuf" or rows.ndim != 2:  # validate_matrix reports a wrong shape
        return True
    return all(_is_numeric(column) for _, column in pd.DataFrame(rows).items())


def _make_block(column: Any, index: int) -> tuple[Any, NDArray[np.intp]]:
    """One column in the form that `create_dataframe_from_blocks` takes."""
    return column[None] if isinstance(column, np.ndarray) else column, np.array([index])


def _fill_array(source: NDArray[Any], missing_mask: NDArray[np.bool_], matrices: Array) -> Any:
    """`source` with its missing entries from `matrices`, which may be a stack."""
    if source.dtype.kind != "f":  # NumPy's integers and booleans cannot be missing
        return np.broadcast_to(source, matrices.shape).copy()
    return np.where(missing_mask, matrices, source).astype(source.dtype, copy=False)


def _fill_column(column: Any, missing_mask: NDArray[np.bool_], values: Array) -> Any:
    """A copy of a nullable, Arrow or object column, with its missing entries from `values`."""
    imputed: Any = values[missing_mask]
    if column.dtype.kind == "b":
        imputed = imputed > 0.5
    elif column.dtype.kind in "iu":
        limits = np.iinfo(column.dtype.numpy_dtype)
        # As a float, the largest 64-bit integer rounds up to a value that overflows.
        upper = limits.max if limits.bits < 64 else np.nextafter(float(limits.max), 0)
        imputed = imputed.round().clip(limits.min, upper).astype(limits.dtype)
    filled = column.copy()
    filled[missing_mask] = imputed
    return filled
