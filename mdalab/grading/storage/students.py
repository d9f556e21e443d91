"""The students of a course, and the identities by which downloads and rosters name them."""

from dataclasses import dataclass

from mdalab.grading.storage.database import Database


@dataclass(frozen=True)
class StudentRecord:
    """A row of nbgrader's student table. A field that is not set is empty."""

    id: str
    name: str
    email: str
    lms_user_id: str


@dataclass(frozen=True)
class IdentityRecord:
    student: str
    kind: str  # "name", "email", "login", "canvas" or "moodle"
    key: str
    lab: str  # a Moodle participant id holds for this lab only


class StudentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def list_ids(self) -> list[str]:
        return sorted((row["id"] for row in self._database.select("student")), key=str.casefold)

    def load_all(self) -> list[StudentRecord]:
        return [
            StudentRecord(
                row["id"],
                " ".join(filter(None, (row["first_name"], row["last_name"]))),
                row["email"] or "",
                row["lms_user_id"] or "",
            )
            for row in self._database.select("student")
        ]

    def add(self, student: str, email: str = "") -> None:
        """Add `student` if new. An email address that is already stored is kept."""
        row = self._database.find_or_insert("student", {"id": student})
        if email and not row["email"]:
            self._database.update("student", student, email=email)

    def delete(self, student: str) -> None:
        self._database.delete("mdalab_alias", student=student)
        self._database.delete("student", id=student)

    def load_identities(self) -> list[IdentityRecord]:
        rows = self._database.select("mdalab_alias")
        return [IdentityRecord(row["student"], row["kind"], row["key"], row["lab"]) for row in rows]

    def save_identity(self, identity: IdentityRecord) -> None:
        self._database.upsert(
            "mdalab_alias",
            student=identity.student,
            kind=identity.kind,
            key=identity.key,
            lab=identity.lab,
        )

    def delete_identity(self, student: str, kind: str, key: str) -> None:
        self._database.delete("mdalab_alias", student=student, kind=kind, key=key)
