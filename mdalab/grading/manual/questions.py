"""The graded cells of a course's masters, with their rubrics and model answers."""

import threading
from dataclasses import dataclass
from functools import cached_property

from mdalab.files import compute_digest
from mdalab.grading.course.directory import Course
from mdalab.grading.course.masters import load_labs
from mdalab.grading.pipeline import open_course
from mdalab.grading.reports.rubric import Rubric, parse_rubric
from mdalab.grading.reports.sections import Section, list_sections
from mdalab.grading.scoring.student_grade import EXCUSED, UNREADABLE
from mdalab.grading.storage.answer_digests import group_cells_by_answer
from mdalab.grading.storage.gradebook import Gradebook
from mdalab.grading.storage.manual_grades import AnswerRecord
from mdalab.notebooks.master import Master, MasterCell
from mdalab.notebooks.options import DEFAULT_OPTIONS
from mdalab.notebooks.stripping import strip_rubric
from mdalab.notebooks.types import Cell, Notebook


@dataclass(frozen=True)
class Question:
    """A master cell that takes a score or a comment."""

    master: Master
    section: Section
    name: str
    cell: MasterCell

    @cached_property
    def id(self) -> str:
        return format_question_id(self.master.lab, self.master.name, self.name)

    @cached_property
    def rubric(self) -> Rubric:
        return parse_rubric(self.cell.rubric, self.cell.cell_type)

    @cached_property
    def model_answer(self) -> Cell | None:
        if not self.cell.is_answer:
            return None
        delimiters = [
            delimiter
            for options in (self.master.options, DEFAULT_OPTIONS)
            for delimiter in (options.begin_solution_delimeter, options.end_solution_delimeter)
        ]
        lines = strip_rubric(self.cell.source, self.master.options).source.splitlines()
        kept_lines = (line for line in lines if not any(each in line for each in delimiters))
        return {
            "cell_type": self.cell.cell_type,
            "source": "\n".join(kept_lines).strip("\n"),
            "attachments": self.cell.attachments,
        }

    def compute_version(self, answer: AnswerRecord) -> str:
        """A digest that changes when a grade entered earlier would no longer apply."""
        return compute_digest(answer.digest, self.cell.points)

    def load_answers(self, gradebook: Gradebook) -> list[AnswerRecord]:
        """The answers to grade: one for each team, and none that is excused or unreadable."""
        answers = gradebook.manual_grades.load_answers(
            lab=self.master.lab, notebook=self.master.name, cell=self.name
        )
        distinct = {
            (answer.team or answer.id, answer.digest, answer.grade): answer
            for answer in sorted(answers, key=lambda answer: answer.submission_id)
            if answer.status not in (EXCUSED, UNREADABLE)
        }
        return list(distinct.values())

    def select_answer_cells(self, notebook: Notebook) -> list[Cell]:
        """The cells of `notebook` that the grade applies to. For a task, every student cell."""
        groups = group_cells_by_answer(notebook, self.master)
        if self.cell.is_answer:
            return groups.get(self.name, [])
        student_cell_ids = {id(cell) for cells in groups.values() for cell in cells}
        return [cell for cell in notebook["cells"] if id(cell) in student_cell_ids]


class QuestionCatalog:
    """The questions of a course. They are reloaded when a master changes."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._lock = threading.Lock()
        self._modification_times: dict[str, int] | None = None
        self._questions: dict[str, Question] = {}

    def load(self) -> dict[str, Question]:
        with self._lock:
            paths = self._course.source.glob("*/*.ipynb")
            modification_times = {str(path): path.stat().st_mtime_ns for path in paths}
            if modification_times != self._modification_times:
                # Grades out of a question's old points must be reopened before any is entered.
                with open_course(self._course):
                    labs = load_labs(self._course)
                self._questions = {
                    question.id: question
                    for masters in labs.values()
                    for master in masters
                    for question in _list_questions(master)
                }
                self._modification_times = modification_times
            return self._questions

    def list_manual(self) -> list[Question]:
        return [question for question in self.load().values() if question.cell.is_manual]

    def find(self, answer: AnswerRecord) -> Question | None:
        return self.load().get(format_question_id(answer.lab, answer.notebook, answer.cell))


def format_question_id(lab: str, notebook: str, cell: str) -> str:
    return f"{lab}/{notebook}/{cell}"


def _list_questions(master: Master) -> list[Question]:
    cells = {cell.grade_id: cell for cell in master.cells}
    return [
        Question(master, section, name, cells[name])
        for section in list_sections(master)
        for name in section.cell_names
        if name
    ]
