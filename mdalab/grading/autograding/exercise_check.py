"""Check a bundled exercise: the child calls the answer, and this process evaluates the results."""

import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args, get_origin, get_type_hints

from mdalab.checks import Case, CheckResult, Exercise, Outcome, TestSuite, assess_answer
from mdalab.checks.messages import describe_secret_case_failure
from mdalab.grading.autograding.review import describe_execution_error
from mdalab.grading.execution.errors import CpuTimeoutError, ExecutionError
from mdalab.grading.execution.protocol import BindAnswers, CallAnswer, LocateFault
from mdalab.grading.execution.session import ExecutionSession
from mdalab.notebooks.reading import join_text

MAX_MESSAGE_CHARACTERS = 6000
_OUTCOME_TYPES = get_type_hints(Outcome)
_evaluation_lock = threading.Lock()  # evaluation changes the warning filters, which threads share


class SharedTestSuite(TestSuite):
    """A thread-safe test suite that tolerates outcomes forged by a student's process."""

    def __init__(self, exercise: Exercise, secret_seed: int | None) -> None:
        with _evaluation_lock:
            super().__init__(exercise, secret_seed)

    def evaluate_outcomes(self, outcomes: Sequence[Outcome]) -> CheckResult:
        try:
            with _evaluation_lock:
                result = super().evaluate_outcomes(outcomes)
        except ArithmeticError, LookupError, TypeError, ValueError, RecursionError:
            message = f"{self.exercise.name} returns something that cannot be compared."
            return CheckResult(False, message)
        return replace(result, message=join_text(result.message)[:MAX_MESSAGE_CHARACTERS])


class ExerciseCheck:
    """One exercise of one submission. `run_public_cases` must be called first."""

    def __init__(self, session: ExecutionSession, public_suite: TestSuite) -> None:
        self.exercise = public_suite.exercise
        self.execution_error: ExecutionError | None = None
        self._session, self._public_suite = session, public_suite
        self._public_outcomes: dict[bool, list[Outcome]] = {}  # by `reference_dependencies`

    def run_public_cases(self, bind_request: BindAnswers, answer_error: str) -> CheckResult:
        """`answer_error` is the error of the answer's cell, which explains an undefined name."""
        name = self.exercise.name
        try:
            bind_error = self._session.send_request(bind_request).error
            if bind_error is not None:
                cause = answer_error or join_text(bind_error)[:MAX_MESSAGE_CHARACTERS]
                subject = "its cell" if answer_error else "looking it up"
                message = f"{name} is not defined, because {subject} failed.\n{cause}"
                return CheckResult(False, message)
            return assess_answer(self._public_suite, self._collect_public_outcomes)
        except ExecutionError as error:
            self.execution_error = error
            message = f"{name} {describe_execution_error(error)}."
            return CheckResult(False, message, is_undiagnosed=isinstance(error, CpuTimeoutError))

    def run_secret_cases(self, secret_suite: TestSuite) -> CheckResult:
        """The child receives secret inputs here, so no later output of it may be kept."""

        def collect_outcomes(reference_dependencies: bool) -> list[Outcome]:
            # Messages quote only the public outcomes, which were collected before any secret case.
            public = self._public_outcomes.get(reference_dependencies, [])
            secret = self._call_answer(secret_suite.cases[len(public) :], reference_dependencies)
            substituted_names = [
                name
                for outcome in public[:1] + secret[:1]
                for name in outcome.get("substituted_names", ())
            ]
            outcomes = public + secret
            return [{**outcome, "substituted_names": substituted_names} for outcome in outcomes]

        try:
            return assess_answer(secret_suite, collect_outcomes)
        except ExecutionError as error:
            self.execution_error = error
            summary = describe_secret_case_failure(self.exercise)
            return CheckResult(False, f"{summary} On those, it {describe_execution_error(error)}.")

    def _collect_public_outcomes(self, reference_dependencies: bool) -> list[Outcome]:
        outcomes = self._call_answer(self._public_suite.cases, reference_dependencies)
        self._public_outcomes[reference_dependencies] = outcomes
        return outcomes

    def _call_answer(self, cases: Sequence[Case], reference_dependencies: bool) -> list[Outcome]:
        request = CallAnswer(self.exercise.name, cases, reference_dependencies)
        reply = self._session.send_request(request, replay=False, should_be_fast=True)
        return [_validate_outcome(outcome) for outcome in reply.outcomes]


def request_fault_text(session: ExecutionSession, exercise_name: str) -> str:
    """Return the description of the fault in a bound answer, or "" if the search fails."""
    try:
        reply = session.send_request(LocateFault(exercise_name), replay=False, should_be_fast=True)
    except ExecutionError:
        return ""
    return join_text(reply.text)[:MAX_MESSAGE_CHARACTERS]


def _validate_outcome(fields: dict[str, Any]) -> Any:
    """Keep the fields that `Outcome` declares and that have the declared type."""
    return {
        key: value
        for key, value in fields.items()
        if key == "value" or _has_type(value, _OUTCOME_TYPES.get(key))
    }


def _has_type(value: Any, annotation: Any) -> bool:
    if get_origin(annotation) is list:
        return type(value) is list and all(_has_type(item, *get_args(annotation)) for item in value)
    return type(value) is annotation
