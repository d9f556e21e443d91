"""Submission times, extensions and late penalties, in the columns that nbgrader uses."""

import sqlite3
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from mdalab.grading.storage.database import Database

_EPOCH = datetime(1970, 1, 1)  # nbgrader stores a duration as a date


@dataclass(frozen=True)
class NbgraderLateness:
    """The extension and the late penalty that were set in nbgrader, not in mdalab.toml."""

    extension: timedelta = timedelta()
    penalty: float = 0


class PenaltyStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load_nbgrader_lateness(self, student: str, lab: str) -> NbgraderLateness:
        if not (submission := self._find_submission(student, lab)):
            return NbgraderLateness()
        extension = submission["extension"]
        set_by_mdalab = self._database.select(
            "mdalab_penalty", submitted_assignment=submission["id"]
        )
        return NbgraderLateness(
            datetime.fromisoformat(extension) - _EPOCH if extension else timedelta(),
            0 if set_by_mdalab else submission["penalty"],
        )

    def load_penalty(self, student: str, lab: str) -> float:
        submission = self._find_submission(student, lab)
        return submission["penalty"] if submission else 0

    def save(self, student: str, lab: str, submitted_at: datetime | None, penalty: float) -> None:
        """Store both where formgrader and `nbgrader export` read them."""
        database = self._database
        if not (submission := self._find_submission(student, lab)):
            return
        if submitted_at:
            timestamp = submitted_at.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f")
            database.update("submitted_assignment", submission["id"], timestamp=timestamp)
        if penalty != submission["penalty"]:
            database.upsert("mdalab_penalty", submitted_assignment=submission["id"])
            notebooks = database.select("submitted_notebook", assignment_id=submission["id"])
            for index, notebook in enumerate(notebooks):  # the first notebook carries all of it
                value = None if index else penalty or None
                database.update("submitted_notebook", notebook["id"], late_submission_penalty=value)

    def _find_submission(self, student: str, lab: str) -> sqlite3.Row | None:
        return self._database.execute(
            """SELECT submission.id, extension,
                (SELECT total(late_submission_penalty) FROM submitted_notebook
                    WHERE assignment_id = submission.id) AS penalty
            FROM submitted_assignment AS submission
            JOIN assignment ON assignment.id = submission.assignment_id
            WHERE student_id = ? AND assignment.name = ?""",
            (student, lab),
        ).fetchone()
