"""Lab 08: the numbers in its prose, and its figure from the master's functions."""

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes
from scipy.stats import chi2

import mdalab
from mdalab.exercises.iterative_fit import iterative_fit
from mdalab.exercises.uncertainty import lab
from mdalab.explorers.uncertainty import lose_more, simulated_table, turn_a_map
from tests.labs.course import build_namespace, evaluate_exercise
from tests.labs.masters import get_variables_after, read_bold_numbers

LAB = "08_uncertainty"


@pytest.fixture(scope="module")
def answers():
    return build_namespace(LAB)


def standardise(frame):
    return ((frame - frame.mean()) / frame.std()).to_numpy()


def test_coverage_holds_for_other_seeds(answers):
    rng, study_count, intervals = np.random.default_rng(8), 500, []
    for _ in range(study_count):
        X, noise = simulated_table(rng), rng.normal(size=(2, 20, 100, 6))
        stacks = [
            np.array([np.where(np.isnan(X), iterative_fit(X, 2), X)] * 2),
            answers["improper_imputations"](X, 2, iterative_fit, noise[1]),
            answers["proper_imputations"](X, 2, iterative_fit, *noise),
        ]
        intervals.append([answers["mean_interval"](stack, 0) for stack in stacks])
    low, high = np.transpose(intervals)
    coverage, expected_coverage = (
        ((low < 0) & (high > 0)).mean(axis=1),
        np.array([0.65, 0.82, 0.91]),
    )
    assert (
        abs(coverage - expected_coverage)
        < 3 * np.sqrt(expected_coverage * (1 - expected_coverage) / study_count)
    ).all()
    # 500 studies estimate the interval lengths much more precisely than the coverage.
    assert (high - low).mean(axis=1) == pytest.approx([0.356, 0.517, 0.681], rel=0.03)


def test_barnard_and_rubins_t_closes_about_half_of_the_remaining_shortfall():
    variables = get_variables_after(LAB, "coverage_after")
    low, high = np.transpose([variables.intervals["Proper"], variables.t_intervals])
    normal_coverage, t_coverage = np.mean((low <= 0) & (high >= 0), axis=0)
    normal_lengths, t_lengths = (high - low).T
    assert (normal_coverage, t_coverage) == pytest.approx((0.92, 0.94), abs=0.005)
    assert (t_coverage - normal_coverage) / (0.95 - normal_coverage) == pytest.approx(0.5, abs=0.1)
    assert np.mean(1.96 * t_lengths / normal_lengths) == pytest.approx(2.1, abs=0.05)


def test_restandardising_reduces_the_spread_of_the_first_eigenvalue():
    variables = get_variables_after(LAB, "eigenvalue_spread")
    first_sample = variables.decathlon[variables.rows[0]]
    assert variables.restandardised[0] == pytest.approx(
        mdalab.pca(first_sample, scale=True).eigenvalues
    )
    assert variables.fixed_units[:, 0].std() > 1.5 * variables.restandardised[:, 0].std()


@pytest.mark.parametrize(
    ("values", "is_correct"),
    [
        pytest.param((11, 1.58**2, 6 + 1.2 * 1.58**2), True, id="rounded standard deviation"),
        pytest.param((10.92, 2.5, 9), False, id="precision-weighted estimate"),
        pytest.param((11, 2.5, 8.98), False, id="mean of the standard errors"),
        pytest.param((11, 2.5, 8.92), False, id="harmonic mean of the variances"),
    ],
)
def test_pooling_by_hand_accepts_rounding_and_rejects_other_averages(values, is_correct):
    exercise = lab["hand_rubin"]
    namespace = dict(zip(exercise.variables, values, strict=True))
    assert evaluate_exercise(exercise, namespace).passed == is_correct


def test_quiz_claims_about_alignment_and_ellipses(answers):
    T_ref = get_variables_after(LAB, "turn_a_map").T_ref
    assert answers["procrustes"](2 * T_ref, T_ref) == pytest.approx(2 * T_ref)
    assert round(chi2.cdf(1.96**2, 2), 2) == 0.85


def test_quiz_claim_that_censoring_high_values_biases_the_interval(answers):
    rng, upper_limits = np.random.default_rng(0), []
    for _ in range(20):
        X = simulated_table(rng, 0)
        X[X[:, 0] > 0.5, 0] = np.nan
        noise = rng.normal(size=(2, 20, 100, 6))
        draws = answers["proper_imputations"](X, 2, iterative_fit, *noise)
        upper_limits.append(answers["mean_interval"](draws, 0)[1])
    assert np.mean(np.less(upper_limits, 0)) > 0.8


