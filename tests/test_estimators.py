import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import datasets
from sklearn.impute import IterativeImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from mdalab import impute_pca
from mdalab.estimators import PCAImputer
from tests.oracle.held_out import DATASETS, measure_error, split_rows

WINE = datasets.load_wine(as_frame=True)
INCOMPLETE_WINE = WINE.data.mask(np.random.default_rng(0).random(WINE.data.shape) < 0.2)


@pytest.mark.parametrize("n_components", [None, 1])
def test_it_passes_scikit_learns_checks(n_components):
    check_estimator(PCAImputer(n_components), on_skip=None)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_its_error_on_held_out_rows_is_below_that_of_iterative_imputer():
    splits = [split_rows(load().data, rate=0.2, seed=0) for load in DATASETS.values()]
    error, peer_error = (
        np.mean([measure_error(imputer, *split) for split in splits])
        for imputer in (PCAImputer(), IterativeImputer())
    )
    assert error <= peer_error


def test_it_does_not_overfit_independent_columns():
    train, test, truth = split_rows(np.random.default_rng(0).normal(size=(80, 30)), 0.2, seed=0)
    mean_error = np.sqrt(np.mean((np.nanmean(train, axis=0) - truth)[np.isnan(test)] ** 2))
    assert measure_error(PCAImputer(), train, test, truth) < 1.03 * mean_error


def test_it_works_in_a_grid_search_and_keeps_column_names():
    pipeline = make_pipeline(PCAImputer(), StandardScaler(), LogisticRegression())
    search = GridSearchCV(pipeline, {"pcaimputer__n_components": [None, 2]}, cv=3)
    assert search.fit(INCOMPLETE_WINE, WINE.target).cv_results_["mean_test_score"].min() > 0.85
    completed = PCAImputer().set_output(transform="pandas").fit_transform(INCOMPLETE_WINE)
    pd.testing.assert_frame_equal(completed.mask(INCOMPLETE_WINE.isna()), INCOMPLETE_WINE)
    assert completed.notna().all(axis=None)


@pytest.mark.parametrize("n_components", [None, 2])
def test_a_row_does_not_depend_on_the_other_rows(n_components):
    X = INCOMPLETE_WINE.to_numpy()
    imputer = PCAImputer(n_components).fit(X[::2])
    one_at_a_time = np.vstack([imputer.transform(row[None]) for row in X[1:40:2]])
    assert_allclose(imputer.transform(X[1:40:2]), one_at_a_time)


def test_an_integer_selects_the_low_rank_model():
    expected = impute_pca(INCOMPLETE_WINE, 3).completed
    assert_allclose(PCAImputer(3).fit_transform(INCOMPLETE_WINE), expected, rtol=1e-3)


def test_constant_and_collinear_columns_an_offset_and_an_empty_row():
    terms = np.random.default_rng(0).normal(size=(100, 2))
    X = np.c_[terms, terms.sum(axis=1), np.full(100, 0.1)] + [1e8, 0, 0, 0]
    rows = np.array([[1e8 + 1, 2, np.nan, np.nan], [np.nan] * 4])
    completed = PCAImputer().fit(X).transform(rows)
    assert_allclose(completed[0, 2], 3, atol=0.01)
    assert_allclose(completed[1], X.mean(axis=0))
    assert_array_equal(PCAImputer().fit_transform([[1, np.nan], [1, 2]]), [[1, 2], [1, 2]])


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="'ash' of X has no observed value"):
        PCAImputer().fit(INCOMPLETE_WINE.assign(ash=np.nan))
    with pytest.raises(ValueError, match=r"501 columns.*n_components"):
        PCAImputer().fit(np.eye(3, 501))
