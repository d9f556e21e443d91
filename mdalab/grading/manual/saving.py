"""Validate a manual grade, and save it unless the answer or its stored grade has changed."""

from collections.abc import Collection
from dataclasses import replace

from mdalab.grading.manual.questions import Question
from mdalab.grading.storage.gradebook import Gradebook
from mdalab.grading.storage.manual_grades import AnswerRecord, ManualGrade

MAX_COMMENT_CHARACTERS = 10_000


class ConflictError(Exception):
    """A grade was not saved. `stored` is the other grader's, or None if the answer changed."""

    def __init__(self, message: str, stored: ManualGrade | None = None) -> None:
        super().__init__(message)
        self.stored = stored


def save_grade(
    gradebook: Gradebook,
    question: Question,
    answer: AnswerRecord,
    grade: ManualGrade,
    *,
    version: str,
    expected: Collection[ManualGrade],
) -> None:
    """Save `grade` if `answer` still has `version` and one of the `expected` grades.

    The caller loads `answer` in the same transaction. Repeating a save is not a conflict.
    Raises ConflictError, or ValueError if `grade` is invalid.
    """
    if version != question.compute_version(answer):
        raise ConflictError("The student resubmitted this answer, or its points changed.")
    _validate_grade(question, grade)
    stored = normalize_grade(question, answer.grade)
    if stored not in (normalize_grade(question, each) for each in (grade, *expected)):
        raise ConflictError("Another grader saved a different grade first.", stored)
    for member in _load_team_answers(gradebook, answer):
        if member.grade in (answer.grade, ManualGrade()):
            gradebook.manual_grades.save(member, normalize_grade(question, grade))


def normalize_grade(question: Question, grade: ManualGrade) -> ManualGrade:
    """Drop the rubric selection of `grade` if the current rubric does not give its score."""
    items = [item for item in question.rubric.items if item.text in grade.items]
    is_consistent = round(sum(item.points for item in items), 6) == grade.score
    return replace(grade, items=tuple(item.text for item in items) if is_consistent else ())


def _validate_grade(question: Question, grade: ManualGrade) -> None:
    if grade.score is not None and not 0 <= grade.score <= question.cell.points:
        raise ValueError(
            f"The score must be from 0 to {question.cell.points:g}, not {grade.score:g}."
        )
    if len(grade.comment) > MAX_COMMENT_CHARACTERS:
        raise ValueError(
            f"The comment has {len(grade.comment)} characters; the limit is {MAX_COMMENT_CHARACTERS}."
        )


def _load_team_answers(gradebook: Gradebook, answer: AnswerRecord) -> list[AnswerRecord]:
    if not answer.team:
        return [answer]
    return gradebook.manual_grades.load_answers(
        lab=answer.lab,
        notebook=answer.notebook,
        cell=answer.cell,
        team=answer.team,
        digest=answer.digest,
    )
