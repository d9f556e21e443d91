"""A course that mdalab 0.1.0 graded opens whole. Its students are synthetic."""

import csv
import shutil
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from mdalab.grading import pipeline
from mdalab.grading.course.directory import Course
from mdalab.grading.course.settings import read_settings

ARCHIVE = Path(__file__).parents[2] / "fixtures/course-0.1.0.zip"
LAB = "01_kl_transform"


@pytest.fixture
def released_course(tmp_path):
    shutil.unpack_archive(ARCHIVE, tmp_path / "course")
    return Course(tmp_path / "course")


def read_grades(course):
    """The rows of grades.csv, with its header. The wording of `notes` is free to change."""
    with course.grades.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    return [header, *([*row[:-1], bool(row[-1])] for row in rows)]


def read_manual_grades(course):
    with Gradebook(f"sqlite:///{course.gradebook}") as gradebook:
        notebooks = [
            notebook
            for assignment in gradebook.assignments
            for submission in assignment.submissions
            for notebook in submission.notebooks
        ]
        scores = {
            (notebook.student.id, grade.name): (grade.manual_score, grade.extra_credit)
            for notebook in notebooks
            for grade in notebook.grades
            if grade.manual_score is not None
        }
        comments = {
            (notebook.student.id, comment.name): comment.manual_comment
            for notebook in notebooks
            for comment in notebook.comments
            if comment.manual_comment
        }
    return scores, comments


def test_reports_are_rebuilt_with_the_same_grades_and_comments(released_course):
    expected = read_grades(released_course), read_manual_grades(released_course)
    released_course.grades.unlink()
    shutil.rmtree(released_course.feedback)
    pipeline.update_reports(released_course)
    assert (read_grades(released_course), read_manual_grades(released_course)) == expected
    page = released_course.feedback / "Bob Synthetic/quiz/quiz.html"
    assert "Say more." in page.read_text(encoding="utf-8")


def test_regrading_keeps_manual_grades_because_answer_digests_are_stable(released_course):
    expected = read_grades(released_course), read_manual_grades(released_course)
    assert [len(entries) for entries in expected[1]] == [8, 4]
    pipeline.grade_course(None, released_course.root, lab="quiz", regrade=True)
    assert (read_grades(released_course), read_manual_grades(released_course)) == expected


def test_upgrade_runs_nothing_and_changes_no_grade_or_master(released_course, capsys):
    master = released_course.source / LAB / f"{LAB}.ipynb"
    expected = read_grades(released_course), master.read_bytes()
    pipeline.grade_course(None, released_course.root)
    assert (read_grades(released_course), master.read_bytes()) == expected
    output = capsys.readouterr().out
    assert "Ran 0 notebooks" in output and "Final grades that changed" not in output
    assert "quiz was graded under mdalab 0.1.0" in output


def test_regrading_a_stock_lab_keeps_its_manual_grades(released_course, capsys):
    expected = read_manual_grades(released_course)
    pipeline.grade_course(None, released_course.root, lab=LAB, regrade=True)
    assert read_manual_grades(released_course) == expected
    assert "Ran 1 notebook." in capsys.readouterr().out


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("source/quiz/quiz.ipynb", "2 * 7919", "0", "6 -> 2, because the master changed"),
        (
            "source/quiz/quiz.ipynb",
            '"points": 4',
            '"points": 5',
            "6 -> 7, because the master changed",
        ),
        ("submitted/Dee Synthetic/quiz/quiz.ipynb", "2 * x", "0", "6 -> 0, because the submission"),
        ("mdalab.toml", '"2030-10-21"', "0", "6 -> 5.4, because the late penalty changed"),
    ],
)
def test_edit_before_the_first_run_of_this_version_is_applied_and_listed(
    released_course, capsys, path, old, new, expected
):
    edited = released_course.root / path
    edited.write_bytes(edited.read_bytes().replace(old.encode(), new.encode()))
    pipeline.grade_course(None, released_course.root)
    assert f"quiz, Dee Synthetic: {expected}" in capsys.readouterr().out


def test_archived_manual_grade_is_restored_with_its_answer(released_course):
    shutil.copy(
        released_course.replaced / "Zoë Synthetic/quiz/1/quiz.ipynb",
        released_course.submitted / "Zoë Synthetic/quiz/quiz.ipynb",
    )
    pipeline.grade_course(None, released_course.root, lab="quiz")
    scores, comments = read_manual_grades(released_course)
    assert scores["Zoë Synthetic", "why"] == (1, None)
    assert comments["Zoë Synthetic", "why"] == "About the first version."


def test_every_settings_key_is_read(released_course):
    settings = read_settings(released_course.settings_file, ["quiz", LAB])
    quiz = settings.get_lab("quiz")
    assert (str(settings.timezone), settings.default_lab.late_penalty_per_day) == (
        "Europe/Paris",
        10,
    )
    assert (quiz.due, quiz.late_penalty_per_day) == (datetime(2030, 10, 14, 18), 5)
    assert quiz.extensions == {
        "Cy Synthetic": timedelta(days=1),
        "dee@example.org": datetime(2030, 10, 21, 23, 59, 59),
    }
    assert quiz.handed_in == {"Eve Synthetic": datetime(2030, 10, 15, 9, 30)}
    assert settings.get_lab(LAB).canvas_column == "Week 1"
    assert (settings.zip_mb, settings.zip_entries) == (1024, 10000)
    assert vars(settings.limits) == {
        "notebook_mb": 40,
        "cpu_seconds": 30,
        "wall_seconds": 150,
        "notebook_cpu_seconds": 400,
        "memory_mb": 3000,
        "output_mb": 2,
        "scratch_mb": 100,
    }
