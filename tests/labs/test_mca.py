"""Lab 09: the numbers in its prose, and its figures from the master's functions."""

import numpy as np
import pytest

import mdalab
from mdalab.exercises.mca import lab
from mdalab.explorers.mca import guess_the_answers, skip_questions
from tests.labs.course import build_namespace, evaluate_exercise
from tests.labs.masters import get_variables_after, read_bold_numbers

LAB = "09_mca"
SURVEY = mdalab.datasets.load_vnf()
CODES, SIZES, J = SURVEY.to_numpy(float) - 1, SURVEY.nunique().to_numpy(), 14
COMPLETE = CODES[~np.isnan(CODES).any(axis=1)]
PROPORTIONS = [0.8, 0.2, 0.4, 0.6]  # of the five respondents in exercise 1


@pytest.fixture(scope="module")
def answers():
    return build_namespace(LAB)


@pytest.fixture(scope="module")
def imputed(answers):
    return answers["impute_indicators"](answers["indicator_table"](CODES, SIZES), J, 4, 60)


def test_survey_matches_its_description():
    assert CODES.shape == (1232, 14)
    assert np.bincount(SIZES).tolist() == [0, 0, 7, 7]
    assert round(np.isnan(CODES).mean(), 2) == 0.09
    assert np.isnan(CODES).any(axis=0).all()
    assert 0.4 < 1 - len(COMPLETE) / len(CODES) < 0.45


def test_the_completed_survey_has_the_published_eigenvalues(answers, imputed):
    eigenvalues, _ = answers["mca_axes"](imputed, J)
    assert eigenvalues[:3] == pytest.approx([0.20111, 0.15449, 0.10803], abs=6e-6)
    assert np.add.reduceat(imputed, np.cumsum(SIZES) - SIZES, axis=1) == pytest.approx(1)
    assert imputed.min() < 0 < 1 < imputed.max()


def test_missing_category_dominates_the_first_axes(answers):
    codes, sizes = answers["gaps_as_category"](CODES, SIZES)
    _, axes = answers["mca_axes"](answers["indicator_table"](codes, sizes), J)
    missing_category_mask = np.isin(np.arange(sizes.sum()), np.cumsum(sizes) - 1)
    assert answers["contribution"](axes[:2], missing_category_mask).round(2).tolist() == [
        0.94,
        0.71,
    ]


def test_the_pattern_is_the_same_before_and_after_imputation(answers, imputed):
    complete = answers["indicator_table"](COMPLETE, SIZES)
    assert answers["mca_axes"](complete, J)[0].sum() == pytest.approx(1.5)
    for Z in (complete, imputed):
        axes = answers["mca_axes"](Z, J)[1][:2]
        points = answers["category_points"](Z, answers["weighted_table"](Z, J) @ axes.T)
        assert len(set(np.sign(points[np.cumsum(SIZES) - SIZES, 0]))) == 1
        in_q8 = np.repeat(SURVEY.columns.str.startswith("Q8"), SIZES)
        assert answers["contribution"](axes, in_q8)[1] > 0.5


def test_library_category_coordinates_are_the_rescaled_points(answers, imputed):
    eigenvalues, axes = answers["mca_axes"](imputed, J)
    points = answers["category_points"](imputed, answers["weighted_table"](imputed, J) @ axes[:2].T)
    expected = mdalab.mca(mdalab.impute_mca(SURVEY, 4), 2).categories.to_numpy()
    assert abs(points / np.sqrt(eigenvalues[:2])) == pytest.approx(abs(expected), abs=1e-3)


def test_missing_category_eigenvalue_depends_on_skipped_questions_only(answers):
    explorer = skip_questions(COMPLETE, SIZES, answers["indicator_table"], answers["mca_axes"])
    for people in (10, 200):
        assert read_bold_numbers(explorer, questions=2, people=people)[1] < 10
        eigenvalue, contribution, _ = read_bold_numbers(explorer, questions=4, people=people)
        assert eigenvalue == pytest.approx(4 / 14, abs=0.01)
        assert contribution > 60


def test_accuracy_on_hidden_answers(answers):
    Z = answers["indicator_table"](CODES, SIZES)
    explorer = guess_the_answers(Z, SIZES, answers["impute_indicators"], answers["likeliest"])
    settings = [(0, 4), (1, 4), (12, 4), (12, 1), (12, 8)]
    accuracies = [round(read_bold_numbers(explorer, steps=steps, S=S)[0]) for steps, S in settings]
    assert accuracies == [64, 71, 71, 68, 73]


