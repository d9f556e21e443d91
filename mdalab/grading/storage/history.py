"""The history of each grade: every status and total that it has had, with the cause."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime

from mdalab.grading.storage.database import Database


@dataclass(frozen=True)
class HistoryEntry:
    student: str
    lab: str
    status: str
    total: float | None
    cause: str
    inputs: dict[str, str]  # digests of what the grade depends on, to explain its next change
    recorded_at: str = ""  # in ISO format
    is_reported: bool = False  # a command has printed it


class HistoryStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load_all(self) -> list[HistoryEntry]:
        """Every entry, the oldest first."""
        return [
            HistoryEntry(
                row["student"],
                row["lab"],
                row["status"],
                row["total"],
                row["cause"],
                json.loads(row["inputs"]),
                row["recorded_at"],
                bool(row["is_reported"]),
            )
            for row in self._database.execute("SELECT * FROM mdalab_grade_history ORDER BY id")
        ]

    def list_labs(self) -> list[str]:
        query = "SELECT DISTINCT lab FROM mdalab_grade_history"
        return [row["lab"] for row in self._database.execute(query)]

    def append(self, entry: HistoryEntry) -> None:
        self._database.upsert(
            "mdalab_grade_history",
            recorded_at=datetime.now(UTC).isoformat(timespec="seconds"),
            student=entry.student,
            lab=entry.lab,
            status=entry.status,
            total=entry.total,
            cause=entry.cause,
            inputs=json.dumps(entry.inputs),
            is_reported=entry.is_reported,
        )

    def update_inputs(self, student: str, lab: str, inputs: dict[str, str]) -> None:
        """Replace the inputs of the latest entry, after a change that left the grade as it was."""
        self._database.execute(
            """UPDATE mdalab_grade_history SET inputs = ?
            WHERE id = (SELECT max(id) FROM mdalab_grade_history WHERE student = ? AND lab = ?)""",
            (json.dumps(inputs), student, lab),
        )

    def set_all_reported(self) -> None:
        self._database.execute(
            "UPDATE mdalab_grade_history SET is_reported = 1 WHERE NOT is_reported"
        )
