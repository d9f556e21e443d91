"""What each student submitted for each lab, and the files of a download that were skipped."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from mdalab.grading.storage.database import Database
from mdalab.grading.storage.serialization import deserialize_record, serialize_record

OTHER_LAB_HOLD = "lab"


@dataclass
class SubmissionRecord:
    """One student's submission for one lab."""

    files: dict[str, str] = field(default_factory=dict)  # a master's name -> the student's file
    notes: list[str] = field(default_factory=list)
    needs_review: bool = False
    error: str = ""  # why there is no readable notebook
    submitted_at: str = ""  # in ISO format
    time_warning: str = ""  # why the submission may be late, although `submitted_at` is unknown
    platform: str = ""  # of its download; empty for a plain directory, and in 0.1.0
    canvas_attachment_id: int = 0
    moodle_participant_id: str = ""
    moodle_group_id: str = ""
    content_digest: str = ""  # of the files as submitted
    source: str = ""  # the path of its first notebook in the download
    # Of the upload that the instructor replaced with this submission:
    replaced_error: str = ""
    replaced_digest: str = ""
    superseded_digests: list[str] = field(default_factory=list)  # of the versions that it replaced
    confirmed_digest: str = ""  # of its files when the settings first listed `source`
    holds: dict[str, str] = field(default_factory=dict)  # why it is pending: cause -> message
    attachments: list[str] = field(default_factory=list)  # files that may contain written answers
    team: str = ""  # the same for every member of a team


_STORED_KEYS = {
    "files": "files",
    "notes": "notes",
    "needs_review": "needs_human",
    "error": "problem",
    "submitted_at": "handed_in",
    "time_warning": "doubt",
    "canvas_attachment_id": "upload",
    "moodle_participant_id": "participant",
    "content_digest": "contents",
    "source": "source",
    "moodle_group_id": "group",
    "replaced_digest": "replaced_contents",
    "replaced_error": "mends",
    "holds": "holds",
    "attachments": "attachments",
    "team": "team",
    "platform": "platform",
    "superseded_digests": "superseded",
    "confirmed_digest": "confirmed",
}


@dataclass(frozen=True)
class SkippedFileRecord:
    download: str
    file: str
    reason: str


class SubmissionStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def list_labs(self) -> list[str]:
        """The labs that have a submission."""
        query = "SELECT DISTINCT lab FROM mdalab_receipt ORDER BY lab"
        return [row["lab"] for row in self._database.execute(query)]

    def load(self, student: str, lab: str) -> SubmissionRecord | None:
        rows = self._database.select("mdalab_receipt", student=student, lab=lab)
        return _parse_record(rows[0]["details"]) if rows else None

    def load_by_student(self, lab: str) -> dict[str, SubmissionRecord]:
        rows = self._database.select("mdalab_receipt", lab=lab)
        return {row["student"]: _parse_record(row["details"]) for row in rows}

    def has_any(self, student: str) -> bool:
        return bool(self._database.select("mdalab_receipt", student=student))

    def save(self, student: str, lab: str, record: SubmissionRecord) -> None:
        details = json.dumps(serialize_record(record, _STORED_KEYS))
        self._database.upsert("mdalab_receipt", student=student, lab=lab, details=details)

    def reassign(self, lab: str, old_student: str, new_student: str) -> None:
        """Move a submission to another student, with its runs and grades."""
        parameters = new_student, old_student, lab
        for table in ("mdalab_receipt", "mdalab_run", "mdalab_old_mark"):
            statement = f"UPDATE {table} SET student = ? WHERE student = ? AND lab = ?"
            self._database.execute(statement, parameters)
        self._database.execute(
            """UPDATE submitted_assignment SET student_id = ? WHERE student_id = ?
            AND assignment_id IN (SELECT id FROM assignment WHERE name = ?)""",
            parameters,
        )

    def delete(self, student: str, lab: str) -> None:
        """Delete a submission with its runs and grades."""
        for table in ("mdalab_receipt", "mdalab_run", "mdalab_old_mark"):
            self._database.delete(table, student=student, lab=lab)
        query = """SELECT id FROM submitted_assignment WHERE student_id = ?
            AND assignment_id IN (SELECT id FROM assignment WHERE name = ?)"""
        for (submission_id,) in self._database.execute(query, (student, lab)).fetchall():
            for notebook in self._database.select(
                "submitted_notebook", assignment_id=submission_id
            ):
                self._database.delete("grade", notebook_id=notebook["id"])
                self._database.delete("comment", notebook_id=notebook["id"])
            self._database.delete("submitted_notebook", assignment_id=submission_id)
            self._database.delete("submitted_assignment", id=submission_id)

    def load_skipped_files(self) -> list[SkippedFileRecord]:
        rows = self._database.select("mdalab_unplaced")
        return [SkippedFileRecord(row["download"], row["file"], row["reason"]) for row in rows]

    def replace_skipped_files(self, download: str, files: Iterable[tuple[str, str]]) -> None:
        """`files` holds the path and the reason of each file of `download` that was skipped."""
        self._database.delete("mdalab_unplaced", download=download)
        for file, reason in files:
            self._database.upsert("mdalab_unplaced", download=download, file=file, reason=reason)


def _parse_record(details: str) -> SubmissionRecord:
    stored = json.loads(details)
    if stored.get("is_stray"):  # written by 0.1.0
        message = "It came in another lab's download. To make it final, grade that with --lab."
        stored["holds"] = {OTHER_LAB_HOLD: message}
    return deserialize_record(SubmissionRecord, stored, _STORED_KEYS)
