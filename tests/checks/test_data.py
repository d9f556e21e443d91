import json
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from mdalab.checks import TestSuite, run_answer
from mdalab.checks.data import compute_check_data
from mdalab.exercises.kl_transform import covariance


def fail_if_called(*arguments):
    pytest.fail("Evaluation from recorded data called a solution.")


@pytest.mark.parametrize(
    "answer",
    [
        covariance.reference,
        *(mistake.solution for mistake in covariance.mistakes),
        lambda X: np.eye(3),
        lambda X: 7 * np.cov(X.T),
    ],
)
def test_recorded_data_give_the_same_result_without_any_solution(answer):
    data = compute_check_data(covariance)
    keys = product(range(len(covariance.mistakes)), range(len(data.cases)))
    recorded_data = replace(
        data,
        mistake_outcomes={key: json.loads(json.dumps(data.mistake_outcomes[key])) for key in keys},
    )
    declaration = replace(
        covariance,
        reference=fail_if_called,
        draw_cases=fail_if_called,
        mistakes=[replace(mistake, solution=fail_if_called) for mistake in covariance.mistakes],
    )
    unguarded = replace(covariance, allows=["mdalab"])
    outcomes = run_answer(unguarded, [answer], data.cases, {}, reference_dependencies=False)

    expected = TestSuite(covariance).evaluate_outcomes(outcomes)
    assert TestSuite(declaration, data=recorded_data).evaluate_outcomes(outcomes) == expected
    assert expected.passed == (answer is covariance.reference)
