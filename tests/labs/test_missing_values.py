"""Lab 06: the master's functions give the published figures, and those that its prose states."""

from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

import mdalab
from mdalab.authoring.synthetic import load_exercises
from mdalab.explorers.missing_values import lose_values, step_by_step
from tests.labs.course import build_namespace, evaluate_exercise
from tests.labs.masters import execute_cells, get_variables_after, read_bold_numbers

LAB = "06_missing_values"


@pytest.fixture(scope="module")
def lab():
    return SimpleNamespace(**execute_cells(LAB, "setup"))


def test_missing_rates_match_their_description(lab):
    assert lab.orange.isna().to_numpy().mean() == approx(1 / 5, abs=0.01)
    assert lab.orange.iloc[0].isna().mean() == 1 / 2
    assert lab.ozone.isna().to_numpy().mean() == approx(1 / 10, abs=0.01)
    assert len(lab.ozone.dropna()) < len(lab.ozone) / 3


@pytest.mark.parametrize("seed", range(5))
def test_imputation_removes_bias_under_mar_but_not_mnar(seed):
    explorer = lose_values(seed)
    mcar, mar, mnar = (
        read_bold_numbers(explorer, mechanism=name)
        for name in explorer.controls["mechanism"].options
    )
    assert [*mcar, mar[1]] == approx([0, 0, 0], abs=0.15)
    assert max(mar[0], *mnar) < -0.3


def test_the_dof_rule_underestimates_the_noise_of_an_incomplete_matrix(lab):
    answers, measurements = SimpleNamespace(**build_namespace(LAB)), []
    for seed in range(40):
        complete, X = lab.made_up_table(seed)
        missing_mask, noise = np.isnan(X), np.random.default_rng(seed).normal(size=X.shape)
        matrices = complete, answers.regularised_pca(X, 2, 200, False)
        spectra = [mdalab.pca(matrix, ddof=0).spectrum for matrix in matrices]
        incomplete_noise = np.where(missing_mask, np.nan, noise)
        regularised = answers.regularised_pca(incomplete_noise, 2, 200, False)
        imputations = regularised, answers.mean_impute(incomplete_noise)
        measurements.append(
            [answers.noise_variance(spectrum, 41, 6, 2) for spectrum in spectra]
            + [answers.rms_error(noise, imputed, missing_mask) for imputed in imputations]
        )
    medians = np.median(measurements, axis=0)
    assert medians[:2] == approx([0.24, 0.06], abs=0.005)
    assert medians[2:] == approx([1.3, 1.0], abs=0.05)


def test_single_imputation_matches_the_published_simulation():
    standard_deviation, correlation, coverage = get_variables_after(
        LAB, "single_imputation"
    ).averages
    assert standard_deviation == approx([1, 0.50, 0.72, 0.99], abs=0.02)
    assert correlation == approx([0.6, 0.30, 0.78, 0.59], abs=0.035)
    assert coverage == approx([95, 39.4, 61.6, 70.8], abs=3)


def test_alternating_least_squares_and_iterative_pca_reach_the_same_fit(lab):
    alternating = get_variables_after(LAB, "criss_cross")
    iterated = lab.pca_fit(lab.iterative_pca(alternating.Z, 2, 300), 2)
    assert alternating.mean + alternating.T @ alternating.K == approx(iterated, abs=1e-4)


@pytest.mark.parametrize(
    ("axis", "imputed", "is_correct"),
    [
        ([0.89, 0.45], 4.2, True),
        ([0.89, 0.44], 4.17, True),  # truncated, not rounded
        ([0.93, 0.37], 4.2, False),  # the regression line of x₂ on x₁
        ([0.86, 0.51], 4.26, False),  # the SVD of the uncentred matrix
        ([0.71, 0.71], 4.5, False),  # the axis of the complete cases
    ],
)
def test_hand_step_accepts_rounding_and_rejects_nearby_methods(axis, imputed, is_correct):
    source = f"hand_start = 3\nhand_axis = {axis}\nhand_gap = {imputed}"
    namespace = build_namespace(LAB, hand_step=source)
    assert evaluate_exercise(load_exercises(LAB)["hand_step"], namespace).passed == is_correct


def test_iterates_of_the_five_point_example(lab):
    explorer = step_by_step(lab.five_points, lab.pca_fit)
    path = {step: read_bold_numbers(explorer, step=step)[0] for step in (1, 2, 3, 9, 10)}
    assert [path[step] for step in (1, 2, 3, 10)] == approx([0.57, 0.90, 1.10, 1.46], abs=0.005)
    assert 1.4839 - path[10] < 0.03 < 1.4839 - path[9]
    for start in np.arange(-2.5, 2.6, 0.5):
        assert read_bold_numbers(explorer, step=30, start=start) == approx([1.4839], abs=1e-3)


