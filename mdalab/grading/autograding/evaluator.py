"""One pass over a notebook's steps, which produces the outputs and scores of its cells."""

import re
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from mdalab.checks import CheckResult, Exercise, TestSuite, messages
from mdalab.files import MB
from mdalab.grading.autograding import review
from mdalab.grading.autograding.cell_scores import (
    build_score_output,
    get_error_text,
    score_check,
    score_test_cell,
)
from mdalab.grading.autograding.exercise_check import ExerciseCheck, request_fault_text
from mdalab.grading.autograding.planning import Step, load_exercises
from mdalab.grading.autograding.results import CellScore
from mdalab.grading.execution.errors import BudgetExhaustedError, ExecutionError
from mdalab.grading.execution.limits import Limits
from mdalab.grading.execution.outputs import (
    OUTPUT_OVERHEAD,
    TRUNCATION_MARKER,
    Output,
    OutputBuffer,
    build_error_output,
)
from mdalab.grading.execution.protocol import BindAnswers, CellReply, RunCell
from mdalab.grading.execution.session import ExecutionSession, ResourceUsage, SessionConfig
from mdalab.notebooks.master import Master, MasterCell
from mdalab.notebooks.source_analysis import extract_definitions

type SuiteFactory = Callable[[Exercise], TestSuite]

NOTEBOOK_OUTPUT_FACTOR = 20  # a notebook's output limit, as a multiple of a cell's
_UNDEFINED_NAME = re.compile(r"name '(\w+)' is not defined")
_DISABLED_FUNCTION = """def {0}(*args, **kwargs):
    raise RuntimeError("{0} did not finish when it was checked, so it is not called again")"""


class Protection(Enum):
    """Which cells see the original value after a student rebinds a locked cell's variable."""

    NONE = auto()  # as in nbgrader
    LOCKED_CELLS = auto()
    ALL_CELLS = auto()  # the value is restored after each added cell


@dataclass(frozen=True)
class GradingContext:
    """The state that all passes over one submission share."""

    master: Master
    steps: list[Step]
    limits: Limits
    session_config: SessionConfig
    log: review.ReviewLog
    usage: ResourceUsage = field(default_factory=ResourceUsage)
    # By cell index. A later pass does not execute these cells again.
    execution_errors: dict[int, ExecutionError] = field(default_factory=dict)


