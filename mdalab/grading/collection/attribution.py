"""Attribute a download's files to students, from the roster and the instructor's settings."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mdalab.errors import UserError
from mdalab.grading.collection import moodle, owners
from mdalab.grading.collection.bundles import LabNames, group_plain_files
from mdalab.grading.collection.files import File
from mdalab.grading.collection.identity import StudentRegistry
from mdalab.grading.collection.owners import Owner
from mdalab.grading.collection.questions import format_step
from mdalab.grading.collection.selection import Download, SkipReasons
from mdalab.grading.collection.types import (
    ATTEMPTS,
    CANVAS,
    CLASS_LIST,
    MOODLE,
    Bundle,
    Person,
    Roster,
    SubmittedFile,
)
from mdalab.grading.collection.wrappers import resolve_wrapper


@dataclass(frozen=True)
class Enrolment:
    """The roster that applies to a download, resolved to student ids."""

    roster: Roster | None
    students: Mapping[int, str]  # by the roster's row
    groups: Mapping[str, str]  # student -> team
    has_moodle_teams: bool
    stored_kinds: frozenset[str]  # of the rosters that the course received earlier


def attribute_files(
    files: Sequence[File],
    bundles: Sequence[Bundle],
    download: Download,
    enrolment: Enrolment,
    registry: StudentRegistry,
) -> tuple[dict[Owner, list[SubmittedFile]], SkipReasons]:
    """Return the files of each student or team, and the reason for each unmatched file."""
    members = defaultdict(list)
    for student, team in sorted(enrolment.groups.items()):
        members[team].append(student)
    files_by_owner = defaultdict(list)
    reasons = {file: file.problem or "it is not among any student's files" for file in files}
    for bundle, owner in _match_bundles(files, bundles, download, enrolment, registry).items():
        student = _find_configured_student(bundle, download, enrolment, registry)
        if student and student not in owner.students:
            owner = Owner((student,))
        if owner.students and (team := enrolment.groups.get(owner.students[0], "")):
            owner = Owner(tuple(members[team]), team)
        for each in bundle.files:
            if owner.students:
                files_by_owner[owner].append(each)
                del reasons[each.file]
            elif each.file.is_work and not download.is_in_place:
                step = format_step(download.find_lab(each.file), str(each), None)
                reasons[each.file] = f"{owner.reason}. Give a corrected --roster, or {step}"
            else:
                reasons[each.file] = owner.reason
    return files_by_owner, reasons


def register_directories(bundles: Sequence[Bundle], registry: StudentRegistry) -> None:
    """In the course's submitted/, each directory's name already is a student id."""
    for bundle in bundles:
        if any(each.nbgrader_lab for each in bundle.files):
            registry.register(bundle.label, Person(bundle.label, logins=(bundle.label,)), "")


def _match_bundles(
    files: Sequence[File],
    bundles: Sequence[Bundle],
    download: Download,
    enrolment: Enrolment,
    registry: StudentRegistry,
) -> owners.Owners:
    roster, students, platform = enrolment.roster, enrolment.students, download.platform
    lab_names = LabNames.from_labs(download.labs)
    if download.is_in_place:
        return owners.match_directories(bundles, set(students.values()) if roster else None)
    if platform == MOODLE and isinstance(roster, moodle.Worksheet):
        return owners.match_worksheet(bundles, roster, students)
    if platform == CANVAS and roster and roster.kind == CANVAS:
        return owners.match_gradebook(bundles, {students[r]: p for r, p in roster.people.items()})

    has_roster = bool(roster or enrolment.stored_kinds)
    if platform in (MOODLE, CANVAS) and not roster:  # their paths identify students without one
        has_roster = CLASS_LIST in enrolment.stored_kinds and CANVAS not in enrolment.stored_kinds
    if has_roster:
        matcher = registry.build_matcher(students.values() if roster else None, enrolment.groups)
        bundles = bundles if platform else group_plain_files(files, lab_names, matcher)
        return owners.match_labels(bundles, matcher, lab_names)
    if platform == ATTEMPTS:
        raise UserError(
            "A Blackboard or Brightspace download needs a class list. Run the command again with "
            "--roster CLASS_LIST.csv, a table of the students' usernames or names."
        )
    if not platform:
        bundles = resolve_wrapper(files, bundles, download, registry)
    # A configured bundle's label must not become a student.
    configured = {
        b: Owner() for b in bundles if not platform and _find_configured_name(b, download)
    }
    others = [bundle for bundle in bundles if bundle not in configured]
    matches = owners.identify_without_roster(others, platform, registry, download.lab, lab_names)
    return matches | configured


def _find_configured_name(bundle: Bundle, download: Download) -> str:
    """Return the student that [labs.<lab>.files] gives for a file of `bundle`, or ""."""
    names = (download.find_configured_name(each.file) for each in bundle.files)
    return next(filter(None, names), "")


def _find_configured_student(
    bundle: Bundle, download: Download, enrolment: Enrolment, registry: StudentRegistry
) -> str:
    name = _find_configured_name(bundle, download)
    if not name or download.is_in_place:
        return ""
    students = sorted(registry.find_students(name))
    if len(students) == 1:
        return students[0]
    if students or enrolment.roster or enrolment.stored_kinds or name == "<student>":
        problem = f"could be {' or '.join(students)}" if students else "is not a known student"
        raise UserError(
            f"In a `files` table of mdalab.toml, {name!r} {problem}. Use the name in grades.csv "
            "or an email address."
        )
    return registry.identify([Person(name, logins=(name,))], "")[0]
