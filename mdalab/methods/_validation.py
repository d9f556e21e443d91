"""Convert arrays, lists and data frames to validated float matrices, and restore their labels."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods._frames import to_pandas_frame, to_pandas_series

type Array = NDArray[np.float64]

NUMERIC_KINDS = "biuf"  # NumPy's codes for boolean, signed, unsigned and floating-point types
MAX_LISTED_NAMES = 5


@dataclass(frozen=True, eq=False)
class LabelledMatrix:
    """A matrix with its row and column labels, which are None if the input was an array."""

    values: Array  # (n, p). Read-only, because it may share memory with the caller's input
    index: pd.Index | None = None
    columns: pd.Index | None = None

    def wrap_matrix(self, values: Array) -> Any:
        """Return `values`, (n, p), with the labels of this matrix."""
        return attach_labels(values, self.index, self.columns)

    def wrap_stack(self, stack: Array) -> Any:
        """Return `stack`, (B, n, p), as a list of DataFrames if this matrix has labels."""
        return stack if self.columns is None else [self.wrap_matrix(values) for values in stack]

    def format_column_name(self, column_index: int) -> str:
        """Format a column's label, or else its index, for an error message."""
        return _format_label(self.columns, column_index)


def validate_matrix(
    X: Any, *, allow_missing: bool = False, name: str = "X", check_finite: bool = True
) -> LabelledMatrix:
    """Convert `X` to an n × p float matrix, or raise a ValueError that names the invalid entry.

    `allow_missing` accepts missing values: None, pd.NA and masked entries become NaN, and each column
    needs one observed value. `check_finite=False` skips the pass that looks for NaN and infinity,
    for a caller that computes inside `report_invalid_entries`.
    """
    X = to_pandas_frame(X)
    if isinstance(X, pd.DataFrame):
        data = LabelledMatrix(_convert_frame(X, name), X.index, X.columns)
    else:
        data = LabelledMatrix(_convert_array(X, name))
    if data.values.size == 0:
        raise ValueError(f"{name} is empty: its shape is {data.values.shape}.")
    data.values.flags.writeable = False
    if check_finite:
        _validate_entries(data, allow_missing, name)
    return data


def validate_new_rows(
    X: Any, columns: pd.Index | None, p: int, name: str = "X"
) -> tuple[LabelledMatrix, bool]:
    """Validate rows for a model fitted on p `columns`. Also return whether `X` was one vector.

    If both sides have column names, columns are matched by name.
    """
    X = to_pandas_frame(X)
    is_single_row = not isinstance(X, pd.DataFrame) and np.ndim(to_pandas_series(X)) == 1
    if is_single_row:
        X = X.to_frame().T if isinstance(X, pd.Series) else np.asanyarray(X)[None]
    if isinstance(X, pd.DataFrame) and columns is not None and not X.columns.equals(columns):
        X = _select_columns(X, columns, name)
    data = validate_matrix(X, name=name)
    if data.values.shape[1] != p:
        raise ValueError(f"{name} has {data.values.shape[1]} columns, but the fit had {p}.")
    return data, is_single_row


def validate_component_count(n_components: Any, maximum: int, reason: str) -> int:
    """Return `n_components` if it is in [1, maximum], and `maximum` for None."""
    if n_components is None:
        return maximum
    if isinstance(n_components, bool) or not isinstance(n_components, Integral):
        raise ValueError(
            f"n_components must be an integer in [1, {maximum}], got {n_components!r}."
        )
    if not 1 <= int(n_components) <= maximum:
        raise ValueError(
            f"n_components={n_components} must be at least 1 and at most {maximum}, {reason}."
        )
    return int(n_components)


def require_finite(values: Array | float) -> None:
    """Raise FloatingPointError, which `report_invalid_entries` explains, on NaN or infinity."""
    if not np.isfinite(values).all():
        raise FloatingPointError("The computation produced NaN or infinity.")


@contextmanager
def report_invalid_entries(data: LabelledMatrix) -> Iterator[None]:
    """Turn a failed `require_finite` into a ValueError that names the entry of `data` at fault.

    NaN and infinity propagate to sums, so valid input needs no separate pass over its entries.
    """
    try:
        with np.errstate(invalid="ignore", over="ignore"):
            yield
        return
    except FloatingPointError:
        pass
    _validate_entries(data, allow_missing=False, name="X")
    column = data.format_column_name(int(np.abs(data.values).max(axis=0).argmax()))
    raise ValueError(f"The values of column {column} are too large to square. Rescale it.")


def warn_caller(message: str, category: type[Warning] = UserWarning) -> None:
    """Issue a warning that points at the first calling line outside this package."""
    warnings.warn(
        message, category, stacklevel=2, skip_file_prefixes=(str(Path(__file__).parents[1]),)
    )


def make_axis_names(count: int, prefix: str = "PC") -> pd.Index:
    """Return PC1, PC2, …"""
    return pd.Index([f"{prefix}{s}" for s in range(1, count + 1)])


def attach_labels(values: Array, index: Any, columns: Any) -> Any:
    """Return a DataFrame if both `index` and `columns` are given, and otherwise `values`."""
    if index is None or columns is None:
        return values
    return pd.DataFrame(values, index=index, columns=columns, copy=False)


def wrap_output(values: Array, rows: LabelledMatrix, is_single_row: bool, columns: Any) -> Any:
    """Return `values`, one row for each of `rows`, in the container type of the input."""
    if rows.index is not None and columns is None:
        columns = pd.RangeIndex(values.shape[1])
    result = attach_labels(values, rows.index, columns)
    return getattr(result, "iloc", result)[0] if is_single_row else result


