"""Read a download and a roster, plan their collection, and write the plan to the course."""

import errno
import os
import shutil
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from mdalab.errors import UserError
from mdalab.files import move_path
from mdalab.grading.collection.files import close_zips, list_download_files
from mdalab.grading.collection.identity import StudentRegistry
from mdalab.grading.collection.plan import Plan, Transfer
from mdalab.grading.collection.planning import CourseState, Request, plan_collection
from mdalab.grading.collection.resubmission import set_timestamp
from mdalab.grading.collection.rosters import get_roster_file_name, read_roster
from mdalab.grading.collection.selection import SkipReasons, Submission
from mdalab.grading.collection.types import CANVAS, CLASS_LIST, MOODLE
from mdalab.grading.course.directory import TIMESTAMP, Course
from mdalab.grading.course.masters import Labs
from mdalab.grading.course.settings import Settings
from mdalab.grading.storage.gradebook import Gradebook

MAX_LISTED_FILES = 10  # in an error message
# A student's file can cause these through its name. Any other error is a fault of the disk.
_NAME_ERRORS = {errno.ENAMETOOLONG, errno.ENOTDIR, errno.EISDIR, errno.EEXIST, errno.EILSEQ}


@dataclass(frozen=True)
class CollectionResult:
    students_by_lab: Mapping[str, list[str]] = field(default_factory=dict)
    resubmitted: list[str] = field(default_factory=list)
    transfers: list[Transfer] = field(default_factory=list)
    not_downloaded: list[str] = field(default_factory=list)  # though the worksheet has a time
    skipped: list[tuple[str, str]] = field(default_factory=list)  # each path, with the reason
    hidden_count: int = 0
    lacks_worksheet: bool = False


def collect_submissions(
    course: Course,
    gradebook: Gradebook,
    settings: Settings,
    labs: Labs,
    download: Path | None,
    roster_file: Path | None,
    lab: str | None,
) -> CollectionResult:
    """Add the submissions in `download` and the students in `roster_file` to the course."""
    if not download:
        _refresh_timestamps(course, gradebook, settings)
    if not (download or roster_file):
        return CollectionResult()
    roster = read_roster(roster_file) if roster_file else None
    download = download and _resolve_download(download, course)
    try:
        all_files = (
            list_download_files(download, settings, course.temporary, course.root)
            if download
            else []
        )
        files = [file for file in all_files if not file.is_hidden]
        request = Request(files, roster, lab, is_in_place=download == course.submitted)
        state, registry = _load_state(course, gradebook, settings, labs), load_registry(gradebook)
        plan = plan_collection(request, state, registry)
        if download and not plan.has_submissions:
            raise UserError(_describe_empty_download(download, course, plan.skipped))
        with gradebook.transaction():
            _write_records(gradebook, plan, state, registry)
            if not request.is_in_place:
                _write_files(course, plan)
            skipped = [(str(file), reason) for file, reason in plan.skipped.items()]
            if download:
                gradebook.submissions.replace_skipped_files(
                    f"{download.name} ({plan.lab})", skipped
                )
    finally:
        close_zips()
    if roster and roster_file:
        stored_roster = course.rosters / get_roster_file_name(roster.kind, plan.lab)
        course.write_file(stored_roster, roster_file.read_bytes())
        status = roster_file.stat()  # uploads depend on the age of the export, not of this copy
        os.utime(stored_roster, (status.st_atime, status.st_mtime))

    students_by_lab = defaultdict(list)
    for student, accepted_lab in plan.accepted:
        students_by_lab[accepted_lab].append(student)
    return CollectionResult(
        students_by_lab,
        sorted({student for student, _ in plan.new_versions & state.records.keys()}),
        plan.transfers,
        plan.not_downloaded,
        skipped,
        hidden_count=len(all_files) - len(files),
        lacks_worksheet=plan.platform == MOODLE and not roster,
    )


def load_registry(gradebook: Gradebook) -> StudentRegistry:
    return StudentRegistry(gradebook.students.load_all(), gradebook.students.load_identities())


def _refresh_timestamps(course: Course, gradebook: Gradebook, settings: Settings) -> None:
    """`nbgrader collect --update` replaces files in submitted/, together with their time."""
    with gradebook.transaction():
        for path in course.submitted.glob(f"*/*/{TIMESTAMP}"):
            student, lab = path.parts[-3:-1]
            if record := gradebook.submissions.load(student, lab):
                updated = set_timestamp(record, path.read_bytes(), settings)
                gradebook.submissions.save(student, lab, updated)


