"""Teams, and the downloads of each platform. All students are synthetic."""

import zipfile

import pytest

from mdalab.errors import UserError
from tests.grading.synthetic_course import WRONG_CODE, build_moodle_path, build_submission

CORRECT, WRONG = build_submission(), build_submission(WRONG_CODE)
CLASS_LIST = "Username,Surname,First name\navoss1,Voss,Ana\nblund,Lund,Bo\ncmarr,Marr,Cy\n"
TEAM_LIST = "id,name,group\navoss1,Ana Voss,Owls\nblund,Bo Lund,Owls\ncmarr,Cy Marr,\n"
HEADERS = {
    "English": "Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,"
    "Last modified (submission),Last modified (grade)",
    "German": "ID,Vollständiger Name,E-Mail-Adresse,Status,Gruppe,Bewertung,Bestwertung,"
    "Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)",
}
# The group id of R&D's team is the participant id of Cy, who is in another team.
TEAM_FILES = {
    build_moodle_path("Ramp;Ds team", 7): CORRECT,
    "Default group_assignsubmission_file/quiz.ipynb": WRONG,
}
TEAM_TOTALS = {"Ana Voss": "6", "Bo Lund": "6", "Cy Marr": "2"}
EMPTY_RECEIPT = (
    "There is no student submission text data for this assignment.\n"
    "There are no student comments for this assignment."
)


def build_team_worksheet(language="English", statuses=("Submitted",) * 3):
    members = [
        (5, "Ana Voss", "R&D's team"),
        (6, "Bo Lund", "R&D's team"),
        (7, "Cy Marr", "Default group"),
    ]
    rows = [
        f"Participant {number},{name},{number}@example.org,{status},{group},,20.00,2030-10-14 09:00,-"
        for (number, name, group), status in zip(members, statuses, strict=True)
    ]
    return "\n".join([HEADERS[language], *rows])


