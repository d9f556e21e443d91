import math

import pytest

from mdalab.grading.execution.limits import Limits, build_limits
from mdalab.notebooks.options import NbgraderOptions


@pytest.mark.parametrize(
    ("overrides", "timeout", "expected"),
    [
        ({}, None, Limits()),
        ({}, 5, Limits(cpu_seconds=5, wall_seconds=5)),
        ({}, 600, Limits(cpu_seconds=600, wall_seconds=600, notebook_cpu_seconds=6000)),
        ({}, math.inf, Limits(cpu_seconds=300, wall_seconds=300)),
        ({"cpu_seconds": 2}, 5, Limits(cpu_seconds=2, wall_seconds=5)),
    ],
)
def test_nbgrader_timeout_sets_the_limits_that_are_not_overridden(overrides, timeout, expected):
    assert build_limits(overrides, NbgraderOptions(timeout=timeout)) == expected
