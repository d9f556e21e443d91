"""Data frames and series of other libraries are converted to pandas without loss."""

import subprocess
import sys
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from mdalab.methods._frames import to_pandas_frame, to_pandas_series

POLARS_FRAME = pl.DataFrame(
    {
        "float": [1.5, None, 3.0],
        "integer": [1, 2, 3],
        "nullable": [2**53 + 1, None, 3],
        "flag": [True, None, False],
        "text": ["a", None, "b"],
        "category": pl.Series(["v", None, "u"], dtype=pl.Categorical),
        "day": [date(2024, 1, 1), None, date(2024, 1, 3)],
    }
)


@pytest.mark.parametrize("frame", [POLARS_FRAME, POLARS_FRAME.lazy(), POLARS_FRAME.to_arrow()])
def test_frame_keeps_names_types_and_missing_values(frame):
    expected = pd.DataFrame(
        {
            "float": [1.5, np.nan, 3.0],
            "integer": [1, 2, 3],
            "nullable": pd.array([2**53 + 1, None, 3]),
            "flag": pd.array([True, None, False]),
            "text": ["a", None, "b"],
            "category": pd.Categorical(["v", None, "u"]),
        }
    )
    actual = to_pandas_frame(frame)
    assert actual.pop("day").dt.day.dropna().tolist() == [1, 3]
    pd.testing.assert_frame_equal(actual, expected)


def test_enum_keeps_category_order():
    series = pl.Series("size", ["low", "high"], dtype=pl.Enum(["low", "medium", "high"]))
    assert to_pandas_series(series).cat.categories.tolist() == ["low", "medium", "high"]


@pytest.mark.parametrize("labels", [pl.Series(["b", "a"]), pa.chunked_array([["b"], ["a"]])])
def test_series_is_converted(labels):
    assert to_pandas_series(labels).tolist() == ["b", "a"]


@pytest.mark.parametrize("value", [np.eye(2), pd.DataFrame([[1]]), [[1]], "data.csv", None, 3])
def test_other_input_is_returned_unchanged(value):
    assert to_pandas_frame(value) is value
    assert to_pandas_series(value) is value


def test_polars_input_does_not_require_pyarrow():
    script = """
import sys
sys.modules["pyarrow"] = None
import polars as pl
from mdalab.methods._frames import to_pandas_frame
frame = pl.DataFrame({"a": [1, None], "b": ["u", None], "c": [0.5, 1.0]})
print(*to_pandas_frame(frame.with_columns(d=pl.col("b").cast(pl.Categorical))).count())
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "1 1 2 1\n"
