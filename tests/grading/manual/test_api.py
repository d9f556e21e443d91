import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdalab.grading.manual import reservations
from mdalab.grading.manual.api import GradingApi
from mdalab.grading.manual.ordering import order_by_similarity
from mdalab.grading.manual.questions import QuestionCatalog
from mdalab.grading.manual.saving import ConflictError
from mdalab.grading.storage.gradebook import open_gradebook
from mdalab.grading.storage.reviews import compute_review_digest
from tests.grading.manual.rubric_course import (
    QUESTION,
    SECOND_ITEM,
    grade_answers,
    write_rubric_master,
)
from tests.grading.synthetic_course import build_submission


@pytest.fixture
def api(course):
    grade_answers(course, ada="Alpha.", bob="Alpha.")
    return GradingApi(course, QuestionCatalog(course), lambda: None)


def reserve_answers(api):
    request = {"client": "a", "question": QUESTION, "answer": None, "unsaved": []}
    return api.reserve_answers(request | {"showNames": True})


def save_score(api, answer, score, items=()):
    grade = {"score": score, "comment": "", "items": items}
    api.save_entry(answer | {"grade": grade, "expected": [answer["grade"]]})


def update_submission(course, student, **fields):
    with open_gradebook(course) as gradebook:
        record = gradebook.submissions.load(student, "quiz")
        vars(record).update(fields)
        gradebook.submissions.save(student, "quiz", record)


def test_invalid_score_is_rejected_and_a_repeated_save_is_not_a_conflict(course, api):
    answer = reserve_answers(api)["current"]
    for score in (3.01, -1, float("nan"), float("inf")):
        with pytest.raises(ValueError, match="from 0 to 3"):
            save_score(api, answer, score)
    save_score(api, answer, 2)
    save_score(api, answer, 2)
    with pytest.raises(ConflictError, match="Another grader"):
        save_score(api, answer, 1)
    assert course.grade()[answer["student"]]["total"] == "8"


def test_change_of_points_is_a_conflict_and_later_grades_are_kept(course, api):
    answer = reserve_answers(api)["current"]
    write_rubric_master(course, points=4)
    with pytest.raises(ConflictError, match="points changed"):
        save_score(api, answer, 3)
    save_score(api, reserve_answers(api)["current"], 4)
    assert course.grade()[answer["student"]]["total"] == "10"


def test_team_is_graded_once(course, api):
    for student in ("ada", "bob"):
        update_submission(course, student, team="Team 1")
    response = reserve_answers(api)
    assert len(response["scores"]) == 1
    save_score(api, response["current"], 2)
    course.grade()
    assert course.read_totals() == {"ada": "8", "bob": "8"}


def test_excused_student_is_skipped(course, api):
    course.write_settings('excused = ["ada"]')
    course.grade()
    response = reserve_answers(api)
    assert (response["current"]["student"], response["next"]) == ("bob", None)


def test_rubric_is_in_the_feedback_only_while_shared(course, api):
    answer = reserve_answers(api)["current"]
    save_score(api, answer, 2, [SECOND_ITEM])
    for is_shared in (False, True, False):
        api.share_rubric({"question": QUESTION, "isShared": is_shared})
        course.grade()
        feedback = course.read_feedback(answer["student"])
        assert (SECOND_ITEM in feedback) == ("✓ 2 / 2" in feedback) == is_shared
        assert SECOND_ITEM not in course.read_feedback(reserve_answers(api)["current"]["student"])


def test_accepted_review_lapses_when_the_submission_changes(course, api):
    course.set_manual_grade("ada", "why", 3)
    update_submission(course, "ada", holds={"draft": "It is a draft."})
    assert course.grade()["ada"]["status"] == "pending"
    with open_gradebook(course) as gradebook:
        runs = gradebook.runs.load_by_notebook("ada", "quiz")
        digest = compute_review_digest(gradebook.submissions.load("ada", "quiz"), runs)
    request = {"student": "ada", "lab": "quiz", "digest": digest, "decision": "accept"}
    api.save_review(request)
    assert course.grade()["ada"]["total"] == "9"
    course.grade({"ada.ipynb": build_submission("double = lambda x: x + x", why="Alpha.")})
    update_submission(course, "ada", holds={"draft": "It is a draft."})
    assert course.grade()["ada"]["status"] == "pending"
    with pytest.raises(ConflictError):
        api.save_review(request)


def test_reservation_expires(monkeypatch):
    table, ids = reservations.Reservations(), ["x", "y"]
    assert table.reserve("first", ids, ids, None).current_id == "x"
    assert table.reserve("second", ids, ids, None).current_id is None
    monkeypatch.setattr(reservations, "RESERVATION_TIMEOUT_SECONDS", -1)
    table.reserve("first", ids, ids, "x")
    assert table.reserve("second", ids, ids, None).current_id == "x"


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.permutations(["far point", "a far point", "equal values", "equal values too", "", "?"]))
def test_similar_texts_are_adjacent(texts):
    ordered = [texts[index] for index in order_by_similarity(texts)]
    for first, second in [
        ("far point", "a far point"),
        ("equal values", "equal values too"),
        ("", "?"),
    ]:
        assert abs(ordered.index(first) - ordered.index(second)) == 1
