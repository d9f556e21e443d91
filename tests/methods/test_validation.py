import numpy as np
import pandas as pd
import pytest

from mdalab.methods._signs import fix_signs
from mdalab.methods._validation import validate_matrix


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.DataFrame({"a": ["1", "n/a"]}, ["u", "v"]), "Column 'a'.*'n/a' in row 'v'"),
        ([[1, 2], [3, "x"]], "Column 1.*'x' in row 1"),
        (pd.DataFrame({"a": pd.Categorical([1, 2])}), "'a'.*categories"),
        (pd.DataFrame({"a": pd.to_datetime(["2020-01-01"])}), "'a'.*not a number"),
        (np.array([[1j]]), "not a number"),
        ([[1, np.inf]], "infinity in row 0, column 1"),
        ([[1, 2], [None, 3]], "row 1, column 0.*impute_pca"),
        ([[1, None], [2, None]], "Column 1.*no observed value"),
        ([[1, 2], [3]], "same length"),
        ([1, 2], "one observation per row"),
        ("wine.csv", "read_csv"),
        (np.zeros((0, 3)), "empty"),
    ],
)
def test_invalid_input_error_names_the_cause(X, message):
    with pytest.raises(ValueError, match=message):
        validate_matrix(X)


@pytest.mark.parametrize(
    "X",
    [
        [[1, None], [2, 3]],
        np.ma.masked_equal([[1, 9], [2, 3]], 9),
        pd.DataFrame([[1, None], [2, 3]]).convert_dtypes(),
        pd.DataFrame([[1, pd.NA], [2, 3]], dtype=object),
    ],
)
def test_every_missing_value_marker_becomes_nan(X):
    np.testing.assert_array_equal(
        validate_matrix(X, allow_missing=True).values, [[1, np.nan], [2, 3]]
    )


def test_float_input_is_shared_as_a_read_only_view():
    X = np.ones((2, 2))
    values = validate_matrix(X).values
    assert np.shares_memory(X, values) and X.flags.writeable and not values.flags.writeable


def test_rounding_cannot_flip_an_axis():
    axes = np.array([[1, -1 - 1e-15], [-1, 1 + 1e-15], [1, -2]])
    assert np.sign(fix_signs(axes)).tolist() == [[1, -1], [1, -1], [-1, 1]]
