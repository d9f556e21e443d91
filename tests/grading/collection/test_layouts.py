import zipfile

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
LAYOUTS = {
    "nbgrader": ("ada/quiz/quiz.ipynb", "bob/quiz/quiz.ipynb"),
    "renamed": ("ada/quiz/quiz (1).ipynb", "bob/quiz/Untitled-1.IPYNB"),
    "in the wrong lab's directory": ("ada/quiz/quiz.ipynb", "bob/Quiz 1/quiz2.ipynb"),
    "wrapped": ("all/submitted/ada/quiz/quiz.ipynb", "all/submitted/bob/quiz/quiz.ipynb"),
    "a directory each": ("ada/quiz.ipynb", "bob/deep/down/mine.ipynb"),
    "flat": ("ada.ipynb", "bob.ipynb"),
    "flat, with the lab's name": ("ada_quiz.ipynb", "Lab 1 - bob.ipynb"),
    "flat, in a lab's directory": ("quiz/ada.ipynb", "quiz/bob.ipynb"),
    "flat, with copies' names": ("ada_quiz (1).ipynb", "bob_lab1-1.ipynb"),
    "flat, with versions": ("ada lab 1 final.ipynb", "bob_quiz_v2-Copy1.ipynb"),
    "flat, saved by a browser": ("ada_quiz.ipynb.json", "bob.ipynb.txt"),
    "saved by a browser": ("ada/quiz.ipynb.json", "bob/quiz.ipynb.txt"),
    "Moodle": (build_moodle_path("ada", 1), build_moodle_path("bob", 2, "quiz-1.ipynb")),
    "Moodle, older": (
        "ada_1_assignsubmission_file_/q.ipynb",
        "bob_2_assignsubmission_file_/q.ipynb",
    ),
    "Moodle, flat": ("ada_1_assignsubmission_file_q.ipynb", "bob_2_assignsubmission_file_q.ipynb"),
    "Canvas": ("ada_11_901_quiz.ipynb", "bob_LATE_12_902_quiz_2_3-1.ipynb"),
}


@pytest.mark.parametrize("as_zip", [False, True])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_gives_the_same_grades(course, layout, as_zip):
    course.grade(dict(zip(LAYOUTS[layout], (CORRECT, WRONG), strict=True)), as_zip)
    assert course.read_totals() == {"ada": "6", "bob": "2"}
    assert not course.read_skipped_files()


@pytest.mark.parametrize("path", ["ada/quiz/quiz.ipynb", "ada/quiz.ipynb", "all/ada/quiz/q.ipynb"])
def test_a_class_of_one(course, path):
    assert list(course.grade({path: CORRECT})) == ["ada"]


def test_names_with_numbers_are_not_taken_for_canvas(course):
    course.grade({"ada_2030_10_quiz.ipynb": CORRECT, "bob_2030_10_quiz.ipynb": WRONG})
    assert course.read_totals() == {"ada_2030_10": "6", "bob_2030_10": "2"}


def test_one_students_file_name_cannot_claim_another_identity(course):
    course.grade({"ada/quiz/quiz.ipynb": CORRECT, f"bob/quiz/{build_moodle_path('ada', 1)}": WRONG})
    assert course.read_totals() == {"ada": "6", "bob": "2"}


def test_anonymous_canvas(course):
    course.grade(
        {"anon_x7Kp2_901_quiz.ipynb": CORRECT, "LATE_anon_b3Zq9_902_quiz.ipynb": WRONG}, True
    )
    assert course.read_totals() == {"anon-x7Kp2": "6", "anon-b3Zq9": "2"}


