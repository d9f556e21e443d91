import datetime
import io
from decimal import Decimal

import numpy as np
import pandas as pd
import polars
import pytest
from numpy.testing import assert_array_equal

from mdalab import datasets
from mdalab.methods._encoding import encode_table

pytestmark = pytest.mark.filterwarnings("error")
BIG = 2**62 + 1  # not representable as a float
LEVELS = pd.CategoricalDtype(["low", "unused", "high"], ordered=True)
# name: (dtype, values, encoded value of the missing entry, expected decoded value)
COLUMNS = {
    "float64": ("float64", [0.1, None, -0.0], 2.5, 2.5),
    "float32": ("float32", [0.1, None, 3], 2.5, 2.5),
    "int64": ("int64", [BIG, 7, 3], 0, 7),
    "Int64": ("Int64", [BIG, None, 3], 2.6, 3),
    "UInt8": ("UInt8", [1, None, 3], -4, 0),
    "Float32": ("Float32", [0.1, None, 3], 2.5, 2.5),
    "arrow_int": ("int64[pyarrow]", [BIG, None, 3], 2.4, 2),
    "arrow_float": ("float32[pyarrow]", [0.1, None, 3], 2.5, 2.5),
    "decimal": (object, [Decimal("0.1"), None, Decimal(3)], 2.5, 2.5),
    "bool": (bool, [True, False, True], 1, False),
    "boolean": ("boolean", [True, None, False], 1, True),
    "object_bool": (object, [True, None, False], 0, False),
    "category": (LEVELS, ["high", None, "low"], 1, "high"),
    "str": ("str", ["b", None, "a"], 0, "a"),
    "string": ("string", ["b", None, "a"], 1, "b"),
    "object": (object, ["b", None, "a"], 1, "b"),
}


def make_table(column):
    return pd.DataFrame({"x": np.linspace(0, 1, len(column)), "suspect": column})


def test_decode_keeps_observed_values_and_dtypes():
    table, expected = {}, {}
    for name, (dtype, values, _, decoded) in COLUMNS.items():
        table[name] = pd.Series(values, list("uvw"), dtype)
        expected[name] = pd.Series([values[0], decoded, values[2]], list("uvw"), dtype)
    table = pd.DataFrame(table)
    encoded = encode_table(table)
    assert_array_equal(encoded.missing_mask, table.isna())
    assert encoded.category_counts.tolist() == [0] * 9 + [2] * 7
    matrix = np.tile([column[2] for column in COLUMNS.values()], (3, 1))
    for completed in encoded.decode_stack(np.array([matrix, matrix])):
        pd.testing.assert_frame_equal(completed, pd.DataFrame(expected), check_exact=True)


def test_decoded_tables_share_no_memory():
    table = pd.DataFrame({"a": [1, 2], "b": [1.5, None], "c": ["u", None]})
    original, encoded = table.copy(), encode_table(table)
    first, second = encoded.decode_stack(np.zeros((2, 2, 3)))
    first.iloc[0] = [9, 9.0, "z"]
    first.index.name = "renamed"
    assert second.iloc[0].tolist() == [1, 1.5, "u"] and second.index.name is None
    pd.testing.assert_frame_equal(table, original)


@pytest.mark.parametrize(
    "X, dtype",
    [
        (np.array([[1, np.nan], [2, 3]], np.float32), np.float32),
        (np.array([[1, 5], [2, 3]], np.uint8), np.uint8),
        ([[1, None], [2, 3]], float),
        (np.ma.masked_equal([[1, 9], [2, 3]], 9), float),
    ],
)
def test_numeric_array_decodes_to_an_array(X, dtype):
    stack = encode_table(X).decode_stack(np.full((3, 2, 2), 5.0))
    assert stack.dtype == dtype
    assert_array_equal(stack, [[[1, 5], [2, 3]]] * 3)


def test_mixed_list_and_polars_frame_decode_to_a_data_frame():
    rows = [[1.5, "a"], [None, "b"], [2.5, None]]
    for X in rows, polars.DataFrame(rows, ["x", "y"], orient="row"):
        completed = encode_table(X).decode(np.ones((3, 2)))
        assert completed.to_numpy().tolist() == [[1.5, "a"], [1, "b"], [2.5, "b"]]
    assert completed.columns.tolist() == ["x", "y"]


