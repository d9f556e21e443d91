"""A final grade changes only by the instructor's action, and every change is listed."""

import errno

import pytest

from mdalab.grading import pipeline
from tests.grading.synthetic_course import WRONG_CODE, build_master_cells, build_submission

HEADING = "Final grades that changed"


@pytest.fixture
def graded_course(course, capsys):
    """ada has a final 2 + 2 and bob a final 6."""
    course.grade(
        {"ada.ipynb": build_submission(WRONG_CODE, "So."), "bob.ipynb": build_submission()}
    )
    course.set_manual_grade("ada", "why", 2, "Say more.")
    course.grade()
    assert HEADING not in capsys.readouterr().out
    course.runner.students.clear()
    return course


@pytest.fixture
def upgraded_course(graded_course, monkeypatch):
    for module in ("scheduling", "storage.recorder", "reports.console"):
        monkeypatch.setattr(f"mdalab.grading.{module}.compute_grader_fingerprint", lambda: "new")
    for module in ("storage.recorder", "reports.console"):
        monkeypatch.setattr(f"mdalab.grading.{module}.get_grader_version", lambda: "9.0")
    return graded_course


def set_question_points(course, points):
    cells = build_master_cells()
    cells[5]["metadata"]["nbgrader"]["points"] = points
    course.write_master(cells)


def test_each_change_is_listed_once_with_its_cause(graded_course, capsys):
    def grade_and_get_changes(files=None):
        graded_course.grade(files)
        return [
            line.strip() for line in capsys.readouterr().out.partition(HEADING)[2].splitlines()[1:]
        ]

    graded_course.write_master(build_master_cells(hidden="assert True"))
    assert grade_and_get_changes() == ["quiz, ada: 4 -> 8, because the master changed"]
    assert grade_and_get_changes() == []
    graded_course.set_manual_grade("bob", "easy", 1)
    assert grade_and_get_changes() == [
        "quiz, bob: 6 -> 5, because a manual grade was entered, changed or reopened"
    ]
    (change,) = grade_and_get_changes({"ada.ipynb": build_submission(WRONG_CODE, "Rewritten.")})
    assert change.startswith("quiz, ada: 8 -> pending, because the submission changed")
    graded_course.set_manual_grade("ada", "why", 3)
    assert grade_and_get_changes()[0].startswith("quiz, ada: pending (earlier 8) -> 9")
    graded_course.write_settings("excused = ['bob']")
    assert grade_and_get_changes() == [
        "quiz, bob: 5 -> excused, because the list of excused students changed"
    ]
    values = [entry[:2] for entry in graded_course.read_history("ada")]
    assert values == [
        ("", "pending"),
        ("pending", "4"),
        ("4", "8"),
        ("8", "pending"),
        ("pending", "9"),
    ]


def test_changes_of_a_failed_run_are_listed_by_the_next(graded_course, monkeypatch, capsys):
    def fail_to_write(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    graded_course.set_manual_grade("ada", "why", 3)
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(pipeline, "write_grades_csv", fail_to_write)
        graded_course.grade()
    graded_course.grade()
    assert "ada: 4 -> 5" in capsys.readouterr().out


def test_quiet_updates_are_listed_later_as_one_change(graded_course, capsys):
    for points in (1, 3):
        graded_course.set_manual_grade("ada", "why", points)
        assert pipeline.compute_grades(graded_course)["quiz"]["ada"].total == 2 + points
        pipeline.update_reports(graded_course, quiet=True)
    assert capsys.readouterr().out == ""
    pipeline.update_reports(graded_course)
    output = capsys.readouterr().out
    assert output.count("->") == 1 and "ada: 4 -> 5" in output


def test_newer_version_runs_only_new_work_until_regrade(upgraded_course, capsys):
    upgraded_course.write_settings("[limits]\ncpu_seconds = 60")
    upgraded_course.grade({"cy.ipynb": build_submission()})
    assert upgraded_course.runner.students == ["cy"]
    output = capsys.readouterr().out
    assert "quiz was graded under 2 versions" in output and "9.0 (1 notebook)" in output
    upgraded_course.grade(regrade=True)
    assert sorted(upgraded_course.runner.students) == ["ada", "bob", "cy", "cy"]
    assert "was graded under" not in capsys.readouterr().out
    assert upgraded_course.read_totals() == {"ada": "4", "bob": "6", "cy": "6"}


def test_edited_master_is_regraded_under_a_newer_version(upgraded_course):
    upgraded_course.write_master(build_master_cells(hidden="assert True"))
    upgraded_course.grade()
    expected = "4", "8", "the master changed; it was graded by this version of mdalab"
    assert upgraded_course.read_history("ada")[-1] == expected


def test_changed_limits_regrade_under_the_same_version(graded_course):
    graded_course.write_settings("[limits]\ncpu_seconds = 60")
    graded_course.grade()
    assert sorted(graded_course.runner.students) == ["ada", "bob"]


def test_changed_points_reopen_manual_grades_until_they_are_restored(graded_course, capsys):
    set_question_points(graded_course, 10)
    graded_course.grade()
    assert graded_course.read_totals() == {"ada": "pending", "bob": "6"}
    output = capsys.readouterr().out
    assert "from 3 to 10, which reopens 1 manual grade" in output and "ada: 4 -> pending" in output
    graded_course.set_manual_grade("ada", "why", 7)
    assert graded_course.grade()["ada"]["total"] == "9"
    set_question_points(graded_course, 3)
    assert graded_course.grade()["ada"]["total"] == "4"
    assert "Say more." in graded_course.read_feedback("ada")


def test_changed_points_reopen_manual_grades_without_a_run(graded_course):
    set_question_points(graded_course, 10)
    pipeline.update_reports(graded_course)
    assert graded_course.read_totals()["ada"] == "pending"


def test_archived_grade_is_not_restored_under_other_points(graded_course):
    graded_course.grade({"ada.ipynb": build_submission(WRONG_CODE, "Rewritten.")})
    set_question_points(graded_course, 10)
    rows = graded_course.grade({"ada.ipynb": build_submission(WRONG_CODE, "So.")})
    assert rows["ada"]["status"] == "pending"
