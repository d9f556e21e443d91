"""Upload files hold only final grades that the LMS lacks. All students are synthetic."""

import os
import zipfile

import pytest

from mdalab.errors import UserError
from mdalab.grading.collection.canvas import find_lab_column, parse_gradebook
from mdalab.grading.collection.table import Table
from tests.grading.synthetic_course import (
    WRONG_CODE,
    build_moodle_path,
    build_submission,
    build_worksheet,
)

CORRECT, WRONG = build_submission(), build_submission(WRONG_CODE)
MOODLE_FILES = {
    build_moodle_path("José", 1): CORRECT,
    build_moodle_path("Bob", 2): build_submission(why="So."),
    build_moodle_path("Cy", 3): b"",
}
WORKSHEET = build_worksheet(
    *((n + 1, name, f"{n}@example.org") for n, name in enumerate(["José", "Bob", "Cy"]))
)
FRENCH_WORKSHEET = """Identifiant;Nom complet;Adresse de courriel;Statut;Note;Note maximale;\
Dernière modification (travail remis);Dernière modification (note)\r
Participant1;José;j@example.org;Remis pour évaluation;;15,00;mardi 15 octobre 2030, 09:00;\
mercredi 16 octobre 2030, 14:05\r
Participant2;Bob;b@example.org;Pas de travail remis;;15,00;-;-\r
"""
CANVAS_EXPORT = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz (71),Essay (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,50.00,10.00,(read only)
"Díaz, Ada",11,007,ada,A,{},9,1
"Ng, Bob",12,008,bob,A,EX,8,2
"Wu, Cy",13,009,cy,A,,7,3
"Student, Test",99,,abc,A,,,
"""
CANVAS_UPLOAD = [
    "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (71)",
    '"Díaz, Ada",11,007,ada,A,30.00',
]
LATE_POLICY = "late_penalty_per_day = 10\ntimezone = 'UTC'\n[labs.quiz]\ndue = '2030-10-14 18:00'\n"


def read_upload(course, name="quiz-moodle.csv"):
    path = course.upload / name
    return path.read_text(encoding="utf-8").splitlines() if path.exists() else []


def test_worksheet_upload_holds_scaled_final_grades_and_no_comments(course, capsys):
    course.grade(MOODLE_FILES, True, WORKSHEET)
    assert read_upload(course) == [
        "Identifier,Full name,Email address,Grade,Maximum Grade,Last modified (grade)",
        "Participant 1,José,0@example.org,12.00,20.00,-",
    ]
    with zipfile.ZipFile(course.upload / "quiz-moodle-feedback.zip") as pages:
        expected = [f"{prefix}_assignsubmission_file_/quiz.html" for prefix in ("José_1", "Cy_3")]
        assert pages.namelist() == expected
    output = capsys.readouterr().out
    assert output.index("Upload grading worksheet") < output.index("Upload multiple feedback")
    course.set_manual_grade("Bob", "why", 2.5)
    course.grade()
    assert read_upload(course)[2] == "Participant 2,Bob,1@example.org,17.00,20.00,-"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_french_worksheet_saved_by_excel(course, encoding):
    course.write_settings(LATE_POLICY)
    course.grade({build_moodle_path("José", 1): CORRECT}, True, FRENCH_WORKSHEET.encode(encoding))
    assert read_upload(course) == [
        "Identifiant,Nom complet,Adresse de courriel,Note,Note maximale,Dernière modification (note)",
        'Participant1,José,j@example.org,"8,10","15,00",2030-10-16 14:05',  # 6/10 of 15, 1 day late
    ]


@pytest.mark.parametrize(
    ("worksheet", "message"),
    [
        (WORKSHEET.replace("Maximum Grade", "Scale").replace("20.00", "Fail"), "scale"),
        ("a,b\n1,2", "not a"),
    ],
)
def test_roster_that_cannot_be_filled_in_is_rejected(course, worksheet, message):
    with pytest.raises(UserError, match=message):
        course.grade(MOODLE_FILES, True, worksheet)


def test_zero_for_moodle_is_listed(course, capsys):
    files = {build_moodle_path("José", 1): build_submission("double = None")}
    course.grade(files, True, WORKSHEET)
    assert ",0.00,20.00," in read_upload(course)[1]
    assert "enter the 0 of José." in capsys.readouterr().out


@pytest.mark.parametrize("cells", [",17.00,20.00,Yes", ",,20.00,No"])
def test_grade_entered_or_locked_in_moodle_is_kept(course, capsys, cells):
    course.grade(MOODLE_FILES, True, WORKSHEET)
    course.grade(roster=WORKSHEET.replace(",,20.00,Yes", cells, 1))
    assert not read_upload(course)
    assert "did not write: José (" in capsys.readouterr().out


def test_canvas_upload_omits_other_columns_and_unchanged_rows(course):
    files = {"diazada_11_901_q.ipynb": CORRECT, "ngbob_12_902_q.ipynb": CORRECT}
    course.grade(files, True, CANVAS_EXPORT.format(""))
    assert read_upload(course, "canvas.csv") == CANVAS_UPLOAD
    assert course.read_totals() == {"Ada Díaz": "6", "Bob Ng": "6", "Cy Wu": "missing"}
    course.grade(roster=CANVAS_EXPORT.format("30"))
    assert not read_upload(course, "canvas.csv")


def test_canvas_upload_replaces_an_earlier_upload_but_not_an_appeal(course, capsys):
    course.grade({"diazada_11_901_q.ipynb": WRONG}, True, CANVAS_EXPORT.format(""))
    course.grade({"diazada_11_905_q-1.ipynb": CORRECT}, True, CANVAS_EXPORT.format("10.00"))
    assert read_upload(course, "canvas.csv") == CANVAS_UPLOAD
    assert "Ada Díaz (10.00 -> 30.00)" in capsys.readouterr().out
    course.grade(roster=CANVAS_EXPORT.format("30.00"))
    for entered_value in ("42.00", "10.00"):  # a person may also restore an earlier value
        course.grade(roster=CANVAS_EXPORT.format(entered_value))
        assert not read_upload(course, "canvas.csv")
        assert f"Ada Díaz ({entered_value}, here 30.00)" in capsys.readouterr().out


def test_old_canvas_export_gives_no_upload_until_it_is_renewed(course, capsys):
    course.grade({"diazada_11_901_q.ipynb": CORRECT}, True, CANVAS_EXPORT.format(""))
    os.utime(course.rosters / "canvas.csv", (0, 0))
    course.grade()
    assert not read_upload(course, "canvas.csv") and "export it again" in capsys.readouterr().out
    course.grade(roster=CANVAS_EXPORT.format(""))
    assert read_upload(course, "canvas.csv") == CANVAS_UPLOAD


def test_uncertain_canvas_column_is_asked_for(course, capsys):
    export = CANVAS_EXPORT.replace("Quiz", "Week 3").format("")
    course.grade({"diazada_11_901_q.ipynb": CORRECT}, True, export)
    assert not read_upload(course, "canvas.csv")
    assert "one of: Week 3, Essay" in capsys.readouterr().out
    course.write_settings("[labs.quiz]\ncanvas_column = 'week 3'")
    course.grade()
    expected = [line.replace("Quiz", "Week 3") for line in CANVAS_UPLOAD]
    assert read_upload(course, "canvas.csv") == expected


@pytest.mark.parametrize(
    ("title", "is_match"),
    [
        *(
            (title, True)
            for title in ("01 KL transform", "Lab 1", "lab01", "Lab 1: The KL transform")
        ),
        *((title, False) for title in ("Midterm", "Lab 1 quiz", "Pre-lab 1", "Lab 10", "Lab 1.2")),
    ],
)
def test_canvas_column_matches_only_by_the_whole_title(title, is_match):
    export = parse_gradebook(Table([["Student", "ID", f"{title} (9)", "SIS Login ID"]], 0))
    assert find_lab_column(export, "01_kl_transform", None) == (2 if is_match else None)


def test_resubmission_neither_inherits_a_time_nor_sets_one(course):
    course.write_settings(LATE_POLICY)
    course.grade({build_moodle_path("José", 1): WRONG}, True, WORKSHEET)
    timestamp = {build_moodle_path("José", 1, "timestamp.txt"): "2000-01-01 00:00"}
    course.grade({build_moodle_path("José", 1): CORRECT, **timestamp}, True)
    assert course.read_totals()["José"] == "pending"
