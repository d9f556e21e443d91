import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from mdalab import datasets, impute_mca, impute_mixed, impute_pca
from tests.oracle.answers import R, get_missing_entries
from tests.oracle.simulated import simulate_growth

pytestmark = pytest.mark.filterwarnings("error")
VNF, OZONE = datasets.load_vnf(), datasets.load_ozone()
SMALL = VNF.iloc[:150]


@pytest.mark.parametrize("n, S", [(1232, 4), (150, 2), (22, 2), (21, 2), (20, 2), (15, 2)])
def test_memberships_match_missmda(n, S):
    survey = VNF.iloc[:n]
    memberships = impute_mca(survey, S).memberships
    missing_mask = survey.isna()[memberships.columns.get_level_values("variable")]
    assert_allclose(
        get_missing_entries(memberships, missing_mask), R[f"vnf/memberships/{n}"], atol=1e-4
    )


def test_missing_values_get_the_category_of_largest_membership():
    result = impute_mca(SMALL)
    pd.testing.assert_frame_equal(result.completed.mask(SMALL.isna()), SMALL)
    assert_array_equal(result.missing, SMALL.isna())
    for variable in SMALL:
        memberships, observed_mask = result.memberships[variable], SMALL[variable].notna()
        assert_allclose(memberships.sum(axis=1), 1)
        assert np.isin(memberships[observed_mask], [0, 1]).all()
        assert memberships.idxmax(axis=1).tolist() == result.completed[variable].tolist()
    assert "regularised iterative MCA, S = 2, converged" in repr(result)


def test_result_is_invariant_to_order_and_category_names():
    expected = impute_mca(SMALL).memberships
    renamed = SMALL.astype(object).replace({"1": "z"}).iloc[::-1, ::-1]
    memberships = impute_mca(renamed).memberships.rename(columns={"z": "1"})
    assert_allclose(memberships.loc[expected.index, expected.columns], expected, atol=1e-4)


@pytest.mark.parametrize("dtype", [object, "string", "Int64", float])
def test_mca_takes_every_dtype_as_categorical(dtype):
    survey = SMALL.astype(object).astype(dtype)
    result = impute_mca(survey)
    assert_allclose(result.memberships, impute_mca(SMALL).memberships)
    assert result.completed.notna().all(axis=None)
    assert_allclose(impute_mca(survey.to_numpy()).memberships, result.memberships)


def test_unused_categories_and_constant_columns_do_not_change_the_fit():
    survey = SMALL.assign(same=["yes", None] * 75, once=["x"] + [None] * 149)
    survey["Q7.1"] = survey["Q7.1"].cat.add_categories("never")
    result = impute_mca(survey)
    assert (result.completed["same"] == "yes").all() and (result.completed["once"] == "x").all()
    assert_allclose(result.memberships.iloc[:, :-2], impute_mca(SMALL).memberships)


@pytest.mark.parametrize("method", ["regularized", "em"])
def test_singleton_category_and_empty_row(method):
    survey = SMALL.astype(object).assign(rare=["odd"] + ["usual"] * 59 + [None] * 90)
    survey.iloc[-1] = None
    result = impute_mca(survey, method=method)
    assert np.isfinite(result.memberships).all(axis=None)
    assert result.completed["rare"].iloc[0] == "odd"
    assert_allclose(result.memberships["rare"].sum(axis=1), 1)


def test_complete_table_is_unchanged():
    pd.testing.assert_frame_equal(impute_mca(SMALL.dropna()).completed, SMALL.dropna())


def test_mixed_error_on_ozone_is_at_most_that_of_imputefamd():
    row, column = np.indices(OZONE.shape) + 1
    numbers, labels = OZONE.iloc[:, :11], OZONE.iloc[:, 11:]
    squared_error = mismatch_count = 0
    for fold in range(10):
        completed = impute_mixed(OZONE.mask((row + 3 * column) % 10 == fold)).completed
        squared_error += (((completed[numbers.columns] - numbers) / numbers.std()) ** 2).sum().sum()
        mismatch_count += ((completed[labels.columns] != labels) & labels.notna()).sum().sum()
    assert squared_error <= R["ozone/famd"][0] and mismatch_count <= R["ozone/famd"][1]


def test_mixed_keeps_observed_values_and_is_invariant_to_order_and_units():
    completed = impute_mixed(OZONE).completed
    pd.testing.assert_frame_equal(completed.mask(OZONE.isna()), OZONE, check_exact=True)
    actual = impute_mixed(OZONE.assign(T9=OZONE["T9"] * 1.8 + 32).iloc[::-1, ::-1]).completed
    actual["T9"] = (actual["T9"] - 32) / 1.8
    pd.testing.assert_frame_equal(actual.iloc[::-1, ::-1], completed, atol=1e-3)


def test_mixed_reduces_to_pca_and_to_mca():
    numbers = OZONE.iloc[:, :11]
    assert_allclose(impute_mixed(numbers).completed, impute_pca(numbers, noise="mean").completed)
    assert_allclose(impute_mixed(SMALL).memberships, impute_mca(SMALL).memberships)


def test_booleans_are_categorical():
    table = OZONE.assign(
        pluie=(OZONE["pluie"] == "Sec").astype("boolean").mask(OZONE["pluie"].isna())
    )
    result = impute_mixed(table)
    assert result.completed["pluie"].dtype == "boolean"
    assert_allclose(result.memberships, impute_mixed(OZONE).memberships)


@pytest.mark.parametrize(
    "impute, table, S, message",
    [
        (impute_mca, SMALL.assign(empty=None), 2, "'empty' has no observed value"),
        (impute_mca, VNF, 21, "at most 20"),
        (impute_mca, OZONE, 2, "'maxO3'.*impute_mixed"),
        (impute_mca, VNF.assign(name=[f"p{i}" for i in range(1232)]), 2, "'name' has 1232"),
        (impute_mca, pd.concat([SMALL, SMALL], axis=1), 2, "Two columns are named 'Q7.1'"),
        (impute_mca, ["a", "b"], 2, "rows and columns"),
        (impute_mca, SMALL.iloc[:0], 2, "empty"),
        (impute_mixed, OZONE.assign(T9=OZONE["T9"].astype(object).fillna("?")), 2, r"'T9'.*'\?'"),
        (impute_mixed, OZONE.assign(T9=np.inf), 2, "infinity.*'T9'"),
    ],
)
def test_invalid_input_is_rejected_with_its_cause(impute, table, S, message):
    with pytest.raises(ValueError, match=message):
        impute(table, S)


def test_extrapolated_memberships_do_not_prevent_convergence():
    table = simulate_growth(seed=3)
    result = impute_mixed(table)
    assert result.converged and result.memberships.min(axis=None) < -0.5
    assert (result.completed["stage"][table["age"] < 8] == "A").all()
