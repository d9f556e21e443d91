"""Read and write the scores, comments and rubric selections that a grader enters."""

import json
import sqlite3
from dataclasses import dataclass

from mdalab.grading.storage.database import Database
from mdalab.grading.storage.grades import SELECT_CELL_ROWS, CellKey

# One row for each submitted cell that takes a score or a comment.
_ANSWER_ROWS = """(
    SELECT submitted.id AS submission_id, submission.student_id AS student,
        assignment.name AS lab, notebook.name AS notebook, cell.name AS cell,
        grade.id AS grade_row_id, auto_score, manual_score, extra_credit,
        comment.id AS comment_row_id, manual_comment, selection.items AS items,
        coalesce(json_extract(run.details, '$.answers.' || json_quote(cell.name)), '') AS digest,
        json_extract(receipt.details, '$.team') AS team,
        (SELECT status FROM mdalab_grade_history AS history
            WHERE (history.student, history.lab) = (submission.student_id, assignment.name)
            ORDER BY history.id DESC LIMIT 1) AS status
    FROM (
        SELECT notebook_id, name,
            max(CASE WHEN type != 'SolutionCell' THEN id END) AS grade_cell_id,
            max(CASE WHEN type != 'GradeCell' THEN id END) AS comment_cell_id
        FROM base_cell GROUP BY notebook_id, name
    ) AS cell
    JOIN notebook ON notebook.id = cell.notebook_id
    JOIN assignment ON assignment.id = notebook.assignment_id
    JOIN submitted_notebook AS submitted ON submitted.notebook_id = notebook.id
    JOIN submitted_assignment AS submission ON submission.id = submitted.assignment_id
    LEFT JOIN grade ON (grade.cell_id, grade.notebook_id) = (grade_cell_id, submitted.id)
    LEFT JOIN comment ON (comment.cell_id, comment.notebook_id) = (comment_cell_id, submitted.id)
    LEFT JOIN mdalab_receipt AS receipt
        ON (receipt.student, receipt.lab) = (submission.student_id, assignment.name)
    LEFT JOIN mdalab_run AS run ON (run.student, run.lab, run.notebook)
        = (submission.student_id, assignment.name, notebook.name)
    LEFT JOIN mdalab_rubric_selection AS selection
        ON (selection.grade_id, selection.score) = (grade.id, manual_score)
        AND selection.answer = json_extract(run.details, '$.answers.' || json_quote(cell.name))
)"""


@dataclass(frozen=True, slots=True)
class ManualGrade:
    score: float | None = None
    comment: str = ""
    items: tuple[str, ...] = ()  # the texts of the selected rubric items


@dataclass(frozen=True, slots=True)
class AnswerRecord:
    """One cell of one submitted notebook."""

    submission_id: str  # nbgrader's random id, so it does not name the student
    student: str
    lab: str
    notebook: str
    cell: str
    digest: str
    team: str
    status: str  # of the student's grade in this lab, when the reports were last written
    auto_score: float | None
    extra_credit: float | None
    grade: ManualGrade
    grade_row_id: str | None  # None if the cell takes no score
    comment_row_id: str | None  # None if the cell takes no comment

    @property
    def id(self) -> str:
        return f"{self.submission_id}:{self.cell}"

    @property
    def score(self) -> float | None:
        return self.auto_score if self.grade.score is None else self.grade.score


class ManualGradeStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load_answers(self, **where: str) -> list[AnswerRecord]:
        """`where` filters by submission_id, student, lab, notebook, cell, team or digest."""
        return [_parse_answer(row) for row in self._database.select(_ANSWER_ROWS, **where)]

    def save(self, answer: AnswerRecord, grade: ManualGrade) -> None:
        database = self._database
        if answer.grade_row_id:
            database.update(
                "grade",
                answer.grade_row_id,
                manual_score=grade.score,
                needs_manual_grade=grade.score is None and answer.auto_score is None,
            )
            database.upsert(
                "mdalab_rubric_selection",
                grade_id=answer.grade_row_id,
                answer=answer.digest,
                score=grade.score,
                items=json.dumps(grade.items),
            )
        if answer.comment_row_id:
            database.update("comment", answer.comment_row_id, manual_comment=grade.comment or None)

    def load_comments(self, student: str, lab: str) -> dict[CellKey, str]:
        query = SELECT_CELL_ROWS.format(table="comment") + " AND manual_comment != ''"
        rows = self._database.execute(query, (student, lab))
        return {(row["notebook"], row["cell"]): row["manual_comment"] for row in rows}

    def load_archived(self, answer: AnswerRecord) -> ManualGrade | None:
        """The last grade that a resubmission or a change of the question's points reopened."""
        rows = self._database.select(
            "mdalab_old_mark",
            student=answer.student,
            lab=answer.lab,
            notebook=answer.notebook,
            cell=answer.cell,
        )
        return ManualGrade(rows[-1]["score"], rows[-1]["comment"] or "") if rows else None

    def list_shared_rubrics(self, lab: str) -> list[CellKey]:
        """The questions of `lab` whose rubric appears in the feedback."""
        rows = self._database.select("mdalab_shared_rubric", lab=lab)
        return [(row["notebook"], row["cell"]) for row in rows]

    def set_rubric_shared(self, lab: str, cell: CellKey, is_shared: bool) -> None:
        write = self._database.upsert if is_shared else self._database.delete
        write("mdalab_shared_rubric", lab=lab, notebook=cell[0], cell=cell[1])


def _parse_answer(row: sqlite3.Row) -> AnswerRecord:
    items = tuple(json.loads(row["items"])) if row["items"] else ()
    return AnswerRecord(
        submission_id=row["submission_id"],
        student=row["student"],
        lab=row["lab"],
        notebook=row["notebook"],
        cell=row["cell"],
        digest=row["digest"],
        team=row["team"] or "",
        status=row["status"] or "",
        auto_score=row["auto_score"],
        extra_credit=row["extra_credit"],
        grade=ManualGrade(row["manual_score"], row["manual_comment"] or "", items),
        grade_row_id=row["grade_row_id"],
        comment_row_id=row["comment_row_id"],
    )
