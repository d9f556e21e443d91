"""Reopen the manual grades of a written question when its points change."""

from dataclasses import dataclass

from mdalab.grading.storage.archive import archive_manual_grades
from mdalab.grading.storage.database import Database
from mdalab.notebooks.master import Master


@dataclass(frozen=True)
class PointsChange:
    cell: str
    old_points: float
    new_points: float
    reopened_count: int


class QuestionPointsStore:
    """Reopened grades are archived as `<answer digest>/<points>`, until those points return.

    The points are kept apart from nbgrader's, which `nbgrader generate_assignment` overwrites.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def update(self, master: Master) -> list[PointsChange]:
        """Store the points of the written questions of `master`, and reopen those that changed."""
        changes = []
        for cell in master.cells:
            if cell.is_manual and cell.grade_id:
                key = {"lab": master.lab, "notebook": master.name, "cell": cell.grade_id}
                old_points = self._load_points(key)
                self._database.upsert("mdalab_question_points", **key, points=cell.points)
                if old_points is not None and old_points != cell.points:
                    reopened_count = self._reopen_cell(key, old_points, cell.points)
                    changes.append(
                        PointsChange(cell.grade_id, old_points, cell.points, reopened_count)
                    )
        return changes

    def _load_points(self, key: dict[str, str]) -> float | None:
        if rows := self._database.select("mdalab_question_points", **key):
            return rows[0]["points"]
        row = self._database.execute(
            """SELECT max_score FROM assignment
            JOIN notebook ON notebook.assignment_id = assignment.id
            JOIN base_cell ON base_cell.notebook_id = notebook.id
            JOIN (SELECT * FROM grade_cells UNION SELECT * FROM task_cells) AS graded
                ON graded.id = base_cell.id
            WHERE (assignment.name, notebook.name, base_cell.name) = (:lab, :notebook, :cell)""",
            key,
        ).fetchone()
        return row and row["max_score"]

    def _reopen_cell(self, key: dict[str, str], old_points: float, new_points: float) -> int:
        """Archive the grades out of `old_points`, and restore those out of `new_points`."""
        database = self._database
        grades = archive_manual_grades(database, key)
        graded = [grade for grade in grades if grade["manual_score"] is not None]
        for grade in graded:
            self._set_score(grade["id"], None, None, is_open=grade["auto_score"] is None)
        database.execute(
            """UPDATE OR REPLACE mdalab_old_mark SET answer = CASE
                WHEN answer NOT LIKE '%/%' THEN answer || :old_suffix
                WHEN answer LIKE '%' || :new_suffix THEN replace(answer, :new_suffix, '')
                ELSE answer END
            WHERE (lab, notebook, cell) = (:lab, :notebook, :cell)""",
            {**key, "old_suffix": f"/{old_points:g}", "new_suffix": f"/{new_points:g}"},
        )
        reopened_ids = {grade["id"] for grade in graded}
        for grade in grades:
            where = {**key, "student": grade["student"], "answer": grade["answer"]}
            for archived in database.select("mdalab_old_mark", **where):
                score = archived["score"]
                is_open = score is None and grade["auto_score"] is None
                self._set_score(grade["id"], score, archived["extra"], is_open)
                database.delete("mdalab_old_mark", **where)
                reopened_ids.discard(grade["id"])
        return len(reopened_ids)

    def _set_score(
        self, grade_id: str, score: float | None, extra_credit: float | None, is_open: bool
    ) -> None:
        self._database.update(
            "grade",
            grade_id,
            manual_score=score,
            extra_credit=extra_credit,
            needs_manual_grade=is_open,
        )
