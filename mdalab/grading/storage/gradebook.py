"""Open nbgrader's SQLite gradebook, and expose one store for each kind of record."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from mdalab.errors import UserError
from mdalab.files import move_path
from mdalab.grading.course.directory import Course
from mdalab.grading.storage.assignments import AssignmentStore
from mdalab.grading.storage.database import Database
from mdalab.grading.storage.grades import GradeStore
from mdalab.grading.storage.history import HistoryStore
from mdalab.grading.storage.manual_grades import ManualGradeStore
from mdalab.grading.storage.penalties import PenaltyStore
from mdalab.grading.storage.question_points import QuestionPointsStore
from mdalab.grading.storage.reviews import ReviewStore
from mdalab.grading.storage.runs import RunStore
from mdalab.grading.storage.students import StudentStore
from mdalab.grading.storage.submissions import SubmissionStore

FORMAT_VERSION = 2
NBGRADER_SCHEMA_VERSION = "e43177bfe90b"
LOCK_TIMEOUT_SECONDS = 60  # formgrader may hold the lock


class Gradebook:
    def __init__(self, database: Database) -> None:
        self.transaction = database.transaction
        self.students = StudentStore(database)
        self.submissions = SubmissionStore(database)
        self.assignments = AssignmentStore(database)
        self.runs = RunStore(database)
        self.grades = GradeStore(database)
        self.manual_grades = ManualGradeStore(database)
        self.penalties = PenaltyStore(database)
        self.question_points = QuestionPointsStore(database)
        self.reviews = ReviewStore(database)
        self.history = HistoryStore(database)


@contextmanager
def open_gradebook(course: Course) -> Iterator[Gradebook]:
    """Open the gradebook of `course`, creating it or migrating it if necessary."""
    try:
        if not course.gradebook.exists() or not course.gradebook.stat().st_size:
            _create_database(course)
        database = sqlite3.connect(
            course.gradebook, timeout=LOCK_TIMEOUT_SECONDS, isolation_level=None, factory=Database
        )
        with closing(database):
            database.row_factory = sqlite3.Row
            _migrate_database(database, course)
            yield Gradebook(database)
    except sqlite3.DatabaseError as error:
        is_locked = "locked" in str(error)
        advice = "Close formgrader, and run again." if is_locked else "No grade was lost."
        raise UserError(f"Cannot use {course.gradebook}: {error}. {advice}") from error


def _create_database(course: Course) -> None:
    temporary_file = course.write_temporary_file(b"")
    with closing(sqlite3.connect(temporary_file)) as database:
        database.executescript(_read_script("nbgrader.sql") + _read_script("mdalab.sql"))
    move_path(temporary_file, course.gradebook)


def _migrate_database(database: Database, course: Course) -> None:
    """Every format so far only adds tables, so mdalab.sql migrates from any earlier one."""
    if database.select("sqlite_master", name="mdalab_format"):
        version = database.select("mdalab_format")[0]["version"]
    elif database.select("alembic_version", version_num=NBGRADER_SCHEMA_VERSION):
        shutil.copyfile(course.gradebook, course.private / "gradebook-before-mdalab.db")
        version = 0
    else:
        raise UserError(f"{course.gradebook} is from an older nbgrader: `nbgrader db upgrade`.")
    if version > FORMAT_VERSION:
        raise UserError(f"{course.gradebook} was written by a newer mdalab. Upgrade this one.")
    if version < FORMAT_VERSION:
        database.executescript(_read_script("mdalab.sql"))


def _read_script(name: str) -> str:
    script = Path(__file__).with_name(name).read_text(encoding="utf-8")
    return f"BEGIN IMMEDIATE; {script} COMMIT;"
