"""Late penalties, the grace period and excused students."""

from datetime import UTC, datetime, timedelta

import pytest

from mdalab.errors import UserError
from mdalab.grading.course.settings import LabSettings, Settings
from mdalab.grading.scoring.policy import apply_policy, build_policy
from mdalab.grading.scoring.student_grade import GRADED, QuestionScore, StudentGrade
from mdalab.grading.storage.penalties import NbgraderLateness
from mdalab.grading.storage.submissions import SubmissionRecord
from tests.grading.synthetic_course import build_moodle_path, build_submission, build_worksheet

DUE = datetime(2030, 10, 14, 18)
POLICY = "late_penalty_per_day = 10\ntimezone = '{}'\n[labs.quiz]\ndue = '2030-10-14 18:00'\n"
UTC_POLICY = POLICY.format("UTC")


def score_submission(delay, **rules):
    """The grade of a submission with 20 of 20 points that is `delay` past the due date."""
    settings = Settings(UTC, LabSettings(due=DUE, late_penalty_per_day=10, **rules))
    policy = build_policy(settings, "quiz", None, lambda name: {name} & {"ada"})
    score = QuestionScore("quiz", "test", "test", True, 20, 20)
    grade = StudentGrade("ada", "quiz", 20, 0, GRADED, (score,))
    submission = SubmissionRecord(submitted_at=(DUE + delay).isoformat())
    return apply_policy(grade, submission, NbgraderLateness(), policy)


@pytest.mark.parametrize(
    ("minutes", "expected"), [(0, 20), (15, 20), (16, 18), (1455, 18), (1456, 16), (99999, 0)]
)
def test_days_are_counted_from_the_end_of_the_grace_period(minutes, expected):
    assert score_submission(timedelta(minutes=minutes), grace_period_minutes=15).total == expected


@pytest.mark.parametrize("extension", [timedelta(days=1), DUE + timedelta(days=1)])
def test_grace_period_follows_an_extension(extension):
    rules = {"grace_period_minutes": 15, "extensions": {"ada": extension}}
    assert score_submission(timedelta(days=1, minutes=15), **rules).total == 20
    assert score_submission(timedelta(days=1, minutes=16), **rules).total == 18


def test_misspelt_excused_name_makes_the_similar_student_pending():
    assert score_submission(timedelta(), excused=("adda",)).status == "pending"
    assert score_submission(timedelta(), excused=("zoe",)).total == 20


def test_ambiguous_name_is_rejected():
    settings = Settings(UTC, LabSettings(excused=("Sam",)))
    with pytest.raises(UserError, match=r"'Sam' could be Sam \(1\) or Sam \(2\)"):
        build_policy(settings, "quiz", None, lambda name: {"Sam (1)", "Sam (2)"})


def test_excused_students_have_no_total(course, capsys):
    course.write_settings("[labs.quiz]\nexcused = ['bob', 'cy@example.org']")
    files = {"ada.ipynb": build_submission(), "bob.ipynb": build_submission(why="So.")}
    course.grade(files, roster="id,email\nada,a@example.org\nbob,b@example.org\ncy,cy@example.org")
    assert course.read_totals() == {"ada": "6", "bob": "excused", "cy": "excused"}
    assert "mdalab mark" not in capsys.readouterr().out


def test_late_penalty_applies_to_the_total_with_extensions(course):
    course.write_settings(UTC_POLICY + "[labs.quiz.extensions]\ncy = 1\nDi = 2030-10-16\n")
    times = {
        "ada": "14 18:00",
        "bob": "15 18:01",
        "cy": "15 18:01",
        "di": "16 23:00",
        "ed": "30 09:00",
    }
    files = {f"{name}/quiz/quiz.ipynb": build_submission(why="So.") for name in times}
    files |= {f"{name}/quiz/timestamp.txt": f"2030-10-{times[name]}:00 UTC" for name in times}
    course.grade(files)
    for name in times:
        course.set_manual_grade(name, "why", 3)
    assert course.grade()["bob"]["late_penalty"] == "1.8"
    assert course.read_totals() == {"ada": "9", "bob": "7.2", "cy": "8.1", "di": "9", "ed": "0"}
    with course.open_nbgrader_gradebook() as gradebook:
        assert gradebook.find_submission("quiz", "bob").late_submission_penalty == 1.8
    course.write_settings("")
    assert course.grade()["bob"]["total"] == "9"


def test_misspelt_extension_makes_the_similar_student_pending(course, capsys):
    course.write_settings(UTC_POLICY + "[labs.quiz.extensions]\nadda = 1\n")
    late = {"quiz.ipynb": build_submission(), "timestamp.txt": "2030-10-15 09:00:00 UTC"}
    course.grade(
        {f"{student}/quiz/{name}": late[name] for student in ("ada", "bob") for name in late}
    )
    assert course.read_totals() == {"ada": "pending", "bob": "5.4"}
    assert "'adda' under quiz, but no such student" in capsys.readouterr().out


def test_submission_that_is_late_by_an_unknown_time_is_pending(course):
    course.write_settings(UTC_POLICY)
    course.grade(
        dict.fromkeys(["ada_LATE_11_901_q.ipynb", "bob_12_902_q.ipynb"], build_submission()), True
    )
    assert course.read_totals() == {"ada": "pending", "bob": "6"}
    course.write_settings(UTC_POLICY + "[labs.quiz.handed_in]\nada = '2030-10-15 09:00'")
    assert course.grade()["ada"]["total"] == "5.4"


def test_dotted_time_in_a_worksheet_is_not_the_end_of_the_day(course):
    course.write_settings(POLICY.format("Europe/Helsinki"))
    worksheet = build_worksheet((5, "Ana", "a@example.org", "maanantai 14. lokakuuta 2030, 10.00"))
    course.grade({build_moodle_path("Ana", 5): build_submission()}, True, worksheet)
    assert course.read_totals() == {"Ana": "6"}


@pytest.mark.parametrize(
    ("timezone", "expected"), [("Asia/Shanghai", "6"), ("Europe/Paris", "pending")]
)
def test_zone_abbreviation_follows_the_course_timezone(course, timezone, expected):
    course.write_settings(POLICY.format(timezone))
    timestamp = "2030-10-14 15:00:00.000000 CST"
    course.grade({"ana/quiz/quiz.ipynb": build_submission(), "ana/quiz/timestamp.txt": timestamp})
    assert course.read_totals() == {"ana": expected}
