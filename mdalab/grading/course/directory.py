"""An ordinary nbgrader course directory, with mdalab's files beside nbgrader's."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout

from mdalab.errors import UserError
from mdalab.files import move_path
from mdalab.grading.course.nbgrader_config import NbgraderConfig, read_nbgrader_config

TIMESTAMP = "timestamp.txt"  # nbgrader's record of a submission's time
SUBMISSION_SECRET = "submission_secret.txt"  # names the feedback in nbgrader's exchange
EXCHANGE_FILES = (TIMESTAMP, SUBMISSION_SECRET)
SETTINGS_TEMPLATE = Path(__file__).with_name("mdalab.toml")


class Course:
    def __init__(self, root: Path) -> None:
        self.root = root = root.resolve()
        self.settings_file = root / "mdalab.toml"
        self.gradebook = root / "gradebook.db"
        self.source = root / "source"
        self.release = root / "release"
        self.submitted = root / "submitted"
        self.autograded = root / "autograded"
        self.feedback = root / "feedback"
        self.grades = root / "grades.csv"
        self.grade_history = root / "grade_history.csv"
        self.report = root / "report.html"
        self.upload = root / "upload"
        self.replaced = root / "replaced"  # submissions that a resubmission replaced
        self.private = root / ".mdalab"
        self.stock_masters = self.private / "masters"  # each stock file as it was last copied
        # If this file exists, a stock lab that is not in source/ is no part of the course.
        self.source_only_flag = self.private / "source-only"
        self.earlier_releases = self.private / "releases"
        self.rosters = self.private / "rosters"
        self.temporary = self.private / "scratch"

    def require_graded(self) -> None:
        if not (self.private.is_dir() and self.gradebook.is_file()):
            raise UserError(
                f"Nothing has been graded in {self.root} yet. "
                "Begin with: mdalab grade SUBMISSIONS --course DIR"
            )

    @property
    def seed(self) -> int:
        """The secret from which the graded cases are drawn."""
        return int((self.private / "seed-1").read_text(encoding="utf-8"))

    @cached_property
    def nbgrader_config(self) -> NbgraderConfig:
        return read_nbgrader_config(self.root)

    def get_autograded_path(self, student: str, lab: str, notebook: str) -> Path:
        return self.autograded / student / lab / f"{notebook}.ipynb"

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Lock the course against other commands, and create the files that it lacks."""
        _ = self.nbgrader_config  # an unsupported course is rejected before any file is created
        self.root.mkdir(parents=True, exist_ok=True)
        self.private.mkdir(mode=0o700, exist_ok=True)
        lock = FileLock(self.private / "lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Another mdalab command is using this course; waiting for it.", flush=True)
            lock.acquire()
        try:
            shutil.rmtree(self.temporary, ignore_errors=True)  # left by a killed run
            self.temporary.mkdir(exist_ok=True)
            self._create_default_files()
            yield
        finally:
            shutil.rmtree(self.temporary, ignore_errors=True)
            lock.release()

    def write_file(self, path: Path, content: str | bytes) -> None:
        """Replace `path` atomically, so that neither a reader nor a crash sees a partial file."""
        data = content.encode("utf-8", "replace") if isinstance(content, str) else content
        if not (path.is_file() and path.read_bytes() == data):
            try:
                move_path(self.write_temporary_file(data), path)
            except OSError as error:  # name the target, not the temporary file
                raise OSError(error.errno, error.strerror, str(path)) from error

    def write_temporary_file(self, data: bytes) -> Path:
        path = self.temporary / secrets.token_hex(8)
        path.write_bytes(data)
        return path

    def _create_default_files(self) -> None:
        defaults = {
            self.settings_file: SETTINGS_TEMPLATE.read_text(encoding="utf-8"),
            self.root / "nbgrader_config.py": "c = get_config()  # noqa: F821\n",
            self.private / ".gitignore": "*\n",
            self.private / "seed-1": str(secrets.randbits(63)),
        }
        for path, text in defaults.items():
            if not path.exists():
                self.write_file(path, text)
