"""Sequences of downloads, rosters and corrections over a term. All students are synthetic."""

import os

import pytest

from mdalab.errors import UserError
from mdalab.grading import pipeline
from mdalab.grading.storage.gradebook import open_gradebook
from mdalab.grading.storage.reviews import compute_review_digest
from tests.grading.collection.test_questions import apply_step
from tests.grading.synthetic_course import (
    WRONG_CODE,
    build_moodle_path,
    build_submission,
    build_worksheet,
)

CORRECT, WRONG = build_submission(), build_submission(WRONG_CODE)
OTHER_WRONG = build_submission("def double(x):\n    return 0")
LATE_POLICY = 'timezone = "UTC"\n[labs.quiz]\ndue = "2030-10-13"\nlate_penalty_per_day = 50\n'
WORKSHEET = build_worksheet((1, "ada", "a@example.org"))
LATER_WORKSHEET = WORKSHEET.replace("9:00 AM", "9:30 AM")
MOODLE_PATH = build_moodle_path("ada", 1)
BLACKBOARD_PATH = "Quiz_ada_attempt_2030-10-14-10-52-33_quiz.ipynb"
TEAM_PATH = build_moodle_path("Red", 9)
TEAM_WORKSHEET = (
    build_worksheet((1, "ada", "a@example.org"), (2, "bob", "b@example.org"))
    .replace("Status,", "Status,Group,")
    .replace("Submitted,", "Submitted,Red,")
)


def accept_submission(course, student):
    """Accept the work of `student`, as Review in `mdalab mark` does."""
    with open_gradebook(course) as gradebook, gradebook.transaction():
        record = gradebook.submissions.load(student, "quiz")
        digest = compute_review_digest(record, gradebook.runs.load_by_notebook(student, "quiz"))
        gradebook.reviews.accept(student, "quiz", digest, waives_lateness=False)
    course.grade()


@pytest.mark.parametrize(
    ("path", "roster"),
    [("ada/quiz.ipynb", None), (MOODLE_PATH, None), (MOODLE_PATH, LATER_WORKSHEET)],
)
def test_older_download_does_not_restore_a_replaced_version(course, path, roster):
    first_download = course.create_download({path: WRONG})
    course.grade(first_download, roster=roster and WORKSHEET)
    course.grade({path: CORRECT}, roster=roster)
    assert course.grade(first_download, roster=roster)["ada"]["total"] == "6"
    apply_step(course, course.read_skipped_files()[path])
    assert course.grade(first_download, roster=roster)["ada"]["total"] == "2"


def test_student_can_submit_an_earlier_version_again(course):
    for hour, notebook in [(9, CORRECT), (10, WRONG), (11, CORRECT)]:
        course.grade({MOODLE_PATH: notebook}, roster=WORKSHEET.replace("9:00", f"{hour}:00"))
    assert course.read_totals() == {"ada": "6"}


@pytest.mark.parametrize("upload", [WRONG, CORRECT[:99]], ids=["readable", "unreadable"])
def test_replacement_keeps_the_time_of_a_blackboard_attempt(course, upload):
    course.write_settings(LATE_POLICY)
    download = course.create_download({BLACKBOARD_PATH: upload})
    course.grade(download, roster="id\nada\n")
    assert course.grade({"ada/quiz.ipynb": CORRECT})["ada"]["total"] == "3"
    assert course.grade(download)["ada"]["total"] == "3"


def test_choice_of_a_notebook_does_not_cover_a_later_one(course):
    files = {"ada/a.ipynb": WRONG, "ada/b.ipynb": OTHER_WRONG}
    course.write_settings('[labs.quiz.files]\n"ada/a.ipynb" = "ada"')
    assert course.grade(files, roster="id\nada\n")["ada"]["total"] == "2"
    download = course.create_download(files | {"ada/c.ipynb": CORRECT})
    course.grade(download)
    row = course.grade(download)["ada"]
    assert row["status"] == "pending" and "after ada/a.ipynb was listed" in row["notes"]
    course.write_settings('[labs.quiz.files]\n"ada/c.ipynb" = "ada"')
    assert course.grade(download)["ada"]["total"] == "6"