def test_student_zip_with_hidden_files_and_a_module(course, capsys):
    student_files = {
        "work/quiz.ipynb": build_submission("from helper import double"),
        "work/helper.py": "def double(x): return 2 * x",
        "work/.ipynb_checkpoints/quiz-checkpoint.ipynb": WRONG,
        "__MACOSX/work/._quiz.ipynb": b"\0",
        "other/data.csv": "1,2",
    }
    course.grade(
        {build_moodle_path("ada", 1, "work.zip"): build_zip(student_files), "stray.txt": "?"},
        as_zip=True,
    )
    assert course.read_totals() == {"ada": "6"}
    assert set(course.read_skipped_files()) == {
        build_moodle_path("ada", 1, "work.zip/other/data.csv"),
        "stray.txt",
    }
    output = capsys.readouterr().out
    assert "data.csv" in output and "stray.txt" in output and "2 hidden files" in output


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("quiz.ipynb", b"", "empty"),
        ("mine.ipynb", CORRECT[:300], "cut off"),
        ("quiz.ipynb", b"{\n<<<<<<< HEAD\n" + CORRECT, "git conflict"),
        ("quiz.pdf", b"%PDF", "quiz.pdf"),
        ("work.zip", b"PK file_name", "damaged"),
        ("work.zip", build_zip({}), "empty"),
        ("other.ipynb", b'{"cells": [{"cell_type": "code", "source": "1"}]}', "not a notebook of"),
    ],
)
def test_unreadable_upload_has_a_cause_and_no_score(course, name, content, cause):
    rows = course.grade(
        {build_moodle_path("ada", 1): CORRECT, build_moodle_path("bob", 2, name): content},
        as_zip=True,
    )
    assert course.read_totals() == {"ada": "6", "bob": "unreadable"}
    assert cause in rows["bob"]["notes"] and rows["bob"]["auto_score"] == ""
    assert cause in course.read_feedback("bob")


def test_byte_order_mark_and_another_kernel(course):
    course.grade({"ada.ipynb": b"\xef\xbb\xbf" + CORRECT.replace(b"python3", b"conda-env-mine")})
    assert course.read_totals() == {"ada": "6"}


def test_on_canvas_the_later_upload_counts_even_if_downloads_come_out_of_order(course):
    course.grade({"ada_11_905_quiz-1.ipynb": CORRECT}, True)
    course.grade({"ada_11_901_quiz.ipynb": WRONG}, True)
    assert course.read_totals() == {"ada": "6"}


def test_last_weeks_notebook_in_this_weeks_download_replaces_nothing(course):
    course.grade({build_moodle_path("ada", 1): CORRECT}, True)
    this_week = {
        build_moodle_path(name, n): build_submission(lab="quiz2")
        for n, name in [(12, "bob"), (13, "cy")]
    }
    course.grade({build_moodle_path("ada", 11): WRONG, **this_week}, True)
    assert course.read_totals()["ada"] == "6" and course.read_totals("quiz2")["ada"] == "unreadable"
    assert "The upload is quiz, not this lab" in course.read_grades("quiz2")["ada"]["notes"]
    assert "submitted before" in course.read_skipped_files()[build_moodle_path("ada", 11)]


def test_lab_option_takes_one_lab(course):
    course.grade(
        {
            "ada/a.ipynb": CORRECT,
            "ada/b.ipynb": build_submission(lab="quiz2"),
            "bob/a.ipynb": WRONG,
        },
        lab="quiz",
    )
    assert course.read_totals() == {"ada": "6", "bob": "2"} and not course.read_grades("quiz2")
    assert list(course.read_skipped_files()) == ["ada/b.ipynb"]


def test_no_path_in_a_zip_leaves_the_course(course):
    names = ["../../out.txt", "/abs.txt", "..\\..\\back.txt", "C:\\x\\drive.txt", "a/../../up.txt"]
    student_files = build_zip({"quiz.ipynb": CORRECT, **dict.fromkeys(names, "x")})
    download = course.create_download(
        {
            build_moodle_path("..", 1, "w.zip"): student_files,
            f"../{build_moodle_path('bob', 2)}": WRONG,
        },
        True,
    )
    assert sorted(row["auto_score"] for row in course.grade(download).values()) == ["2", "6"]
    assert set(course.parent.iterdir()) == {course.root, download}
    assert len(list(course.submitted.glob("*/quiz/**/*.txt"))) == len(names)


def test_a_link_is_not_followed(course):
    download = course.create_download({"ada/quiz/quiz.ipynb": CORRECT})
    (download / "ada/quiz/data.txt").symlink_to(course.write_input("private.txt", "private"))
    course.grade(download)
    assert "link" in course.read_skipped_files()["ada/quiz/data.txt"]
    assert not list(course.submitted.rglob("data.txt"))


