"""Choose between a student's function and its reference, in checks and in figures."""

import inspect
import sys
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial, wraps
from itertools import batched
from typing import Any

from mdalab.checks import messages
from mdalab.checks.call_keys import compute_call_key
from mdalab.checks.collect import (
    Namespace,
    Outcome,
    find_shadowed_names,
    override_names,
    run_answer,
)
from mdalab.checks.evaluation import CheckResult, assess_answer, get_public_suite
from mdalab.checks.exercise import Exercise, Lab, Solution, UnsolvedExerciseError
from mdalab.checks.faults.stuck_loops import call_unless_stuck
from mdalab.checks.serialization import convert_like


def evaluate_answer(
    exercise: Exercise, answers: Sequence[Any], namespace: Namespace
) -> CheckResult:
    """Run and evaluate `answers` in this process, on the public cases."""
    suite = get_public_suite(exercise)

    def collect_outcomes(reference_dependencies: bool) -> Iterator[Outcome]:
        bound = bind_substitutes(exercise, namespace) if reference_dependencies else exercise
        # The run without substitutes stops at its first failure, so it collects one case at a time.
        for cases in (
            [suite.cases] if reference_dependencies else batched(suite.cases, 1, strict=True)
        ):
            yield from run_answer(
                bound, answers, cases, namespace, reference_dependencies=reference_dependencies
            )

    assess = partial(assess_answer, suite, collect_outcomes)
    result = call_unless_stuck(assess, answers[0], exercise.reference_dependencies)
    return result or CheckResult(False, messages.describe_stuck_loop(exercise), is_undiagnosed=True)


def bind_substitutes(exercise: Exercise, namespace: Namespace) -> Exercise:
    """In a handout, replace the references that `exercise` depends on with the student's functions.

    Each substitute checks its function at the first call, and raises `UnsolvedExerciseError` if
    that check fails. It returns the reference's result if that was recorded for its arguments.
    An exercise without a recording is returned unchanged.
    """
    if exercise.recording is None:
        return exercise
    lab, recorded_results = exercise.recording.lab, exercise.recording.dependency_results
    proxy = AnswerProxy(lab)
    answers = {name: namespace.get(name) for name in exercise.reference_dependencies}
    resolve_function = cache(lambda name: proxy._resolve_function(name, namespace))

    def create_substitute(name: str) -> Solution:
        @wraps(lab[name].reference)  # for its signature
        def call_substitute(*args: Any, **kwargs: Any) -> Any:
            with override_names(namespace, answers):  # suspends the other substitutes
                function = resolve_function(name)
                key = compute_call_key(lab[name], args, kwargs)
                if key is None or key not in recorded_results:
                    return function(*args, **kwargs)
            if isinstance(result := deepcopy(recorded_results[key]), Exception):
                raise result
            return result

        return call_substitute

    substitutes = {name: create_substitute(name) for name in answers}
    return replace(exercise, reference_dependencies=substitutes)


class AnswerProxy:
    """`my.covariance` is the student's `covariance` if it passes its check, else the reference.

    The lab's figures call functions this way, so a skipped exercise breaks nothing below it. A
    handout has no reference, and raises `UnsolvedExerciseError` instead.
    """

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self._results: dict[str, tuple[list[Any], CheckResult]] = {}
        self._printed_notices: set[tuple[int, str]] = set()

    def __getattr__(self, name: str) -> Solution:
        if name.startswith("_") or name not in self._lab.exercises:
            raise AttributeError(f"{self._lab.name} has no exercise called {name!r}")
        if self._lab[name].by_hand:  # its reference would return the answer
            raise AttributeError(f"{name} is a by-hand exercise, so there is no my.{name}")
        return self._resolve_function(name, sys._getframe(1).f_globals)

    def _evaluate_function(self, name: str, namespace: Namespace) -> CheckResult:
        """Check the student's function, unless no function has changed since its last check."""
        exercise, answer = self._lab[name], namespace.get(name)
        # Sorted, because `override_names` changes the order of the namespace.
        names = sorted(key for key, value in list(namespace.items()) if inspect.isfunction(value))
        functions = [answer, *(namespace[key] for key in names)]
        if name not in self._results or not _are_identical(self._results[name][0], functions):
            self._results[name] = functions, evaluate_answer(exercise, [answer], namespace)
        return self._results[name][1]

    def _resolve_function(self, name: str, namespace: Namespace) -> Solution:
        exercise, answer = self._lab[name], namespace.get(name)
        result = self._evaluate_function(name, namespace)
        if not (result.passed and callable(answer)):
            if exercise.recording:
                raise UnsolvedExerciseError(result.waiting_for or name)
            self._print_notice_once(name, namespace)
            return exercise.reference
        earlier = {
            other: self._resolve_function(other, namespace)
            for other in result.substituted_names
            if other in exercise.reference_dependencies
        }
        replacements = {**find_shadowed_names(namespace), **earlier}
        example_result = get_public_suite(exercise).data.example_result

        @wraps(answer)
        def call_answer(*args: Any, **kwargs: Any) -> Any:
            with override_names(namespace, replacements):
                return convert_like(example_result, answer(*args, **kwargs))

        return call_answer

    def _print_notice_once(self, name: str, namespace: Namespace) -> None:
        notice_key = (len(namespace.get("_ih", ())), name)  # IPython's list of the cells run so far
        if notice_key not in self._printed_notices:
            self._printed_notices.add(notice_key)
            print(f"Your {name} is not solved yet, so the course's version is used here.")


def _are_identical(first: list[Any], second: list[Any]) -> bool:
    return list(map(id, first)) == list(map(id, second))
