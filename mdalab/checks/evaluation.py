"""Compare an answer's outcomes with `CheckData`, and diagnose a failure. Runs no student code."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from mdalab.checks import messages
from mdalab.checks.collect import Outcome
from mdalab.checks.compare import Comparer, Diagnosis, Mismatch
from mdalab.checks.data import CheckData, compute_check_data
from mdalab.checks.exercise import Case, Exercise
from mdalab.checks.serialization import JsonValue


@dataclass(frozen=True)
class CheckResult:
    passed: bool
    message: str
    mistake: str | None = None  # the name of the diagnosed mistake
    answered: bool = True
    substituted_names: tuple[str, ...] = ()  # see `Outcome.substituted_names`
    waiting_for: str | None = None  # see `Outcome.waiting_for`
    is_undiagnosed: bool = False  # a function failed a public case, and matched no known mistake


class TestSuite:
    """Evaluates answers to `exercise` on the public cases and on those of `secret_seed`.

    Given `data`, or an exercise with a recording, it calls neither the reference nor a mistake.
    """

    __test__ = False  # pytest collects classes named Test*

    def __init__(
        self, exercise: Exercise, secret_seed: int | None = None, *, data: CheckData | None = None
    ) -> None:
        self.exercise = exercise
        if exercise.recording and secret_seed is None:
            data = data or exercise.recording.data
        self.data = data or compute_check_data(exercise, secret_seed)
        self.cases, self.public_count = self.data.cases, self.data.public_count
        self.expected = self.data.expected

    def evaluate_outcomes(self, outcomes: Sequence[Outcome]) -> CheckResult:
        """Evaluate `outcomes`, one for each case. The message quotes public cases only."""
        exercise = self.exercise
        if len(outcomes) != len(self.cases):
            return CheckResult(False, messages.describe_incomplete_run(exercise))
        if all(outcome.get("unanswered") for outcome in outcomes):
            return CheckResult(False, messages.describe_unanswered(exercise), answered=False)
        if any("delegated" in outcome for outcome in outcomes):
            public_outcomes = outcomes[: self.public_count]
            return CheckResult(False, messages.describe_delegation(exercise, public_outcomes))
        # Only in a handout: in the grader, a forged name could carry a secret case.
        for outcome in outcomes if exercise.recording else ():
            if name := outcome.get("waiting_for"):
                message = messages.describe_unsolved_dependency(exercise, name)
                return CheckResult(False, message, waiting_for=name)

        mismatches = {
            index: mismatch
            for index, outcome in enumerate(outcomes)
            if (mismatch := self.compare_outcome(outcome, index))
        }
        if mismatches:
            return self._diagnose_failure(outcomes, mismatches)
        for outcome in outcomes:
            if "changed" in outcome:
                name = dict(enumerate(self.data.parameter_names)).get(outcome["changed"], "X")
                return CheckResult(False, messages.describe_modified_argument(exercise, name))
        return CheckResult(True, messages.describe_success(exercise))

    def take_while_correct(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        """Yield `outcomes` up to the first incorrect one, and consume none after it."""
        for outcome, index in zip(outcomes, range(len(self.cases)), strict=False):
            if self.compare_outcome(outcome, index):
                return
            yield outcome

    def compare_outcome(self, outcome: Outcome, index: int) -> Mismatch | None:
        return _find_mismatch(self.exercise.same, outcome, self.expected[index], self.cases[index])

    def _diagnose_failure(
        self, outcomes: Sequence[Outcome], mismatches: dict[int, Mismatch]
    ) -> CheckResult:
        """Diagnose from the public cases alone, unless all of them pass."""
        exercise, index = self.exercise, min(mismatches)
        is_public = index < self.public_count
        if is_public:
            outcomes = outcomes[: self.public_count]
        failed_indices = [failed for failed in mismatches if failed < len(outcomes)]
        for mistake_index, mistake in enumerate(exercise.mistakes):
            if self._matches_mistake(mistake_index, outcomes, failed_indices):
                message = messages.describe_known_mistake(exercise, mistake)
                return CheckResult(False, message, mistake.name)
        if not is_public:
            return CheckResult(False, messages.describe_secret_case_failure(exercise))
        mismatch = mismatches[index]
        if _is_constant(outcomes, self.expected[: self.public_count]):
            message = messages.describe_constant_result(exercise, self.data)
        else:
            message = messages.describe_failure(exercise, self.data, outcomes, index, mismatch)
        is_undiagnosed = not (exercise.by_hand or isinstance(mismatch, Diagnosis))
        return CheckResult(False, message, is_undiagnosed=is_undiagnosed)

    def _matches_mistake(
        self, mistake_index: int, outcomes: Sequence[Outcome], failed_indices: list[int]
    ) -> bool:
        comparer = self.exercise.mistakes[mistake_index].same
        mistake_outcomes = []
        for index, outcome in enumerate(outcomes):
            mistake_outcome = self.data.mistake_outcomes[mistake_index, index]
            mistake_outcomes.append(mistake_outcome)
            if "value" not in mistake_outcome:
                continue  # another implementation of the same mistake may not raise on this case
            if _find_mismatch(comparer, outcome, mistake_outcome["value"], self.cases[index]):
                return False
        # If the mistake raises on every failed case, the error messages must be identical.
        return any("value" in mistake_outcomes[index] for index in failed_indices) or all(
            outcomes[index].get("error") == mistake_outcomes[index]["error"]
            for index in failed_indices
        )


@cache
def get_public_suite(exercise: Exercise) -> TestSuite:
    return TestSuite(exercise)


def assess_answer(suite: TestSuite, run: Callable[[bool], Iterable[Outcome]]) -> CheckResult:
    """Pass an answer that is correct with either the references or the student's earlier functions.

    `run(reference_dependencies)` collects the outcomes on `suite.cases`. The run with references
    is first: it isolates this exercise's mistake, and never calls an earlier function that hangs.
    In a handout it is second, because each substitute is an answer that must be checked too.
    """
    is_recorded = suite.exercise.recording is not None
    if is_recorded and (result := suite.evaluate_outcomes(list(run(False)))).passed:
        return result
    outcomes = list(run(True))
    substituted_names = tuple(outcomes[0].get("substituted_names", ())) if outcomes else ()
    result = replace(suite.evaluate_outcomes(outcomes), substituted_names=substituted_names)
    if result.passed or not result.answered or not substituted_names or is_recorded:
        return result
    unsubstituted_result = suite.evaluate_outcomes(list(suite.take_while_correct(run(False))))
    return unsubstituted_result if unsubstituted_result.passed else result


def _find_mismatch(
    comparer: Comparer, outcome: Outcome, expected: JsonValue, case: Case
) -> Mismatch | None:
    if "value" not in outcome:
        return Mismatch("is missing")
    if outcome["value"] is None or expected is None:
        return None if outcome["value"] is expected else Mismatch("is missing")
    try:
        with warnings.catch_warnings(action="ignore"):
            comparer(outcome["value"], expected, case)
    except Mismatch as mismatch:
        return mismatch
    except ArithmeticError, LookupError, TypeError, ValueError:
        return Mismatch("does not have the form that the exercise asks for")
    return None


def _is_constant(outcomes: Sequence[Outcome], expected: Sequence[JsonValue]) -> bool:
    """Whether `outcomes` repeat one finite value where `expected` has three or more distinct ones."""
    values = {repr(outcome.get("value")) for outcome in outcomes}
    is_varied = len({repr(value) for value in expected}) > 2
    return is_varied and len(values) == 1 and not re.search("None|nan|inf|<", values.pop())
