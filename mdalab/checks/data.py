"""The data that a check needs, computed from an exercise's reference and known mistakes.

This is the only module on the evaluation side that runs solution code.
"""

import inspect
import warnings
import zlib
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from mdalab.checks.collect import Outcome, format_error
from mdalab.checks.exercise import Case, Exercise, LabelledCase
from mdalab.checks.serialization import JsonValue, to_json_value
from mdalab.checks.watch import use_tracer

PUBLIC_SEED = 0


@dataclass(frozen=True)
class CheckData:
    """Everything that `TestSuite` needs from the solutions of one exercise."""

    parameter_names: Sequence[str]
    cases: Sequence[Case]  # the public cases, then the secret ones
    public_count: int
    expected: Sequence[JsonValue]  # one value for each case
    mistake_outcomes: Mapping[tuple[int, int], Outcome]  # by (mistake index, case index)
    example_result: Any  # the reference's result on the first case, in its original types


def compute_check_data(exercise: Exercise, secret_seed: int | None = None) -> CheckData:
    """Draw the public cases and those of `secret_seed`, and run the reference on each."""
    drawn = _draw_cases(exercise, PUBLIC_SEED)
    public_count = len(drawn)
    if secret_seed is not None and not exercise.by_hand:
        drawn += _draw_cases(exercise, secret_seed)
    cases = [tuple(case.arguments) if isinstance(case, LabelledCase) else case for case in drawn]
    example_result = exercise.reference(*deepcopy(cases[0]))

    def compute_expected(index: int, case: Case) -> Any:
        if isinstance(case, LabelledCase):
            return case.expected
        return exercise.reference(*deepcopy(case)) if index else example_result

    return CheckData(
        parameter_names=list(inspect.signature(exercise.reference).parameters),
        cases=cases,
        public_count=public_count,
        expected=[to_json_value(compute_expected(index, case)) for index, case in enumerate(drawn)],
        mistake_outcomes=_LazyMistakeOutcomes(exercise, cases),
        example_result=example_result,
    )


def _draw_cases(exercise: Exercise, seed: int) -> list[Case]:
    if exercise.draw_cases is None:
        return [()]
    rng = np.random.default_rng([seed, zlib.crc32(exercise.name.encode())])
    return list(exercise.draw_cases(rng))


class _LazyMistakeOutcomes(dict[tuple[int, int], Outcome]):
    """Runs a mistake on a case at first lookup, since the first case excludes most mistakes."""

    def __init__(self, exercise: Exercise, cases: Sequence[Case]) -> None:
        self._exercise, self._cases = exercise, cases

    def __missing__(self, key: tuple[int, int]) -> Outcome:
        mistake_index, case_index = key
        mistake, case = self._exercise.mistakes[mistake_index], self._cases[case_index]
        tracer = self._exercise.create_tracer(case)
        try:
            with warnings.catch_warnings(action="ignore"), use_tracer(tracer):
                self[key] = {"value": to_json_value(mistake.solution(*deepcopy(case)))}
        except Exception as error:
            self[key] = {"error": format_error(error)}
        return self[key]
