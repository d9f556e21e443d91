"""Uncertain work is pending or unmatched, and the printed step settles it. Students are synthetic."""

import re

import pytest

from mdalab.errors import UserError
from tests.grading.synthetic_course import (
    WRONG_CODE,
    build_moodle_path,
    build_submission,
    build_worksheet,
    build_zip,
)

CORRECT, WRONG = build_submission(), build_submission(WRONG_CODE)
COMPLETE = build_submission(why="So.", more="Thus.")
BLANK_CODE = "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
WORKSHEET = build_worksheet((1, "ada", "a@example.org"), (2, "bob", "b@example.org"))
NAMESAKES = "name,email\nSam Li,sam1@example.org\nSam Li,sam2@example.org\n"


def apply_step(course, message, student=""):
    """Write the setting that `message` gives."""
    line, section = re.search(r"add `(.+?)` under (\S+)", message).groups()
    course.write_settings(f"{section}\n{line.replace('<student>', student)}")


@pytest.mark.parametrize(
    ("wrong_path", "correct_path"),
    [
        ("ada_quiz_v1.ipynb", "ada_quiz_v2.ipynb"),
        ("ada/v9.ipynb", "ada/v10.ipynb"),
        ("ada/quiz.ipynb", "ada/quiz final.ipynb"),
        ("ada_11_905_quiz-1.ipynb", "ada_11_901_quiz.ipynb"),
        (build_moodle_path("ada", 1), build_moodle_path("ada", 1, "quiz_v2.ipynb")),
    ],
)
def test_two_different_notebooks_are_pending_until_one_is_chosen(course, wrong_path, correct_path):
    download = course.create_download({wrong_path: WRONG, correct_path: CORRECT})
    row = course.grade(download)["ada"]
    assert (
        row["status"] == "pending" and wrong_path in row["notes"] and correct_path in row["notes"]
    )
    course.write_settings(f'[labs.quiz.files]\n"{correct_path}" = "ada"')
    assert course.grade(download)["ada"]["total"] == "6"


def test_fuller_of_two_different_notebooks_is_graded_provisionally(course, capsys):
    rows = course.grade({"ada/quiz.ipynb": WRONG, "ada/quiz (1).ipynb": COMPLETE, "b.ipynb": WRONG})
    assert rows["ada"]["auto_score"] == "6"
    assert "Graded quiz (1).ipynb, not quiz.ipynb." in capsys.readouterr().out


@pytest.mark.parametrize("other", [CORRECT, build_submission(BLANK_CODE)])
def test_notebook_without_a_different_answer_needs_no_question(course, other):
    course.grade({"ada/quiz.ipynb": other, "ada/quiz (1).ipynb": CORRECT})
    assert course.read_totals() == {"ada": "6"}


def test_unreadable_second_notebook_may_be_the_later_one(course):
    course.grade({"ada/quiz.ipynb": WRONG, "ada/final.ipynb": CORRECT[:99]})
    assert course.read_totals() == {"ada": "pending"}


def test_replacement_of_a_readable_upload_survives_the_download(course):
    files = {build_moodle_path("ada", 1): WRONG, build_moodle_path("ada", 1, "b.ipynb"): CORRECT}
    course.grade(files, True)
    course.grade({"ada/b.ipynb": CORRECT})
    assert course.grade(files, True)["ada"]["total"] == "6"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"ada/quiz.ipynb": CORRECT, "ada/answers.pdf": "%PDF"}, "pending"),
        ({"ada/quiz/quiz.ipynb": CORRECT, "ada/scans/1.jpg": "JFIF"}, "pending"),
        ({"ada/quiz.ipynb": CORRECT, "ada/answers.py": "# It is linear."}, "pending"),
        ({"ada_quiz.ipynb": CORRECT, "ada answers.docx": "PK"}, "pending"),
        ({"ada/quiz.ipynb": CORRECT, "ada/data.csv": "1,2", "ada/empty.txt": ""}, "6"),
        *(
            (
                {
                    build_moodle_path("ada", 1): CORRECT,
                    "ada_1_assignsubmission_onlinetext/onlinetext.html": f"<body>{text}</body>",
                },
                expected,
            )
            for text, expected in [
                ("线性", "pending"),
                ("<img src=a>", "pending"),
                ("<p></p>", "6"),
            ]
        ),
    ],
)
def test_blank_answer_is_final_only_if_nothing_else_came(course, files, expected):
    course.grade(files)
    assert course.read_totals() == {"ada": expected}


def test_answers_in_a_pdf_are_settled_by_grading_them(course):
    course.grade({"ada/quiz.ipynb": CORRECT, "ada/answers.pdf": "%PDF"})
    course.set_manual_grade("ada", "why", 3)
    course.set_manual_grade("ada", "more", 0)
    assert course.grade()["ada"]["total"] == "9"


def test_blank_code_beside_a_script_is_pending_until_confirmed(course):
    notebook = build_submission(BLANK_CODE, "So.", "Thus.")
    download = course.create_download({"ada/quiz.ipynb": notebook, "ada/code.py": WRONG_CODE})
    course.grade(download)
    course.set_manual_grade("ada", "why", 3)
    course.set_manual_grade("ada", "more", 1)
    apply_step(course, course.grade()["ada"]["notes"])
    assert course.grade(download)["ada"]["total"] == "4"


