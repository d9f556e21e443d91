import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mdalab import datasets, impute_mfa, mfa, pca
from tests.oracle.groups import LOIRE_SIZES, assert_matches_answer, find_signs, make_groups

WINES = datasets.load_loire_wines().iloc[:, 2:29]
GROUPS = make_groups(LOIRE_SIZES, WINES.columns)


def test_loire_wines_match_factominer():
    fit = mfa(WINES, GROUPS, 4)
    signs = find_signs(fit.scores, "mfa/scores")
    partial_scores = np.stack(list(fit.partial_scores.values()), axis=1)
    assert_allclose(fit.eigenvalues[:2], [3.46195, 1.36677], atol=5e-6)
    assert_matches_answer(fit.spectrum, "mfa/eigenvalues")
    assert_matches_answer(fit.scores * signs, "mfa/scores")
    assert_matches_answer(partial_scores * signs, "mfa/partial_scores")
    assert_matches_answer(fit.loadings * signs, "mfa/loadings")
    assert_matches_answer(fit.group_contributions, "mfa/group_contributions")
    assert_matches_answer(fit.rv, "mfa/rv")


@pytest.mark.parametrize("n", [3, 8, 50])
def test_properties_hold_for_interleaved_groups_in_any_units(n):
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, 12)) @ rng.normal(size=(12, 12))
    groups = {"a": [7, 0], "b": [3], "c": [1, 2, 4, 5, 6, 8, 9, 10, 11]}
    fit = mfa(X, groups, 2)
    assert 1 <= fit.eigenvalues[0] <= 3
    assert_allclose(np.mean(list(fit.partial_scores.values()), axis=0), fit.scores, atol=1e-10)
    assert_allclose(fit.transform(X), fit.scores, atol=1e-10)
    assert_allclose(
        mfa(X * rng.uniform(1, 1e3, 12) + 1e6, groups).spectrum, fit.spectrum, atol=1e-8
    )
    first = pca(X[:, groups["c"]], scale=True).eigenvalues[0]
    assert fit.group_weights["c"] == pytest.approx(1 / first)


def test_identical_groups_reach_the_upper_bound():
    fit = mfa(np.tile(WINES.to_numpy()[:, :3], 3), make_groups([3, 3, 3]))
    assert fit.eigenvalues[0] == pytest.approx(3)
    assert_allclose(fit.rv, 1)


def test_constant_columns_change_nothing():
    fit = mfa(WINES.assign(constant=0.1), GROUPS | {"constant": ["constant"]}, 2)
    assert_allclose(fit.scores, mfa(WINES, GROUPS, 2).scores, atol=1e-10)
    assert fit.group_weights["constant"] == 0
    assert (fit.rv["constant"] == 0).all()
    assert repr(fit.truncated(1)).startswith("MFA of 21 rows and 28 columns in 5 groups, S = 1")


@pytest.mark.parametrize("method", [mfa, impute_mfa])
@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ({"one": ["a", "b"]}, "Column 'c' is in no group"),
        (
            {"one": ["a", "b"], "two": ["b", "c"]},
            "'b' is listed in group 'one' and again in group 'two'",
        ),
        ({"one": ["a", "b", "c"], "two": []}, "Group 'two' is empty"),
        ({"one": ["a", "b"], "two": ["d"]}, "Group 'two' lists 'd', which is not a column"),
        ({"one": 2, "two": 1}, "Group 'one' must be a list of columns, got 2"),
        ([2, 1], "groups must be a dict"),
    ],
)
def test_invalid_groups_are_named(method, groups, message):
    with pytest.raises(ValueError, match=message):
        method(pd.DataFrame(WINES.to_numpy()[:, :3], columns=list("abc")), groups)


def test_missing_value_is_named():
    with pytest.raises(ValueError, match=r"missing values.*column 'Acidity'"):
        mfa(WINES.assign(Acidity=WINES["Acidity"].shift()), GROUPS)
