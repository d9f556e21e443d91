import csv

import pytest
from click.testing import CliRunner

from mdalab.cli import main
from tests.grading.manual.rubric_course import SECOND_ITEM, grade_answers
from tests.grading.synthetic_course import build_submission


def run_mark(course, option):
    path = str(course.parent / "answers.csv")
    return CliRunner().invoke(main, ["mark", "--course", str(course.root), option, path])


def export_rows(course, **answers):
    """The exported rows, by the text of the answer."""
    grade_answers(course, **answers)
    assert run_mark(course, "--export").exit_code == 0
    with (course.parent / "answers.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["answer"]: row for row in csv.DictReader(file)}


def import_rows(course, rows, encoding="utf-8", delimiter=","):
    with (course.parent / "answers.csv").open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return run_mark(course, "--import")


def test_export_is_anonymous_escapes_formulas_and_never_overwrites(course):
    rows = export_rows(course, adaline="=1+1")
    (row,) = rows.values()
    assert (row["answer"], row["score"], row["comment"]) == ("'=1+1", "", "")
    assert f"[2] {SECOND_ITEM}" in row["rubric"] and "adaline" not in str(row)
    assert "exists" in run_mark(course, "--export").output


@pytest.mark.parametrize(
    ("encoding", "delimiter", "score"),
    [("utf-8-sig", ",", "1.5"), ("cp1252", ";", "1,5"), ("utf-16", "\t", " 1,50 ")],
)
def test_import_reads_spreadsheet_formats_and_is_idempotent(course, encoding, delimiter, score):
    rows = export_rows(course, ada="Alpha, beta; gamma.", bob="Delta.")
    rows["Alpha, beta; gamma."] |= {"score": score, "comment": "Très bien,\r\nmais lié à x."}
    for _ in range(2):
        assert import_rows(course, [*rows.values()], encoding, delimiter).exit_code == 0
    assert course.read_totals() == {"ada": "7.5", "bob": "pending"}
    assert "Très bien,<br>\nmais lié à x." in course.read_feedback("ada")


def test_import_reports_conflicts_and_invalid_rows_and_applies_the_others(course):
    rows = export_rows(course, ada="A.", bob="B.", cyd="C.", dev="D.", eve="E.", fay="F.")
    course.set_manual_grade("ada", "why", 1)
    course.grade({"bob.ipynb": build_submission(why="Resubmitted.")})
    scores = [
        ("A.", "2"),
        ("B.", "2"),
        ("C.", "4"),
        ("D.", "01.Mai"),
        ("E.", "3"),
        ("F.", "1"),
        ("F.", "2"),
    ]
    result = import_rows(course, [rows[text] | {"score": score} for text, score in scores])
    assert result.exit_code == 1
    for expected in (
        "Row 2: Another grader saved 1",
        "Row 3: The student resubmitted",
        "Row 4: The score must be from 0 to 3, not 4",
        "Row 5: The score must be a number",
        "Row 8: Another row has the same id",
    ):
        assert expected in result.output
    pending = dict.fromkeys(["bob", "cyd", "dev", "fay"], "pending")
    assert course.read_totals() == {"ada": "7", "eve": "9", **pending}
