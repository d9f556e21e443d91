"""The JSON operations of the grading page. Each takes the body of a POST request."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from mdalab.grading.course.directory import Course
from mdalab.grading.manual.ordering import AnswerSorter
from mdalab.grading.manual.questions import Question, QuestionCatalog
from mdalab.grading.manual.reservations import Reservations
from mdalab.grading.manual.saving import ConflictError, save_grade
from mdalab.grading.manual.views import render_template, serialize_answer
from mdalab.grading.reports.sections import list_figures, read_executed_notebook
from mdalab.grading.storage.gradebook import Gradebook, open_gradebook
from mdalab.grading.storage.manual_grades import AnswerRecord, ManualGrade
from mdalab.grading.storage.reviews import compute_review_digest
from mdalab.grading.storage.submissions import SubmissionRecord

MAX_OFFERED_COMMENTS = 200

type JsonObject = dict[str, Any]


class GradingApi:
    def __init__(
        self, course: Course, catalog: QuestionCatalog, schedule_update: Callable[[], None]
    ) -> None:
        self._course, self._catalog, self._schedule_update = course, catalog, schedule_update
        self._sorter = AnswerSorter(course)
        self._reservations = Reservations()
        self.operations: dict[str, Callable[[JsonObject], JsonObject | None]] = {
            "reserve": self.reserve_answers,
            "release": lambda request: self._reservations.release(request["client"]),
            "save": self.save_entry,
            "share-rubric": self.share_rubric,
            "review": self.save_review,
        }

    def reserve_answers(self, request: JsonObject) -> JsonObject:
        """Return a tab's current answer, the next ungraded one, and the question's progress."""
        question = self._catalog.load()[request["question"]]
        with open_gradebook(self._course) as gradebook:
            ordered = self._sorter.sort(question, question.load_answers(gradebook))
            answers = {answer.id: answer for answer in ordered}
            ungraded_ids = {answer.id for answer in ordered if answer.score is None}
            reservation = self._reservations.reserve(
                request["client"],
                list(answers),
                ungraded_ids - set(request["unsaved"]),
                request["answer"],
            )
            current, upcoming = (
                self._render_answer(gradebook, question, answers[answer_id], request["showNames"])
                if answer_id
                else None
                for answer_id in (reservation.current_id, reservation.next_id)
            )
        comments = Counter(answer.grade.comment for answer in ordered if answer.grade.comment)
        return {
            "current": current,
            "next": upcoming,
            "scores": [[answer.id, answer.score] for answer in ordered],
            "unavailable": sorted(reservation.unavailable_ids),
            "comments": [text for text, _ in comments.most_common(MAX_OFFERED_COMMENTS)],
        }

    def save_entry(self, request: JsonObject) -> None:
        submission_id, _, cell = request["id"].partition(":")
        with open_gradebook(self._course) as gradebook:
            found = gradebook.manual_grades.load_answers(submission_id=submission_id, cell=cell)
            # This may reload the masters and write, so it precedes the transaction.
            question = self._catalog.find(found[0]) if found else None
            with gradebook.transaction():
                found = gradebook.manual_grades.load_answers(submission_id=submission_id, cell=cell)
                if not (found and question):
                    raise ConflictError("This answer is no longer in the course.")
                save_grade(
                    gradebook,
                    question,
                    found[0],
                    _parse_grade(request["grade"]),
                    version=request["version"],
                    expected=[_parse_grade(grade) for grade in request["expected"]],
                )
        self._schedule_update()

    def share_rubric(self, request: JsonObject) -> None:
        question = self._catalog.load()[request["question"]]
        cell = question.master.name, question.name
        with open_gradebook(self._course) as gradebook:
            gradebook.manual_grades.set_rubric_shared(
                question.master.lab, cell, request["isShared"]
            )
        self._schedule_update()

    def save_review(self, request: JsonObject) -> None:
        """Accept a flagged submission as it was graded, or reopen its review."""
        student, lab = request["student"], request["lab"]
        with open_gradebook(self._course) as gradebook, gradebook.transaction():
            submission = gradebook.submissions.load(student, lab) or SubmissionRecord()
            digest = compute_review_digest(
                submission, gradebook.runs.load_by_notebook(student, lab)
            )
            if request["decision"] == "reopen":
                gradebook.reviews.reopen(student, lab)
            elif digest != request["digest"]:
                raise ConflictError("This submission changed after the page was loaded. Reload it.")
            else:
                waives_lateness = request["decision"] == "accept-on-time"
                gradebook.reviews.accept(student, lab, digest, waives_lateness=waives_lateness)
        self._schedule_update()

    def _render_answer(
        self, gradebook: Gradebook, question: Question, answer: AnswerRecord, show_names: bool
    ) -> JsonObject:
        notebook = read_executed_notebook(self._course, answer.student, question.master)
        submission = gradebook.submissions.load(answer.student, answer.lab) or SubmissionRecord()
        archived = gradebook.manual_grades.load_archived(answer)
        html = render_template(
            "answer.html",
            answer=answer,
            cells=question.select_answer_cells(notebook),
            attachment_count=len(submission.attachments),
            archived=archived,
        )
        return serialize_answer(question, answer) | {
            "student": answer.student if show_names else None,
            "html": html,
            "figureHtml": render_template(
                "figures.html", outputs=list_figures(notebook, question.section)
            ),
        }


def _parse_grade(grade: JsonObject) -> ManualGrade:
    score = None if grade["score"] is None else float(grade["score"])
    return ManualGrade(score, str(grade["comment"]), tuple(grade["items"]))
