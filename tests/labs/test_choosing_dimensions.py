"""Lab 07: the master's functions give the published figures, and those that its prose states."""

from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

import mdalab
from mdalab.authoring.handout.figures import plan_targets
from mdalab.exercises.choosing_dimensions import lab as exercises
from mdalab.explorers.choosing_dimensions import find_the_rank, pull_on_a_line, simulate_rank_three
from mdalab.notebooks.master import load_master
from mdalab.paths import SOLUTIONS
from tests.labs.course import build_namespace, evaluate_exercise
from tests.labs.masters import execute_cells, get_variables_after, read_bold_numbers

LAB = "07_choosing_dimensions"


@pytest.fixture(scope="module")
def lab():
    return SimpleNamespace(**execute_cells(LAB, "setup"))


def test_data_sets_match_their_description(lab):
    assert lab.decathlon.size == 410
    assert lab.decathlon.var(axis=0)[-1] > 0.75 * lab.decathlon.var(axis=0).sum()  # the 1500 m
    assert (np.isnan(lab.orange).sum(), np.isfinite(lab.orange).sum()) == (19, 77)


def test_row_cross_validation_error_decreases_on_pure_noise(lab):
    plotted_errors = get_variables_after(LAB, "noise_curves").errors
    assert np.all(np.diff(plotted_errors) < 0)
    for X in np.random.default_rng(1).normal(size=lab.pure_noise.shape):
        row_errors = [lab.row_error(X, S) for S in range(11)]
        assert np.all(np.diff(row_errors) < 0)
        assert row_errors[-1] == approx(0)


def test_entrywise_cross_validation_selects_zero_on_averaged_noise(lab):
    rng = np.random.default_rng(1)
    matrices = [*lab.pure_noise, *rng.normal(size=(20, *lab.pure_noise.shape[1:]))]
    errors = np.array([[lab.loo_error(X, S) for S in range(3)] for X in matrices])
    assert np.all(np.diff(errors[:10].mean(axis=0)) > 0)
    averages = rng.choice(errors, size=(1000, len(lab.pure_noise))).mean(axis=1)
    assert np.mean(averages.argmin(axis=1) == 0) > 0.95
    assert np.mean(errors.argmin(axis=1) > 0) == approx(1 / 5, abs=0.12)


def test_median_ten_fold_error_exceeds_leave_one_out(lab):
    Z = lab.standardise(lab.decathlon)
    fold_assignments = [
        np.random.default_rng(seed).permutation(Z.size) % 10 for seed in range(3, 13)
    ]
    for S in (2, 4):
        errors = [lab.kfold_error(Z, folds.reshape(Z.shape), S) for folds in fold_assignments]
        assert np.median(errors) > lab.loo_error(Z, S)


def test_the_three_criteria_disagree_on_the_decathlon(lab):
    Z = lab.standardise(lab.decathlon)
    acv = [lab.acv(Z, S) for S in range(6)]
    gcv = [lab.gcv(lab.residuals(Z, S), S) for S in range(6)]
    assert acv[1:] == approx([0.8675, 0.8171, 0.8660, 0.9767, 1.2691], abs=5e-5)
    assert gcv[1:] == approx([0.8956, 0.8857, 0.8767, 0.8890, 0.9877], abs=5e-5)
    loo = [lab.loo_error(Z, S) for S in range(6)]
    assert (lab.first_minimum(acv), lab.first_minimum(gcv), np.argmin(loo)) == (2, 3, 4)


def test_orange_data_give_two_by_gcv_and_a_near_tie_by_leave_one_out(lab):
    Z = lab.standardise(lab.orange)
    gcv = [lab.gcv(Z - mdalab.impute_pca(Z, S).fitted, S) for S in range(5)]
    assert gcv == approx(mdalab.choose_dimensions(lab.orange, 4).criterion, rel=1e-3)
    assert lab.first_minimum(gcv) == 2
    loo = [lab.loo_error(Z, S) for S in range(5)]
    assert np.argmin(loo) == 3
    assert loo[2:4] == approx([0.552, 0.535], abs=5e-4)


def test_the_hat_matrix_has_the_stated_fit_trace_and_diagonal(lab):
    X, S = lab.decathlon[:7, :5], 2
    U, _, K = np.linalg.svd(X - X.mean(axis=0))
    H = lab.smoother(1 / 7 + U[:, :S] @ U[:, :S].T, K[:S].T @ K[:S])
    assert H @ X.ravel("F") == approx((X - lab.residuals(X, S)).ravel("F"))
    assert np.trace(H) == approx(5 + S * (7 + 5 - S - 1))
    assert np.diag(H) == approx(lab.leverages(X, S).ravel("F"))


def test_leverage_approximation_is_close_to_the_refits():
    variables = get_variables_after(LAB, "how_near")
    assert np.mean(np.abs(variables.shortcut - variables.refitted) < 0.25) > 0.97
    assert np.abs(variables.refitted).max() < 4  # every entry is within the axis limits


def test_corrected_variance_estimates_the_noise_variance():
    uncorrected, corrected = np.mean(get_variables_after(LAB, "noise_test").estimates, axis=0)
    assert uncorrected < 0.2
    assert corrected == approx(0.25, abs=0.01)