def test_corrected_roster_moves_work_to_the_right_students(course):
    download = course.create_download(
        {"quiz-kestrel/q.ipynb": CORRECT, "quiz-otter/q.ipynb": WRONG}
    )
    course.grade(download, roster="identifier,github_username\nada,otter\nbob,kestrel\n")
    course.grade(download, roster="identifier,github_username\nada,kestrel\nbob,otter\n")
    assert course.read_totals() == {"ada": "6", "bob": "2"}


def test_renumbered_class_list_does_not_mix_students(course):
    course.grade({"Bo Lund.ipynb": CORRECT}, roster="id,name\n1,Bo Lund\n")
    download = course.create_download({"Ana Voss.ipynb": WRONG})
    with pytest.raises(UserError, match="delete its id column"):
        course.grade(download, roster="id,name\n1,Ana Voss\n2,Bo Lund\n")
    course.grade(download, roster="name\nAna Voss\nBo Lund\n")
    assert course.read_totals() == {"1": "6", "Ana Voss": "2"}


@pytest.mark.parametrize(
    "roster",
    [
        "ID,Student,Exam (2030)\ns1001,Ana Voss,\n",
        "ID,Student,Exam (2030)\n1001,Ana Voss,\n",
        "ID,Last name,First name,Section,Exam (2030)\n1001,Voss,Ana,A,\n",
        "Identifier,Name,Email,Grade\ns1001,Ana Voss,a@example.org,\n",
    ],
)
def test_class_list_with_grade_columns_is_not_an_lms_export(course, roster):
    student = roster.splitlines()[1].split(",")[0]
    course.grade({f"{student}.ipynb": CORRECT}, roster=roster)
    assert course.read_totals() == {student: "6"}
    assert [path.name for path in course.rosters.iterdir()] == ["list.csv"]


@pytest.mark.parametrize(
    "roster",
    [
        "Student,ID,Section,Exam (2030)\nAna Voss,1001,A,\n",
        "Student,ID,Exam (2030)\nPoints possible,,20\nAna Voss,1001,\n",
    ],
)
def test_roster_that_may_be_an_edited_canvas_export_is_rejected(course, roster):
    with pytest.raises(UserError, match=r"class list or an edited Canvas.*'Exam \(2030\)'"):
        course.grade({"1001.ipynb": CORRECT}, roster=roster)


def test_repeated_worksheet_row_is_one_student(course):
    course.grade({MOODLE_PATH: CORRECT}, roster=WORKSHEET + WORKSHEET.splitlines()[1])
    assert course.read_totals() == {"ada": "6"}


def test_repeated_canvas_row_is_one_student(course):
    row = "ada,11,,ada,A,\n"
    export = (
        f"Student,ID,SIS User ID,SIS Login ID,Section,Quiz (7)\nPoints Possible,,,,,10\n{row * 2}"
    )
    course.grade({"ada_11_901_quiz.ipynb": CORRECT}, roster=export)
    assert course.read_totals() == {"ada": "6"}


def test_old_canvas_export_given_again_gives_no_upload(course):
    export = "Student,ID,SIS User ID,Section,Quiz (7)\nPoints Possible,,,,10\nada,11,,A,\n"
    os.utime(path := course.write_input("export.csv", export), (1e9, 1e9))
    download = course.create_download({"ada_11_901_quiz.ipynb": CORRECT})
    pipeline.grade_course(download, course.root, roster=path)
    assert not (course.upload / "canvas.csv").exists()


def test_no_upload_file_while_every_grade_is_pending(course):
    course.grade({MOODLE_PATH: build_submission(why="So.")}, roster=WORKSHEET)
    assert not list(course.upload.glob("*"))


