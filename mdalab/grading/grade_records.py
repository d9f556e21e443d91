"""Connect storage to scoring: load each student's records, and store what follows from them."""

from collections.abc import Mapping
from dataclasses import dataclass

from mdalab.grading.course.settings import Settings
from mdalab.grading.scoring.changes import (
    build_history_entry,
    build_removal_entries,
    digest_grade_inputs,
)
from mdalab.grading.scoring.policy import LabPolicy, StudentFinder, apply_policy, build_policy
from mdalab.grading.scoring.student_grade import EXCUSED, StudentGrade, compute_student_grade
from mdalab.grading.storage.gradebook import Gradebook
from mdalab.grading.storage.submissions import SubmissionRecord
from mdalab.notebooks.master import Master


@dataclass(frozen=True)
class ScoredLab:
    policy: LabPolicy
    grades: dict[str, StudentGrade]  # by student
    inputs: dict[str, dict[str, str]]  # by student: digests of what the grade depends on


def score_lab(
    gradebook: Gradebook, settings: Settings, masters: list[Master], find_students: StudentFinder
) -> ScoredLab:
    """Every student's grade in the lab of `masters`. The gradebook is only read."""
    lab = masters[0].lab
    policy = build_policy(settings, lab, gradebook.assignments.load_due_date(lab), find_students)
    scored = ScoredLab(policy, {}, {})
    for student in gradebook.students.list_ids():
        submission = gradebook.submissions.load(student, lab)
        runs = gradebook.runs.load_by_notebook(student, lab)
        submission, runs = gradebook.reviews.apply_decision(student, lab, submission, runs)
        cell_grades = gradebook.grades.load_by_cell(student, lab)
        lateness = gradebook.penalties.load_nbgrader_lateness(student, lab)

        grade = compute_student_grade(student, masters, submission, runs, cell_grades)
        grade = apply_policy(grade, submission or SubmissionRecord(), lateness, policy)
        scored.grades[student] = grade
        scored.inputs[student] = digest_grade_inputs(grade, submission, runs, cell_grades)
    return scored


def record_grades(gradebook: Gradebook, scored_labs: Mapping[str, ScoredLab]) -> None:
    """Store each late penalty for nbgrader, and add each changed grade to the history."""
    history = gradebook.history.load_all()
    for lab, scored in scored_labs.items():
        latest = {entry.student: entry for entry in history if entry.lab == lab}
        for student, grade in scored.grades.items():
            if grade.scores and grade.status != EXCUSED:
                gradebook.penalties.save(student, lab, grade.submitted_at, grade.penalty)
            inputs, previous = scored.inputs[student], latest.pop(student, None)
            if entry := build_history_entry(grade, inputs, previous):
                gradebook.history.append(entry)
            elif previous and previous.inputs != inputs:
                gradebook.history.update_inputs(student, lab, inputs)
        for entry in build_removal_entries(latest.values()):
            gradebook.history.append(entry)
