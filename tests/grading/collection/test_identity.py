import pytest

from mdalab.errors import UserError
from tests.grading.synthetic_course import (
    WRONG_CODE,
    build_moodle_path,
    build_submission,
    build_worksheet,
)

CORRECT, WRONG, NEXT_LAB = (
    build_submission(),
    build_submission(WRONG_CODE),
    build_submission(lab="quiz2"),
)
NAMESAKES = [(1, "Sam Li", "one@example.org"), (2, "Sam Li", "two@example.org")]
NEXT_LAB_NAMESAKES = [(12, "Sam Li", "one@example.org"), (11, "Sam Li", "two@example.org")]


def test_namesakes_stay_apart_and_are_followed_across_labs(course):
    course.grade(
        {build_moodle_path("Sam Li", 1): CORRECT, build_moodle_path("Sam Li", 2): WRONG},
        True,
        build_worksheet(*NAMESAKES),
    )
    course.grade(
        {build_moodle_path("Sam Li", 11): NEXT_LAB}, True, build_worksheet(*NEXT_LAB_NAMESAKES)
    )
    assert course.read_totals() == {"Sam Li (1)": "6", "Sam Li (2)": "2"}
    assert course.read_totals("quiz2") == {"Sam Li (1)": "missing", "Sam Li (2)": "6"}


def test_namesake_who_submits_later_replaces_nobody(course):
    course.grade({build_moodle_path("Sam Li", 1): CORRECT}, True)
    course.grade({build_moodle_path("Sam Li", 2): WRONG}, True)
    assert course.read_totals() == {"Sam Li": "6", "Sam Li (2)": "2"}


def test_later_worksheet_reassigns_a_submission_with_its_grades(course):
    course.grade(
        {build_moodle_path("Sam Li", 1): CORRECT, build_moodle_path("Sam Li", 2): WRONG},
        True,
        build_worksheet(*NAMESAKES),
    )
    course.grade({build_moodle_path("Sam Li", 11): build_submission(why="So.", lab="quiz2")}, True)
    course.set_manual_grade("Sam Li (11)", "why", 3, lab="quiz2")
    course.grade(roster=build_worksheet(*NEXT_LAB_NAMESAKES))
    assert course.read_totals("quiz2") == {"Sam Li (1)": "missing", "Sam Li (2)": "9"}
    assert "So." in course.read_feedback("Sam Li (2)", "quiz2")


def test_worksheet_corrects_a_match_by_name(course):
    course.grade({build_moodle_path("Sam Li", 1): CORRECT}, True, build_worksheet(NAMESAKES[0]))
    course.grade({build_moodle_path("Sam Li", 11): NEXT_LAB}, True)
    course.grade(roster=build_worksheet(*NEXT_LAB_NAMESAKES[::-1]))
    assert course.read_totals("quiz2") == {"Sam Li": "missing", "Sam Li (11)": "6"}


def test_a_changed_name_is_the_same_student(course):
    course.grade(
        {build_moodle_path("Ann Old", 1): CORRECT},
        True,
        build_worksheet((1, "Ann Old", "a@example.org")),
    )
    course.grade(
        {build_moodle_path("Ann New", 9): NEXT_LAB},
        True,
        build_worksheet((9, "Ann New", "A@example.org")),
    )
    assert course.read_totals("quiz2") == {"Ann Old": "6"}


def test_canvas_ids_tell_students_apart(course):
    course.grade({"lisam_1_901_q.ipynb": CORRECT, "lisam_2_902_q.ipynb": WRONG}, True)
    course.grade({"wusam_2_950_q.ipynb": NEXT_LAB}, True)
    assert course.read_totals("quiz2") == {"lisam (1)": "missing", "lisam (2)": "6"}


def test_blind_marking(course):
    course.grade(
        {build_moodle_path("Participant", 1): CORRECT, build_moodle_path("Participant", 2): WRONG},
        True,
    )
    assert course.read_totals() == {"Participant (1)": "6", "Participant (2)": "2"}


def test_similar_logins_are_different_students(course):
    course.grade({"li_wang/quiz/quiz.ipynb": CORRECT})
    course.grade({"wang_li/quiz/quiz.ipynb": WRONG})
    assert course.read_totals() == {"li_wang": "6", "wang_li": "2"}


def test_class_list_shows_who_submitted_nothing(course, capsys):
    course.grade({"garcia_jose.ipynb": CORRECT}, roster="Name\nJosé García\nBob Ng\n")
    assert course.read_totals() == {"José García": "6", "Bob Ng": "missing"}
    assert "No submission: Bob Ng." in capsys.readouterr().out


def test_worksheet_of_another_assignment_is_rejected(course):
    with pytest.raises(UserError, match="different Moodle assignments"):
        course.grade(
            {build_moodle_path("Sam Li", 1): CORRECT}, True, build_worksheet(*NEXT_LAB_NAMESAKES)
        )
    assert not course.submitted.exists()


def test_a_file_name_spelt_another_way_is_the_same_student(course):
    course.grade({"jose_garcia.ipynb": CORRECT}, roster="id,name\ns1,José García\n")
    course.grade({"Jose Garcia - lab 2.ipynb": NEXT_LAB})
    assert course.read_totals() == course.read_totals("quiz2") == {"s1": "6"}
