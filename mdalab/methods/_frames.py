"""Convert the data frames and series of other libraries (polars, pyarrow, ...) to pandas."""

from typing import Any

import numpy as np
import pandas as pd

NATIVE_TYPES = (np.ndarray, pd.DataFrame, pd.Series, pd.Index, list, tuple, dict)


def to_pandas_frame(X: Any) -> Any:
    """Return a pandas DataFrame for any frame that narwhals supports, and anything else unchanged.

    Column names, categories and missing values are preserved. A lazy frame is collected.
    """
    if isinstance(X, NATIVE_TYPES):
        return X
    import narwhals as nw

    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        frame = frame.collect()
    if not isinstance(frame, nw.DataFrame):
        return X
    if frame.implementation.is_pandas_like():  # these have a row index to preserve
        return frame.to_pandas()
    return pd.DataFrame({series.name: _convert_series(series) for series in frame.iter_columns()})


def to_pandas_series(y: Any) -> Any:
    """Return a pandas Series for any series that narwhals supports, and anything else unchanged."""
    if isinstance(y, NATIVE_TYPES):
        return y
    import narwhals as nw

    series = nw.from_native(y, series_only=True, pass_through=True)
    return _convert_series(series) if isinstance(series, nw.Series) else y


def _convert_series(series: Any) -> pd.Series:
    """Convert a narwhals Series. Its `to_pandas` method would require pyarrow for polars input."""
    import narwhals as nw

    dtype, name = series.dtype, series.name
    if dtype == nw.Enum:
        return pd.Series(series.to_list(), dtype=pd.CategoricalDtype(dtype.categories), name=name)
    if dtype == nw.Categorical:
        return pd.Series(series.to_list(), dtype="category", name=name)
    if (dtype.is_integer() or dtype.is_boolean()) and series.null_count():
        return pd.Series(pd.array(series.to_list()), name=name)  # nullable Int64 or boolean
    if dtype.is_numeric() or dtype.is_boolean() or dtype.is_temporal():
        return pd.Series(series.to_numpy(), name=name)
    return pd.Series(series.to_list(), name=name)
