"""Register a master's cells in the gradebook, as `nbgrader generate_assignment` does."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime

from mdalab.grading.storage.archive import archive_manual_grades
from mdalab.grading.storage.database import Database
from mdalab.notebooks.master import Master, MasterCell

_CELL_TABLES = {
    "GradeCell": "grade_cells",
    "SolutionCell": "solution_cells",
    "TaskCell": "task_cells",
}
_KERNELSPEC = json.dumps({"display_name": "Python 3", "language": "python", "name": "python3"})


@dataclass(frozen=True)
class RegisteredMaster:
    """A master, and the ids of its rows in the gradebook."""

    master: Master
    assignment_id: str
    notebook_id: str
    grade_cell_ids: dict[str, str]  # of the cells that take a grade, by grade_id
    comment_cell_ids: dict[str, str]  # of the cells that take a comment, by grade_id


class AssignmentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def is_registered(self, lab: str) -> bool:
        return bool(self._database.select("assignment", name=lab))

    def load_due_date(self, lab: str) -> datetime | None:
        """The due date that was set in nbgrader."""
        due = self._database.select("assignment", name=lab)[0]["duedate"]
        return datetime.fromisoformat(due).replace(tzinfo=UTC) if due else None

    def has_same_tests(self, master: Master) -> bool:
        """Whether the test cells of `master` are those that were last registered."""
        rows = self._database.execute(
            """SELECT source_cell.name, source FROM assignment
            JOIN notebook ON notebook.assignment_id = assignment.id
            JOIN source_cell ON source_cell.notebook_id = notebook.id
            WHERE assignment.name = ? AND notebook.name = ?""",
            (master.lab, master.name),
        )
        sources = {row["name"]: row["source"] for row in rows}
        return all(sources.get(cell.grade_id) == cell.source for cell in master.tests)

    def register(self, master: Master) -> RegisteredMaster:
        """Insert and update cells in place, so that the grades attached to them are kept."""
        database = self._database
        course = database.execute("SELECT id FROM course ORDER BY id = 'default_course'").fetchone()
        assignment = database.find_or_insert(
            "assignment", {"name": master.lab}, course_id=course["id"]
        )
        where = {"name": master.name, "assignment_id": assignment["id"]}
        notebook_id = database.find_or_insert("notebook", where, kernelspec=_KERNELSPEC)["id"]
        registered = RegisteredMaster(master, assignment["id"], notebook_id, {}, {})
        for cell in master.cells:
            if cell.grade_id:
                self._register_source(notebook_id, cell)
                self._register_cell(registered, cell.grade_id, cell)
        self._delete_removed_cells(registered)
        return registered

    def _register_cell(self, registered: RegisteredMaster, name: str, cell: MasterCell) -> None:
        for cell_type in _get_cell_types(cell):
            where = {"name": name, "notebook_id": registered.notebook_id, "type": cell_type}
            cell_id = self._database.find_or_insert("base_cell", where)["id"]
            table = _CELL_TABLES[cell_type]
            if cell_type == "SolutionCell":
                self._database.upsert(table, id=cell_id)
            else:
                self._database.upsert(
                    table, id=cell_id, max_score=cell.points, cell_type=cell.cell_type
                )
                registered.grade_cell_ids[name] = cell_id
                self._insert_missing_grades(registered.notebook_id, cell_id)
            if cell_type != "GradeCell":
                registered.comment_cell_ids[name] = cell_id

    def _register_source(self, notebook_id: str, cell: MasterCell) -> None:
        """Store the source that `nbgrader autograde` restores. Only test cells are updated."""
        source = cell.source if cell.is_test else cell.released_source
        is_graded = "GradeCell" in _get_cell_types(cell)
        locked = not cell.is_answer and (is_graded or cell.is_locked)
        parts = [source, cell.cell_type, is_graded, cell.is_answer, locked, cell.grade_id]
        parts += [float(cell.points)] if is_graded else []
        # The algorithm of nbgrader.utils.compute_checksum, which is slow to import.
        checksum = hashlib.md5("".join(map(str, parts)).encode(), usedforsecurity=False)
        values = {
            "cell_type": cell.cell_type,
            "locked": locked,
            "source": source,
            "checksum": checksum.hexdigest(),
        }
        where = {"name": cell.grade_id, "notebook_id": notebook_id}
        row = self._database.find_or_insert("source_cell", where, **values)
        if cell.is_test:
            self._database.update("source_cell", row["id"], **values)

    def _insert_missing_grades(self, notebook_id: str, cell_id: str) -> None:
        """A notebook that was graded before this cell existed needs a grade for it."""
        self._database.execute(
            """INSERT OR IGNORE INTO grade (id, notebook_id, cell_id, needs_manual_grade)
            SELECT lower(hex(randomblob(16))), id, ?, 1
            FROM submitted_notebook WHERE notebook_id = ?""",
            (cell_id, notebook_id),
        )

    def _delete_removed_cells(self, registered: RegisteredMaster) -> None:
        database, master = self._database, registered.master
        kept_ids = {*registered.grade_cell_ids.values(), *registered.comment_cell_ids.values()}
        rows = database.select("base_cell", notebook_id=registered.notebook_id)
        removed_rows = [row for row in rows if row["id"] not in kept_ids]
        for row in removed_rows:  # the grades are restored if the cell returns
            if row["type"] != "SolutionCell":
                key = {"lab": master.lab, "notebook": master.name, "cell": row["name"]}
                archive_manual_grades(database, key)
        for row in removed_rows:
            database.delete("grade", cell_id=row["id"])
            database.delete("comment", cell_id=row["id"])
            database.delete("base_cell", id=row["id"])
            database.delete(_CELL_TABLES[row["type"]], id=row["id"])
        names = {cell.grade_id for cell in master.cells}
        for row in database.select("source_cell", notebook_id=registered.notebook_id):
            if row["name"] not in names:
                database.delete("source_cell", id=row["id"])


def _get_cell_types(cell: MasterCell) -> list[str]:
    is_graded = (cell.is_test or cell.is_manual) and not cell.is_task
    roles = {"GradeCell": is_graded, "SolutionCell": cell.is_answer, "TaskCell": cell.is_task}
    return [cell_type for cell_type, has_role in roles.items() if has_role]
