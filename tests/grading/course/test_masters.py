"""The course's copy of a stock master, as the instructor edits it and mdalab updates it."""

import shutil

import nbformat
import pytest

from tests.grading.synthetic_course import (
    WRONG_CODE,
    build_cell,
    build_master_cells,
    build_submission,
    serialize_notebook,
)

LENIENT = "assert double(2) > 0"


@pytest.fixture
def write_stock_master(course):
    def write_stock_master(cells):
        course.write_input("solutions/quiz/quiz.ipynb", serialize_notebook(cells))

    shutil.rmtree(course.source)
    write_stock_master(build_master_cells())
    course.grade({"ada.ipynb": build_submission(WRONG_CODE, why="So.")})
    course.set_manual_grade("ada", "why", 3)
    return write_stock_master


def read_sources(course):
    notebook = nbformat.read(course.source / "quiz/quiz.ipynb", 4)
    nbformat.validate(notebook)
    return {each.id: each.source for each in notebook.cells}


def test_newer_stock_master_is_announced_and_applied_only_with_regrade(
    course, write_stock_master, capsys
):
    original = read_sources(course)
    write_stock_master(build_master_cells(hidden=LENIENT))
    course.write_input("solutions/quiz/new_data.csv", "1")
    course.runner.students.clear()
    assert course.grade()["ada"]["total"] == "5"
    assert read_sources(course) == original and not course.runner.students
    assert "newer master of quiz" in capsys.readouterr().out
    assert course.grade(regrade=True)["ada"]["total"] == "9"
    assert "ada: 5 -> 9, because the master changed" in capsys.readouterr().out


def test_deleted_copy_is_replaced_by_the_stock_master(course, write_stock_master):
    write_stock_master(build_master_cells(hidden=LENIENT))
    (course.source / "quiz/quiz.ipynb").unlink()
    assert course.grade()["ada"]["total"] == "9"


def test_an_edited_copy_is_what_grades(course, write_stock_master):
    course.write_master(build_master_cells(hidden=LENIENT))
    assert course.grade()["ada"]["total"] == "9"
    assert LENIENT in read_sources(course)["hard"]


def test_edits_and_fixes_in_different_cells_are_both_kept(course, write_stock_master):
    edited = build_master_cells()
    edited[2]["metadata"]["nbgrader"]["points"] = 12
    course.write_master([*edited, build_cell("added", "My remark.", "markdown")])
    fixed = build_master_cells(hidden=LENIENT)
    write_stock_master(
        [*fixed[:4], build_cell("new", "assert double(0) == 2", points=100), *fixed[5:]]
    )
    # The removed question now counts as the student's text, so the blank answer needs review.
    assert "more” is blank" in course.grade(regrade=True)["ada"]["notes"]
    course.set_manual_grade("ada", "more", 0)
    assert course.grade()["ada"]["total"] == str(12 + 4 + 100 + 3)
    assert list(read_sources(course)) == [
        "title",
        "double",
        "easy",
        "hard",
        "new",
        "why",
        "more",
        "added",
    ]


def test_where_both_changed_a_cell_the_edit_is_kept_and_is_reported(
    course, write_stock_master, capsys
):
    course.write_master(build_master_cells(hidden=LENIENT))
    write_stock_master(build_master_cells(hidden="assert False"))
    assert course.grade(regrade=True)["ada"]["total"] == "9"
    assert "Cell hard stays as you edited it" in capsys.readouterr().out
