"""Resubmissions, edited masters and interrupted runs keep the right manual grades."""

import json
import sqlite3
import threading
from contextlib import closing

import pytest

from mdalab.errors import UserError
from mdalab.grading.storage import recorder
from tests.grading.synthetic_course import (
    CORRECT_CODE,
    WRONG_CODE,
    build_cell,
    build_master_cells,
    build_submission,
)


@pytest.fixture
def graded_course(course):
    course.grade(
        {
            "ada.ipynb": build_submission(WRONG_CODE, "First.", "Second."),
            "bob.ipynb": build_submission(),
        }
    )
    course.set_manual_grade("ada", "why", 2, "Say more.")
    course.set_manual_grade("ada", "more", 1)
    course.runner.students.clear()
    return course


def test_written_answer_is_pending_until_graded_and_blank_answer_scores_zero(course):
    rows = course.grade(
        {"ada.ipynb": build_submission(why="So."), "bob.ipynb": build_submission(why=" \n")}
    )
    assert course.read_totals() == {"ada": "pending", "bob": "6"}
    assert (rows["ada"]["auto_score"], rows["ada"]["manual_score"]) == ("6", "")
    with course.open_nbgrader_gradebook() as gradebook:
        assert gradebook.find_submission("quiz", "ada").needs_manual_grade
        assert not gradebook.find_submission("quiz", "bob").needs_manual_grade
    course.set_manual_grade("ada", "why", 0)
    assert course.grade()["ada"]["total"] == "6"


def test_only_what_changed_runs_again(graded_course):
    graded_course.grade(
        {
            "ada.ipynb": build_submission(WRONG_CODE, "First.", "Second."),
            "bob.ipynb": build_submission(WRONG_CODE),
        }
    )
    assert graded_course.runner.students == ["bob"]
    assert graded_course.read_totals() == {"ada": "5", "bob": "2"}
    assert (graded_course.replaced / "bob/quiz/1/quiz.ipynb").read_bytes() == build_submission()
    graded_course.write_input(graded_course.source / "quiz/data.csv", "new")
    graded_course.grade()
    assert sorted(graded_course.runner.students) == ["ada", "bob", "bob"]


def test_changed_written_answer_is_reopened_and_unchanged_one_keeps_its_grade(graded_course):
    rows = graded_course.grade(
        {"ada.ipynb": build_submission(CORRECT_CODE, "Rewritten.", "Second.  \r\n")}
    )
    assert rows["ada"]["status"] == "pending" and "why changed" in rows["ada"]["notes"]
    assert "Say more." not in graded_course.read_feedback("ada")
    graded_course.set_manual_grade("ada", "why", 3)
    assert graded_course.grade()["ada"]["total"] == "10"


def test_answer_is_reopened_when_only_its_linked_image_changes(course):
    files = {"ada/quiz/quiz.ipynb": build_submission(why="![](a.png)"), "ada/quiz/a.png": b"first"}
    course.grade(files)
    course.set_manual_grade("ada", "why", 3)
    course.set_manual_grade("ada", "more", 0)
    assert course.grade(regrade=True)["ada"]["manual_score"] == "3"
    assert course.grade(files | {"ada/quiz/a.png": b"second"})["ada"]["manual_score"] == ""


def test_manual_grade_is_restored_with_its_answer(graded_course):
    graded_course.grade({"ada.ipynb": build_submission(WRONG_CODE, "Rewritten.", "Second.")})
    # An identical file would be taken for an older download, so its code differs.
    graded_course.grade(
        {"ada.ipynb": build_submission(f"{WRONG_CODE}\nx = 1", "First.", "Second.")}
    )
    assert graded_course.read_totals()["ada"] == "5" and "Say more." in graded_course.read_feedback(
        "ada"
    )


def test_manual_grades_survive_an_unreadable_resubmission(graded_course):
    assert graded_course.grade({"ada_quiz.ipynb": b"{"})["ada"]["status"] == "unreadable"
    assert (
        graded_course.grade({"ada.ipynb": build_submission(CORRECT_CODE, "First.", "Second.")})[
            "ada"
        ]["total"]
        == "9"
    )


def test_a_test_fixed_added_or_removed_keeps_manual_grades(graded_course):
    cells = build_master_cells(hidden="assert double(2) > 0")
    graded_course.write_master(cells)
    assert graded_course.grade()["ada"]["total"] == "9"
    graded_course.write_master(
        [*cells[:2], *cells[3:], build_cell("new", "assert double(0) == 0", points=5)]
    )
    graded_course.grade()
    assert graded_course.read_totals() == {"ada": "7", "bob": "9"}
    with graded_course.open_nbgrader_gradebook() as gradebook:
        submission = gradebook.find_submission("quiz", "ada")
        assert (submission.score, submission.max_score) == (7, 13)


