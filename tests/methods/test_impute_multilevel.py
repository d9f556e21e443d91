import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from mdalab import ConvergenceWarning, impute_multilevel
from mdalab.methods.impute_multilevel import MultilevelModel
from mdalab.methods.shrinkage import impute_iteratively
from tests.oracle.groups import get_answer, make_cases

CASE = make_cases()["multilevel/few_groups"]
X, CODES = CASE.incomplete[0], CASE.codes
NAMES = [name for name in make_cases() if name.startswith("multilevel")]


@pytest.mark.parametrize("name", NAMES)
def test_mean_error_on_hidden_entries_is_below_that_of_missmda(name):
    case = make_cases()[name]
    errors = case.compute_errors(lambda X: impute_multilevel(X, case.codes, *case.ranks))
    assert errors.mean() < get_answer(f"{name}/default").mean()
    assert errors.mean() < get_answer(f"{name}/converged").mean()


@pytest.mark.parametrize("name", ["multilevel/pupils", "multilevel/many_groups"])
def test_separate_method_has_the_fixed_point_of_missmda(name):
    case, options = make_cases()[name], {"method": "separate", "clip_negative": False}
    errors = case.compute_errors(lambda X: impute_multilevel(X, case.codes, *case.ranks, **options))
    assert_allclose(errors, get_answer(f"{name}/converged"), rtol=1e-4)


def test_plain_loop_reaches_the_same_fixed_point():
    model = MultilevelModel(CODES, 2, 2, True, 1 / np.mean(~np.isnan(X)))
    expected = impute_iteratively(X, lambda X: model.fit(X[None]).compute_fitted()[0], 1e-8)
    assert_allclose(
        impute_multilevel(X, CODES, tolerance=1e-8).completed, expected.completed, atol=1e-6
    )


@pytest.mark.parametrize("method", ["joint", "separate"])
@pytest.mark.parametrize("ranks", [(0, 0), (0, 2), (2, 0), (2, 2), (12, 3)])
def test_parts_add_up_to_the_imputed_values(method, ranks):
    result = impute_multilevel(pd.DataFrame(X), CODES, *ranks, method=method, tolerance=1e-8)
    assert_allclose(result.completed, np.where(np.isnan(X), result.fitted, X), atol=1e-6)
    assert_allclose(result.within.groupby(CODES).mean(), 0, atol=1e-10)
    assert_allclose(result.between.groupby(CODES).std(), 0, atol=1e-10)
    assert result.n_between == min(ranks[0], 5)


def test_row_order_labels_units_and_constant_columns_change_nothing():
    order = np.random.default_rng(0).permutation(len(X))
    table = np.c_[X * 1e3 + 1e9, X[:, 0] * 0 + 7][order]
    completed = impute_multilevel(table, np.array(list("fbcdea"))[CODES[order]]).completed
    expected = impute_multilevel(X, CODES).completed[order]
    assert_allclose((completed[:, :-1] - 1e9) / 1e3, expected, atol=1e-3)
    assert (completed[:, -1] == 7).all()


def test_column_that_a_whole_group_lacks_is_imputed_better_than_by_its_mean():
    case = make_cases()["multilevel/many_groups"]
    hidden = case.codes[:, None] == np.arange(10)
    incomplete = np.where(hidden, np.nan, case.complete)
    errors = impute_multilevel(incomplete, case.codes).completed - case.complete
    baseline = np.nanmean(incomplete, axis=0) - case.complete
    assert np.mean(errors[hidden] ** 2) < 0.7 * np.mean(baseline[hidden] ** 2)


def test_complete_and_constant_tables_are_accepted():
    assert_allclose(impute_multilevel(CASE.complete, CODES).completed, CASE.complete)
    assert (impute_multilevel(X * 0 + 3, CODES).completed == 3).all()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"row_groups": np.r_[99, CODES[1:]]}, "Group 99 of row_groups has one row"),
        ({"row_groups": np.r_[CODES[:4], np.nan, CODES[5:]]}, "row_groups has no label in row 4"),
        ({"row_groups": CODES[1:]}, "row_groups has 117 labels, but X has 118 rows"),
        ({"row_groups": CODES * 0}, "only one group"),
        ({"row_groups": "school"}, "one label per row"),
        ({"X": pd.DataFrame(X).assign(school=CODES)}, "'school' of X is a copy of row_groups"),
        ({"n_between": -1}, "n_between must be an integer"),
        ({"n_within": 12}, "n_within=12 is too large: use at most 11"),
        ({"method": "em"}, "method must be one of"),
    ],
)
def test_invalid_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        impute_multilevel(**{"X": X, "row_groups": CODES} | arguments)


def test_stopping_before_convergence_warns():
    with pytest.warns(ConvergenceWarning):
        assert "NOT converged" in repr(impute_multilevel(X, CODES, max_iterations=1))
