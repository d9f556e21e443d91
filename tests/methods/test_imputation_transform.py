import numpy as np
import pandas as pd
import polars
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

from mdalab import datasets, impute_mca, impute_mixed, impute_pca
from tests.oracle.answers import TABLES
from tests.oracle.simulated import remove_entries, simulate_low_rank

pytestmark = pytest.mark.filterwarnings("error")
ORANGE, OZONE, SURVEY = TABLES["orange"], datasets.load_ozone(), datasets.load_vnf().iloc[:150]
CASES = {
    "scaled": (impute_pca, ORANGE.assign(constant=[1.0, None] * 6), {}),
    "unscaled": (impute_pca, TABLES["ozone"], {"scale": False, "n_components": 3}),
    "wide": (impute_pca, TABLES["wide"], {}),
    "em": (impute_pca, TABLES["tall"], {"method": "em", "n_components": 1}),
    "means": (impute_pca, ORANGE, {"n_components": 0}),
    "plain": (impute_pca, ORANGE, {"accelerate": False}),
    "mca": (impute_mca, SURVEY.assign(constant=["yes", None] * 75), {}),
    "mixed": (impute_mixed, OZONE.iloc[:, ::-1], {}),
}


@pytest.fixture(scope="module", params=CASES)
def table_and_result(request):
    impute, table, options = CASES[request.param]
    return table, impute(table, tolerance=1e-9, **options)


def test_transform_reproduces_the_fitted_rows(table_and_result):
    table, result = table_and_result
    assert_frame_equal(result.transform(table), result.completed, rtol=0, atol=1e-6)


def test_transform_of_a_row_is_independent_of_the_other_rows(table_and_result):
    table, result = table_and_result
    expected = result.transform(table)
    for index in np.flatnonzero(result.missing.any(axis=1))[:5]:
        assert_frame_equal(
            result.transform(table.iloc[[index]]), expected.iloc[[index]], rtol=1e-12
        )


def test_transform_matches_columns_by_name_and_keeps_the_others(table_and_result):
    table, result = table_and_result
    actual = result.transform(table.assign(note="text").iloc[:, ::-1])
    assert_frame_equal(actual, result.transform(table).assign(note="text").iloc[:, ::-1])


def test_transform_equals_the_gaussian_conditional_mean():
    """With noise="mean", the fit is probabilistic PCA with Σ = Vᵀ(Λ − σ²)V + σ²I."""
    X = simulate_low_rank(80, 6, 0) + 5
    eigenvalues, vectors = np.linalg.eigh(np.cov(X.T))
    eigenvalues[:4] = eigenvalues[:4].mean()
    covariance, mean = vectors * eigenvalues @ vectors.T, X.mean(axis=0)
    rows = remove_entries(simulate_low_rank(20, 6, 1), 0.5, 1)
    rows[-1] = np.nan
    completed = impute_pca(X, scale=False, noise="mean", clip_negative=False).transform(rows)
    for row, actual in zip(rows, completed, strict=True):
        observed = ~np.isnan(row)
        weights = np.linalg.solve(covariance[np.ix_(observed, observed)], (row - mean)[observed])
        assert_allclose(actual, mean + covariance[:, observed] @ weights, atol=1e-7)
        assert_array_equal(actual[observed], row[observed])


def test_em_imputes_an_empty_row_with_the_means():
    result = impute_pca(TABLES["nearly"], method="em")
    assert_allclose(result.transform([np.nan] * 10), result.completed.mean(), atol=1e-3)


def test_transform_takes_arrays_single_rows_and_polars_frames():
    result = impute_pca(ORANGE)
    expected = result.transform(ORANGE)
    assert_allclose(result.transform(ORANGE.to_numpy()), expected)
    assert_allclose(result.transform(ORANGE.iloc[0].tolist()), expected.iloc[0])
    pd.testing.assert_series_equal(result.transform(ORANGE.iloc[0]), expected.iloc[0])
    reordered = polars.DataFrame({name: ORANGE[name].to_numpy() for name in ORANGE.columns[::-1]})
    assert_allclose(result.transform(reordered)[ORANGE.columns], expected)
    assert result.transform(ORANGE.astype("float32")).dtypes.eq("float32").all()


def test_mixed_transform_takes_columns_of_none_and_other_dtypes():
    result = impute_mixed(OZONE)
    rows = OZONE.iloc[:3]
    expected = result.transform(rows.mask(np.tile(rows.columns.isin(["T9", "pluie"]), (3, 1))))
    rows = rows.assign(T9=None, pluie=None).astype({"vent": object})
    assert_frame_equal(result.transform(rows), expected)
    assert_array_equal(result.transform(rows.to_numpy()), expected)
    assert result.transform(rows.iloc[0])["pluie"] == expected["pluie"].iloc[0]


@pytest.mark.parametrize(
    "rows, message",
    [
        (OZONE.drop(columns="T9"), "lacks the column 'T9'"),
        (OZONE.assign(pluie="sec"), "'pluie' contains 'sec'"),
        (OZONE.assign(T9="hot"), "'T9'.*'hot'"),
        (OZONE.assign(T9=np.inf), "infinity.*'T9'"),
        (np.ones((2, 3)), "3 columns, but the fit had 13"),
        (pd.concat([OZONE, OZONE["T9"]], axis=1), "names repeat"),
    ],
)
def test_invalid_rows_are_rejected_by_name(rows, message):
    with pytest.raises(ValueError, match=message):
        impute_mixed(OZONE).transform(rows)
