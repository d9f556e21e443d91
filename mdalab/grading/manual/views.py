"""The HTML fragments of the grading page. Each takes the query parameters of a GET request."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from mdalab.files import list_files
from mdalab.grading.course.directory import Course
from mdalab.grading.manual.questions import Question, QuestionCatalog, format_question_id
from mdalab.grading.manual.saving import MAX_COMMENT_CHARACTERS, normalize_grade
from mdalab.grading.pipeline import compute_grades
from mdalab.grading.reports.html import load_template
from mdalab.grading.reports.sections import find_title, read_executed_notebook
from mdalab.grading.scoring.student_grade import StudentGrade
from mdalab.grading.storage.gradebook import Gradebook, open_gradebook
from mdalab.grading.storage.manual_grades import AnswerRecord
from mdalab.grading.storage.reviews import compute_review_digest
from mdalab.grading.storage.runs import RunRecord
from mdalab.grading.storage.submissions import SubmissionRecord
from mdalab.notebooks.images import embed_images
from mdalab.notebooks.master import Master

TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")

type Query = Mapping[str, str]


@dataclass(frozen=True)
class ReviewItem:
    grade: StudentGrade
    digest: str
    files: list[str]
    is_accepted: bool
    has_flag: bool  # accepting it would clear a hold or a flag
    has_unknown_time: bool  # its late penalty cannot be computed


class GradingViews:
    def __init__(self, course: Course, catalog: QuestionCatalog) -> None:
        self._course, self._catalog = course, catalog
        self.renderers: dict[str, Callable[[Query], str]] = {
            "questions": self.render_questions,
            "question": self.render_question,
            "students": self.render_students,
            "notebook": self.render_notebook,
            "review": self.render_review_queue,
        }

    def render_questions(self, query: Query) -> str:
        labs: dict[str, list[tuple[Question, int, int]]] = {}
        questions = self._catalog.list_manual()
        with open_gradebook(self._course) as gradebook:
            for question in questions:
                if answers := question.load_answers(gradebook):
                    graded_count = sum(answer.score is not None for answer in answers)
                    rows = labs.setdefault(question.master.lab, [])
                    rows.append((question, graded_count, len(answers)))
        return render_template("questions.html", labs=labs, find_title=find_title)

    def render_question(self, query: Query) -> str:
        question = self._catalog.load()[query["id"]]
        with open_gradebook(self._course) as gradebook:
            shared_cells = gradebook.manual_grades.list_shared_rubrics(question.master.lab)
        is_shared = (question.master.name, question.name) in shared_cells
        return render_template("question.html", question=question, is_shared=is_shared)

    def render_students(self, query: Query) -> str:
        return render_template("students.html", labs=compute_grades(self._course))

    def render_notebook(self, query: Query) -> str:
        """A whole submission, selected by `student` and `lab`, or anonymously by `answer`."""
        questions = self._catalog.load()
        with open_gradebook(self._course) as gradebook:
            student, lab = _find_submission(gradebook, query)
            answers = gradebook.manual_grades.load_answers(student=student, lab=lab)
            runs = gradebook.runs.load_by_notebook(student, lab)
        editors: dict[Master, dict[str, tuple[Question, dict[str, Any]]]] = {}
        for answer in answers:
            if question := questions.get(format_question_id(lab, answer.notebook, answer.cell)):
                editor = question, serialize_answer(question, answer)
                editors.setdefault(question.master, {})[answer.cell] = editor
        notebooks = []
        for master in sorted(editors, key=lambda master: master.name):
            notebook = read_executed_notebook(self._course, student, master)
            cells = embed_images(notebook, master.files)[0]["cells"]
            notebooks.append((master, cells, editors[master], runs.get(master.name, RunRecord())))
        return render_template(
            "notebook.html",
            student=query.get("student"),
            lab=lab,
            query=query,
            files=list(self._list_submitted_files(student, lab)),
            notebooks=notebooks,
        )

    def render_review_queue(self, query: Query) -> str:
        items = []
        with open_gradebook(self._course) as gradebook:
            for lab, grades in compute_grades(self._course).items():
                accepted_digests = gradebook.reviews.load_accepted_digests(lab)
                items += [
                    self._load_review_item(gradebook, grade, accepted_digests.get(student))
                    for student, grade in grades.items()
                    if grade.needs_review or student in accepted_digests
                ]
            skipped_files = gradebook.submissions.load_skipped_files()
        return render_template(
            "review.html", items=items, skipped_files=skipped_files, course=self._course
        )

    def find_submitted_file(self, query: Query) -> Path:
        with open_gradebook(self._course) as gradebook:
            student, lab = _find_submission(gradebook, query)
        return self._list_submitted_files(student, lab)[query["name"]]

    def _list_submitted_files(self, student: str, lab: str) -> dict[str, Path]:
        return list_files(self._course.submitted / student / lab)

    def _load_review_item(
        self, gradebook: Gradebook, grade: StudentGrade, accepted_digest: str | None
    ) -> ReviewItem:
        submission = gradebook.submissions.load(grade.student, grade.lab) or SubmissionRecord()
        runs = gradebook.runs.load_by_notebook(grade.student, grade.lab)
        digest = compute_review_digest(submission, runs)
        flags = [
            submission.holds,
            submission.needs_review,
            *(r.needs_review for r in runs.values()),
        ]
        warning = submission.time_warning
        return ReviewItem(
            grade,
            digest,
            list(self._list_submitted_files(grade.student, grade.lab)),
            is_accepted=digest == accepted_digest,
            has_flag=bool(grade.scores) and any(flags) and digest != accepted_digest,
            has_unknown_time=bool(warning) and any(warning in note for note in grade.notes),
        )


def render_template(name: str, **context: object) -> str:
    template = load_template(name, TEMPLATE_DIRECTORY)
    return template.render(max_comment_characters=MAX_COMMENT_CHARACTERS, **context)


def serialize_answer(question: Question, answer: AnswerRecord) -> dict[str, Any]:
    """The state that the page's editor needs."""
    return {
        "id": answer.id,
        "label": f"{question.section.title} ({answer.lab})",
        "version": question.compute_version(answer),
        "maxScore": question.cell.points,
        "autoScore": answer.auto_score,
        "extraCredit": answer.extra_credit,
        "grade": asdict(normalize_grade(question, answer.grade)),
    }


def _find_submission(gradebook: Gradebook, query: Query) -> tuple[str, str]:
    """The student and the lab that `query` selects. Raises LookupError if there is none."""
    if "answer" in query:
        submission_id = query["answer"].partition(":")[0]
        answer = gradebook.manual_grades.load_answers(submission_id=submission_id)[0]
        return answer.student, answer.lab
    student, lab = query["student"], query["lab"]
    if not (
        gradebook.submissions.load(student, lab)
        or gradebook.manual_grades.load_answers(student=student, lab=lab)
    ):
        raise LookupError(f"{student} has no submission for {lab}")
    return student, lab
