"""Late penalties and excusals. A penalty is a percentage of the total, manual scores included."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from difflib import get_close_matches

from mdalab.errors import UserError
from mdalab.grading.course.settings import Settings
from mdalab.grading.scoring.student_grade import StudentGrade
from mdalab.grading.storage.penalties import NbgraderLateness
from mdalab.grading.storage.submissions import SubmissionRecord

MIN_NAME_SIMILARITY = 0.8  # for an unmatched name in the settings to count as a possible typo

type StudentFinder = Callable[[str], set[str]]  # from a name in the settings to student ids


@dataclass(frozen=True)
class LabPolicy:
    """The settings of one lab, with names resolved to student ids."""

    due: datetime | None
    percent_per_day: float
    grace_period: timedelta
    excused: frozenset[str]
    extensions: Mapping[str, datetime | timedelta]
    submission_times: Mapping[str, datetime]
    unmatched_names: tuple[str, ...]  # the names that match no student
    unmatched_excused: tuple[str, ...]  # those of them that are listed as excused
    localize: Callable[[datetime], datetime]

    def compute_deadline(self, student: str, nbgrader_extension: timedelta) -> datetime | None:
        extension = self.extensions.get(student, nbgrader_extension)
        if isinstance(extension, datetime):
            return self.localize(extension + self.grace_period)
        return self.due and self.localize(self.due + extension + self.grace_period)


def build_policy(
    settings: Settings, lab: str, nbgrader_due: datetime | None, find_students: StudentFinder
) -> LabPolicy:
    rules = settings.get_lab(lab)
    names = dict.fromkeys([*rules.extensions, *rules.handed_in, *rules.excused])
    students = {name: _resolve_name(name, lab, find_students) for name in names}
    return LabPolicy(
        rules.due or nbgrader_due,
        rules.late_penalty_per_day,
        timedelta(minutes=rules.grace_period_minutes),
        frozenset(students[name] for name in rules.excused if students[name]),
        {students[name]: value for name, value in rules.extensions.items() if students[name]},
        {students[name]: value for name, value in rules.handed_in.items() if students[name]},
        tuple(name for name in names if not students[name]),
        tuple(name for name in rules.excused if not students[name]),
        settings.localize,
    )


def apply_policy(
    grade: StudentGrade,
    submission: SubmissionRecord,
    nbgrader: NbgraderLateness,
    policy: LabPolicy,
) -> StudentGrade:
    if grade.student in policy.excused:
        return grade.excuse()
    if not grade.scores:
        return grade
    grade = _apply_late_penalty(grade, submission, nbgrader, policy)
    # A misspelt name matters to a student who would be excused, or who would not be late.
    names = policy.unmatched_excused + (policy.unmatched_names if grade.penalty_percent else ())
    if similar := get_close_matches(grade.student, names, 1, MIN_NAME_SIMILARITY):
        return grade.hold_for_review(f"Is this the {similar[0]!r} of mdalab.toml?")
    return grade


def _apply_late_penalty(
    grade: StudentGrade,
    submission: SubmissionRecord,
    nbgrader: NbgraderLateness,
    policy: LabPolicy,
) -> StudentGrade:
    """A copy of `grade` with its submission time, its penalty and a note on either."""
    deadline = policy.compute_deadline(grade.student, nbgrader.extension)
    has_penalty = bool(deadline and policy.percent_per_day)
    if not has_penalty:
        grade = replace(grade, penalty=nbgrader.penalty)

    recorded = datetime.fromisoformat(submission.submitted_at) if submission.submitted_at else None
    submitted_at = policy.submission_times.get(grade.student) or recorded
    if submitted_at is None:
        return _note_unknown_time(grade, submission, has_penalty)
    submitted_at = policy.localize(submitted_at)
    grade = replace(grade, submitted_at=submitted_at)
    if deadline is None or submitted_at <= deadline:
        return grade

    days = math.ceil((submitted_at - deadline) / timedelta(days=1))
    lateness = f"{days} day{'s' * (days > 1)} late"
    if not has_penalty:
        return grade.add_note(f"{lateness}.")
    percent = min(100, days * policy.percent_per_day)
    grade = replace(
        grade, penalty=round(percent / 100 * grade.subtotal, 2), penalty_percent=percent
    )
    return grade.add_note(f"{lateness}, which costs {percent:g}%.")


def _note_unknown_time(
    grade: StudentGrade, submission: SubmissionRecord, has_penalty: bool
) -> StudentGrade:
    is_from_canvas = bool(submission.canvas_attachment_id)  # Canvas flags every late submission
    if has_penalty and submission.time_warning:
        return grade.hold_for_review(f"The late penalty is open: {submission.time_warning}.")
    if has_penalty and not is_from_canvas:
        return grade.add_note("No submission time is known, so there is no penalty.")
    if submission.time_warning and is_from_canvas:
        return grade.add_note("Canvas says that it is late.")
    return grade


def _resolve_name(name: str, lab: str, find_students: StudentFinder) -> str:
    """The id of the student that `name` means, or "" if it matches none."""
    students = sorted(find_students(name))
    if len(students) > 1:
        raise UserError(
            f"Under [labs.{lab}] of mdalab.toml, {name!r} could be {' or '.join(students)}. Use "
            "the name in grades.csv or an email address. The scores are already saved."
        )
    return students[0] if students else ""
