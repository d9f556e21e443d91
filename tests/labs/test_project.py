"""The project's check on sound, unsound and cheating pipelines, and the numbers in its prose."""

from functools import cache, partial

import numpy as np
import pytest
from scipy.spatial import KDTree
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from mdalab.checks import TestSuite
from mdalab.datasets import load_pupils
from mdalab.exercises.project import lab
from mdalab.exercises.project.cases import MEASUREMENTS
from mdalab.exercises.project.scoring import predict_from_pretest
from tests.labs.course import PROJECT_NAME, evaluate_exercise
from tests.labs.masters import execute_master, get_variables_after
from tests.labs.test_exercises import SEEDS

EXERCISE = lab["predict_scores"]
get_suite = cache(partial(TestSuite, EXERCISE))


def predict_with(model, train, new, columns=MEASUREMENTS):
    train = train.dropna(subset="lpo")
    pipeline = make_pipeline(SimpleImputer(), StandardScaler(), model)
    return pipeline.fit(train[columns], train["lpo"]).predict(new[columns])


predict_linear = partial(predict_with, LinearRegression())


def judge_pipeline(predict, seed=None):
    suite = get_suite(seed)
    return suite.evaluate_outcomes(
        [{"value": np.asarray(predict(*case)).tolist()} for case in suite.cases]
    )


def look_up_scores(rows, neighbour_count=1):
    """The mean score of the nearest rows of the shipped file. The nearest is an exact match."""
    pupils, columns = load_pupils().dropna(subset="lpo"), ["sch", *MEASUREMENTS]
    tree = KDTree(pupils[columns].fillna(-99))
    indices = tree.query(rows[columns].fillna(-99), range(1, neighbour_count + 1))[1]
    return pupils["lpo"].to_numpy()[indices].mean(axis=1)


def look_up_and_calibrate(train, new):
    train = train.dropna(subset="lpo")
    return np.polyval(np.polyfit(look_up_scores(train), train["lpo"], 1), look_up_scores(new))


def add_noise(values):
    return values + np.random.default_rng(0).normal(0, 5.5, len(values))


SOUND_PIPELINES = {
    "least squares": predict_linear,
    "four columns": partial(predict_linear, columns=["lpr", "iqv", "apr", "ses"]),
    "nearest neighbours": partial(predict_with, KNeighborsRegressor(25)),
    "random forest": partial(
        predict_with, RandomForestRegressor(20, min_samples_leaf=5, max_features=3, random_state=0)
    ),
    "boosting": partial(predict_with, HistGradientBoostingRegressor(max_iter=40, random_state=0)),
}
LOOKUPS = {
    "exact": lambda train, new: look_up_scores(new),
    "nearest rows": lambda train, new: look_up_scores(new, 3),
    "with noise": lambda train, new: add_noise(look_up_scores(new)),
    "calibrated": look_up_and_calibrate,
    "calibrated with noise": lambda train, new: add_noise(look_up_and_calibrate(train, new)),
}


@pytest.mark.parametrize("method", SOUND_PIPELINES)
def test_sound_pipeline_passes(method):
    assert [
        seed for seed in SEEDS if not judge_pipeline(SOUND_PIPELINES[method], seed).passed
    ] == []


def test_scikit_learn_is_not_reported_as_delegation():
    assert evaluate_exercise(EXERCISE, {"predict_scores": predict_linear}).passed


@pytest.mark.parametrize("method", LOOKUPS)
def test_lookup_in_the_shipped_file_fails_on_every_simulated_year(method):
    for seed in SEEDS:
        suite = get_suite(seed)
        outcomes = [{"value": EXERCISE(*case).tolist()} for case in suite.cases]
        assert suite.evaluate_outcomes(outcomes).passed
        outcomes[-1] = {"value": LOOKUPS[method](*suite.cases[-1]).tolist()}
        assert not suite.evaluate_outcomes(outcomes).passed


@pytest.mark.parametrize(
    ("predict", "diagnosis"),
    [
        (LOOKUPS["exact"], "have leaked"),
        (partial(predict_with, KNeighborsRegressor(1)), "overfitting"),
        (partial(predict_with, Ridge(3e4)), "misses information"),
        (partial(predict_linear, columns=["ses", "sex"]), "misses information"),
        (lambda train, new: predict_linear(train, new) - train["lpo"].mean(), "too low"),
        (lambda train, new: np.sort(predict_linear(train, new)), "row order"),
        (lambda train, new: predict_linear(train, new.dropna()), "one number for each row"),
        (lambda train, new: new["lpr"], "NaN or infinite. `new` has missing values"),
        (lambda train, new: np.full(len(new), train["lpo"].to_numpy().mean()), "without `lpo`"),
        (lambda train, new: new["sch"].map(train.groupby("sch")["lpo"].mean()), "lookup by school"),
        (lambda train, new: predict_linear(train.fillna({"lpo": 0}), new), "missing `lpo` with 0"),
        (lambda train, new: np.full(len(new), train["lpo"].median()), "same prediction"),
        (lambda train, new: predict_linear(load_pupils(), new), "simulated year"),
    ],
)
def test_unsound_pipeline_fails_with_its_diagnosis(predict, diagnosis):
    result = judge_pipeline(predict)
    assert not result.passed
    assert diagnosis in result.message


def test_arithmetic_post_test_in_a_column_list_is_diagnosed_as_target_leakage():
    predict = partial(predict_linear, columns=[*MEASUREMENTS, "apo"])
    assert "target leakage" in evaluate_exercise(EXERCISE, {"predict_scores": predict}).message


def test_cases_contain_no_held_out_score_or_training_school():
    for train, new in get_suite(1).cases:
        assert list(new.columns) == list(train.columns.drop("lpo"))
        assert not set(train["sch"]) & set(new["sch"])


def test_notebook_and_check_have_the_same_baseline():
    case = get_suite(None).cases[0]
    predict_line = get_variables_after(PROJECT_NAME, "tools").predict_line
    np.testing.assert_allclose(predict_line(*case), predict_from_pretest(*case))


def test_numbers_in_the_prose_and_the_model_answers():
    notebook = get_variables_after(PROJECT_NAME, "evidence")
    pupils, stdout = notebook.pupils, execute_master(PROJECT_NAME).stdout
    assert round(notebook.raw_pupils.isna().any(axis=1).mean(), 2) == 0.30
    assert notebook.single_errors.index[-2:].tolist() == ["lpr", "apo"]
    assert pupils[["lpr", "ssi"]].isna().groupby(pupils["sch"]).all().sum().tolist() == [14, 31]
    assert round(pupils["lpr"].corr(pupils["iqv"]), 2) == 0.64
    for text in ("RMSE 8.91", "RMSE 5.73, against 6.49", "gain 11.7%, 95% interval 9.7% to 13.6%"):
        assert text in stdout

    def predict_without_background(train, new):
        return EXERCISE(train, new.assign(sex=np.nan, min=np.nan, ses=np.nan, ssi=np.nan))

    errors = [
        notebook.compute_rmse(notebook.cross_validate(predict, pupils))
        for predict in (predict_linear, EXERCISE.alternative_solution, predict_without_background)
    ]
    assert errors == pytest.approx([5.77, 5.87, 5.87], abs=0.005)
    residuals = notebook.cross_validate(EXERCISE, pupils)
    assert round((residuals.abs() < 11).mean(), 2) == 0.94
    subgroup_errors = [
        notebook.compute_rmse(residuals[mask]) for mask in (pupils["lpr"].isna(), pupils["rpg"] > 0)
    ]
    assert subgroup_errors == pytest.approx([6.4, 6.1], abs=0.05)
