"""One student's scores, total and status in one lab."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

from mdalab.grading.storage.grades import CellGrade, CellKey
from mdalab.grading.storage.runs import RunRecord
from mdalab.grading.storage.submissions import SubmissionRecord
from mdalab.notebooks.master import Master, MasterCell

GRADED, PENDING, UNREADABLE = "graded", "pending", "unreadable"
MISSING, EXCUSED = "missing", "excused"

type CourseGrades = Mapping[str, Mapping[str, StudentGrade]]  # by lab, then by student


@dataclass(frozen=True, slots=True)
class QuestionScore:
    notebook: str
    cell: str  # the grade_id
    name: str
    is_auto: bool
    maximum: float
    points: float | None  # None until it is graded
    overridden: bool = False
    mistake: str | None = None
    answered: bool = True


@dataclass(frozen=True)
class StudentGrade:
    student: str
    lab: str
    auto_max: float
    manual_max: float
    status: str = MISSING
    scores: tuple[QuestionScore, ...] = ()
    notes: tuple[str, ...] = ()
    needs_review: bool = False
    penalty: float = 0  # in points
    penalty_percent: float = 0
    submitted_at: datetime | None = None

    @property
    def auto_points(self) -> float | None:
        return self._sum_points(is_auto=True)

    @property
    def manual_points(self) -> float | None:
        return self._sum_points(is_auto=False)

    @property
    def subtotal(self) -> float:
        """The sum of the scores so far, before the late penalty."""
        return sum(score.points or 0 for score in self.scores)

    @property
    def total(self) -> float | None:
        """The final grade, or None unless the status is `graded`."""
        return max(0, self.subtotal - self.penalty) if self.status == GRADED else None

    @property
    def maximum(self) -> float:
        return self.auto_max + self.manual_max

    @property
    def ungraded_count(self) -> int:
        return 0 if self.status == EXCUSED else sum(score.points is None for score in self.scores)

    def add_note(self, note: str) -> Self:
        return replace(self, notes=(*self.notes, note))

    def hold_for_review(self, reason: str) -> Self:
        """A copy that is `pending` until the instructor resolves `reason`."""
        return replace(self.add_note(reason), status=PENDING, needs_review=True)

    def excuse(self) -> Self:
        return replace(self, status=EXCUSED, notes=("Excused from this lab.",), needs_review=False)

    def _sum_points(self, is_auto: bool) -> float | None:
        points = [score.points for score in self.scores if score.is_auto == is_auto]
        return None if not self.scores or None in points else sum(filter(None, points))


def compute_student_grade(
    student: str,
    masters: list[Master],
    submission: SubmissionRecord | None,
    runs: Mapping[str, RunRecord],
    cell_grades: Mapping[CellKey, CellGrade],
) -> StudentGrade:
    """The grade of `student` in the lab of `masters`, before any late penalty."""
    cells = [(master, cell) for master in masters for cell in master.cells]
    grade = StudentGrade(
        student,
        masters[0].lab,
        auto_max=sum(cell.points for _, cell in cells if cell.is_test),
        manual_max=sum(cell.points for _, cell in cells if cell.is_manual),
    )
    runs = {master.name: runs.get(master.name, RunRecord()) for master in masters}
    records: list[SubmissionRecord | RunRecord] = [submission or SubmissionRecord(), *runs.values()]
    if errors := [record.error for record in records if record.error]:
        return replace(grade, status=UNREADABLE, notes=(errors[0],), needs_review=True)
    if not (submission or cell_grades):
        return grade.add_note("Nothing was submitted.")

    grade = replace(
        grade,
        status=GRADED,
        notes=tuple(note for record in records for note in record.notes),
        needs_review=any(record.needs_review for record in records),
    )
    for master, cell in cells:
        if cell.is_test or cell.is_manual:
            stored = cell_grades.get((master.name, cell.grade_id or ""), CellGrade())
            grade = _add_score(grade, master.name, cell, stored, runs[master.name])
    if grade.ungraded_count:
        grade = replace(grade, status=PENDING)
        grade = grade.add_note(f"Answers not yet graded: {grade.ungraded_count}.")
    for message in submission.holds.values() if submission else ():
        grade = grade.hold_for_review(message)
    return grade


def _add_score(
    grade: StudentGrade, notebook: str, cell: MasterCell, stored: CellGrade, run: RunRecord
) -> StudentGrade:
    name = cell.grade_id or ""
    result = run.scores.get(name)
    points = stored.auto_score if stored.manual_score is None else stored.manual_score
    if result and result.max_points != cell.points:
        grade = grade.hold_for_review(f"The points of {name} changed: run `mdalab grade` again.")
        points = None
    elif points is not None and points > cell.points:
        grade = grade.hold_for_review(f"{name} has {points:g} of only {cell.points:g} points.")
        points = None
    score = QuestionScore(
        notebook,
        name,
        result.name if result else name,
        cell.is_test,
        cell.points,
        None if points is None else points + (stored.extra_credit or 0),
        overridden=cell.is_test and stored.manual_score not in (None, stored.auto_score),
        mistake=result.mistake if result else None,
        answered=result.answered if result else True,
    )
    return replace(grade, scores=(*grade.scores, score))
