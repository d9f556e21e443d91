import numpy as np
import pytest
from numpy.testing import assert_allclose

from mdalab import datasets, famd, mca, pca
from tests.oracle.groups import assert_matches_answer, find_signs

WINES = datasets.load_loire_wines()
SUPPLEMENTARY = WINES.iloc[:, [1, 29, 30]]
FITS = {
    "pca": pca(WINES.iloc[:, 2:29], 3, scale=True, ddof=0),
    "mca": mca(WINES.iloc[:, 2:8] > WINES.iloc[:, 2:8].median(), 3),
    "famd": famd(WINES.iloc[:, [0, 2, 3, 4, 5, 6]], 3),
}


@pytest.mark.parametrize("name", FITS)
def test_coordinates_match_factominer(name):
    result = FITS[name].supplementary(SUPPLEMENTARY)
    signs = find_signs(FITS[name].scores, f"supplementary/{name}/scores")
    assert_matches_answer(result.correlations * signs, f"supplementary/{name}/correlations")
    assert_matches_answer(result.categories * signs, f"supplementary/{name}/categories")
    assert "Soil=Env4" in repr(result)


def test_correlation_ratios_match_factominer():
    result = FITS["pca"].supplementary(WINES["Soil"])
    assert_matches_answer(result.correlation_ratios, "supplementary/pca/correlation_ratios")


def test_each_variable_uses_the_rows_where_it_is_observed():
    table, scores = SUPPLEMENTARY.shift(3), FITS["pca"].scores
    result = FITS["pca"].supplementary(table)
    assert_allclose(result.correlations.loc["Typical"], scores.corrwith(table["Typical"]))
    assert_allclose(result.categories.loc["Soil"], scores.groupby(table["Soil"]).mean())


def test_active_columns_of_an_array_lie_at_their_loadings():
    X = np.random.default_rng(0).normal(size=(30, 4))
    fit = pca(X)
    assert_allclose(fit.supplementary(X).correlations, fit.loadings, atol=1e-10)
    assert_allclose(fit.supplementary(X[:, 0].tolist()).correlations, fit.loadings[:1], atol=1e-10)


def test_misaligned_rows_are_rejected():
    with pytest.raises(ValueError, match="table has 20 rows, but the fit has 21"):
        FITS["pca"].supplementary(SUPPLEMENTARY.iloc[1:])
    with pytest.raises(ValueError, match="in another order"):
        FITS["pca"].supplementary(SUPPLEMENTARY.iloc[::-1])