def test_manual_grades_are_restored_with_a_removed_question(graded_course):
    graded_course.write_master([each for each in build_master_cells() if each["id"] != "why"])
    assert graded_course.grade()["ada"]["total"] == "3"
    graded_course.write_master(build_master_cells())
    assert graded_course.grade()["ada"][
        "total"
    ] == "5" and "Say more." in graded_course.read_feedback("ada")


def test_manual_grade_above_a_lowered_maximum_is_not_final(graded_course):
    cells = build_master_cells()
    cells[5]["metadata"]["nbgrader"]["points"] = 1
    graded_course.write_master(cells)
    assert graded_course.grade()["ada"]["status"] == "pending"


def test_overridden_auto_score_is_kept_until_the_answer_changes(graded_course):
    graded_course.set_manual_grade("ada", "hard", 1.5)
    graded_course.write_master(build_master_cells(hidden="assert double(5) == 10"))
    assert graded_course.grade()["ada"]["auto_score"] == "3.5"
    assert "<b>1.5 / 4</b>" in graded_course.read_feedback("ada")
    assert (
        graded_course.grade({"ada.ipynb": build_submission(WRONG_CODE, "New.")})["ada"][
            "auto_score"
        ]
        == "3.5"
    )
    assert (
        graded_course.grade({"ada.ipynb": build_submission(CORRECT_CODE)})["ada"]["auto_score"]
        == "6"
    )


def test_manual_grade_of_an_attached_document_is_reopened_when_it_changes(course):
    def submit_document(text, code=CORRECT_CODE):
        files = {"ada/quiz.ipynb": build_submission(code), "ada/answers.pdf": text}
        return course.grade(files)["ada"]["manual_score"]

    submit_document("%PDF 1")
    course.set_manual_grade("ada", "why", 3)
    course.set_manual_grade("ada", "more", 0)
    assert course.grade(regrade=True)["ada"]["manual_score"] == "3"
    assert submit_document("%PDF 2") == ""
    assert submit_document("%PDF 1", WRONG_CODE) == "3"


def test_interrupted_regrade_keeps_the_last_results_and_resumes(graded_course, monkeypatch):
    graded_course.grade()
    before, stored_students = graded_course.grades.read_bytes(), []
    graded_course.write_master(build_master_cells(hidden="assert False"))

    def fail_on_second_move(temporary_file, target):
        if stored_students:
            raise SystemExit
        stored_students.append(temporary_file.replace(target).parts[-3])

    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(recorder, "FLUSH_INTERVAL_SECONDS", -1)
        patch.setattr(recorder, "move_path", fail_on_second_move)
        graded_course.grade()
    assert graded_course.grades.read_bytes() == before
    graded_course.runner.students.clear()
    graded_course.grade()
    assert sorted(stored_students + graded_course.runner.students) == ["ada", "bob"]
    assert graded_course.read_totals() == {"ada": "5", "bob": "2"}


def test_database_lock_is_awaited_until_the_timeout(graded_course, monkeypatch):
    with closing(sqlite3.connect(graded_course.gradebook, check_same_thread=False)) as formgrader:
        formgrader.execute("BEGIN EXCLUSIVE")
        with monkeypatch.context() as patch, pytest.raises(UserError, match="Close formgrader"):
            patch.setattr("mdalab.grading.storage.gradebook.LOCK_TIMEOUT_SECONDS", 0.05)
            graded_course.grade()
        threading.Timer(0.3, formgrader.rollback).start()
        assert graded_course.grade()["ada"]["total"] == "5"


def test_edit_of_a_stored_notebook_survives_collecting_the_same_download(course):
    download = course.create_download({"ada.ipynb": build_submission(WRONG_CODE)})
    course.grade(download)
    course.write_input(course.submitted / "ada/quiz/quiz.ipynb", build_submission())
    assert course.grade(download)["ada"]["total"] == "6"


def test_scores_out_of_old_points_are_not_published_as_final(graded_course):
    cells = build_master_cells()
    cells[2]["metadata"]["nbgrader"]["points"] = 20
    graded_course.write_master(cells)
    assert graded_course.grade(lab="quiz2")["bob"]["status"] == "pending"
    assert graded_course.grade()["bob"]["total"] == "24"


def test_blank_answer_needs_manual_grading_if_there_is_text_elsewhere(course):
    def build_with_added_cell(source, kind):
        notebook = json.loads(build_submission())
        notebook["cells"].insert(1, build_cell("added", source, kind))
        return json.dumps(notebook)

    essay = build_with_added_cell("My answers: it is linear, so it doubles.", "markdown")
    course.grade(
        {"ada.ipynb": essay, "bob.ipynb": build_with_added_cell("# x = double(1) + 2 + 3", "code")}
    )
    assert course.read_totals() == {"ada": "pending", "bob": "6"}


def test_image_pasted_in_colab_is_shown(course):
    course.grade(
        {"ada.ipynb": build_submission(why="![my working](data:image/png;base64,iVBORw0KGgo=)")}
    )
    assert 'src="data:image/png;base64,iVBORw0KGgo="' in course.read_feedback("ada")
