"""The practice problem is solved from its statement, by the covariance form of the formula."""

import re

import numpy as np
import pytest

from mdalab.checks import CheckFailed
from mdalab.exercises.practice import practice


@pytest.mark.parametrize("number", range(15))
def test_schur_complement_passes_and_sign_error_is_diagnosed(number):
    problem = practice("conditional_gaussian", number)
    numbers = np.array(re.findall(r"-?\d+", repr(problem))[:17], dtype=int)
    mu, Sigma = numbers[:3], np.linalg.inv(numbers[3:12].reshape(3, 3))
    others, observed, j = numbers[[12, 14]] - 1, numbers[[13, 15]], numbers[16] - 1
    slopes = np.linalg.solve(Sigma[np.ix_(others, others)], Sigma[others, j])
    shift, variance = slopes @ (observed - mu[others]), Sigma[j, j] - slopes @ Sigma[others, j]
    problem.check(mean=round(mu[j] + shift, 2), variance=round(variance, 2))
    with pytest.raises(CheckFailed, match="Check the sign"):
        problem.check(mean=mu[j] - shift, variance=variance)
