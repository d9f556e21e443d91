"""Lab 10: the numbers in its prose, and its figures from the master's functions."""

import numpy as np
import pytest

import mdalab
from tests.labs.masters import get_variables_after, read_bold_numbers

LAB = "10_groups"


@pytest.fixture
def notebook():
    return get_variables_after(LAB, "library_call")


def test_data_match_their_description(notebook):
    assert notebook.X_wines.shape == (21, 27)
    assert np.corrcoef(notebook.X_wines[:, notebook.senses == 2].T).min() > 0.85
    sizes = np.unique(notebook.schools, return_counts=True)[1]
    assert (sizes.sum(), len(sizes), sizes.min(), sizes.max()) == (3457, 197, 4, 34)


def test_large_groups_dominate_one_pca():
    cell = get_variables_after(LAB, "one_pca")
    at_rest, appearance, shaken, taste = cell.contributions
    assert round(shaken + taste, 2) == 0.71
    assert taste > 3 * at_rest
    assert appearance > at_rest
    assert round(cell.eigenvalues[0], 1) == 13.7


def test_wine_mfa_has_the_factominer_eigenvalues():
    cell = get_variables_after(LAB, "wine_map")
    assert cell.eigenvalues == pytest.approx([3.46195, 1.36677], abs=6e-6)
    assert cell.contributions[:, 0] == pytest.approx(0.25, abs=0.03)
    assert cell.contributions[[0, 2], 1].sum() > 0.75
    assert round(np.corrcoef(cell.T[:, 0], cell.quality)[0, 1], 2) == 0.75
    assert set(cell.wines.index[np.abs(cell.T[:, 1]) > 2]) == {"T1", "T2"}
    pca_scores = np.linalg.svd(cell.Z_wines).U[:, 0]
    assert abs(np.corrcoef(pca_scores, cell.T[:, 0])[0, 1]) > 0.99


def test_famd_and_orange_imputation_match_r():
    eigenvalues = get_variables_after(LAB, "mixed_data").eigenvalues
    assert eigenvalues == pytest.approx([2.47704, 1.37334], abs=6e-6)
    assert get_variables_after(LAB, "orange").completed[0, 2] == pytest.approx(4.006009, abs=1e-4)


def test_added_group_dominates_the_pca_but_not_the_mfa(notebook):
    explorer = notebook.add_a_group(
        notebook.Z_wines, notebook.senses, notebook.principal_axes, notebook.mfa_axes
    )
    for column_count, correlation, expected in [(13, 1, 0), (14, 1, 100), (40, 0, 0), (40, 1, 100)]:
        _, in_pca, in_mfa = read_bold_numbers(
            explorer, column_count=column_count, correlation=correlation
        )
        assert (in_pca, in_mfa) == pytest.approx((expected, 0), abs=5)


def test_odour_but_not_appearance_separates_t2():
    cell = get_variables_after(LAB, "partial_map")
    assert cell.partial.mean(axis=0) == pytest.approx(cell.T)
    at_rest, appearance, shaken, taste = cell.partial[:, cell.wines.index.get_loc("T2"), 1]
    assert at_rest > shaken > taste > 0.5 > abs(appearance)


def test_rv_coefficients_exceed_the_permutation_distribution():
    cell = get_variables_after(LAB, "rv_table")
    pairs = cell.rv[np.triu_indices(4, 1)]
    assert (pairs.min(), pairs.max()) == (cell.rv[0, 1], cell.rv[2, 3])
    assert (round(pairs.min(), 2), round(pairs.max(), 2)) == (0.44, 0.76)
    assert np.mean(cell.shuffled_rv) == pytest.approx(0.15, abs=0.02)
    assert max(cell.shuffled_rv) < cell.rv[2, 3]


def test_every_hidden_group_is_imputed_better_than_by_its_means():
    cell = get_variables_after(LAB, "hidden_group")
    ranking = sorted(cell.errors, key=cell.errors.get)
    assert (ranking[0], ranking[-1]) == ("appearance", "odour at rest")
    assert max(cell.errors.values()) < cell.mean_error


def test_total_correlation_is_a_weighted_mean_of_the_levels(notebook):
    explorer = notebook.mix_the_levels(notebook.level_correlations)
    assert read_bold_numbers(explorer) == [0.6, 0.9, -0.6]
    assert read_bold_numbers(explorer, between_proportion=0.4) == [0, 0.9, -0.6]


def test_pupil_correlations_and_axes_differ_between_levels():
    correlations = get_variables_after(LAB, "pupil_correlations").correlations
    assert np.round(correlations, 2).tolist() == [0.70, 0.87, 0.64]
    cell = get_variables_after(LAB, "two_pcas")
    assert cell.between_inertia + cell.within_inertia == pytest.approx(7)
    assert cell.between.var(axis=0)[[4, 6]].round(2).tolist() == [0.25, 0.31]
    total, between, within = (
        cell.principal_axes(part, 2)[1] for part in (cell.Z_pupils, cell.between, cell.within)
    )
    assert abs(np.sign(between[0]).sum()) == abs(np.sign(within[0]).sum()) == 7
    assert set(np.abs(between[0]).argsort()[-2:]) == {4, 6}
    assert min(abs(between[1, 2]), abs(total[1, 2])) > 0.9
    assert np.abs(within[1]).argmax() == 1
    assert (within[1, 1] * within[1, [0, 3, 4]] < 0).all()


def test_random_schools_have_six_percent_between_variance(notebook):
    rng = np.random.default_rng(0)
    parts = [
        notebook.multilevel_parts(notebook.Z_pupils, rng.permutation(notebook.schools))[1]
        for _ in range(10)
    ]
    assert np.mean(np.square(parts)) == pytest.approx(196 / 3456, abs=0.004)


def test_multilevel_imputation_gains_most_on_socio_economic_status():
    errors = get_variables_after(LAB, "pupil_imputation").errors
    gains = errors["iterative PCA"] - errors["multilevel"]
    assert gains[2] > 0.1
    assert np.abs(np.delete(gains, 2)).max() < 0.03


def test_library_matches_the_master(notebook):
    fit = mdalab.mfa(notebook.wines.iloc[:, 2:29], notebook.column_groups, n_components=2)
    cell = get_variables_after(LAB, "wine_map")
    assert np.asarray(fit.group_contributions) == pytest.approx(cell.contributions)
    assert np.asarray(fit.rv) == pytest.approx(notebook.rv)

    orange = mdalab.impute_mfa(notebook.orange, {"first": [0, 1, 2, 3, 4], "second": [5, 6, 7]})
    assert orange.completed == pytest.approx(get_variables_after(LAB, "orange").completed, abs=1e-2)

    completed = mdalab.impute_multilevel(
        notebook.incomplete, notebook.schools, method="separate"
    ).completed
    differences = (completed - notebook.imputations["multilevel"]) / notebook.X_pupils.std(axis=0)
    assert 0 < np.abs(differences).max() < 0.05
