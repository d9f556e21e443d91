"""The grade of each cell. A manual grade is kept for as long as its answer is unchanged."""

import sqlite3
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from mdalab.grading.storage.assignments import RegisteredMaster
from mdalab.grading.storage.database import Database
from mdalab.grading.storage.runs import RunRecord

type CellKey = tuple[str, str]  # the notebook's name and the cell's grade_id
type _ManualValues = dict[str, object]  # by the columns of mdalab_old_mark

# Format with table="grade" or "comment". The parameters are the student and the lab.
SELECT_CELL_ROWS = """
    SELECT notebook.name AS notebook, base_cell.name AS cell, {table}.*
    FROM submitted_assignment AS submission
    JOIN assignment ON assignment.id = submission.assignment_id
    JOIN submitted_notebook ON submitted_notebook.assignment_id = submission.id
    JOIN notebook ON notebook.id = submitted_notebook.notebook_id
    JOIN {table} ON {table}.notebook_id = submitted_notebook.id
    JOIN base_cell ON base_cell.id = {table}.cell_id
    WHERE submission.student_id = ? AND assignment.name = ?"""


@dataclass(frozen=True)
class CellGrade:
    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float | None = None


class GradeStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load_by_cell(self, student: str, lab: str) -> dict[CellKey, CellGrade]:
        rows = self._database.execute(SELECT_CELL_ROWS.format(table="grade"), (student, lab))
        return {
            (row["notebook"], row["cell"]): CellGrade(
                row["auto_score"], row["manual_score"], row["extra_credit"]
            )
            for row in rows
        }

    def save(
        self,
        registered: RegisteredMaster,
        student: str,
        run: RunRecord,
        blank_cells: Collection[str],
        previous_digests: Mapping[str, str],
    ) -> list[str]:
        """Store the scores of `run`. Returns the cells whose manual grade was reopened.

        `previous_digests` identifies the answers that the stored manual grades apply to.
        """
        database, master = self._database, registered.master
        where = {"assignment_id": registered.assignment_id, "student_id": student}
        submission_id = database.find_or_insert("submitted_assignment", where)["id"]
        where = {"assignment_id": submission_id, "notebook_id": registered.notebook_id}
        notebook_id = database.find_or_insert("submitted_notebook", where, flagged=False)["id"]

        reopened_cells = []
        for name in registered.grade_cell_ids | registered.comment_cell_ids:
            grade, comment = self._find_or_insert_rows(registered, notebook_id, name)
            manual = _get_manual_values(grade, comment)
            key = {"student": student, "lab": master.lab, "notebook": master.name, "cell": name}
            digest, previous_digest = run.answer_digests.get(name, ""), previous_digests.get(name)
            if previous_digest not in (None, digest):
                if manual["score"] is not None or manual["extra"]:
                    reopened_cells.append(name)
                manual = self._archive(manual, **key, answer=previous_digest)
            if previous_digest != digest or manual["score"] is None:
                manual = self._restore(manual, **key, answer=digest)

            is_blank = name in blank_cells
            auto_score = run.scores[name].points if name in run.scores else 0 if is_blank else None
            if grade:
                database.update(
                    "grade",
                    grade["id"],
                    auto_score=auto_score,
                    manual_score=manual["score"],
                    extra_credit=manual["extra"],
                    needs_manual_grade=auto_score is None and manual["score"] is None,
                )
            if comment:
                database.update(
                    "comment",
                    comment["id"],
                    auto_comment="No response." if is_blank else None,
                    manual_comment=manual["comment"],
                )
        return reopened_cells

    def _find_or_insert_rows(
        self, registered: RegisteredMaster, notebook_id: str, name: str
    ) -> tuple[sqlite3.Row | None, sqlite3.Row | None]:
        """The grade row and the comment row of the cell `name`, if it takes them."""
        grade = comment = None
        if cell_id := registered.grade_cell_ids.get(name):
            where = {"notebook_id": notebook_id, "cell_id": cell_id}
            grade = self._database.find_or_insert("grade", where, needs_manual_grade=True)
        if cell_id := registered.comment_cell_ids.get(name):
            where = {"notebook_id": notebook_id, "cell_id": cell_id}
            comment = self._database.find_or_insert("comment", where)
        return grade, comment

    def _archive(self, manual: _ManualValues, **key: str | None) -> _ManualValues:
        """Archive `manual` under `key`, and return the values of an ungraded cell."""
        if any(value is not None for value in manual.values()):
            self._database.upsert("mdalab_old_mark", **key, **manual)
        return dict.fromkeys(manual)

    def _restore(self, manual: _ManualValues, **key: str) -> _ManualValues:
        """Remove and return the values archived under `key`, or `manual` if there are none."""
        for row in self._database.select("mdalab_old_mark", **key):
            self._database.delete("mdalab_old_mark", **key)
            return {column: row[column] for column in manual}
        return manual


def _get_manual_values(grade: sqlite3.Row | None, comment: sqlite3.Row | None) -> _ManualValues:
    return {
        "score": grade["manual_score"] if grade else None,
        "extra": grade["extra_credit"] if grade else None,
        "comment": comment["manual_comment"] if comment else None,
    }