@pytest.mark.parametrize("language", HEADERS)
def test_moodle_team_grades_every_member_and_feedback_goes_by_group_id(course, language):
    course.grade(TEAM_FILES, True, build_team_worksheet(language))
    assert course.read_totals() == TEAM_TOTALS
    rows = (course.upload / "quiz-moodle.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert [row.split(",")[3] for row in rows] == ["12.00", "12.00", "4.00"]
    with zipfile.ZipFile(course.upload / "quiz-moodle-feedback.zip") as pages:
        assert pages.namelist() == ["R&D's team_7_assignsubmission_file_/quiz.html"]
    course.grade(TEAM_FILES, True)  # the stored worksheet still applies
    assert course.read_totals() == TEAM_TOTALS


def test_team_graded_before_its_worksheet_moves_to_its_members(course):
    course.grade(TEAM_FILES, True)
    course.grade(roster=build_team_worksheet(), lab="quiz")
    assert course.read_totals()["Cy Marr"] == "missing"
    course.grade(TEAM_FILES, True, build_team_worksheet())
    assert course.read_totals() == TEAM_TOTALS


def test_draft_is_found_in_a_translated_worksheet(course):
    statuses = ["Entwurf (nicht abgegeben)"] * 2 + ["Zur Bewertung abgegeben - 2 Tage zu spät"]
    course.grade(TEAM_FILES, True, build_team_worksheet("German", statuses))
    assert course.read_totals() == {"Ana Voss": "pending", "Bo Lund": "pending", "Cy Marr": "2"}


@pytest.mark.parametrize(
    "path", ["Ana Voss.ipynb", "avoss1_blund.ipynb", "week1-owls/quiz.ipynb", "owls_11_901_q.ipynb"]
)
def test_group_column_grades_every_member(course, path):
    course.grade({path: CORRECT}, roster=TEAM_LIST)
    assert course.read_totals() == {"avoss1": "6", "blund": "6", "cmarr": "missing"}


def test_team_holds_for_resubmissions_but_not_for_the_next_lab(course):
    course.grade({"avoss1.ipynb": WRONG}, roster=TEAM_LIST)
    course.grade({"blund.ipynb": CORRECT})
    course.grade({"blund.ipynb": build_submission(lab="quiz2")})
    assert course.read_totals() == {"avoss1": "6", "blund": "6", "cmarr": "missing"}
    assert course.read_totals("quiz2") == {"avoss1": "missing", "blund": "6", "cmarr": "missing"}


def test_group_whose_members_submit_different_work_is_pending(course):
    download = course.create_download({"avoss1.ipynb": CORRECT, "blund.ipynb": WRONG})
    assert "If Owls is not a team" in course.grade(download, roster=TEAM_LIST)["blund"]["notes"]
    course.grade(download, roster=TEAM_LIST.replace("group", "tutorial"))
    assert course.read_totals() == {"avoss1": "6", "blund": "2", "cmarr": "missing"}


def test_student_who_leaves_a_team_loses_its_grade(course):
    download = course.create_download({"avoss1.ipynb": CORRECT})
    course.grade(download, roster=TEAM_LIST)
    course.grade(download, roster=TEAM_LIST.replace("Lund,Owls", "Lund,"))
    assert course.read_totals() == {"avoss1": "6", "blund": "missing", "cmarr": "missing"}


@pytest.mark.parametrize(
    "files",
    [
        {
            "Sheet 1_avoss1_attempt_2030-10-13-10-52-33_quiz.ipynb": WRONG,
            "Sheet 1_avoss1_attempt_2030-10-13-13-05-00_cmarr.ipynb": CORRECT,
            "Sheet 1_avoss1_attempt_2030-10-13-13-05-00.txt": EMPTY_RECEIPT,
            "Sheet 1_blund_attempt_2030-10-15-08-00-00_quiz.ipynb": CORRECT,
        },
        {
            "101-77 - Ana Voss - Oct 13, 2030 1052 AM/quiz.ipynb": WRONG,
            "101-77 - Ana Voss - Oct 13, 2030 105 PM/quiz.ipynb": CORRECT,
            "102-77 - Bo Lund - Oct 15, 2030 800 AM - quiz.ipynb": CORRECT,
            "index.html": "<html>",
        },
    ],
    ids=["Blackboard", "Brightspace"],
)
def test_latest_attempt_counts_with_its_time(course, files):
    course.write_settings("late_penalty_per_day = 50\n[labs.quiz]\ndue = '2030-10-14'")
    with pytest.raises(UserError, match="needs a class list"):
        course.grade(files, True)
    course.grade(files, True, CLASS_LIST)
    course.grade(dict(list(files.items())[:1]), True)  # an earlier download replaces nothing
    assert course.read_totals() == {"avoss1": "6", "blund": "3", "cmarr": "missing"}


def test_github_classroom_repositories_match_its_roster(course):
    roster = "identifier,github_username,github_id,name\ns1,ada,501,\ns2,ada-l,502,\ns3,cy,503,\n"
    files = {}
    for user, notebook in {"ada": CORRECT, "ada-l": WRONG, "unlisted": CORRECT}.items():
        files[f"week-1-submissions/week-1-{user}/quiz.ipynb"] = notebook
        files[f"week-1-submissions/week-1-{user}/README.md"] = "From the template."
    course.grade(files, roster=roster)
    assert course.read_totals() == {"s1": "6", "s2": "2", "s3": "missing"}
    assert all("unlisted" in path for path in course.read_skipped_files())


def test_canvas_label_may_hold_digits_and_underscores(course):
    export = (
        "Student,ID,SIS User ID\ncy_marr@example.org,13,\n20301234,14,\nBo Lund,12,\ndi_12,15,\n"
    )
    labels = ("cy_marrexampleorg_13_913", "20301234_14_914", "di_12_15_915")
    course.grade({f"{label}_quiz.ipynb": CORRECT for label in labels}, True, export)
    totals = course.read_totals()
    assert (totals["cy_marr@example.org"], totals["20301234"]) == ("6", "6")
    assert totals["Bo Lund"] == "missing"


def test_canvas_module_is_importable_after_a_second_upload(course):
    notebook = build_submission("from tools import double")
    module = "def double(x): return 2 * x"
    course.grade({"bo_12_921_quiz-1.ipynb": notebook, "bo_12_922_tools-1.py": module}, True)
    assert course.read_totals() == {"bo": "6"}


def test_two_moodle_accounts_do_not_share_one_row_of_a_class_list(course):
    names = [("Ana Voss", 1), ("Ana Voss", 2), ("Bo Lund", 3)]
    course.grade({build_moodle_path(*name): CORRECT for name in names}, True, CLASS_LIST)
    assert course.read_totals() == {"avoss1": "missing", "blund": "6", "cmarr": "missing"}
