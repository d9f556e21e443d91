"""A page for each notebook: the scores, the student's answers, the diagnosis and the comments.

It is built from the stored notebook and the master as released. A rubric appears only for the
questions that the instructor selected on the grading page.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from mdalab.files import compute_digest, list_files
from mdalab.grading.course.directory import Course
from mdalab.grading.reports.html import load_template
from mdalab.grading.reports.rubric import RubricItem, parse_rubric
from mdalab.grading.reports.sections import (
    Section,
    find_title,
    list_figures,
    list_sections,
    read_executed_notebook,
)
from mdalab.grading.scoring.student_grade import QuestionScore, StudentGrade
from mdalab.grading.storage.answer_digests import group_cells_by_answer
from mdalab.grading.storage.gradebook import Gradebook
from mdalab.grading.storage.grades import CellKey
from mdalab.grading.storage.runs import RunRecord
from mdalab.notebooks.master import Master
from mdalab.notebooks.types import Cell, Notebook

type GradedRubric = list[tuple[RubricItem, bool | None]]  # None if the score was typed


@dataclass(frozen=True)
class GradedSection:
    """One question, with a student's answer and its grade."""

    section: Section
    figures: list[dict[str, Any]]
    answer_cells: list[Cell]
    scores: list[QuestionScore]
    comment: str
    rubric: GradedRubric

    @property
    def maximum(self) -> float:
        return sum(score.maximum for score in self.scores)

    @property
    def points(self) -> float:
        return sum(score.points or 0 for score in self.scores)

    @property
    def state(self) -> str:
        if any(score.points is None for score in self.scores):
            return "pending"
        return "full" if self.points >= self.maximum else "part" if self.points else "none"

    @property
    def is_collapsed(self) -> bool:
        """Only an automatic full score with no comment or figure is collapsed."""
        is_automatic = all(score.is_auto and not score.overridden for score in self.scores)
        return self.state == "full" and is_automatic and not (self.comment or self.figures)


def write_feedback(
    course: Course, gradebook: Gradebook, grade: StudentGrade, masters: list[Master]
) -> None:
    student, lab = grade.student, grade.lab
    runs = gradebook.runs.load_by_notebook(student, lab)
    comments = gradebook.manual_grades.load_comments(student, lab)
    for master in masters:
        run = runs.get(master.name, RunRecord())
        rubrics = _load_shared_rubrics(gradebook, student, master)
        path = course.feedback / student / lab / f"{master.name}.html"
        digest = compute_digest(_compute_code_digest(), grade, run, comments, rubrics)
        header = f"<!doctype html><!-- mdalab 1 {digest} -->"
        if _starts_with(path, header):
            continue
        sections = []
        if grade.scores:
            notebook: Notebook = {"cells": []}
            if run.fingerprint:
                notebook = read_executed_notebook(course, student, master)
            sections = _grade_sections(notebook, master, grade, comments, rubrics)
        page = load_template("feedback.html").render(
            grade=grade,
            title=find_title(master) if len(masters) == 1 else f"{lab} · {master.name}",
            sections=sections,
            results=run.scores,
        )
        course.write_file(path, header + page)


def _load_shared_rubrics(
    gradebook: Gradebook, student: str, master: Master
) -> dict[str, GradedRubric]:
    """The rubrics that the instructor chose to show, for the answers that have a manual score."""
    store, rubrics = gradebook.manual_grades, {}
    shared_cells = store.list_shared_rubrics(master.lab)
    for cell in master.cells:
        if cell.grade_id and (master.name, cell.grade_id) in shared_cells:
            items = parse_rubric(cell.rubric, cell.cell_type).items
            for answer in store.load_answers(
                student=student, lab=master.lab, notebook=master.name, cell=cell.grade_id
            ):
                if answer.grade.score is not None:
                    selected = [item for item in items if item.text in answer.grade.items]
                    is_itemized = round(sum(i.points for i in selected), 6) == answer.grade.score
                    rubrics[cell.grade_id] = [
                        (item, item in selected if is_itemized else None) for item in items
                    ]
    return rubrics


def _grade_sections(
    notebook: Notebook,
    master: Master,
    grade: StudentGrade,
    comments: Mapping[CellKey, str],
    rubrics: Mapping[str, GradedRubric],
) -> list[GradedSection]:
    scores = {score.cell: score for score in grade.scores if score.notebook == master.name}
    answers = group_cells_by_answer(notebook, master)
    return [
        GradedSection(
            section,
            list_figures(notebook, section),
            answers.get(section.name, []) if section.name else [],
            [scores[name] for name in section.cell_names if name in scores],
            comments.get((master.name, section.name), ""),
            rubrics.get(section.name, []),
        )
        for section in list_sections(master)
    ]


def _starts_with(path: Path, header: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(header)) == header.encode()


@cache
def _compute_code_digest() -> str:
    """A digest of this package and its templates, so that a change to either rewrites each page."""
    paths = list_files(Path(__file__).parent).values()
    return compute_digest(*(path.read_bytes() for path in paths))