class NotebookEvaluator:
    def __init__(
        self,
        context: GradingContext,
        session: ExecutionSession,
        protection: Protection,
        *,
        with_hidden_tests: bool,
    ) -> None:
        self.scores: dict[int, CellScore] = {}  # by cell index
        self.outputs: dict[int, list[Output]] = {}  # by cell index
        self._context, self._log, self._session = context, context.log, session
        self._protection, self._with_hidden_tests = protection, with_hidden_tests
        self._exercises = load_exercises(context.master)
        self._passed_checks: list[tuple[Step, ExerciseCheck]] = []
        self._undiagnosed_indices: set[int] = set()  # of the checks that found no known mistake
        self._public_session: ExecutionSession | None = None  # from before any secret case
        overhead = len(TRUNCATION_MARKER) + 2 * OUTPUT_OVERHEAD  # the child has already truncated
        self._cell_capacity = int(context.limits.output_mb * MB) + overhead
        self._remaining_capacity = NOTEBOOK_OUTPUT_FACTOR * self._cell_capacity

    def run_steps(self, get_public_suite: SuiteFactory) -> None:
        """Execute every step. A pass with hidden tests skips the `check` cells."""
        failed_steps = []
        for step in self._context.steps:
            if not (self._exercises and step.master_cell and step.master_cell.check_call):
                self._run_cell(step)
            elif not self._with_hidden_tests and not self._run_check(step, get_public_suite):
                failed_steps.append(step)
        for step in failed_steps:
            self._retry_check(step, get_public_suite)
        if self._undiagnosed_indices:
            self._public_session = self._session.copy_state()

    def locate_faults(self) -> None:
        """Add the faulty lines to the messages of undiagnosed failures, once the scores are final.

        Trial edits run in a new child that has seen no secret case and shares no budget.
        """
        if self._public_session is None:
            return
        with closing(self._public_session) as session:
            for index in sorted(self._undiagnosed_indices):
                if not (score := self.scores[index]).passed:
                    message = messages.insert_fault_text(
                        score.message, request_fault_text(session, score.name)
                    )
                    self.scores[index] = replace(score, message=message)
                    self.outputs[index] = [build_score_output(self.scores[index])]

    def run_secret_cases(self, get_secret_suite: SuiteFactory) -> None:
        for step, check in self._passed_checks:
            if not check.exercise.by_hand:
                result = check.run_secret_cases(get_secret_suite(check.exercise))
                self._record_check(step, check, result)

    def _run_cell(self, step: Step) -> None:
        try:
            reply = self._send_cell(step)
        except ExecutionError as error:
            message = f"This cell {review.describe_execution_error(error)}."
            reply = CellReply([build_error_output("Stopped", message)])
            self._recover_from_error(step, error)
        outputs = self.outputs[step.index] = self._limit_outputs(reply)

        if step.master_cell and step.is_test:
            self._record_test(step, step.master_cell, reply)
        elif self._exercises and step.is_locked and not reply.finished:
            self._log.flag_for_review(f"{step.label}, which is locked, did not run to its end.")
        # With hidden tests, notes on the student's cells would be a channel for leaking them.
        if step.is_test or not self._with_hidden_tests:
            review.log_environment_errors(self._log, step.label, outputs)
            if self._exercises is None:
                review.log_unsupported_operations(self._log, step.label, reply)

    def _send_cell(self, step: Step) -> CellReply:
        if step.index in self._context.execution_errors:
            raise self._context.execution_errors[step.index]
        master_cell, protection = step.master_cell, self._protection
        source = step.source
        if self._with_hidden_tests and master_cell and master_cell.has_hidden_tests:
            source = master_cell.source
        request = RunCell(
            source,
            is_master_cell=master_cell is not None,
            is_test=step.is_test,
            bound_names=step.names.bound if step.is_locked else (),
            saved_names=step.saved_names,
            overridden_names=() if protection is Protection.NONE else step.overridden_names,
            restored_names=step.rebound_names if protection is Protection.ALL_CELLS else (),
            copy_saved_arrays=self._exercises is not None,
        )
        is_added = master_cell is None
        return self._session.send_request(request, is_evictable=is_added, should_be_fast=is_added)

    def _limit_outputs(self, reply: CellReply) -> list[Output]:
        capacity = min(self._cell_capacity, self._remaining_capacity)
        buffer = OutputBuffer(capacity)
        for output in reply.outputs:
            buffer.add_output(output)
        self._remaining_capacity -= capacity - max(buffer.remaining, 0)
        return buffer.get_outputs()

    def _record_test(self, step: Step, cell: MasterCell, reply: CellReply) -> None:
        outputs = self.outputs[step.index]
        score = self.scores[step.index] = score_test_cell(cell, reply, get_error_text(outputs))
        if not score.passed:
            return
        if isinstance(reply.last_value, float) and reply.last_value > cell.points:
            self._log.flag_for_review(
                f"{step.label} gave more than its points, which were awarded."
            )
        if "stderr" in cell.source and any(output.get("name") == "stderr" for output in outputs):
            self._log.flag_for_review(
                f"{step.label} passed but wrote to stderr, which nbgrader scores as a failure."
            )

    def _recover_from_error(self, step: Step, error: ExecutionError) -> None:
        """Keep the definitions of a stopped cell, which may have hung only in calling them."""
        if isinstance(error, BudgetExhaustedError):
            return
        if not self._with_hidden_tests:
            self._context.execution_errors[step.index] = error
        self._log.notes.append(f"{step.label} {review.describe_execution_error(error)}.")
        if source := extract_definitions(step.source, include_calls=False):
            self._run_ignoring_errors(source)

    def _run_ignoring_errors(self, source: str) -> None:
        with suppress(ExecutionError):
            self._session.send_request(RunCell(source))

    def _run_check(self, step: Step, get_public_suite: SuiteFactory) -> bool:
        assert self._exercises and step.master_cell and step.master_cell.check_call
        name, expression = step.master_cell.check_call
        check = ExerciseCheck(self._session, get_public_suite(self._exercises[name]))
        result = check.run_public_cases(
            BindAnswers(name, expression),
            answer_error=self._get_error_text(self._find_answer(step)),
        )
        self._record_check(step, check, result)
        if result.is_undiagnosed:
            self._undiagnosed_indices.add(step.index)
        if "ModuleNotFoundError" in result.message:
            self._log.warnings.append(review.MISSING_PACKAGE.format(f"The answer {name}"))
        error = check.execution_error
        if result.passed:
            self._passed_checks.append((step, check))
        elif error and not isinstance(error, BudgetExhaustedError):
            self._log.notes.append(f"The answer {name} {review.describe_execution_error(error)}.")
            if not check.exercise.by_hand:  # otherwise each later caller would time out too
                self._run_ignoring_errors(_DISABLED_FUNCTION.format(name))
        return result.passed

    def _retry_check(self, test: Step, get_public_suite: SuiteFactory) -> None:
        """Repeat a failed check if a later cell rebinds the answer, or binds a name that it lacked.

        In Jupyter, the student may have executed the later cell first.
        """
        later_names = {
            name
            for step in self._context.steps
            if step.index > test.index and not step.is_locked
            for name in step.names.bound
        }

        def is_resolved_later(error_text: str) -> bool:
            undefined = _UNDEFINED_NAME.findall(error_text)
            return any(not later_names.isdisjoint((name, "*")) for name in undefined)

        answer = self._find_answer(test)
        score, outputs = self.scores[test.index], self.outputs[test.index]
        if later_names.isdisjoint(test.names.required - {"check"}):
            if answer and is_resolved_later(self._get_error_text(answer)):
                self._run_cell(answer)
            elif not is_resolved_later(score.message):
                return
        if self._run_check(test, get_public_suite):
            self._log.notes.append(f"{score.name} relies on a cell below its test.")
        else:
            self.scores[test.index], self.outputs[test.index] = score, outputs

    def _find_answer(self, test: Step) -> Step | None:
        steps = reversed(self._context.steps)
        return next((step for step in steps if step.is_answer and step.index < test.index), None)

    def _get_error_text(self, step: Step | None) -> str:
        return get_error_text(self.outputs[step.index]) if step else ""

    def _record_check(self, step: Step, check: ExerciseCheck, result: CheckResult) -> None:
        assert step.master_cell
        self.scores[step.index] = score_check(step.master_cell, check.exercise.name, result)
        self.outputs[step.index] = [build_score_output(self.scores[step.index])]
