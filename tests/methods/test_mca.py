import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mdalab import datasets, impute_mca, impute_mixed, mca
from tests.oracle.answers import R

pytestmark = pytest.mark.filterwarnings("error")
VNF = datasets.load_vnf()
COMPLETE = VNF.dropna()


def test_matches_factominer():
    result = mca(COMPLETE, 2)
    expected = {
        name: R[f"vnf/mca/{name}"].reshape(2, -1).T
        for name in ("categories", "contributions", "cos2", "rows")
    }
    signs = np.sign((result.categories.to_numpy() * expected["categories"]).sum(axis=0))
    assert_allclose(result.categories * signs, expected["categories"], atol=1e-5)
    assert_allclose(result.scores.iloc[:20] * signs, expected["rows"], atol=1e-5)
    assert_allclose(result.contributions, expected["contributions"], atol=1e-6)
    assert_allclose(result.cos2, expected["cos2"], atol=1e-6)
    eigenvalues = R["vnf/mca/eigenvalues"]
    assert_allclose(mca(COMPLETE).eigenvalues[: len(eigenvalues)], eigenvalues, atol=1e-6)
    assert_allclose(result.explained_ratio, result.eigenvalues / ((35 - 14) / 14))


def test_eigenvalues_of_the_imputed_survey():
    result = mca(impute_mca(VNF, 4))
    assert_allclose(result.eigenvalues[:3], [0.20111, 0.15449, 0.10803], atol=5e-6)
    assert "1,232 rows, 14 variables and 35 categories" in repr(result)


def test_missing_as_a_category_dominates_the_first_axes():
    contributions = mca(VNF.astype(object).fillna("none"), 2).contributions
    assert_allclose(contributions.xs("none", level="category").sum(), [0.94, 0.71], atol=0.005)


def test_transform_and_inverse_transform():
    result = mca(COMPLETE)
    with pytest.warns(UserWarning, match="Ignoring.*'extra'"):
        scores = result.transform(COMPLETE.iloc[:3, ::-1].assign(extra=1))
    pd.testing.assert_frame_equal(scores, result.scores.iloc[:3])
    assert_allclose(result.transform(COMPLETE.to_numpy()), result.scores, atol=1e-12)
    assert_allclose(result.inverse_transform(result.scores), pd.get_dummies(COMPLETE), atol=1e-9)


def test_scores_are_invariant_to_order():
    result, reordered = mca(COMPLETE, 3), mca(COMPLETE.iloc[::-1, ::-1], 3)
    assert_allclose(reordered.scores.iloc[::-1], result.scores, atol=1e-9)


@pytest.mark.parametrize("n", [6, 100])
def test_constant_variable_and_singleton_category(n):
    result = mca(COMPLETE.iloc[:n].assign(same="yes", rare=["odd"] + ["usual"] * (n - 1)))
    for table in result.scores, result.categories, result.contributions, result.cos2:
        assert np.isfinite(table).all(axis=None)
    assert_allclose(result.categories.loc["same"], 0, atol=1e-6)
    assert result.explained_ratio.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: mca(VNF), "missing value in row .*impute_mca"),
        (lambda: mca(impute_mixed(datasets.load_ozone())), "'maxO3' is numeric"),
        (lambda: mca([["yes", "a"], ["Yes", "b"], ["no", "a"]]), "Column 0.*'Yes' and 'yes'"),
        (lambda: mca(COMPLETE, 22), "at most 21"),
        (lambda: mca([["a", "b"]] * 4), "No variable has two categories"),
        (lambda: mca(COMPLETE).transform(COMPLETE.assign(**{"Q7.1": "9"})), "'Q7.1' contains '9'"),
        (lambda: mca(COMPLETE).transform(COMPLETE.iloc[:, 1:]), "lacks the column 'Q7.1'"),
        (lambda: mca(COMPLETE, 2).inverse_transform(np.ones((4, 3))), "2 columns"),
    ],
)
def test_invalid_input_is_rejected_with_its_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
