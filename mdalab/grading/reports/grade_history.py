"""Report changed grades: grade_history.csv has all of them, and the terminal has the new ones."""

from collections.abc import Iterable

from mdalab.grading.course.directory import Course
from mdalab.grading.reports.console import print_lines
from mdalab.grading.reports.formatting import escape_formulas, format_csv, format_points
from mdalab.grading.scoring.changes import GradeChange, list_unreported_changes

COLUMNS = "time student lab old_status old_total new_status new_total cause"


def write_grade_history(course: Course, changes: Iterable[GradeChange]) -> None:
    text = format_csv([COLUMNS.split(), *map(_format_row, changes)])
    course.write_file(course.grade_history, text.encode("utf-8-sig", "replace"))


def print_changed_grades(course: Course, changes: Iterable[GradeChange]) -> None:
    """List every unreported change to a grade that has been final. The list is never truncated."""
    if lines := [_format_line(change) for change in list_unreported_changes(changes)]:
        print_lines(["", f"Final grades that changed (see also {course.grade_history}):", *lines])


def _format_row(change: GradeChange) -> list[str]:
    old, new = change.old, change.new
    return [
        new.recorded_at,
        *map(escape_formulas, (new.student, new.lab)),
        *((old.status, format_points(old.total)) if old else ("", "")),
        new.status,
        format_points(new.total),
        escape_formulas(new.cause),
    ]


def _format_line(change: GradeChange) -> str:
    old, new = change.old, change.new
    old_value = format_points(change.last_final_total)
    if old and old.total is None:
        old_value = f"{old.status} (earlier {old_value})"
    new_value = format_points(new.total) or new.status
    return f"  {new.lab}, {new.student}: {old_value} -> {new_value}, because {new.cause}"