@pytest.mark.parametrize(
    ("limit", "files"),
    [("zip_mb = 1", {"big": bytes(2**21)}), ("zip_entries = 9", dict.fromkeys("abcdefghij", ""))],
)
def test_zip_limits_reject_a_download_or_only_one_students_zip(course, limit, files):
    course.write_settings(f"[limits]\n{limit}")
    with pytest.raises(UserError, match=limit.split()[0]):
        course.grade(files, as_zip=True)
    rows = course.grade(
        {
            build_moodle_path("ada", 1): CORRECT,
            build_moodle_path("bob", 2, "w.zip"): build_zip(files),
        },
        True,
    )
    assert rows["ada"]["total"] == "6" and limit.split()[0] in rows["bob"]["notes"]


def test_a_notebook_over_the_limit(course):
    course.write_settings("[limits]\nnotebook_mb = 0.01")
    rows = course.grade({"ada.ipynb": CORRECT, "bob.ipynb": CORRECT + b" " * 20_000})
    assert rows["bob"]["status"] == "unreadable" and "notebook_mb" in rows["bob"]["notes"]


def test_accents_in_a_zip_from_macos(course, monkeypatch):
    unflagged = lambda self: (self.filename.encode(), self.flag_bits)  # noqa: E731
    monkeypatch.setattr(zipfile.ZipInfo, "_encodeFilenameFlags", unflagged)
    assert list(course.grade({"Jose\u0301/quiz.ipynb": CORRECT}, as_zip=True)) == ["José"]


def test_nothing_to_grade_is_an_error_that_says_where_masters_go(course):
    with pytest.raises(UserError, match=r"(?s)source.*notes\.txt"):
        course.grade({"notes.txt": "hello"})
    with pytest.raises(UserError, match="not a zip"):
        course.grade(course.write_input("class.rar", "Rar!"))


def test_name_that_begins_with_a_dot_is_not_hidden(course):
    assert list(course.grade({build_moodle_path(". Singh", 1): CORRECT}, True)) == ["Singh"]


def test_file_that_names_nobody_gets_a_note(course):
    rows = course.grade({"quiz (1).ipynb": CORRECT, "ada.ipynb": WRONG})
    assert rows["quiz (1)"]["status"] == "pending"
    assert "whose" in rows["quiz (1)"]["notes"] and not rows["ada"]["notes"]


def test_submitted_directory_of_the_course_is_never_rearranged(course):
    for name in ("ada/quiz/renamed.ipynb", "bob.ipynb"):
        course.write_input(course.submitted / name, CORRECT)
    before = set(course.submitted.rglob("*"))
    course.grade(course.root)
    assert course.read_totals() == {"ada": "6"} and list(course.read_skipped_files()) == [
        "bob.ipynb"
    ]
    assert set(course.submitted.rglob("*")) == before


def test_whole_work_directories_need_the_lab_option_once_two_labs_are_begun(course):
    untouched = build_submission(
        "def double(x):\n    # YOUR CODE HERE\n    raise NotImplementedError()", lab="quiz2"
    )
    work_files = {"quiz/quiz.ipynb": CORRECT, "quiz2/quiz2.ipynb": untouched}
    course.grade({build_moodle_path("ada", 1, "w.zip"): build_zip(work_files)}, True)
    assert course.read_totals() == {"ada": "6"} and not course.read_totals("quiz2")
    work_files = {"quiz/quiz.ipynb": WRONG, "quiz2/quiz2.ipynb": build_submission(lab="quiz2")}
    download = course.create_download(
        {build_moodle_path("ada", 11, "w.zip"): build_zip(work_files)}, True
    )
    with pytest.raises(UserError, match=r"quiz and quiz2.*--lab quiz2"):
        course.grade(download)
    course.grade(download, lab="quiz2")
    assert course.read_totals() == course.read_totals("quiz2") == {"ada": "6"}