def test_accuracy_is_similar_for_other_hidden_answers(answers):
    rng, accuracies = np.random.default_rng(1), []
    Z = answers["indicator_table"](CODES, SIZES)
    for _ in range(5):
        hidden_mask = ~np.isnan(CODES) & (rng.random(CODES.shape) < 0.1)
        Z_incomplete = np.where(np.repeat(hidden_mask, SIZES, axis=1), np.nan, Z)
        settings = [(1, 0), (1, 12), (4, 12), (8, 12)]
        completed_matrices = [
            answers["impute_indicators"](Z_incomplete, J, S, steps) for S, steps in settings
        ]
        accuracies.append(
            [
                (answers["likeliest"](matrix, SIZES) == CODES)[hidden_mask].mean()
                for matrix in completed_matrices
            ]
        )
    assert (np.diff(accuracies) > 0).all()
    assert np.mean(accuracies, axis=0) == pytest.approx([0.64, 0.68, 0.71, 0.73], abs=0.02)


def test_mixed_imputation_agrees_with_the_library(answers):
    ozone = mdalab.datasets.load_ozone()
    assert list(ozone["pluie"].cat.categories) == ["Pluie", "Sec"]  # the figure's rain, then dry
    weather = ozone[["vent", "pluie"]].apply(lambda column: column.cat.codes).replace(-1, np.nan)
    M = np.hstack([ozone.iloc[:, :11], answers["indicator_table"](weather.to_numpy(float), [4, 2])])
    result = mdalab.impute_mixed(ozone, 3)
    expected = np.hstack([result.completed.iloc[:, :11], result.memberships])
    assert answers["impute_mixed_table"](M, 11, 2, 3, 100) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(
    ("name", "values", "is_correct"),
    [
        ("hand_survey", (PROPORTIONS, [1.12**2 + 0.91**2, 0.79**2 + 1.58**2]), True),
        ("hand_survey", (PROPORTIONS, [2.09, 3.13]), True),
        ("hand_survey", (PROPORTIONS, [1 / 0.5, 1 / 0.5]), False),  # mean proportion as the weight
        ("hand_survey", (PROPORTIONS, [1 / 0.24, 1 / 0.16]), False),  # standardised columns
        ("hand_totals", (21, 21 * 0.071), True),
        ("hand_totals", (21, 21 / 13), False),
        ("hand_totals", (21, 20 / 14), False),
    ],
)
def test_by_hand_tolerance_separates_rounding_from_wrong_methods(name, values, is_correct):
    namespace = dict(zip(lab[name].variables, values, strict=True))
    assert evaluate_exercise(lab[name], namespace).passed == is_correct


def test_quiz_claim_that_the_missing_category_adds_one_to_the_inertia(answers):
    Z = answers["indicator_table"](*answers["gaps_as_category"](CODES, SIZES))
    assert answers["mca_axes"](Z, J)[0].sum() == pytest.approx(1.5 + 1)


def test_quiz_claim_that_a_blank_row_is_imputed_at_the_origin(answers):
    Z = answers["indicator_table"](np.vstack([CODES, np.full(J, np.nan)]), SIZES)
    completed = answers["impute_indicators"](Z, J, 4, 30)
    assert completed[-1] == pytest.approx(completed.mean(axis=0), abs=1e-3)


def test_quiz_claim_that_independent_answers_are_imputed_near_the_proportions(answers):
    Z = answers["indicator_table"](np.random.default_rng(0).permuted(CODES, axis=0), SIZES)
    changes = answers["impute_indicators"](Z, J, 4, 30) - np.nanmean(Z, axis=0)
    assert np.abs(changes[np.isnan(Z)]).mean() < 0.05


def test_quiz_claims_about_the_scaling_of_mixed_data(answers):
    M = get_variables_after(LAB, "ozone").M
    fahrenheit = M.copy()
    fahrenheit[:, 1:4] = 1.8 * M[:, 1:4] + 32
    completed, converted = (answers["impute_mixed_table"](X, 11, 2, 3, 5) for X in (M, fahrenheit))
    assert converted[:, 11:] == pytest.approx(completed[:, 11:])

    wind = M[~np.isnan(M[:, 11]), 11:15]
    covariance = np.cov((wind / answers["mixed_divisors"](wind, 0)).T, ddof=0)
    assert np.linalg.eigvalsh(covariance) == pytest.approx([0, 1, 1, 1])
