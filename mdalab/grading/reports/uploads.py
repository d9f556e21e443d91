"""The files to upload to Moodle or Canvas. They hold only the final grades that the LMS lacks."""

import json
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from mdalab.files import list_files, move_path
from mdalab.grading.collection.canvas import GradebookExport, find_lab_column
from mdalab.grading.collection.collector import load_registry
from mdalab.grading.collection.identity import StudentRegistry
from mdalab.grading.collection.moodle import Worksheet
from mdalab.grading.collection.names import sanitize_name
from mdalab.grading.collection.rosters import get_roster_file_name, read_roster
from mdalab.grading.collection.table import parse_number
from mdalab.grading.collection.types import CANVAS, MOODLE, Roster
from mdalab.grading.course.directory import Course
from mdalab.grading.course.settings import Settings
from mdalab.grading.course.times import parse_time
from mdalab.grading.reports.formatting import (
    escape_formulas,
    format_count,
    format_csv,
    format_names,
)
from mdalab.grading.scoring.student_grade import PENDING, CourseGrades, StudentGrade
from mdalab.grading.storage.gradebook import Gradebook

MAX_EXPORT_AGE_HOURS = 24  # unlike Moodle, Canvas lets an old export overwrite newer grades
HISTORY_FILE_NAME = "uploaded-grades.json"
MOODLE_STEPS = [
    "In Moodle, with the feedback types Offline grading worksheet and Feedback files ticked:",
    '  1. Upload grading worksheet (separator: comma). Leave "Allow updating records..." unticked.',
    "  2. Only then, Upload multiple feedback files in a zip.",
    "  If the preview skips a row as modified more recently, grade again with a new worksheet.",
]

type History = dict[str, list[str]]  # an LMS cell -> the values written for it, oldest first
type GradesByRow = Mapping[int, StudentGrade]


@dataclass
class ColumnUpdate:
    values: dict[int, str] = field(default_factory=dict)  # to upload, by row
    messages: list[str] = field(default_factory=list)


def write_uploads(
    course: Course, gradebook: Gradebook, grades: CourseGrades, settings: Settings
) -> list[str]:
    """Write an upload for each stored worksheet and gradebook. Returns messages to print."""
    history_file = course.private / HISTORY_FILE_NAME
    history = json.loads(history_file.read_bytes()) if history_file.is_file() else {}
    registry, messages = load_registry(gradebook), []
    for lab, lab_grades in grades.items():
        path = course.rosters / get_roster_file_name(MOODLE, lab)
        if path.is_file() and isinstance(worksheet := read_roster(path), Worksheet):
            by_row = _match_rows(worksheet, lab, lab_grades, registry)
            messages += _write_worksheet(course, lab, worksheet, by_row, history)
            messages += _write_feedback_zip(course, gradebook, lab, worksheet, by_row)
            messages += _list_unlisted(lab_grades, by_row, "worksheet")
    if any(message.startswith("To upload") for message in messages):
        messages += MOODLE_STEPS
    path = course.rosters / get_roster_file_name(CANVAS)
    if path.is_file() and isinstance(export := read_roster(path), GradebookExport):
        if time.time() - path.stat().st_mtime < MAX_EXPORT_AGE_HOURS * 3600:
            messages += _write_gradebook(course, export, grades, registry, settings, history)
        else:
            (course.upload / "canvas.csv").unlink(missing_ok=True)
            messages.append(
                f"The Canvas gradebook export is over {MAX_EXPORT_AGE_HOURS} hours old, so an upload "
                "could undo later changes. To get one, export it again and run: mdalab grade "
                f'--roster EXPORT.csv --course "{course.root}"'
            )
    if history:
        course.write_file(history_file, json.dumps(history))
    return messages


