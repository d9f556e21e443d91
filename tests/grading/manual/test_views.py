from bs4 import BeautifulSoup

from mdalab.grading.manual.questions import QuestionCatalog
from mdalab.grading.manual.views import GradingViews
from tests.grading.synthetic_course import build_submission


def test_review_page_and_class_report_list_skipped_files_as_text(course):
    course.grade({"ada.ipynb": build_submission(), "<b>stray.txt": "?"}, as_zip=True)
    review = GradingViews(course, QuestionCatalog(course)).render_review_queue({})
    for html in (review, course.report.read_text(encoding="utf-8")):
        heading = BeautifulSoup(html, "html.parser").find("h2", string="Files that were not graded")
        assert heading.find_next("code").get_text() == "<b>stray.txt"