def test_iterative_fit_matches_the_library_for_single_and_stacked_matrices():
    orange = standardise(mdalab.datasets.load_orange())
    assert iterative_fit(orange, 2) == pytest.approx(mdalab.impute_pca(orange, 2).fitted, abs=0.02)
    matrices = orange + np.random.default_rng(0).normal(size=(3, 12, 8))
    assert iterative_fit(matrices, 2) == pytest.approx(
        np.array([iterative_fit(matrix, 2) for matrix in matrices])
    )
    with pytest.raises(ValueError, match="same missing entries"):
        iterative_fit([orange, orange[::-1]], 2)


def test_pooling_and_quantile_match_the_library_and_scipy(answers):
    estimates, variances = np.random.default_rng(0).uniform(1, 2, (2, 7))
    pooled = mdalab.pool(estimates, variances)
    assert answers["rubin"](estimates, variances) == pytest.approx(
        (pooled.estimate, pooled.variance)
    )
    assert round(chi2.ppf(0.95, 2), 2) == 5.99


def test_rounded_quantile_root_is_accepted():
    answer = (
        "def ellipse_radii(points):\n"
        "    return 2.45 * np.sqrt(np.linalg.eigvalsh(np.cov(points.T))[::-1])"
    )
    assert evaluate_exercise(
        lab["ellipse_radii"], build_namespace(lab.name, ellipse_radii=answer), 1
    ).passed


def test_procrustes_explorer_reaches_the_optimal_alignment(answers):
    X = standardise(mdalab.datasets.load_decathlon().iloc[:, :10])
    reference = mdalab.pca(X, 2)
    T_ref, X_hat = reference.scores, reference.inverse_transform(reference.scores)
    noise = np.random.default_rng(2).normal(size=(200, 41, 10))
    matrices = answers["residual_tables"](X, X_hat, answers["noise_variance"](X, X_hat, 2), noise)
    maps = np.array([mdalab.pca(matrix, 2).scores for matrix in matrices])
    assert ((maps * T_ref).sum(axis=1) < 0).any(axis=1).mean() == pytest.approx(0.4, abs=0.1)
    T = maps[11]
    aligned = answers["procrustes"](T, T_ref)
    assert aligned == pytest.approx(T @ orthogonal_procrustes(T, T_ref)[0])

    explorer = turn_a_map(T, T_ref)
    assert round(*read_bold_numbers(explorer)) == 576
    explorer.controls["mirror"].value, explorer.controls["angle"].value = True, 22
    assert round(*read_bold_numbers(explorer)) == round(((aligned - T_ref) ** 2).sum()) == 67


def test_only_the_proper_interval_grows_with_the_missing_rate(answers):
    names = ["improper_imputations", "proper_imputations", "mean_interval"]
    explorer = lose_more(iterative_fit, *(answers[name] for name in names))
    length_ratios = []
    for sample in range(1, 21):
        explorer.controls["sample"].value, explorer.controls["percent"].value = sample, 0
        initial_lengths = read_bold_numbers(explorer)
        assert len(set(initial_lengths)) == 1
        explorer.controls["percent"].value = 80
        length_ratios.append(np.divide(read_bold_numbers(explorer), initial_lengths))
    single, improper, proper = np.mean(length_ratios, axis=0)
    assert single < 0.8 < improper < 1.2 < proper
    assert np.max(length_ratios, axis=0)[0] < 1 < np.min(length_ratios, axis=0)[2]


def test_orange_data_match_their_description(answers):
    orange = standardise(mdalab.datasets.load_orange())
    missing_counts = np.isnan(orange).sum(axis=1)
    assert round(np.isnan(orange).mean(), 1) == 0.2
    assert (np.flatnonzero(missing_counts == 0) + 1).tolist() == [2, 6, 12]

    noise = np.random.default_rng(5).normal(size=(2, 200, 12, 8))
    draws = answers["proper_imputations"](orange, 2, iterative_fit, *noise)
    juices = mdalab.pca(np.where(np.isnan(orange), iterative_fit(orange, 2), orange), 2)
    projected = answers["project_rows"](draws, juices.mean, juices.components)
    assert (missing_counts[0], projected.var(axis=0).sum(axis=1).argmax()) == (4, 0)

    first = np.array([answers["variable_positions"](draw, juices.scores)[:, 0] for draw in draws])
    sweet, acid, bitter, pulp = np.sign(first[0, 3:7])
    assert (np.sign(first) == np.sign(first[0])).all()
    assert sweet == pulp == -acid == -bitter
    assert np.sign(juices.scores[[0, 2, 10, 3, 11], 0]).tolist() == [sweet] * 3 + [acid] * 2