def test_resubmission_as_a_pdf_is_not_covered_by_the_old_grade(course):
    course.grade({MOODLE_PATH: build_submission(why="So.", more="Thus.")}, roster=WORKSHEET)
    course.set_manual_grade("ada", "why", 0)
    course.set_manual_grade("ada", "more", 0)
    files = {build_moodle_path("ada", 1, "quiz.pdf"): "%PDF"}
    assert course.grade(files, roster=LATER_WORKSHEET)["ada"]["status"] == "pending"
    accept_submission(course, "ada")
    assert course.read_totals() == {"ada": "pending"}  # the document may change the answers
    course.set_manual_grade("ada", "why", 2)
    course.set_manual_grade("ada", "more", 0)
    assert course.grade()["ada"]["total"] == "8"


def test_replacement_reaches_every_member_of_a_moodle_team(course):
    download = course.create_download({TEAM_PATH: CORRECT[:99]})
    course.grade(download, roster=TEAM_WORKSHEET)
    course.grade({"ada/q.ipynb": CORRECT})
    course.grade(download, roster=TEAM_WORKSHEET)
    assert course.read_totals() == {"ada": "6", "bob": "6"}


def test_student_who_changes_team_does_not_keep_its_final_grade(course):
    course.grade({TEAM_PATH: WRONG}, roster=TEAM_WORKSHEET)
    course.grade({TEAM_PATH: CORRECT}, roster=TEAM_WORKSHEET.replace("Red", "Blue", 1))
    assert course.read_totals() == {"ada": "pending", "bob": "6"}
    accept_submission(course, "ada")
    assert course.read_totals() == {"ada": "2", "bob": "6"}


def test_later_file_with_a_listed_path_is_pending(course):
    course.write_settings('[labs.quiz.files]\n"x.ipynb" = "bob"')
    course.grade({"x.ipynb": WRONG}, roster="id\nada\nbob\n")
    download = course.create_download({"x.ipynb": CORRECT})
    assert course.grade(download)["bob"]["status"] == "pending"
    accept_submission(course, "bob")
    assert course.grade(download)["bob"]["total"] == "6"


def test_old_zip_with_a_new_worksheet_gets_no_late_penalty(course):
    course.write_settings(LATE_POLICY.replace("10-13", "10-14"))
    download = course.create_download({MOODLE_PATH: WRONG})
    late_worksheet = WORKSHEET.replace("Monday, 14", "Tuesday, 15")
    course.grade(download, roster=WORKSHEET)
    assert course.grade(download, roster=late_worksheet)["ada"]["status"] == "pending"
    assert course.grade(download)["ada"]["status"] == "pending"
    assert course.grade({MOODLE_PATH: CORRECT}, roster=late_worksheet)["ada"]["total"] == "3"


def test_submitted_draft_needs_no_question(course):
    download = course.create_download({MOODLE_PATH: CORRECT})
    course.grade(download, roster=WORKSHEET.replace("Submitted", "Draft (not submitted)"))
    assert course.grade(download, roster=LATER_WORKSHEET)["ada"]["total"] == "6"


def test_download_without_times_is_pending_under_a_late_penalty(course):
    course.write_settings(LATE_POLICY)
    assert "has no times" in course.grade({"ada.ipynb": CORRECT})["ada"]["notes"]
    assert course.read_totals() == {"ada": "pending"}
    course.write_settings(LATE_POLICY + '[labs.quiz.handed_in]\nada = "2030-10-14 09:00"')
    assert course.grade()["ada"]["total"] == "3"


@pytest.mark.parametrize(("flag", "expected"), [("", "6"), ("LATE_", "pending")])
def test_replacement_keeps_the_late_flag_of_canvas(course, flag, expected):
    course.write_settings(LATE_POLICY)
    course.grade({f"ada_{flag}11_901_q.ipynb": WRONG})
    course.grade({"ada/q.ipynb": CORRECT})
    assert course.read_totals() == {"ada": expected}
