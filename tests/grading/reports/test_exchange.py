"""nbgrader's exchange, from `release_assignment` to `fetch_feedback`, with mdalab as the grader."""

from contextlib import chdir

from nbgrader.auth import Authenticator
from nbgrader.converters import GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange import default as exchange
from nbgrader.utils import get_username
from traitlets.config import Config

from tests.grading.synthetic_course import HIDDEN_VALUE, build_submission


def test_student_fetches_the_feedback_of_each_submission(course):
    home, exchange_root = course.parent / "home", course.parent / "exchange"
    home.mkdir()
    exchange_root.mkdir()
    settings = {"root": str(exchange_root), "cache": str(course.parent / "cache")}
    config = Config({"Exchange": settings, "ExchangeCollect": {"update": True}})
    course.write_nbgrader_config("c.CourseDirectory.course_id = 'mda'")

    coursedir = CourseDirectory(root=str(course.root), course_id="mda", assignment_id="quiz")

    def run_nbgrader(step, directory):
        with chdir(directory):
            step(coursedir=coursedir, authenticator=Authenticator(), config=config).start()

    GenerateAssignment(coursedir=coursedir).start()
    run_nbgrader(exchange.ExchangeReleaseAssignment, course.root)
    run_nbgrader(exchange.ExchangeFetchAssignment, home)
    (home / "quiz/quiz.ipynb").write_bytes(build_submission())

    for submission_count in (1, 2):  # the second submission differs only in its time and secret
        run_nbgrader(exchange.ExchangeSubmit, home)
        run_nbgrader(exchange.ExchangeCollect, course.root)
        course.grade(course.submitted)
        run_nbgrader(exchange.ExchangeReleaseFeedback, course.root)
        run_nbgrader(exchange.ExchangeFetchFeedback, home)
        pages = sorted(home.glob("quiz/feedback/*/quiz.html"))
        assert len(pages) == submission_count
        assert pages[-1].read_text(encoding="utf-8") == course.read_feedback(get_username())
    assert course.read_totals() == {get_username(): "6"}
    assert course.runner.students == [get_username()]
    assert f"({HIDDEN_VALUE})" not in course.read_feedback(get_username())
