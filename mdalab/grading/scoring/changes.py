"""Decide whether a grade changed, and name the cause."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from mdalab.files import compute_digest
from mdalab.grading.scoring.student_grade import EXCUSED, MISSING, StudentGrade
from mdalab.grading.storage.grades import CellGrade, CellKey
from mdalab.grading.storage.history import HistoryEntry
from mdalab.grading.storage.runs import MASTER, OPTIONS, SUBMISSION, RunRecord
from mdalab.grading.storage.submissions import SubmissionRecord

REMOVED = "removed"  # the status of a grade whose student is no longer in the course

# The keys are stored.
_CAUSES = {
    SUBMISSION: "the submission changed",
    MASTER: "the master changed",
    "grader": "it was graded by this version of mdalab",
    OPTIONS: "the limits or the sandbox option changed",
    "manual": "a manual grade was entered, changed or reopened",
    "penalty": "the late penalty changed",
    "holds": "a question about the submission was raised or settled",
    "excused": "the list of excused students changed",
}


@dataclass(frozen=True)
class GradeChange:
    old: HistoryEntry | None
    new: HistoryEntry
    last_final_total: float | None  # the latest total before `new`, even if it was then reopened


def digest_grade_inputs(
    grade: StudentGrade,
    submission: SubmissionRecord | None,
    runs: Mapping[str, RunRecord],
    cell_grades: Mapping[CellKey, CellGrade],
) -> dict[str, str]:
    """A digest for each possible cause of a change to `grade`."""
    ordered_runs = [runs[name] for name in sorted(runs)]
    run_inputs = {
        name: [run.input_digests.get(name) for run in ordered_runs]
        for name in (SUBMISSION, MASTER, OPTIONS)
    }
    manual_scores = sorted(
        (cell, stored.manual_score, stored.extra_credit)
        for cell, stored in cell_grades.items()
        if stored.manual_score is not None or stored.extra_credit
    )
    inputs: dict[str, object] = {
        "grader": [run.fingerprint for run in ordered_runs],
        "manual": manual_scores,
        "holds": sorted(submission.holds) if submission else [],
        "excused": grade.status == EXCUSED,
    }
    if grade.scores and grade.status != EXCUSED:
        inputs["penalty"] = float(grade.penalty_percent)
    # A notebook that nbgrader or mdalab 0.1.0 graded lacks some of these, so they are not compared.
    inputs |= {name: digests for name, digests in run_inputs.items() if digests and all(digests)}
    if submission and submission.error:
        inputs[SUBMISSION] = "unreadable"
    return {name: compute_digest(value) for name, value in inputs.items()}


def build_history_entry(
    grade: StudentGrade, inputs: dict[str, str], previous: HistoryEntry | None
) -> HistoryEntry | None:
    """The entry that records `grade`, or None if its status and total are those of `previous`."""
    total = None if grade.total is None else round(grade.total, 2)
    if (grade.status, total) == (
        (previous.status, previous.total) if previous else (MISSING, None)
    ):
        return None
    cause = _explain_change(previous, inputs) if previous else "first result"
    if previous and previous.total is not None and total is None and grade.status != EXCUSED:
        cause += f" ({' '.join(grade.notes)})"
    return HistoryEntry(grade.student, grade.lab, grade.status, total, cause, inputs)


def build_removal_entries(orphaned: Iterable[HistoryEntry]) -> list[HistoryEntry]:
    """Close the histories whose latest entries are `orphaned`: their students no longer exist."""
    cause = "the submission was reassigned to another student, or the student was deleted"
    return [
        HistoryEntry(entry.student, entry.lab, REMOVED, None, cause, {})
        for entry in orphaned
        if entry.status != REMOVED
    ]


def pair_entries(history: Iterable[HistoryEntry]) -> Iterator[GradeChange]:
    """Each entry of `history`, with the entry that it superseded."""
    latest: dict[tuple[str, str], GradeChange] = {}
    for entry in history:
        previous = latest.get((entry.student, entry.lab))
        change = GradeChange(None, entry, None)
        if previous:
            total = previous.new.total
            total = previous.last_final_total if total is None else total
            change = GradeChange(previous.new, entry, total)
        latest[entry.student, entry.lab] = change
        yield change


def list_unreported_changes(changes: Iterable[GradeChange]) -> list[GradeChange]:
    """The net change to each grade that has been final, since the last report."""
    merged: dict[tuple[str, str], GradeChange] = {}
    for change in changes:
        if change.last_final_total is not None and not change.new.is_reported:
            key = change.new.lab, change.new.student
            first = merged.get(key, change)
            causes = dict.fromkeys(f"{first.new.cause}; {change.new.cause}".split("; "))
            merged[key] = replace(first, new=replace(change.new, cause="; ".join(causes)))
    return [
        change
        for change in merged.values()
        if not change.old
        or (change.old.status, change.old.total) != (change.new.status, change.new.total)
    ]


def _explain_change(previous: HistoryEntry, inputs: Mapping[str, str]) -> str:
    causes = [
        cause
        for name, cause in _CAUSES.items()
        if name in inputs and previous.inputs.get(name, inputs[name]) != inputs[name]
    ]
    return "; ".join(causes) or "the settings, the download or the gradebook changed"