def compute_update(
    roster: Roster, column: int, maximum: float, grades: GradesByRow, history: History
) -> ColumnUpdate:
    """Decide which cells of `column` to upload, and add their values to `history`.

    A cell is replaced only if it is empty or holds a value from an earlier upload file.
    """
    update, kept, replaced = ColumnUpdate(), [], []
    lock_column = roster.table.find_column("grade can be changed")
    for row, grade in grades.items():
        if grade.total is None:
            continue
        proportion = grade.total / grade.maximum if grade.maximum else 0
        if roster.kind == MOODLE:  # which skips a grade above the maximum
            proportion = min(proportion, 1)
        value, cell = f"{proportion * maximum:.2f}", roster.table.get_cell(row, column)
        lms_value = cell if (number := parse_number(cell)) is None else f"{number:.2f}"
        person = roster.people[row]
        values = history.setdefault(
            f"{roster.kind}/{grade.lab}/{person.moodle_id or person.canvas_id}", []
        )
        if lms_value in values:  # the earlier values can only return through a person
            del values[: values.index(lms_value)]
        is_locked = roster.table.get_cell(row, lock_column) == "No"
        if lms_value != value:
            if is_locked or (cell and lms_value not in values):
                kept.append(f"{grade.student} ({cell or 'locked'}, here {value})")
                continue
            update.values[row] = value
            replaced += [f"{grade.student} ({cell} -> {value})"] if cell else []
        values[:] = [*(each for each in values if each != value), value]
    lab, lms = next((grade.lab for grade in grades.values()), ""), roster.kind.title()
    if replaced:
        update.messages.append(
            f"{lab}: the upload changes an earlier one for {format_names(replaced)}"
        )
    if kept:
        update.messages.append(
            f"{lab}: not in the upload, because {lms} has a value that mdalab did not write: "
            f"{format_names(kept)} To use mdalab's, enter it in {lms}."
        )
    return update


def _write_worksheet(
    course: Course, lab: str, worksheet: Worksheet, grades: GradesByRow, history: History
) -> list[str]:
    """Omit the comment columns, which Moodle would also import."""
    table = worksheet.table
    maximum = table.get_cell(next(iter(worksheet.people)), worksheet.maximum_column)
    update = compute_update(
        worksheet, worksheet.grade_column, parse_number(maximum) or 0, grades, history
    )
    columns = [*worksheet.identity_columns, worksheet.grade_column, worksheet.maximum_column]
    columns = sorted([*columns, *filter(None, [worksheet.graded_column])])
    rows = [[table.rows[table.header_index][column].strip() for column in columns]]
    for row, value in update.values.items():
        cells = {column: escape_formulas(table.get_cell(row, column)) for column in columns}
        cells[worksheet.grade_column] = value.replace(".", ",") if "," in maximum else value
        if worksheet.graded_column:
            cells[worksheet.graded_column] = _format_time(
                table.get_cell(row, worksheet.graded_column)
            )
        rows.append(list(cells.values()))
    messages = _write_table(course, course.upload / f"{lab}-moodle.csv", rows, len(update.values))
    if zeros := [grades[row].student for row, value in update.values.items() if not float(value)]:
        messages.append(
            f"{lab}: recent Moodle versions ignore a 0 in a worksheet. After the upload, check "
            f"and if need be enter the 0 of {format_names(zeros)}"
        )
    return messages + update.messages


def _format_time(text: str) -> str:
    """Moodle reads only English dates, and skips a graded row whose date it cannot read."""
    with suppress(ValueError):
        if text.strip("-"):
            return f"{parse_time(text):%Y-%m-%d %H:%M}"
    return text if text == "-" else escape_formulas(text)