@pytest.mark.parametrize(
    "column, message",
    [
        ([f"patient {i}" for i in range(30)], "identifier"),
        (pd.Categorical([f"patient {i}" for i in range(30)]), "identifier"),
        (pd.date_range("2024-01-01", periods=30), "dates"),
        (pd.date_range("2024-01-01", periods=3, tz="UTC").repeat(10), "dates"),
        (pd.period_range("2024-01", periods=3, freq="M").repeat(10), "dates"),
        (pd.to_timedelta([1, 2, 3] * 10, unit="D"), "dates"),
        ([datetime.date(2024, 1, day) for day in (1, 2, 3)] * 10, "dates"),
        (["2024-01-31", "2024-02-01"] * 15, "dates"),
        (["31/01/2024 10:00", "1/2/24"] * 15, "dates"),
        ([" 23", " 24", " "] * 10, "as text"),
        (["23", "24", "NA"] * 10, "'NA'"),
        ([f"{height} cm" for height in range(160, 175)] * 2, "unit 'cm'"),
        (["−1.5", "−2.5"] * 15, "as text"),
        (["1 200", "13 400"] * 15, "as text"),
        *(
            (pd.date_range("2024", periods=15, freq="757h").repeat(2).strftime(layout), "dates")
            for layout in ["%d %b %Y", "%B %d, %Y", "%Y-%m", "%H:%M"]
        ),
        (["4,5", "5,1"] * 15, "as text"),
        (["12%", "15%"] * 15, "as text"),
        ([4.5, 5.1, "<0.1"] * 10, "'<0.1'"),
        ([str(age) for age in range(20, 35)] * 2, "as text"),
        (["yes", "no", "?"] * 10, r"'\?'"),
        (["yes", "no", ""] * 10, "missing value"),
        (["yes", "no", "Yes"] * 10, "'Yes' and 'yes'"),
        (["yes", "no", "yes\xa0"] * 10, "spaces"),
        (["m", "f", "M"] * 10, "letter case"),
        (pd.Categorical(["yes", "no", " yes"] * 10), "spaces"),
        ([1, "1", "b"] * 10, "type"),
        ([[1], [2], [3]] * 10, "neither numbers nor categories"),
        ([1j, 2, 3] * 10, "not a number"),
        ([None] * 30, "no observed value"),
    ],
)
def test_misread_column_is_rejected_by_name(column, message):
    with pytest.raises(ValueError, match=f"'suspect'.*{message}"):
        encode_table(make_table(column))


@pytest.mark.parametrize("kind", ["infer", "numeric"])
@pytest.mark.parametrize("name", ["id", "patient_id", "PassengerId", "Unnamed: 0"])
def test_numeric_identifier_is_rejected_by_name(name, kind):
    with pytest.raises(ValueError, match=f"'{name}' identifies the rows"):
        encode_table(make_table(range(100, 130)).rename(columns={"suspect": name}), kind)


@pytest.mark.parametrize(
    "column",
    [
        ["0", "1", "2", "3+"] * 8,
        ["1", "2", "3"] * 10,
        ["18-24", "25-34", "35+"] * 10,
        ["None", "Some", "Freq"] * 10,
        ["AA", "Aa", "aa"] * 10,
        ["+", "-"] * 15,
        ["5 mg", "10 mg", "20 mg"] * 10,
        ["1:10", "1:20"] * 15,
        [f"{year}{stream}" for year in range(1, 7) for stream in "ABC"] * 2,
        [" yes", " no"] * 15,
        ["a", "b", "c"] + [None] * 27,
        pd.Categorical(["NA", "EU"] * 15),
        pd.Categorical(pd.date_range("2024-01-01", periods=3).repeat(10)),
        pd.cut(np.arange(30), 3),
    ],
)
def test_ordinary_categories_are_accepted(column):
    table = make_table(column)
    assert encode_table(table).category_counts.tolist() == [0, table["suspect"].nunique()]


def test_ordinary_numbers_are_accepted():
    table = pd.DataFrame({name: range(1990, 2020) for name in ["year", "acid", "Humid"]})
    assert not encode_table(table.assign(index=np.linspace(0, 1, 30))).category_counts.any()
    assert encode_table(datasets.load_ozone()).category_counts.tolist() == [0] * 11 + [4, 2]


def test_csv_with_a_space_after_each_comma_is_rejected_until_it_is_parsed():
    text = "site, age\nu, 23\nv, \nu, 31\n"
    with pytest.raises(ValueError, match=r"' age'.*skipinitialspace"):
        encode_table(pd.read_csv(io.StringIO(text)))
    assert encode_table(pd.read_csv(io.StringIO(text), skipinitialspace=True)).missing_mask[1, 1]
