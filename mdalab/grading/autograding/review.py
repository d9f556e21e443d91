"""The notes on one submission, and the decision whether an instructor must review it."""

from collections.abc import Set
from dataclasses import dataclass, field

from mdalab.grading.execution import errors
from mdalab.grading.execution.limits import Limits
from mdalab.grading.execution.outputs import Output
from mdalab.grading.execution.protocol import CellReply
from mdalab.grading.execution.session import MAX_FULL_TIMEOUTS, ResourceUsage
from mdalab.notebooks.master import Master

MISSING_PACKAGE = "{} imports a package or module that is neither installed nor submitted."
_ENVIRONMENT_WARNINGS = {
    "ModuleNotFoundError": MISSING_PACKAGE,
    "FileNotFoundError": "{} reads a file that is not beside the submitted notebook.",
    "OSError": "{} stopped with an operating system error.",
}


@dataclass
class ReviewLog:
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # these need review only if a test fails
    needs_review: bool = False

    def flag_for_review(self, note: str) -> None:
        self.notes.append(note)
        self.needs_review = True


def describe_execution_error(error: errors.ExecutionError) -> str:
    """Return the predicate of a sentence whose subject is the cell or the answer."""
    match error:
        case errors.CpuTimeoutError(seconds):
            return f"was stopped after {seconds:g} s of processor time"
        case errors.WallTimeoutError(seconds):
            return f"was stopped after {seconds:g} s of waiting"
        case errors.MemoryLimitError(megabytes):
            return f"needed more than {megabytes:g} MB of memory"
        case errors.DiskLimitError(megabytes):
            return f"wrote more than {megabytes:g} MB of files"
        case errors.ReplyTooLargeError():
            return "gave a result far larger than any expected"
        case errors.BudgetExhaustedError():
            return "was not run, because the notebook had used up its time"
    return "ended the Python process"


def log_resource_usage(log: ReviewLog, usage: ResourceUsage, limits: Limits) -> None:
    if usage.has_evicted_request:
        log.notes.append("An added cell was undone, to free its memory.")
    if usage.has_failed_replay:
        log.flag_for_review("A cell that had run once failed when it was run again.")
    if usage.reduced_timeout is not None:
        log.flag_for_review(
            f"After {MAX_FULL_TIMEOUTS} timeouts, added cells and checks were limited to "
            f"{usage.reduced_timeout:g} s each."
        )
    if usage.is_exhausted:
        log.flag_for_review(
            f"The notebook used up its {limits.notebook_cpu_seconds:g} s; the rest was not run."
        )
    log.needs_review |= usage.has_wall_timeout  # the note on the stopped cell gives the cause
    log.warnings += [
        f"The file {name!r} could not be copied." for name in sorted(usage.skipped_files)
    ]


def log_environment_errors(log: ReviewLog, label: str, outputs: list[Output]) -> None:
    """Record the errors of the cell `label` that the grading machine may have caused."""
    for name in (output.get("ename") for output in outputs):
        if name == "PermissionError":
            log.flag_for_review(f"{label} tried something that the sandbox forbids.")
        elif name in _ENVIRONMENT_WARNINGS:
            log.warnings.append(_ENVIRONMENT_WARNINGS[name].format(label))


def log_unsupported_operations(log: ReviewLog, label: str, reply: CellReply) -> None:
    """Record the operations of the cell `label` that only a Jupyter kernel would have run."""
    if reply.skipped_command:
        log.warnings.append(f"{label} has a shell command, which is not run during grading.")
    if reply.denied_operation:
        log.warnings.append(
            f"{label} starts a program or uses the network, which the sandbox forbids."
        )


def find_answers_tested_by(master: Master, test_ids: Set[str]) -> set[str | None]:
    """Return the grade_id of each answer in the run of answers that precedes one of the tests."""
    tested: set[str | None] = set()
    answers: list[str | None] = []
    follows_test = False
    for cell in master.cells:
        if cell.is_answer and cell.cell_type == "code":
            answers = [cell.grade_id] if follows_test else [*answers, cell.grade_id]
            follows_test = False
        elif cell.is_test:
            follows_test = True
            if cell.grade_id in test_ids:
                tested.update(answers)
    return tested
