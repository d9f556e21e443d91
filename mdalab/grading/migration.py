"""Take over a course that mdalab 0.1.0 or nbgrader graded, without changing its grades."""

import csv
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from mdalab.grading.course.directory import Course
from mdalab.grading.course.fingerprint import compute_master_fingerprint
from mdalab.grading.course.masters import Labs
from mdalab.grading.reports.formatting import escape_formulas
from mdalab.grading.scheduling import digest_submission, find_notebook, list_supporting_files
from mdalab.grading.scoring.changes import build_history_entry, digest_grade_inputs
from mdalab.grading.scoring.student_grade import compute_student_grade
from mdalab.grading.storage.answer_digests import compute_answer_digests
from mdalab.grading.storage.gradebook import Gradebook
from mdalab.grading.storage.runs import MASTER, SUBMISSION, RunRecord
from mdalab.notebooks.master import Master
from mdalab.notebooks.reading import UnreadableNotebookError, read_notebook
from mdalab.notebooks.repair import repair_notebook
from mdalab.notebooks.types import Notebook

_OUTDATED_DIGEST = "outdated"  # equals no digest, so the notebook runs again

type PublishedGrades = dict[tuple[str, str], tuple[str, float | None]]


def migrate_labs(course: Course, gradebook: Gradebook, labs: Labs) -> None:
    """Migrate each lab of the gradebook that this version has not graded. Call it first."""
    migrated = gradebook.history.list_labs()
    for lab, masters in labs.items():
        if lab in migrated or not gradebook.assignments.is_registered(lab):
            continue
        if not any(run.input_digests for run in gradebook.runs.load_all(lab)):
            for master in masters:
                _add_input_digests(course, gradebook, master)
            _start_history(gradebook, masters, _read_published_grades(course.grades))


def _add_input_digests(course: Course, gradebook: Gradebook, master: Master) -> None:
    """0.1.0 hashed a run's inputs together with its own code, so its digest cannot be compared.

    Instead, today's inputs are compared with what the run stored.
    """
    master_digest = compute_master_fingerprint(master)
    has_same_tests = gradebook.assignments.has_same_tests(master)
    for student, submission in gradebook.submissions.load_by_student(master.lab).items():
        run = gradebook.runs.load_by_notebook(student, master.lab).get(master.name)
        if run:
            path = find_notebook(course, student, master, submission)
            autograded = course.get_autograded_path(student, master.lab, master.name)
            changed = _find_changed_inputs(run, master, path, autograded)
            digests = {
                SUBMISSION: digest_submission(path, submission, master.options),
                MASTER: master_digest if has_same_tests else _OUTDATED_DIGEST,
            }
            run.input_digests = digests | dict.fromkeys(changed, _OUTDATED_DIGEST)
            if path and not run.error:
                run.answer_digests |= _digest_linked_images(run, master, path)
            gradebook.runs.save(student, master.lab, master.name, run)


def _find_changed_inputs(
    run: RunRecord, master: Master, submitted_path: Path | None, autograded_path: Path
) -> set[str]:
    submitted, autograded = map(_read_if_possible, (submitted_path, autograded_path))
    if run.error:
        return {SUBMISSION} if submitted else set()
    if submitted is None:
        return {SUBMISSION} if autograded else set()
    repaired = repair_notebook(submitted, master).notebook
    digests = compute_answer_digests(repaired, master, {})
    points = {grade_id: score.max_points for grade_id, score in run.scores.items()}

    changed = set()
    if digests.keys() != run.answer_digests.keys():
        changed.add(MASTER)
    if points != {cell.grade_id: cell.points for cell in master.tests}:
        changed.add(MASTER)
    if any(run.answer_digests.get(name, digest) != digest for name, digest in digests.items()):
        changed.add(SUBMISSION)
    if autograded and not changed and _list_code(repaired) != _list_code(autograded):
        provided_ids = {cell.id for cell in master.cells if not cell.is_answer}
        student_code = [_list_code(each, provided_ids) for each in (repaired, autograded)]
        changed.add(MASTER if student_code[0] == student_code[1] else SUBMISSION)
    return changed


def _digest_linked_images(run: RunRecord, master: Master, path: Path) -> dict[str, str]:
    """The current digest of each unchanged answer. 0.1.0 did not hash the images that it links to."""
    files = list_supporting_files(path, master.options)
    if not (files and (notebook := _read_if_possible(path))):
        return {}
    repaired = repair_notebook(notebook, master).notebook
    old, new = (compute_answer_digests(repaired, master, each) for each in ({}, files))
    return {name: new[name] for name in old if run.answer_digests.get(name) == old[name]}


def _read_if_possible(path: Path | None) -> Notebook | None:
    with suppress(FileNotFoundError, UnreadableNotebookError):
        return read_notebook(path.read_bytes()) if path else None
    return None


def _list_code(notebook: Notebook, excluded_ids: Collection[str] = ()) -> list[str]:
    """The words of the code cells. Whitespace is ignored, as versions differ in it."""
    cells = (cell for cell in notebook["cells"] if cell["id"] not in excluded_ids)
    return [
        word for cell in cells if cell["cell_type"] == "code" for word in cell["source"].split()
    ]


def _start_history(gradebook: Gradebook, masters: list[Master], published: PublishedGrades) -> None:
    """Record the existing grades, so that the first change to each is reported too."""
    lab = masters[0].lab
    for student in gradebook.students.list_ids():
        runs = gradebook.runs.load_by_notebook(student, lab)
        cell_grades = gradebook.grades.load_by_cell(student, lab)
        submission = gradebook.submissions.load(student, lab) if runs else None
        grade = compute_student_grade(student, masters, submission, runs, cell_grades)
        grade = replace(grade, penalty=gradebook.penalties.load_penalty(student, lab))
        inputs = digest_grade_inputs(grade, submission, runs, cell_grades)
        if grade.penalty:  # its percentage was not stored
            inputs.pop("penalty", None)
        if entry := build_history_entry(grade, inputs, None):
            key = escape_formulas(student), escape_formulas(lab)
            status, total = published.get(key, (entry.status, entry.total))
            cause = "graded before this history began"
            gradebook.history.append(replace(entry, status=status, total=total, cause=cause))


def _read_published_grades(path: Path) -> PublishedGrades:
    """The status and total in grades.csv, by student and lab. Empty unless mdalab wrote the file."""
    with (
        suppress(FileNotFoundError, KeyError, ValueError, csv.Error),
        path.open(encoding="utf-8-sig", newline="") as file,
    ):
        return {
            (row["student"], row["lab"]): (
                row["status"],
                float(row["total"]) if row["total"] else None,
            )
            for row in csv.DictReader(file)
        }
    return {}
