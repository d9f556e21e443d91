"""The course directory is an nbgrader course. nbgrader's tools are the oracle."""

import shutil
import sqlite3
from contextlib import chdir, closing
from pathlib import Path

import nbgrader
import pytest
from nbgrader.api import Gradebook
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from mdalab.errors import UserError
from tests.grading.synthetic_course import build_submission

EXAMPLE = Path(nbgrader.__file__).parent / "docs/source/user_guide"


def read_schema(path):
    with closing(sqlite3.connect(path)) as db:
        rows = db.execute("SELECT name, sql FROM sqlite_master WHERE name NOT LIKE '%mdalab%'")
        tables = {name: (sql or "").split() for name, sql in rows}
        return tables, db.execute("SELECT * FROM alembic_version, course").fetchall()


def read_cell_grades(root):
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as gradebook:
        return {
            (submission.student_id, notebook.name, grade.name): (
                *(grade.auto_score, grade.manual_score, grade.max_score, grade.needs_manual_grade),
                submission.timestamp,
            )
            for submission in gradebook.assignment_submissions("ps1")
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def reopen_blank_answer(grades):
    """nbgrader gives this blank answer 0. Its notebook has added text, so mdalab asks a grader."""
    key = "bitdiddle", "problem1", "sum_of_squares_application"
    auto_score, manual_score, max_score, _, timestamp = grades[key]
    assert auto_score == 0
    return grades | {key: (None, manual_score, max_score, True, timestamp)}


@pytest.fixture(scope="module")
def nbgrader_course(tmp_path_factory):
    """The example course that nbgrader ships, graded by nbgrader."""
    root = tmp_path_factory.mktemp("example")
    shutil.copytree(EXAMPLE / "source/ps1", root / "source/ps1")
    shutil.copytree(EXAMPLE / "submitted", root / "submitted")
    config = Config({"Execute": {"shutdown_kernel": "immediate"}})
    with chdir(root):
        for step in (GenerateAssignment, Autograde):
            step(
                coursedir=CourseDirectory(root=str(root), assignment_id="ps1"), config=config
            ).start()
    return root


def test_empty_gradebook_has_nbgraders_schema(course):
    course.grade({"ada.ipynb": build_submission()})
    Gradebook(f"sqlite:///{course.parent / 'nbgrader.db'}").close()
    assert read_schema(course.gradebook) == read_schema(course.parent / "nbgrader.db")


def test_nbgraders_example_course_gets_nbgraders_grades(course, nbgrader_course):
    shutil.copytree(EXAMPLE / "source/ps1", course.source / "ps1")
    course.grade(EXAMPLE / "submitted")
    expected = reopen_blank_answer(read_cell_grades(nbgrader_course))
    assert read_cell_grades(course.root) == expected
    assert {None, 0, 0.5, 1} <= {grade[0] for grade in expected.values()}


def test_an_existing_course_is_graded_in_place_and_loses_nothing(course, nbgrader_course):
    shutil.copytree(nbgrader_course, course.root, dirs_exist_ok=True)
    course.write_input(course.root / "nbgrader_config.py", "c.CourseDirectory.course_id = 'mine'")
    with course.open_nbgrader_gradebook() as gradebook:
        gradebook.add_assignment("another")
        for notebook in gradebook.find_submission("ps1", "hacker").notebooks:
            notebook.late_submission_penalty = 0.25
            for grade in notebook.grades:
                if grade.needs_manual_grade:
                    grade.manual_score, grade.needs_manual_grade = 0.5, False
        gradebook.db.commit()
        total = gradebook.find_submission("ps1", "hacker").score - 0.5
    protected_paths = [course.root / "nbgrader_config.py"]
    for directory in ("source", "submitted", "release"):
        protected_paths += [path for path in (course.root / directory).rglob("*") if path.is_file()]
    files, before = (
        {path: path.read_bytes() for path in protected_paths},
        read_cell_grades(course.root),
    )

    course.grade(course.submitted)
    assert read_cell_grades(course.root) == reopen_blank_answer(before)
    assert float(course.read_totals("ps1")["hacker"]) == total
    assert {path: path.read_bytes() for path in protected_paths} == files
    with course.open_nbgrader_gradebook() as gradebook:
        assert gradebook.find_assignment("another")


def test_an_absent_notebook_scores_zero_and_is_noted(course):
    shutil.copytree(EXAMPLE / "source/ps1", course.source / "ps1")
    course.grade({"ada/mine.ipynb": (EXAMPLE / "submitted/hacker/ps1/problem1.ipynb").read_bytes()})
    assert "problem2.ipynb was not submitted" in course.read_grades("ps1")["ada"]["notes"]
    assert {v[0] for key, v in read_cell_grades(course.root).items() if key[1] == "problem2"} == {0}


def test_a_course_with_another_layout_is_rejected_unchanged(course):
    course.write_input(
        course.root / "nbgrader_config.py", "c.CourseDirectory.db_url = 'sqlite:///other.db'"
    )
    with pytest.raises(UserError, match="db_url"):
        course.grade({"ada.ipynb": build_submission()})
    assert {path.name for path in course.root.iterdir()} == {"source", "nbgrader_config.py"}