def test_export_or_link_is_unreadable_rather_than_missing(course):
    course.grade({"ada_quiz.ipynb": CORRECT, "bob_quiz.pdf": b"%PDF", "syllabus.pdf": b"%PDF"})
    assert course.read_totals() == {"ada": "6", "bob": "unreadable"}
    course.grade({"cy_11_901_quiz.ipynb": CORRECT, "di_12_link.html": "<a>", "ed_13_text.html": ""})
    assert course.read_totals()["di"] == course.read_totals()["ed"] == "unreadable"


def test_work_in_progress_is_pending_until_that_labs_download(course):
    next_lab = {
        build_moodle_path("ada", 1, "next.ipynb"): build_submission(WRONG_CODE, lab="quiz2")
    }
    course.grade(
        {build_moodle_path("ada", 1): CORRECT, build_moodle_path("bob", 2): CORRECT, **next_lab},
        True,
    )
    assert course.read_totals("quiz2")["ada"] == "pending"
    course.grade({build_moodle_path("ada", 11): build_submission(lab="quiz2")}, True)
    assert course.read_totals("quiz2")["ada"] == "6"


def test_lab_option_makes_another_lab_final(course):
    late = {build_moodle_path("ada", 11): CORRECT}
    this_week = {
        build_moodle_path(name, n): build_submission(lab="quiz2")
        for n, name in [(12, "bob"), (13, "cy")]
    }
    download = course.create_download(late | this_week, True)
    assert course.grade(download)["ada"]["status"] == "pending"
    course.grade(download, lab="quiz")
    assert course.grade(download)["ada"]["total"] == "6"


@pytest.mark.parametrize("file_name", ["quiz.ipynb", "quiz.pdf"])
def test_replacement_notebook_keeps_the_time_and_survives_the_next_download(course, file_name):
    course.write_settings('[labs.quiz]\ndue = "2030-10-13"\nlate_penalty_per_day = 50')
    download = {
        build_moodle_path("ada", 1, file_name): CORRECT[:99],
        build_moodle_path("bob", 2): CORRECT,
    }
    worksheet = build_worksheet((1, "ada", "a@example.org"), (2, "bob", "b@example.org"))
    course.grade(download, True, worksheet)
    course.grade({"A@example.org/sent again.ipynb": CORRECT})
    assert course.read_totals() == {"ada": "3", "bob": "3"}
    course.grade(download, True, worksheet)
    assert course.read_totals() == {"ada": "3", "bob": "3"}


def test_upload_without_a_notebook_keeps_the_scores(course):
    course.grade({build_moodle_path("ada", 1): CORRECT}, True)
    rows = course.grade(
        {build_moodle_path("ada", 1, "quiz.pdf"): b"%PDF", build_moodle_path("bob", 2): CORRECT},
        True,
    )
    assert rows["ada"]["auto_score"] == "6" and "Another upload" in rows["ada"]["notes"]
    assert rows["ada"]["status"] == "pending"  # the PDF may hold the blank written answers


def test_unanswered_notebook_needs_review(course, capsys):
    course.grade({"ada.ipynb": build_submission("")})
    assert "Review ada: Nothing is answered" in capsys.readouterr().out


def test_mismatched_arguments_are_rejected(course):
    with pytest.raises(UserError, match="Moodle's, but the roster is Canvas's"):
        course.grade(
            {build_moodle_path("ada", 1): CORRECT},
            True,
            "Student,ID,SIS Login ID,Quiz (5)\nAda,11,,\n",
        )
    with pytest.raises(UserError, match="--roster"):
        course.grade(
            course.write_input("worksheet.csv", build_worksheet((1, "ada", "a@example.org")))
        )


def test_a_worksheet_in_another_order_and_a_penalty_with_no_due_date(course, capsys):
    course.write_settings("late_penalty_per_day = 10")
    worksheet = "Maximum Grade,Grade,Full name,Identifier\n20,,ada,Participant 1\n"
    course.grade({build_moodle_path("ada", 1): CORRECT}, True, worksheet)
    assert "20,12.00,ada" in (course.upload / "quiz-moodle.csv").read_text(encoding="utf-8")
    assert "quiz has no `due`" in capsys.readouterr().out
