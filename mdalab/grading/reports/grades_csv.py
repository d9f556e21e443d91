"""grades.csv: one row for each student and lab."""

from mdalab.grading.course.directory import Course
from mdalab.grading.reports.formatting import escape_formulas, format_csv, format_points
from mdalab.grading.scoring.student_grade import CourseGrades, StudentGrade

COLUMNS = "student lab auto_score auto_max manual_score manual_max late_penalty total status notes"


def write_grades_csv(course: Course, grades: CourseGrades) -> None:
    rows = [_format_row(grade) for lab in grades.values() for grade in lab.values()]
    text = format_csv([COLUMNS.split(), *rows])
    # Excel reads a file as UTF-8 only if it begins with a byte-order mark.
    course.write_file(course.grades, text.encode("utf-8-sig", "replace"))


def _format_row(grade: StudentGrade) -> list[str]:
    penalty = None if grade.total is None else grade.penalty
    points = grade.auto_points, grade.auto_max, grade.manual_points, grade.manual_max
    return [
        *map(escape_formulas, (grade.student, grade.lab)),
        *map(format_points, (*points, penalty, grade.total)),
        grade.status,
        escape_formulas(" ".join(grade.notes)),
    ]
