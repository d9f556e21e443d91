import numpy as np
import pytest
from numpy.testing import assert_allclose

from mdalab import datasets, famd, mca, pca
from tests.oracle.groups import assert_matches_answer, find_signs

WINES = datasets.load_loire_wines()
MIXED = WINES.iloc[:, [0, 1, 29, 30]]


def test_loire_wines_match_factominer():
    fit = famd(MIXED, 4)
    signs = find_signs(fit.scores, "famd/scores")
    assert_allclose(fit.eigenvalues[:2], [2.47704, 1.37334], atol=5e-6)
    assert_matches_answer(fit.eigenvalues, "famd/eigenvalues")
    assert_matches_answer(fit.scores * signs, "famd/scores")
    assert_matches_answer(fit.loadings.iloc[:2] * signs, "famd/loadings")
    assert_matches_answer(fit.categories * signs, "famd/categories")
    assert_matches_answer(fit.variable_contributions, "famd/variable_contributions")


def test_numeric_table_gives_pca_and_categorical_table_gives_mca():
    numeric, categorical = WINES.iloc[:, 2:8], WINES.iloc[:, :2]
    assert_allclose(famd(numeric).scores, pca(numeric, scale=True, ddof=0).scores, atol=1e-10)
    assert_allclose(famd(categorical).eigenvalues, 2 * mca(categorical).eigenvalues)


def test_new_rows_are_matched_by_column_name():
    fit = famd(MIXED)
    assert_allclose(fit.transform(MIXED.iloc[:3, ::-1]), fit.scores.iloc[:3], atol=1e-10)
    assert_allclose(fit.transform(MIXED.iloc[4]), fit.scores.iloc[4], atol=1e-10)
    assert_allclose(fit.reconstruct()["Soil=Env1"], MIXED["Soil"] == "Env1", atol=1e-10)


def test_constant_columns_and_unused_categories_change_nothing():
    table = MIXED.assign(Soil=MIXED["Soil"].cat.add_categories("unused"), year=2.5, colour="red")
    assert_allclose(famd(table, 3).scores, famd(MIXED, 3).scores, atol=1e-10)


def test_invalid_input_is_named():
    with pytest.raises(ValueError, match=r"'Soil' has a missing value.*impute_mixed"):
        famd(MIXED.assign(Soil=MIXED["Soil"].shift()))
    with pytest.raises(ValueError, match=r"at most 7.*q \+ K − J = 7"):
        famd(MIXED, 8)
    with pytest.raises(ValueError, match=r"infinity.*'Typical'"):
        famd(MIXED.assign(Typical=np.inf))
    with pytest.raises(ValueError, match="nothing to analyse"):
        famd(MIXED.iloc[:1])
