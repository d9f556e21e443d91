import random

from bs4 import BeautifulSoup

from tests.grading.reports.synthetic_answers import build_text
from tests.grading.synthetic_course import build_submission

MARKUP = "<b>bold</b> &amp; {{ 7 * 7 }}"
COPIED_TEXT = f"{build_text(random.Random(1))} {MARKUP}"


def read_section(course):
    return BeautifulSoup(course.report.read_text("utf-8"), "html.parser").select_one(".similar")


def build_download(**texts):
    return {f"{student}/quiz.ipynb": build_submission(why=text) for student, text in texts.items()}


def test_report_shows_a_copy_as_text_until_it_is_replaced(course):
    other_text = build_text(random.Random(2))
    grades = course.grade(build_download(ann=COPIED_TEXT, bob=COPIED_TEXT, cyd=other_text))
    section = read_section(course)
    assert [name.text for name in section.select("summary b")] == ["ann", "bob"]
    assert [answer.text for answer in section.select("pre")] == [COPIED_TEXT] * 2
    assert not section.select("pre b")
    assert grades["ann"] | {"student": "cyd"} == grades["cyd"]
    assert "similar" not in course.read_feedback("ann").lower()

    course.grade()
    assert read_section(course) == section
    course.grade(build_download(bob=build_text(random.Random(3))))
    assert read_section(course) is None


def test_team_is_compared_with_others_but_not_with_itself(course):
    roster = "id,group\nann,red\nbob,red\ncyd,\n"
    course.grade(build_download(ann=COPIED_TEXT, cyd=COPIED_TEXT), roster=roster)
    assert [name.text for name in read_section(course).select("summary b")] == ["ann, bob", "cyd"]
