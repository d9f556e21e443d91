import numpy as np
import pytest
from numpy.testing import assert_allclose

from mdalab import datasets, impute_mfa, impute_pca
from tests.oracle.groups import assert_matches_answer, get_answer, make_cases, make_groups

ORANGE = datasets.load_orange()
GROUPS = make_groups([5, 3], ORANGE.columns)


@pytest.mark.parametrize("accelerate", [True, False])
def test_orange_matches_missmda(accelerate):
    completed = impute_mfa(ORANGE, GROUPS, tolerance=1e-8, accelerate=accelerate).completed
    assert completed.iloc[0, 2] == pytest.approx(4.006, abs=5e-4)
    assert_matches_answer(completed, "orange/completed", tolerance=1e-5)


@pytest.mark.parametrize("name", [name for name in make_cases() if name.startswith("mfa")])
def test_error_on_hidden_entries_equals_that_of_missmda(name):
    case = make_cases()[name]
    groups = make_groups(np.bincount(case.codes))
    errors = case.compute_errors(lambda X: impute_mfa(X, groups, *case.ranks, clip_negative=False))
    assert_allclose(errors, get_answer(f"{name}/converged"), rtol=1e-4)
    assert errors.mean() <= 1.0001 * get_answer(f"{name}/default").mean()


def test_groups_of_one_column_give_iterative_pca():
    groups = {name: [name] for name in ORANGE}
    assert_allclose(impute_mfa(ORANGE, groups).completed, impute_pca(ORANGE).completed, atol=1e-3)


def test_transform_reproduces_the_fitted_rows():
    result = impute_mfa(ORANGE, GROUPS, tolerance=1e-8)
    assert_allclose(result.transform(ORANGE), result.completed, atol=1e-6)


def test_constant_group_and_column_order_change_nothing():
    table = ORANGE.assign(constant=ORANGE["Acid"] * 0 + 2).iloc[:, ::-1]
    completed = impute_mfa(table, {"constant": ["constant"]} | GROUPS).completed
    assert_allclose(completed[ORANGE.columns], impute_mfa(ORANGE, GROUPS).completed, atol=1e-3)
    assert (completed["constant"] == 2).all()