def _resolve_download(download: Path, course: Course) -> Path:
    download = download.resolve()
    if download == course.root and any(course.root.glob("*.ipynb")):
        raise UserError("The submissions and the course need a directory each.")
    is_nbgrader_course = (download / "submitted").is_dir() and (download / "source").is_dir()
    return download / "submitted" if is_nbgrader_course else download


def _load_state(
    course: Course, gradebook: Gradebook, settings: Settings, labs: Labs
) -> CourseState:
    records = {
        (student, lab): record
        for lab in gradebook.submissions.list_labs()
        for student, record in gradebook.submissions.load_by_student(lab).items()
    }
    kinds = (kind for kind in (MOODLE, CANVAS, CLASS_LIST) if any(course.rosters.glob(f"{kind}*")))
    paths = {lab: course.rosters / get_roster_file_name(MOODLE, lab) for lab in labs}
    worksheets = {lab: read_roster(path) for lab, path in paths.items() if path.is_file()}
    return CourseState(labs, settings, records, frozenset(kinds), worksheets)


def _describe_empty_download(download: Path, course: Course, skipped: SkipReasons) -> str:
    files = sorted(skipped, key=lambda file: not file.is_work)[:MAX_LISTED_FILES]
    return (
        f"{download} has no notebook of a known lab and student. For a custom assignment, put its "
        f"master in {course.source / '<lab>'}."
        + "".join(f"\n  {_escape_controls(f'{file}: {skipped[file]}')}" for file in files)
    )


def _escape_controls(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def _write_records(
    gradebook: Gradebook, plan: Plan, state: CourseState, registry: StudentRegistry
) -> None:
    students, submissions = gradebook.students, gradebook.submissions
    for student, email in registry.registered.items():
        students.add(student, email)
    for identity in registry.added_identities:
        students.save_identity(identity)
    for identity, _ in registry.removed_identities:
        students.delete_identity(identity.student, identity.kind, identity.key)
    for transfer in plan.transfers:
        if transfer.new_student:
            submissions.reassign(transfer.lab, transfer.old_student, transfer.new_student)
        else:
            submissions.delete(transfer.old_student, transfer.lab)
    for (student, lab), record in plan.records.items():
        if record != state.records.get((student, lab)):
            submissions.save(student, lab, record)
    # A student who existed only as the name of a transferred submission is removed.
    for student in {
        transfer.old_student for transfer in plan.transfers
    } - registry.registered.keys():
        if not (registry.has_email(student) or submissions.has_any(student)):
            students.delete(student)


def _write_files(course: Course, plan: Plan) -> None:
    for transfer in plan.transfers:
        old_path = Path(transfer.old_student, transfer.lab)
        for root in (course.submitted, course.autograded, course.feedback):
            if not (root / old_path).is_dir():
                continue
            if transfer.new_student:
                shutil.rmtree(root / transfer.new_student / transfer.lab, ignore_errors=True)
                move_path(root / old_path, root / transfer.new_student / transfer.lab)
            elif root == course.submitted:
                _archive_submission(course, old_path)
            else:
                shutil.rmtree(root / old_path)
    for (student, lab), submission in plan.accepted.items():
        if (student, lab) in plan.new_versions or not (course.submitted / student / lab).is_dir():
            plan.skipped |= _store_submission(course, Path(student, lab), submission)


def _store_submission(course: Course, relative_path: Path, submission: Submission) -> SkipReasons:
    """Replace one directory of submitted/. Returns the files whose names could not be created."""
    directory, skipped = course.temporary / "submission", {}
    directory.mkdir()
    for name, each in reversed(submission.files.items()):  # the notebooks come first
        try:
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            (directory / name).write_bytes(each.file.read_bytes())
        except OSError as error:
            if error.errno not in _NAME_ERRORS:
                raise
            skipped[each.file] = f"it could not be stored: {error.strerror}"
    if (course.submitted / relative_path).exists():
        _archive_submission(course, relative_path)
    move_path(directory, course.submitted / relative_path)
    return skipped


def _archive_submission(course: Course, relative_path: Path) -> None:
    paths = (course.replaced / relative_path / str(number) for number in count(1))
    move_path(course.submitted / relative_path, next(path for path in paths if not path.exists()))
