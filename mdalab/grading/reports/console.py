"""Print the results of `mdalab grade` in the terminal."""

from collections import Counter
from collections.abc import Collection, Iterable

from mdalab.grading.course.directory import Course
from mdalab.grading.course.fingerprint import compute_grader_fingerprint, get_grader_version
from mdalab.grading.reports.formatting import format_count, format_names, indent_lines
from mdalab.grading.scoring.policy import LabPolicy
from mdalab.grading.scoring.student_grade import MISSING, UNREADABLE, CourseGrades, StudentGrade
from mdalab.grading.storage.question_points import PointsChange
from mdalab.grading.storage.runs import RunRecord


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:  # a file name could contain terminal control codes
        print("".join(c if c.isprintable() else " " for c in line), flush=True)


def print_results(course: Course, grades: CourseGrades, messages: list[str]) -> None:
    lines = []
    for lab, lab_grades in grades.items():
        lines += ["", *_format_lab_summary(lab, lab_grades.values())]
    lines += ["", f"Class report: {course.report}", f"Grades:       {course.grades}"]
    lines += [f"Feedback:     {course.feedback}", *messages]
    if ungraded := sum(grade.ungraded_count for lab in grades.values() for grade in lab.values()):
        answers = format_count(ungraded, "answer")
        lines.append(f'To grade {answers} by hand: mdalab mark --course "{course.root}"')
    print_lines(lines)


def format_policy_warnings(lab: str, policy: LabPolicy) -> list[str]:
    warnings = [
        f"mdalab.toml names {name!r} under {lab}, but no such student is known."
        for name in policy.unmatched_names
    ]
    if policy.percent_per_day and not policy.due:
        warnings.append(f"{lab} has no `due` in mdalab.toml, so nobody is late.")
    return warnings


def format_points_change(lab: str, change: PointsChange) -> str:
    return (
        f"{lab}: the points of {change.cell} changed from {change.old_points:g} to "
        f"{change.new_points:g}, which reopens {format_count(change.reopened_count, 'manual grade')}."
    )


def format_version_warnings(lab: str, runs: Collection[RunRecord]) -> list[str]:
    """A warning if any of `runs` was made by other code than the installed mdalab."""
    if all(run.fingerprint == compute_grader_fingerprint() for run in runs):
        return []
    counts = Counter(map(_describe_version, runs))
    versions = " and ".join(
        f"{version} ({format_count(count, 'notebook')})"
        for version, count in sorted(counts.items())
    )
    summary = f"{len(counts)} versions of mdalab: " if len(counts) > 1 else "mdalab "
    return [
        f"{lab} was graded under {summary}{versions}. To grade all of it under the installed "
        f"{get_grader_version()}, add --regrade --lab {lab}."
    ]


def _describe_version(run: RunRecord) -> str:
    is_other_build = run.fingerprint != compute_grader_fingerprint()
    if is_other_build and run.version == get_grader_version():
        return f"{run.version} with other code or exercises"
    return run.version


def _format_lab_summary(lab: str, grades: Collection[StudentGrade]) -> list[str]:
    statuses = Counter(grade.status for grade in grades)
    lines = [f"{lab}: " + ", ".join(f"{n} {status}" for status, n in sorted(statuses.items()))]
    if missing := [grade.student for grade in grades if grade.status == MISSING]:
        lines.append(f"  No submission: {format_names(missing)}")
    flagged = [grade for grade in grades if grade.needs_review]
    lines += indent_lines([f"Review {grade.student}: {' '.join(grade.notes)}" for grade in flagged])
    if statuses[UNREADABLE]:
        lines.append(
            "  Ask for each unreadable notebook again, save it as rescued/<student>/<file>"
        )
        lines.append("  with the student's name as in grades.csv, and grade the directory rescued.")
    return lines
