"""`mdalab grade`: collect, autograde, score, report. Each step processes only what changed."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from mdalab.errors import UserError
from mdalab.files import compute_digest
from mdalab.grading.autograding.runner import Runner
from mdalab.grading.collection.collector import collect_submissions, load_registry
from mdalab.grading.course.directory import Course
from mdalab.grading.course.masters import Labs, load_available_labs, load_labs, sync_masters
from mdalab.grading.course.settings import Settings, read_settings
from mdalab.grading.grade_records import ScoredLab, record_grades, score_lab
from mdalab.grading.migration import migrate_labs
from mdalab.grading.reports import console
from mdalab.grading.reports.collection_summary import print_collection_summary
from mdalab.grading.reports.exchange import copy_exchange_files
from mdalab.grading.reports.formatting import format_count
from mdalab.grading.reports.grade_history import print_changed_grades, write_grade_history
from mdalab.grading.reports.grades_csv import write_grades_csv
from mdalab.grading.reports.uploads import write_uploads
from mdalab.grading.scheduling import find_outdated_notebooks, run_tasks
from mdalab.grading.scoring.changes import (
    pair_entries,
)
from mdalab.grading.scoring.student_grade import (
    CourseGrades,
)
from mdalab.grading.storage.gradebook import Gradebook, open_gradebook
from mdalab.grading.storage.recorder import ResultRecorder


def grade_course(
    submissions: Path | None,
    course_directory: Path,
    *,
    roster: Path | None = None,
    lab: str | None = None,
    regrade: bool = False,
    sandbox: bool = True,
    run_everything: bool = False,
    report: bool = True,
) -> None:
    """Collect `submissions`, if given, and bring the whole course up to date.

    With `regrade`, every notebook runs again, under the installed mdalab's stock masters.
    """
    course = Course(course_directory)
    if submissions is None:
        course.require_graded()
    with open_course(course) as (gradebook, settings, labs):
        if lab is not None and lab not in labs:
            raise UserError(f"There is no lab {lab}. This course has {', '.join(labs)}.")
        # The runner starts its worker in the background, while the submissions are collected.
        with Runner(
            secret_seed=course.seed,
            limits=settings.limits,
            sandbox=sandbox,
            hidden=[path.resolve() for path in (course.root, submissions, roster) if path],
            run_everything=run_everything,
        ) as runner:
            collection = collect_submissions(
                course, gradebook, settings, labs, submissions, roster, lab
            )
            print_collection_summary(collection)
            selected = [name for name in gradebook.submissions.list_labs() if lab in (None, name)]
            options_digest = compute_digest(course.seed, settings.limits, sandbox, run_everything)
            _autograde_labs(course, gradebook, settings, selected, runner, options_digest, regrade)
        if report:
            _score_and_report(course, gradebook, settings)


def update_reports(course: Course, *, quiet: bool = False) -> None:
    """Score and report again, after manual grading. No student's code runs.

    With `quiet`, no results are printed, and changed grades are left for the next call to list.
    """
    with open_course(course) as (gradebook, settings, _):
        _score_and_report(course, gradebook, settings, quiet=quiet)


def compute_grades(course: Course) -> CourseGrades:
    """The current grades. Nothing is locked, stored or printed."""
    labs = load_available_labs(course)
    settings = read_settings(course.settings_file, labs, course.nbgrader_config)
    with open_gradebook(course) as gradebook:
        scored_labs = _score_labs(gradebook, settings, labs)
    return {lab: scored.grades for lab, scored in scored_labs.items()}


@contextmanager
def open_course(course: Course) -> Iterator[tuple[Gradebook, Settings, Labs]]:
    """Lock `course`, migrate it, and reopen the manual grades of questions whose points changed."""
    with course.lock(), open_gradebook(course) as gradebook:
        labs = load_available_labs(course)
        settings = read_settings(course.settings_file, labs, course.nbgrader_config)
        with gradebook.transaction():
            migrate_labs(course, gradebook, course_labs := load_labs(course))
            _update_question_points(gradebook, course_labs, gradebook.runs.list_labs())
        yield gradebook, settings, labs


def _update_question_points(gradebook: Gradebook, labs: Labs, lab_names: list[str]) -> None:
    for lab in lab_names:
        for master in labs.get(lab, []):
            changes = gradebook.question_points.update(master)
            console.print_lines(console.format_points_change(lab, change) for change in changes)


def _autograde_labs(
    course: Course,
    gradebook: Gradebook,
    settings: Settings,
    lab_names: list[str],
    runner: Runner,
    options_digest: str,
    regrade: bool,
) -> None:
    released_labs = [path.name for path in course.release.glob("*/")]
    frozen_labs = [] if regrade else [*gradebook.runs.list_labs(), *released_labs]
    console.print_lines(sync_masters(course, lab_names, frozen_labs))
    labs = load_labs(course)
    with gradebook.transaction():
        _update_question_points(gradebook, labs, lab_names)
        masters = [master for lab in lab_names for master in labs.get(lab, [])]
        registered_masters = [gradebook.assignments.register(master) for master in masters]
    tasks = [
        task
        for registered in registered_masters
        for task in find_outdated_notebooks(course, gradebook, registered, options_digest, regrade)
    ]
    run_tasks(tasks, runner, ResultRecorder(course, gradebook), settings.limits)
    scope = "" if regrade else " (only what is new or changed)"
    print(f"Ran {format_count(len(tasks), 'notebook')}{scope}.")


def _score_and_report(
    course: Course, gradebook: Gradebook, settings: Settings, *, quiet: bool = False
) -> None:
    labs = load_labs(course)
    with gradebook.transaction():  # a consistent view, even while someone is grading
        scored_labs = _score_labs(gradebook, settings, labs)
        record_grades(gradebook, scored_labs)
    grades = {lab: scored.grades for lab, scored in scored_labs.items()}
    upload_messages = _write_reports(course, gradebook, settings, labs, grades)
    changes = list(pair_entries(gradebook.history.load_all()))
    write_grade_history(course, changes)
    if not quiet:
        warnings = _list_warnings(course, gradebook, scored_labs)
        console.print_results(course, grades, warnings + upload_messages)
        print_changed_grades(course, changes)
        gradebook.history.set_all_reported()  # last, so the next run lists a failed run's changes


def _score_labs(gradebook: Gradebook, settings: Settings, labs: Labs) -> dict[str, ScoredLab]:
    find_students = load_registry(gradebook).find_students
    return {
        lab: score_lab(gradebook, settings, labs[lab], find_students)
        for lab in gradebook.submissions.list_labs()
        if lab in labs and gradebook.assignments.is_registered(lab)
    }


def _list_warnings(
    course: Course, gradebook: Gradebook, scored_labs: dict[str, ScoredLab]
) -> list[str]:
    warnings = []
    for lab in gradebook.submissions.list_labs():
        if lab in scored_labs:
            warnings += console.format_policy_warnings(lab, scored_labs[lab].policy)
            warnings += console.format_version_warnings(lab, gradebook.runs.load_all(lab))
        else:
            warnings.append(f"{lab} is skipped: it has no master in {course.source}, or never ran.")
    return warnings


def _write_reports(
    course: Course, gradebook: Gradebook, settings: Settings, labs: Labs, grades: CourseGrades
) -> list[str]:
    """Write every file that follows from `grades`. Returns messages for the instructor."""
    # These are slow to import, and would delay the start of the runner's worker.
    from mdalab.grading.reports.class_report import write_class_report
    from mdalab.grading.reports.feedback import write_feedback

    for lab, lab_grades in grades.items():
        for student in lab_grades.keys() & gradebook.submissions.load_by_student(lab):
            write_feedback(course, gradebook, lab_grades[student], labs[lab])
            copy_exchange_files(course, student, lab)
    write_class_report(course, gradebook, labs, grades)
    write_grades_csv(course, grades)
    return write_uploads(course, gradebook, grades, settings)