def wrap_row_values(
    values: NDArray[Any], rows: LabelledMatrix, is_single_row: bool, name: Any
) -> Any:
    """Return `values`, one for each of `rows`, as a scalar, an array or a Series called `name`."""
    if is_single_row:
        return values[:1].tolist()[0]
    return values if rows.index is None else pd.Series(values, rows.index, name=name)


def _select_columns(frame: pd.DataFrame, columns: pd.Index, name: str) -> pd.DataFrame:
    if len(absent := columns.difference(frame.columns, sort=False)):
        raise ValueError(f"{name} lacks columns that the fit used: {_format_names(absent)}.")
    if columns.has_duplicates or frame.columns.has_duplicates:
        raise ValueError(f"Column names repeat, so {name} must list them in the fit's order.")
    if len(unused := frame.columns.difference(columns, sort=False)):
        warn_caller(
            f"Ignoring columns of {name} that the fit did not use: {_format_names(unused)}."
        )
    return frame[columns]


def _validate_entries(data: LabelledMatrix, allow_missing: bool, name: str) -> None:
    if np.isfinite(data.values).all():
        return
    if (infinite_mask := np.isinf(data.values)).any():
        raise ValueError(
            f"{name} contains infinity in {_locate_first_entry(data, infinite_mask)}. "
            "Replace it by a number, or by NaN if the value is unknown."
        )
    missing_mask = np.isnan(data.values)
    if (is_empty := missing_mask.all(axis=0)).any() and (allow_missing or len(missing_mask) > 1):
        column = data.format_column_name(int(is_empty.argmax()))
        raise ValueError(f"Column {column} of {name} has no observed value. Drop it.")
    if not allow_missing:
        raise ValueError(
            f"{name} has missing values ({missing_mask.sum():,}), the first in "
            f"{_locate_first_entry(data, missing_mask)}. "
            "Impute them with mdalab.impute_pca(X).completed, or drop the incomplete rows."
        )


def _convert_array(X: Any, name: str) -> Array:
    if hasattr(X, "toarray"):
        raise ValueError(f"{name} is a sparse matrix. Pass {name}.toarray().")
    try:
        array = np.asanyarray(X)
    except ValueError:
        raise ValueError(f"The rows of {name} must all have the same length.") from None
    if array.ndim != 2:
        advice = {
            0: "Pass an array or a DataFrame; pandas.read_csv reads a file.",
            1: f"For one column, use np.reshape({name}, (-1, 1)).",
        }.get(array.ndim, f"For images, use {name}.reshape(len({name}), -1).")
        raise ValueError(
            f"{name} must be a matrix with one observation per row, got a "
            f"{type(X).__name__} of shape {array.shape}. {advice}"
        )
    if array.dtype.kind not in NUMERIC_KINDS:
        entries = np.array(X, dtype=object) if isinstance(X, list | tuple) else array
        return _convert_frame(pd.DataFrame(entries), name)
    return np.asarray(np.ma.filled(array.astype(float, copy=False), np.nan)).view()


def _convert_frame(frame: pd.DataFrame, name: str) -> Array:
    dtypes = frame.dtypes.tolist()
    non_numeric = [j for j, dtype in enumerate(dtypes) if dtype.kind not in NUMERIC_KINDS]
    if non_numeric:
        frame = frame.copy(deep=False)
    for j in non_numeric:
        subject = f"Column {_format_label(frame.columns, j)} of {name}"
        frame.isetitem(j, _convert_column(frame.iloc[:, j], subject))
    if all(isinstance(dtype, np.dtype) for dtype in dtypes):
        return frame.to_numpy(dtype=float).view()
    return frame.to_numpy(dtype=float, na_value=np.nan).view()


def _convert_column(column: pd.Series, subject: str) -> Array:
    """Convert a column of non-numeric dtype that contains only numbers and missing values."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        raise ValueError(
            f"{subject} contains categories, not numbers. Drop it, or move it to the index."
        )
    if column.dtype.kind in "mM":
        raise ValueError(
            f"{subject} contains dates or durations, and is not a number. Move it to the index, "
            "or convert it to a unit such as days: (column - column.min()).dt.days."
        )
    observed = column.dropna()
    invalid = observed[[not isinstance(value, Real | np.bool_ | Decimal) for value in observed]]
    if len(invalid) == 0:
        return column.astype(object).to_numpy(dtype=float, na_value=np.nan)
    # One unparsable entry makes pandas read the whole column as text: report that entry.
    is_unparsable = pd.to_numeric(invalid.astype(str), errors="coerce").isna().to_numpy()
    index = int(is_unparsable.argmax())
    value = invalid.iloc[index]
    raise ValueError(
        f"{subject} contains {'the text ' if isinstance(value, str) else ''}{value!r} in row "
        f"{_format_label(invalid.index, index)}, not a number. Drop the column, or convert it: "
        "see pandas.to_numeric, and read_csv's na_values, decimal and skipinitialspace."
    )


def _format_label(labels: pd.Index | None, index: int) -> str:
    return str(index) if labels is None else repr(labels[index : index + 1].tolist()[0])


def _format_names(names: pd.Index) -> str:
    listed = ", ".join(map(repr, names[:MAX_LISTED_NAMES].tolist()))
    omitted_count = len(names) - MAX_LISTED_NAMES
    return f"{listed} and {omitted_count:,} more" if omitted_count > 0 else listed


def _locate_first_entry(data: LabelledMatrix, mask: NDArray[np.bool_]) -> str:
    row, column = divmod(int(mask.argmax()), mask.shape[1])
    return f"row {_format_label(data.index, row)}, column {data.format_column_name(column)}"