def test_high_leverage_shrinks_the_residual_by_nine_tenths(lab):
    explorer = pull_on_a_line(lab.loo_residuals)
    assert read_bold_numbers(explorer) == approx([1 / 8, 3 * 7 / 8, 3], abs=0.006)
    assert read_bold_numbers(explorer, position=19.5, height=5) == approx([0.9, 0.5, 5], abs=0.02)


def select_dimensions(lab, X):
    Z = lab.standardise(X)
    acv = [lab.acv(Z, S) for S in range(8)]
    gcv = [lab.gcv(lab.residuals(Z, S), S) for S in range(8)]
    return [lab.first_minimum(acv), lab.first_minimum(gcv)]


@pytest.mark.parametrize(
    "seeds", [range(1, 21), range(100, 140)], ids=["slider seeds", "other seeds"]
)
@pytest.mark.parametrize(
    ("noise", "n", "expected", "min_rate", "max_rate"),
    [
        (0.5, 40, [3], 0.85, 1),
        (1.5, 40, [0, 1, 2], 0.85, 1),
        (3, 40, [0, 1], 0.85, 1),
        (0.8, 15, [3], 0.2, 0.5),
        (0.8, 200, [3], 0.85, 1),
        (1.5, 200, [3], 0, 0.05),
    ],
)
def test_noise_level_determines_the_selected_rank(
    lab, seeds, noise, n, expected, min_rate, max_rate
):
    selected = [select_dimensions(lab, simulate_rank_three(n, noise, seed)) for seed in seeds]
    assert min_rate <= np.isin(selected, expected).mean() <= max_rate


def test_explorer_reports_the_selected_rank_for_each_seed(lab):
    explorer = find_the_rank(lab.residuals, lab.acv, lab.gcv, lab.first_minimum)
    for seed in range(1, 6):
        expected = select_dimensions(lab, simulate_rank_three(15, 0.8, seed))
        assert read_bold_numbers(explorer, noise=0.8, n=15, seed=seed) == expected


def test_library_acv_equals_the_exercise_and_does_not_warn(lab, recwarn):
    compute_library_acv = get_variables_after(LAB, "library_acv").compute_library_acv
    recwarn.clear()
    for X in (lab.decathlon, simulate_rank_three(15, 0.8, 1), simulate_rank_three(200, 0.1, 1)):
        Z = lab.standardise(X)
        for S in range(8):
            assert compute_library_acv(Z, S) == approx(lab.acv(Z, S))
    assert not recwarn


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        (
            "first_minimum",
            "def first_minimum(errors):\n    return np.r_[errors[1:] > errors[:-1], True].argmax()",
        ),
        (
            "gcv",
            "def gcv(E, S):\n"
            "    (n, p), N = E.shape, int(np.isfinite(E).sum())\n"
            "    dof = N - (p + S * (n + p - S - 1))\n"
            "    return np.nanmean(E**2) * (N / dof) ** 2 if dof >= 0 else np.inf",
        ),
    ],
    ids=["tie", "zero degrees of freedom"],
)
@pytest.mark.parametrize("seed", [None, 1, 2])
def test_wrong_boundary_is_rejected(name, answer, seed):
    namespace = build_namespace(LAB, **{name: answer})
    assert not evaluate_exercise(exercises[name], namespace, seed).passed


def test_no_handout_cell_after_the_optional_part_waits_for_its_exercises():
    cells = load_master(SOLUTIONS / LAB / f"{LAB}.ipynb").cells
    end_index = [cell.id for cell in cells].index("quiz_pca_leverage")
    required_names = {
        name
        for index, target in plan_targets(cells, exercises).items()
        if index > end_index
        for name in target.exercise_names
    }
    assert "gcv" in required_names
    assert required_names.isdisjoint({"smoother", "leverages", "acv"})


def test_quiz_claims_about_the_fit_error(lab):
    X = np.random.default_rng(0).normal(size=(8, 20))
    fit_errors = [np.mean(lab.residuals(X, S) ** 2) for S in range(8)]
    assert fit_errors[6] > 0.01
    assert fit_errors[7] == approx(0)
    assert lab.row_error(X, 0) == approx(fit_errors[0] * (8 / 7) ** 2)


def test_quiz_claim_that_two_folds_select_fewer_components(lab):
    Z = lab.standardise(lab.decathlon)
    ten_fold_errors = get_variables_after(LAB, "rows_and_cells").decathlon_kfold
    folds = np.random.default_rng(0).permutation(Z.size).reshape(Z.shape) % 2
    errors = np.array([lab.kfold_error(Z, folds, S) for S in range(3)])
    assert np.all(errors[1:] > ten_fold_errors[:, 1:3])
    assert errors.argmin() < 2 < ten_fold_errors.argmin(axis=1).min()


def test_quiz_claim_that_imputing_first_lowers_the_error(lab):
    completed = mdalab.impute_pca(lab.standardise(lab.orange), 2).completed
    assert lab.loo_error(completed, 2) == approx(0.30, abs=0.005)


def test_quiz_claim_that_a_duplicated_column_is_rewarded(lab):
    rng = np.random.default_rng(0)
    Z = lab.standardise(rng.normal(size=(200, 6)))[:, [*range(6), 0]]
    folds = rng.permutation(Z.size).reshape(Z.shape) % 10
    assert lab.kfold_error(Z, folds, 1) < 0.9 * lab.kfold_error(Z, folds, 0)
