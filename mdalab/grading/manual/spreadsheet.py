"""`mdalab mark --export` and `--import`: grade written answers in a spreadsheet."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from mdalab.errors import UserError
from mdalab.files import compute_digest, write_atomically
from mdalab.grading.collection.table import list_tables, parse_number
from mdalab.grading.course.directory import Course
from mdalab.grading.course.settings import read_text
from mdalab.grading.manual.ordering import AnswerSorter, read_answer_text
from mdalab.grading.manual.questions import Question, QuestionCatalog
from mdalab.grading.manual.saving import ConflictError, save_grade
from mdalab.grading.pipeline import update_reports
from mdalab.grading.reports.console import print_lines
from mdalab.grading.reports.formatting import escape_formulas, format_count, format_csv
from mdalab.grading.storage.gradebook import Gradebook, open_gradebook
from mdalab.grading.storage.manual_grades import AnswerRecord

COLUMNS = ("id", "lab", "question", "answer", "rubric", "max_score", "score", "comment")
MAX_CELL_CHARACTERS = 30_000  # Excel's limit is 32,767
_ROW_ID = re.compile(r"answer-([0-9a-f]{20})-([0-9a-f]{20})")  # the answer's key and its version


@dataclass(frozen=True)
class ImportedRow:
    number: int  # as a spreadsheet numbers it
    id: str
    score: str
    comment: str


def export_answers(course_directory: Path, path: Path) -> None:
    """Write the ungraded answers to `path`, anonymously and with similar answers adjacent."""
    if path.exists():
        raise UserError(
            f"{path} exists, and may contain scores. Choose another name, or delete it."
        )
    course, questions = _load_questions(course_directory)
    sorter = AnswerSorter(course)
    with open_gradebook(course) as gradebook:
        rows = [
            _format_row(course, question, answer)
            for question in questions
            for answer in sorter.sort(question, question.load_answers(gradebook))
            if answer.score is None
        ]
    write_atomically(path, format_csv([COLUMNS, *rows]).encode("utf-8-sig", "replace"))
    print(f"Wrote {format_count(len(rows), 'ungraded answer')} to {path}.")


def import_grades(course_directory: Path, path: Path) -> None:
    """Save every valid row of `path`. Raises UserError afterwards if any row was not applied."""
    rows = _read_rows(path)
    course, questions = _load_questions(course_directory)
    errors = []
    entries_by_id = defaultdict(set)
    for row in rows:
        entries_by_id[row.id].add((row.score, row.comment))
    with open_gradebook(course) as gradebook, gradebook.transaction():
        answers = {
            compute_digest(answer.id): (question, answer)
            for question in questions
            for answer in gradebook.manual_grades.load_answers(
                lab=question.master.lab, notebook=question.master.name, cell=question.name
            )
        }
        for row in rows:
            try:
                found = _ROW_ID.fullmatch(row.id)
                if not found or found[1] not in answers:
                    raise ValueError(f"The id {row.id!r} is not an answer of this course.")
                if len(entries_by_id[row.id]) > 1:
                    raise ValueError("Another row has the same id and a different grade.")
                _import_row(gradebook, *answers[found[1]], row, version=found[2])
            except (ConflictError, ValueError) as error:
                errors.append(f"Row {row.number}: {error}")
    print(f"Imported {format_count(len(rows) - len(errors), 'row')} from {path}.")
    update_reports(course)
    if errors:
        print_lines(["", *errors])
        raise UserError(f"Not applied: {format_count(len(errors), 'row')} of {path}, listed above.")


def _load_questions(course_directory: Path) -> tuple[Course, list[Question]]:
    course = Course(course_directory)
    course.require_graded()
    return course, QuestionCatalog(course).list_manual()


def _format_row(course: Course, question: Question, answer: AnswerRecord) -> list[str]:
    text = read_answer_text(course, question, answer)
    if len(text) > MAX_CELL_CHARACTERS:
        text = text[:MAX_CELL_CHARACTERS] + "\n[Truncated: read the rest in mdalab mark.]"
    rubric_lines = [f"[{item.points:g}] {item.text}" for item in question.rubric.items]
    texts = [
        answer.lab,
        f"{question.section.title}\n{question.section.prompt['source'].strip()}".strip(),
        text,
        "\n".join([*rubric_lines, question.rubric.notes]).strip(),
    ]
    row_id = f"answer-{compute_digest(answer.id)}-{question.compute_version(answer)}"
    return [row_id, *map(escape_formulas, texts), f"{question.cell.points:g}", "", ""]


def _read_rows(path: Path) -> list[ImportedRow]:
    """The rows that have a score or a comment."""
    for table in list_tables(read_text(path)):
        columns = [table.find_columns(heading) for heading in ("id", "score", "comment")]
        if all(len(matches) == 1 for matches in columns):
            break
    else:
        raise UserError(
            f"{path} must have one column each named id, score and comment. "
            "Start from mdalab mark --export, and save the sheet as CSV."
        )
    (id_column,), (score_column,), (comment_column,) = columns
    rows = []
    for index in table.body_indexes:
        cells, row_id = table.rows[index], table.get_cell(index, id_column)
        if any(cell.strip() for cell in cells[len(table.headings) :]):
            raise UserError(
                f"Row {index + 1} of {path} has more cells than the header. "
                "Put quotes around a score or comment that contains the delimiter."
            )
        if len(_ROW_ID.findall("\n".join(cells))) > 1:
            raise UserError(f"Row {index + 1} of {path} has a quote that is not closed.")
        # get_cell would remove the comment's line breaks.
        comment = cells[comment_column] if comment_column < len(cells) else ""
        comment = "\n".join(comment.strip().splitlines())
        score = table.get_cell(index, score_column)
        if (score or comment) and cells != table.rows[table.header_index]:
            rows.append(ImportedRow(index + 1, row_id.lower(), score, comment))
    return rows


def _import_row(
    gradebook: Gradebook, question: Question, answer: AnswerRecord, row: ImportedRow, version: str
) -> None:
    """An empty cell keeps the stored value. A stored value is never replaced."""
    stored = grade = answer.grade
    if row.score:
        score = parse_number("0" + row.score if row.score[0] in ".," else row.score)
        if score is None:
            maximum = question.cell.points
            raise ValueError(
                f"The score must be a number from 0 to {maximum:g}, not {row.score!r}."
            )
        grade = replace(grade, score=score)
    grade = replace(grade, comment=row.comment or stored.comment)
    if stored.score is not None and stored.score != grade.score:
        raise ConflictError(f"Another grader saved {stored.score:g}; this row has {row.score}.")
    if stored.comment not in ("", grade.comment):
        raise ConflictError(f"Another grader saved the comment {stored.comment!r}.")
    save_grade(gradebook, question, answer, grade, version=version, expected=[stored])