def test_more_iterations_overfit_em_but_not_the_regularised_method(lab):
    assert (np.isfinite(lab.made_up_table(0)[1]).sum(), 6 + 2 * (41 + 6 - 2 - 1)) == (123, 94)

    def compute_errors(seed):
        X_complete, X_incomplete = lab.made_up_table(seed)
        fits = [lab.mean_impute(X_incomplete)]
        fits += [
            lab.pca_fit(lab.iterative_pca(X_incomplete, 2, steps), 2) for steps in (5, 50, 500)
        ]
        fits += [
            lab.shrunk_fit(lab.regularised_pca(X_incomplete, 2, n, False), 2) for n in (50, 500)
        ]
        missing_mask = np.isnan(X_incomplete)
        return [
            [lab.rms_error(X_complete, fitted, mask) for fitted in fits]
            for mask in (~missing_mask, missing_mask)
        ]

    # Seed 0 is the notebook's. Each condition must also hold for 90% of the seeds.
    fit, prediction = np.transpose([compute_errors(seed) for seed in range(30)], (1, 2, 0))
    means, em_5, em_50, em_500, shrunk_50, shrunk_500 = prediction
    for condition in [
        (fit[1] < 0.5) & (fit[2] < fit[1]) & (fit[3] < fit[2]),
        (em_5 < em_500) & (em_50 < em_500),
        (fit[5] > fit[3]) & (shrunk_500 < em_500),
        np.abs(shrunk_500 - shrunk_50) < 0.1,
    ]:
        assert condition[0]
        assert condition.mean() >= 0.9
    assert np.mean(em_500 > means) == approx(2 / 3, abs=0.15)


def test_imputation_error_is_two_thirds_of_mean_imputation_error(lab):
    Z = ((lab.ozone - lab.ozone.mean()) / lab.ozone.std()).to_numpy()
    for seed in range(10):
        indices = np.random.default_rng(seed).choice(
            np.flatnonzero(~np.isnan(Z)), 100, replace=False
        )
        hidden_mask = np.isin(np.arange(Z.size), indices).reshape(Z.shape)
        X_incomplete = np.where(hidden_mask, np.nan, Z)
        mean_error = lab.rms_error(Z, lab.mean_impute(X_incomplete), hidden_mask)
        shrunk = lab.rms_error(Z, lab.regularised_pca(X_incomplete, 2, 100, True), hidden_mask)
        assert [mean_error, shrunk / mean_error] == approx([1, 2 / 3], abs=0.15)


def test_em_overfits_on_most_simulated_matrices():
    means, em, regularised = get_variables_after(LAB, "many_draws").errors.transpose(1, 2, 0)
    assert np.mean(em[0] < regularised[0]) > 0.9
    assert np.mean(em[1] > regularised[1]) > 0.9
    assert np.mean(em[1] > means[1]) > 0.5


@pytest.mark.parametrize(
    ("rule", "percentages"), [("dof", [71.33, 16.94]), ("mean", [71.34, 17.16])]
)
def test_orange_data_match_the_published_percentages_and_the_library(lab, rule, percentages):
    completed = lab.regularised_pca(lab.orange.to_numpy(), 2, 300, True, rule)
    assert 100 * mdalab.pca(completed, 2, scale=True).explained_ratio == approx(
        percentages, abs=0.005
    )
    expected = mdalab.impute_pca(lab.orange, noise=rule).completed.to_numpy()
    assert completed == approx(expected, abs=1e-3)


def test_first_juice_matches_missmda_and_is_nearest_to_the_third(lab):
    X = lab.orange.to_numpy()
    completed = lab.regularised_pca(X, 2, 300, True)
    assert completed[0, np.isnan(X[0])] == approx([4.0770, 5.5274, 4.1776, 5.7117], abs=5e-5)
    T, mean_imputed = (mdalab.pca(Y, 2, scale=True).scores for Y in (completed, lab.mean_impute(X)))
    assert np.linalg.norm(T - T[0], axis=1).argsort()[1] == 2
    assert np.linalg.norm(mean_imputed[0]) < np.linalg.norm(T[0])


def test_shrinkage_of_each_singular_value(lab):
    X = lab.made_up_table(seed=0)[0]
    d, shrunk, soft = (
        np.linalg.svd(Y - Y.mean(axis=0), compute_uv=False)
        for Y in (X, lab.shrunk_fit(X, 2), lab.soft_fit(X, 4.5))
    )
    assert (d - shrunk)[:2] == approx(41 * lab.noise_variance(d**2 / 41, 41, 6, 2) / d[:2])
    assert (d - soft)[:2] == approx([4.5, 4.5])