@pytest.mark.parametrize("status", ["Draft (not submitted)", "Reopened - Graded"])
def test_draft_is_pending_until_confirmed(course, status):
    files = {build_moodle_path("ada", 1): CORRECT, build_moodle_path("bob", 2): CORRECT}
    download, worksheet = course.create_download(files), WORKSHEET.replace("Submitted", status, 1)
    course.grade(download, roster=worksheet)
    rows = course.grade(download)  # without the worksheet, the status is not forgotten
    assert course.read_totals() == {"ada": "pending", "bob": "6"}
    apply_step(course, rows["ada"]["notes"])
    assert course.grade(download, roster=worksheet)["ada"]["total"] == "6"


def test_later_worksheet_holds_a_draft_and_releases_it(course):
    course.grade({build_moodle_path("ada", 1): CORRECT}, True)
    draft_worksheet = WORKSHEET.replace("Submitted", "Draft (not submitted)")
    assert course.grade(roster=draft_worksheet)["ada"]["status"] == "pending"
    assert course.grade(roster=WORKSHEET)["ada"]["total"] == "6"


def test_worksheet_with_a_later_submission_asks_for_the_download(course):
    course.grade({build_moodle_path("ada", 1): WRONG}, True, WORKSHEET)
    worksheet = WORKSHEET.replace("9:00 AM", "9:30 AM")
    assert "Grade a new download" in course.grade(roster=worksheet)["ada"]["notes"]
    assert (
        course.grade({build_moodle_path("ada", 1): CORRECT}, True, worksheet)["ada"]["total"] == "6"
    )


def test_namesakes_are_unmatched_until_assigned_and_can_be_reassigned(course):
    download = course.create_download({"Sam Li.ipynb": WRONG, "Sam Li (1).ipynb": CORRECT})
    with pytest.raises(UserError, match="could belong to") as error:
        course.grade(download, roster=NAMESAKES)
    for number, expected in [(2, ["missing", "6"]), (1, ["6", "missing"])]:
        apply_step(course, str(error.value), f"sam{number}@example.org")
        course.grade(download, roster=NAMESAKES)
        assert list(course.read_totals().values()) == expected
        assert list(course.read_skipped_files()) == ["Sam Li.ipynb"]


def test_file_that_names_nobody_is_settled_by_naming_its_student(course):
    download = course.create_download({"quiz (1).ipynb": CORRECT, "ada.ipynb": WRONG})
    apply_step(course, course.grade(download)["quiz (1)"]["notes"], "bob")
    course.grade(download)
    assert course.read_totals() == {"ada": "2", "bob": "6"}


def test_unknown_student_in_the_settings_is_rejected(course):
    course.write_settings('[labs.quiz.files]\n"x.ipynb" = "adda"')
    with pytest.raises(UserError, match="'adda' is not a known student"):
        course.grade({"x.ipynb": CORRECT}, roster="name\nada\n")


@pytest.mark.parametrize("path", [build_moodle_path("ada", 1, "work.zip"), "ada_work.zip"])
def test_second_lab_in_an_upload_is_pending_until_confirmed(course, path):
    work = build_zip({"a.ipynb": CORRECT, "b.ipynb": build_submission(lab="quiz2")})
    other_path = build_moodle_path("bob", 2) if "/" in path else "bob.ipynb"
    download = course.create_download({path: work, other_path: WRONG})
    course.grade(download, roster="id\nada\nbob\n")
    assert (course.read_totals()["ada"], course.read_totals("quiz2")["ada"]) == ("6", "pending")
    apply_step(course, course.read_grades("quiz2")["ada"]["notes"])
    course.grade(download)
    assert course.read_totals("quiz2")["ada"] == "6"


def test_last_weeks_notebook_is_not_written_to_this_weeks_worksheet(course):
    course.grade({build_moodle_path("ada", 1): CORRECT}, True, WORKSHEET)
    files, worksheet = (
        {build_moodle_path("ada", 11): WRONG},
        build_worksheet((11, "ada", "a@example.org")),
    )
    with pytest.raises(UserError, match="another Moodle assignment"):
        course.grade(files, True, worksheet)
    course.grade(files, True, worksheet, lab="quiz2")
    assert course.read_totals()["ada"] == "6" and course.read_totals("quiz2")["ada"] == "unreadable"
    assert build_moodle_path("ada", 11) in course.read_skipped_files()


def test_grading_in_place_does_not_release_a_hold(course):
    course.grade({"ada/a.ipynb": WRONG, "ada/quiz.ipynb": CORRECT})
    assert course.grade(course.submitted)["ada"]["status"] == "pending"


def test_bare_grade_reads_an_updated_timestamp(course):
    course.write_settings(
        "timezone = 'UTC'\nlate_penalty_per_day = 50\n[labs.quiz]\ndue = '2030-10-14'"
    )
    course.write_input(course.submitted / "ada/quiz/quiz.ipynb", CORRECT)
    course.write_input(course.submitted / "ada/quiz/timestamp.txt", "2030-10-14 09:00:00 UTC")
    assert course.grade(course.submitted)["ada"]["total"] == "6"
    course.write_input(course.submitted / "ada/quiz/timestamp.txt", "2030-10-15 09:00:00 UTC")
    assert course.grade()["ada"]["total"] == "3"
