"""The practice problem on MFA's weights, solved from its statement with an eigensolver."""

import re

import numpy as np
import pytest

from mdalab.checks import CheckFailed
from mdalab.exercises.practice import practice


def solve_mfa_weights(text):
    sizes = map(int, re.findall(r"has (\d) columns", text))
    correlations = map(float, re.findall(r"correlation \$(-?[\d.]+)\$", text))
    spectra = [
        np.linalg.eigvalsh(np.where(np.eye(size), 1, correlation))
        for size, correlation in zip(sizes, correlations, strict=True)
    ]
    return {
        "eigenvalues": np.round([spectrum.max() for spectrum in spectra], 2),
        "divisors": np.round([spectrum.max() ** 0.5 for spectrum in spectra], 2),
        "inertias": np.round([spectrum.sum() / spectrum.max() for spectrum in spectra], 2),
    }


def test_correct_answer_passes_and_missing_root_is_diagnosed():
    statements = set()
    for number in range(25):
        problem = practice("mfa_weights", number)
        statements.add(repr(problem).split("Answer with")[0])
        answer = solve_mfa_weights(repr(problem))
        problem.check(**answer)
        with pytest.raises(CheckFailed, match="columns are divided by √λ₁"):
            problem.check(**answer | {"divisors": answer["eigenvalues"]})
    assert len(statements) > 20
