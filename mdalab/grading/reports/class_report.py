"""One page for the instructor: the distribution of grades, the mistakes and what needs review."""

import statistics
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import quote

from mdalab.grading.course.directory import Course
from mdalab.grading.reports.html import load_template
from mdalab.grading.reports.sections import find_title, list_sections
from mdalab.grading.reports.similar_work import build_similar_work
from mdalab.grading.scoring.student_grade import (
    EXCUSED,
    PENDING,
    CourseGrades,
    QuestionScore,
    StudentGrade,
)
from mdalab.grading.storage.gradebook import Gradebook
from mdalab.notebooks.master import Master

BIN_COUNT = 10


@dataclass(frozen=True)
class QuestionSummary:
    title: str
    is_auto: bool
    rate: float | None  # the pass rate of a test, or the mean proportion of a written question
    students: dict[str, list[str]]  # by outcome


@dataclass(frozen=True)
class MistakeSummary:
    question: str
    name: str
    message: str
    students: list[str]


class LabReport:
    def __init__(
        self,
        course: Course,
        gradebook: Gradebook,
        masters: list[Master],
        grades: Mapping[str, StudentGrade],
    ) -> None:
        self._gradebook, self._masters = gradebook, masters
        self.lab, self.grades = masters[0].lab, list(grades.values())
        self.title = find_title(masters[0]) if len(masters) == 1 else self.lab
        self.scored = [grade for grade in self.grades if grade.scores and grade.status != EXCUSED]
        # Until every written answer is graded, only the auto-graded part is comparable.
        self.is_final = not self.list_students(PENDING)
        self._points = {
            grade.student: (grade.total if self.is_final else grade.auto_points) or 0
            for grade in self.scored
        }
        self.maximum = self.grades[0].maximum if self.is_final else self.grades[0].auto_max
        self.median = statistics.median(self._points.values()) if self._points else None
        self.similar_work = build_similar_work(course, gradebook, masters, grades)
        self.feedback_urls = {
            student: quote(f"feedback/{student}/{self.lab}/{masters[0].name}.html")
            for student in gradebook.submissions.load_by_student(self.lab)
        }

    def list_students(self, status: str) -> list[str]:
        return [grade.student for grade in self.grades if grade.status == status]

    def build_histogram(self) -> list[list[str]]:
        """The students in each tenth of the maximum."""
        bins: list[list[str]] = [[] for _ in range(BIN_COUNT)]
        for student, points in self._points.items():
            index = int(BIN_COUNT * points / (self.maximum or 1))
            bins[max(0, min(BIN_COUNT - 1, index))].append(student)
        return bins

    def summarize_questions(self) -> list[QuestionSummary]:
        summaries = []
        for scores in zip(*(grade.scores for grade in self.scored), strict=True):
            first = scores[0]
            students = defaultdict(list)
            for grade, score in zip(self.scored, scores, strict=True):
                students[_classify_outcome(score)].append(grade.student)
            proportions = [
                s.points >= s.maximum if s.is_auto else s.points / (s.maximum or 1)
                for s in scores
                if s.points is not None
            ]
            rate = statistics.fmean(proportions) if proportions else None
            summaries.append(
                QuestionSummary(self._format_title(first), first.is_auto, rate, dict(students))
            )
        return summaries

    def summarize_mistakes(self) -> list[MistakeSummary]:
        """Every known mistake that a student made, the most frequent first."""
        summaries: dict[tuple[str, str, str], MistakeSummary] = {}
        for grade in self.scored:
            for score in grade.scores:
                if score.mistake:
                    key = score.notebook, score.cell, score.mistake
                    if key not in summaries:
                        runs = self._gradebook.runs.load_by_notebook(grade.student, self.lab)
                        message = runs[score.notebook].scores[score.cell].message
                        name = score.mistake.replace("_", " ").strip()
                        summaries[key] = MistakeSummary(
                            self._format_title(score), name, message, []
                        )
                    summaries[key].students.append(grade.student)
        return sorted(summaries.values(), key=lambda summary: -len(summary.students))

    def _format_title(self, score: QuestionScore) -> str:
        master = next(master for master in self._masters if master.name == score.notebook)
        section = next(each for each in list_sections(master) if score.cell in each.cell_names)
        score_count = sum(
            other.notebook == score.notebook and other.cell in section.cell_names
            for other in self.scored[0].scores
        )
        return section.title if score_count == 1 else f"{section.title} · {score.name}"


def write_class_report(
    course: Course, gradebook: Gradebook, labs: Mapping[str, list[Master]], grades: CourseGrades
) -> None:
    reports = [
        LabReport(course, gradebook, labs[lab], lab_grades) for lab, lab_grades in grades.items()
    ]
    page = load_template("class_report.html").render(
        course_directory=course.root,
        reports=reports[::-1],
        skipped_files=gradebook.submissions.load_skipped_files(),
    )
    course.write_file(course.report, "<!doctype html>" + page)


def _classify_outcome(score: QuestionScore) -> str:
    if score.points is None:
        return "ungraded"
    if score.points >= score.maximum:
        return "full"
    return "lower" if score.answered else "unanswered"