def _write_feedback_zip(
    course: Course, gradebook: Gradebook, lab: str, worksheet: Worksheet, grades: GradesByRow
) -> list[str]:
    """For a team assignment, Moodle reads the number in a directory's name as a group id."""
    records = gradebook.submissions.load_by_student(lab)
    has_teams = worksheet.group_column is not None or any(
        r.moodle_group_id for r in records.values()
    )
    pages: dict[str, Path] = {}
    for row, grade in grades.items():
        if not (record := records.get(grade.student)) or grade.status == PENDING:
            continue
        person = worksheet.people[row]
        name, number = (
            (record.team, record.moodle_group_id) if has_teams else (person.name, person.moodle_id)
        )
        directory = f"{sanitize_name(name).replace('_', ' ')}_{number}_assignsubmission_file_"
        for file_name, path in list_files(course.feedback / grade.student / lab).items():
            if number and file_name.endswith(".html"):
                pages.setdefault(f"{directory}/{file_name}", path)
    zip_path = course.upload / f"{lab}-moodle-feedback.zip"
    if not pages:
        zip_path.unlink(missing_ok=True)
        return []
    temporary_file = course.write_temporary_file(b"")
    with zipfile.ZipFile(temporary_file, "w") as archive:
        for name, path in pages.items():
            archive.write(path, name)
    move_path(temporary_file, zip_path)
    return [f"Feedback to upload, with {format_count(len(pages), 'page')}: {zip_path}"]


def _write_gradebook(
    course: Course,
    export: GradebookExport,
    grades: CourseGrades,
    registry: StudentRegistry,
    settings: Settings,
    history: History,
) -> list[str]:
    """Canvas posts every cell that differs from its current grade, so omit all that we can."""
    columns = {
        lab: find_lab_column(export, lab, settings.get_lab(lab).canvas_column) for lab in grades
    }
    values: dict[int, dict[int, str]] = {}  # by column, then by row
    messages = []
    for lab, column in columns.items():
        if column is None or list(columns.values()).count(column) > 1:
            messages.append(
                f"Which Canvas column is {lab}? Set canvas_column in [labs.{lab}] of "
                f"mdalab.toml to one of: {', '.join(export.titles.values())}."
            )
        elif maximum := export.get_points_possible(column):
            by_row = _match_rows(export, lab, grades[lab], registry)
            update = compute_update(export, column, maximum, by_row, history)
            values |= {column: update.values} if update.values else {}
            messages += update.messages + _list_unlisted(grades[lab], by_row, "Canvas gradebook")
        else:
            messages.append(f"The export has no Points Possible for {lab}. Set them in Canvas.")

    table = export.table
    section_column = table.find_column("section", default=min(export.titles, default=0) - 1) or 0
    identity_columns = range(section_column + 1)  # Canvas requires all of these, in this order
    rows = [[table.headings[column] for column in (*identity_columns, *values)]]
    for row in sorted({row for column_values in values.values() for row in column_values}):
        cells = [escape_formulas(table.get_cell(row, column)) for column in identity_columns]
        rows.append(cells + [values[c].get(row, table.get_cell(row, c)) for c in values])
    grade_count = sum(map(len, values.values()))
    messages += _write_table(course, course.upload / "canvas.csv", rows, grade_count)
    if grade_count:
        messages.append("In Canvas's gradebook, choose Import. If anyone has edited these columns")
        messages.append("since your export, first grade again with a new export as --roster.")
    return messages


def _match_rows(
    roster: Roster, lab: str, grades: Mapping[str, StudentGrade], registry: StudentRegistry
) -> GradesByRow:
    students = {row: registry.find_by_lms_id(person, lab) for row, person in roster.people.items()}
    return {
        row: grades[student] for row, student in students.items() if student and student in grades
    }


def _list_unlisted(
    grades: Mapping[str, StudentGrade], by_row: GradesByRow, roster_name: str
) -> list[str]:
    listed = {grade.student for grade in by_row.values()}
    unlisted = [
        student for student, grade in grades.items() if grade.scores and student not in listed
    ]
    message = f"Not in the {roster_name}, so not in the upload: {format_names(unlisted)}"
    return [message] if unlisted else []


def _write_table(course: Course, path: Path, rows: list[list[str]], grade_count: int) -> list[str]:
    """Write comma-separated UTF-8, the default of both platforms. An empty upload is removed."""
    if not grade_count:
        path.unlink(missing_ok=True)
        return []
    course.write_file(path, format_csv(rows))
    return [f"To upload, with {format_count(grade_count, 'final grade')}: {path}"]
