"""Lab 05: the master's functions reproduce the numbers in its figures and prose."""

from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import mdalab
from mdalab.authoring.synthetic import load_exercises
from mdalab.exercises.fisher import FIRST, SECOND
from mdalab.explorers.fisher import made_up_classes, repair_fisherfaces, turn_the_line
from tests.labs.course import build_namespace, evaluate_exercise

LAB = "05_fisher"


@pytest.fixture(scope="module")
def answers():
    return SimpleNamespace(**build_namespace(LAB))


@pytest.fixture(scope="module")
def wine():
    frame = mdalab.datasets.load_wine()
    return frame.drop(columns="cultivar").to_numpy(), frame["cultivar"].to_numpy(dtype=int) - 1


@pytest.fixture(scope="module")
def scores():
    train, test = mdalab.datasets.load_orl().split()
    model = mdalab.pca(train.X, 199)
    return model.scores, np.repeat(np.arange(40), 5), model.transform(test.X)


def test_second_variable_alone_has_no_mean_difference(answers):
    assert answers.fisher_ratio(FIRST, SECOND, [0, 1]) == 0
    assert answers.fisher_ratio(FIRST, SECOND, [1, 0]) == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("theta", "J", "is_correct"),
    [
        ([0.51, -0.86], 5.44, True),  # 2.34 / 0.43, from rounded quadratic forms
        ([0.51, -0.86], 5.32, True),  # 2.34 / (0.15 + 0.29), from rounded projections
        ([1, -1.67], 5.39, True),
        ([2, -3], 5.14, False),  # the covariance of class 1 alone
        ([1, -2], 4.5, False),  # the covariance of class 2 alone
        ([3, -5], 4.05, False),  # divisor n - 1
    ],
)
def test_hand_direction_accepts_rounding_and_rejects_nearby_methods(theta, J, is_correct):
    namespace = build_namespace(LAB, hand_direction=f"hand_theta = {theta}\nhand_J = {J}")
    assert evaluate_exercise(load_exercises(LAB)["hand_direction"], namespace).passed == is_correct


def test_quiz_claims_about_units_and_targets(answers, wine):
    X, y = (part[wine[1] < 2] for part in wine)
    beta = answers.least_squares(X[y == 0], X[y == 1])
    ratios = np.linalg.lstsq(X - X.mean(axis=0), 1.0 * (y == 0))[0] / beta
    assert ratios == pytest.approx(np.full(13, ratios[0]))
    units = np.array([100, 1])
    theta = answers.fisher_direction(FIRST, SECOND)
    assert answers.fisher_direction(FIRST * units, SECOND * units) == pytest.approx(theta / units)


def test_quiz_claim_that_full_shrinkage_gives_the_mean_difference(answers, wine):
    X, y = (part[wine[1] < 2] for part in wine)
    Sw = answers.shrink(answers.within_scatter(X, y), 1)
    theta = answers.fisher_axes(answers.between_scatter(X, y), Sw, 1)[1][0]
    ratios = theta / (X[y == 0].mean(axis=0) - X[y == 1].mean(axis=0))
    assert ratios == pytest.approx(np.full(13, ratios[0]))


def test_mean_difference_is_not_the_best_separating_direction(answers):
    X1, X2 = made_up_classes("stretched")
    mean_difference, a, b = X1.mean(axis=0) - X2.mean(axis=0), [0.34, 0.94], [-0.6, 0.8]
    assert mean_difference / np.linalg.norm(mean_difference) == pytest.approx(a, abs=0.005)
    assert answers.fisher_ratio(X1, X2, b) > 4 * answers.fisher_ratio(X1, X2, a)


def test_turn_the_line_captions(answers):
    explorer = turn_the_line(answers.fisher_ratio, answers.fisher_direction)
    for expected in ("means 70°, J = 1.75", "axis 52°, J = 1.26", "direction 125°, J = 7.48"):
        assert expected in explorer.caption.value
    explorer.controls["shape"].value = "round"
    assert explorer.caption.value.count(" 70°") == 3


def test_bayes_rule_matches_scikit_learn_and_least_squares(answers, wine):
    X, y = (part[wine[1] < 2] for part in wine)
    theta, threshold = answers.bayes_rule(X[y == 0], X[y == 1], 0.95)
    oracle = LinearDiscriminantAnalysis(priors=[0.95, 0.05]).fit(X, y)
    # Versions of scikit-learn divide the pooled scatter by n or by n - 2.
    scale = -oracle.coef_[0, 0] / theta[0]
    assert scale == pytest.approx(1, abs=2.1 / len(X))
    assert scale * theta == pytest.approx(-oracle.coef_[0])
    assert scale * (threshold + np.log(19)) - np.log(19) == pytest.approx(oracle.intercept_[0])
    beta = answers.least_squares(X[y == 0], X[y == 1])
    assert beta / np.linalg.norm(beta) == pytest.approx(theta / np.linalg.norm(theta))


def test_wine_eigenvalues_are_scale_invariant(answers, wine):
    X, y = wine
    assert X.shape == (178, 13)
    for matrix in (X, X / X.std(axis=0)):
        eigenvalues, _ = answers.fisher_axes(
            answers.between_scatter(matrix, y), answers.within_scatter(matrix, y), 4
        )
        assert eigenvalues == pytest.approx([9.08, 4.13, 0, 0], abs=0.005)


def test_classifying_on_every_axis_is_the_bayes_rule_with_equal_priors(answers, wine):
    X, y = wine
    X_new = X + np.random.default_rng(0).normal(size=X.shape) * 2 * X.std(axis=0)
    oracle = LinearDiscriminantAnalysis(priors=np.full(3, 1 / 3)).fit(X, y)
    assert (answers.discriminate(X, y, X_new, 0) == oracle.predict(X_new)).all()


@pytest.mark.parametrize(
    ("S", "alpha", "percent"),
    [(160, 0, 41), (40, 0, 89), (160, 0.01, 88), (160, 0.1, 91), (160, 1, 85)],
)
def test_fisherfaces_accuracy_by_rank_and_shrinkage(answers, scores, S, alpha, percent):
    T_train, y, T_test = scores
    assert np.sum(answers.discriminate(T_train[:, :S], y, T_test[:, :S], alpha) == y) == 2 * percent
    assert np.mean(answers.discriminate(T_train[:, :S], y, T_train[:, :S], alpha) == y) >= 0.99


def test_within_scatter_of_the_faces_is_ill_conditioned_at_160(answers, scores):
    T_train, y, _ = scores
    Sw = answers.within_scatter(T_train, y)
    assert np.linalg.matrix_rank(Sw) == 160
    assert np.linalg.cond(Sw[:160, :160]) == pytest.approx(3e6, rel=0.15)
    assert np.linalg.cond(Sw[:40, :40]) < 100
    assert (
        2e5
        < answers.fisher_axes(answers.between_scatter(T_train[:, :160], y), Sw[:160, :160], 1)[0]
        < 1e6
    )
    assert (
        answers.fisher_axes(answers.between_scatter(T_train[:, :40], y), Sw[:40, :40], 1)[0] < 100
    )


def test_repair_fisherfaces_starts_at_the_overfitted_setting(answers, scores):
    T_train, y, T_test = scores
    explorer = repair_fisherfaces(
        T_train, y, T_test, y, answers.discriminate, answers.within_scatter, answers.shrink
    )
    assert "100.0% of the training images and <b>41.0%</b>" in explorer.caption.value
    explorer.controls["alpha"].value = 0.1
    assert "<b>91.0%</b>" in explorer.caption.value
