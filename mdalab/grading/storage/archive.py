"""Archive the manual grades of one cell for a whole class."""

import sqlite3

from mdalab.grading.storage.database import Database

# The grades of one cell, each with its student and the digest of its answer.
_SELECT_GRADES = """
    SELECT grade.*, submission.student_id AS student,
        coalesce(json_extract(run.details, '$.answers.' || json_quote(:cell)), '') AS answer,
        (SELECT manual_comment FROM comment JOIN base_cell ON base_cell.id = comment.cell_id
            WHERE comment.notebook_id = grade.notebook_id AND base_cell.name = :cell) AS comment
    FROM assignment
    JOIN notebook ON notebook.assignment_id = assignment.id
    JOIN base_cell ON base_cell.notebook_id = notebook.id
    JOIN grade ON grade.cell_id = base_cell.id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment submission ON submission.id = submitted_notebook.assignment_id
    LEFT JOIN mdalab_run run
        ON (run.student, run.lab, run.notebook) = (submission.student_id, :lab, :notebook)
    WHERE (assignment.name, notebook.name, base_cell.name) = (:lab, :notebook, :cell)"""


def archive_manual_grades(database: Database, key: dict[str, str]) -> list[sqlite3.Row]:
    """Copy a cell's manual grades to the archive, and return all of its grade rows.

    `key` has the entries "lab", "notebook" and "cell".
    """
    grades = database.execute(_SELECT_GRADES, key).fetchall()
    for grade in grades:
        if grade["manual_score"] is not None:
            database.upsert(
                "mdalab_old_mark",
                **key,
                student=grade["student"],
                answer=grade["answer"],
                score=grade["manual_score"],
                extra=grade["extra_credit"],
                comment=grade["comment"],
            )
    return grades
