import re

from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from nbconvert.filters.markdown_mistune import markdown2html_mistune

from mdalab.grading.reports import html
from mdalab.notebooks.sanitization import escape_markdown
from tests.grading.synthetic_course import (
    HIDDEN_VALUE,
    MODEL_ANSWER,
    RUBRIC,
    WRONG_CODE,
    build_submission,
)

FRAGMENTS = [
    *(
        "<script>",
        "<img src=x onerror=f()>",
        "<b onclick=f()>",
        "<!--",
        "<",
        ">",
        '"',
        "\\",
        "&lt;",
    ),
    *("[a]", "(javascript:f())", ": javascript:f()", "!", "(//example.org/a.png)", "[", "]"),
    *("$", "$$", "`", "```", "```mermaid", "\n", "\n\n", "# ", " ", "script", r"\text{", "}"),
    *(r"\href{javascript:f()}{a}", r"\begin{equation}", r"\end{equation}"),
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join))
def test_written_answer_has_no_active_html_under_either_renderer(text):
    for page in (
        html.render_markdown(text),
        html.render_comment(text),
        markdown2html_mistune(escape_markdown(text)),
    ):
        for tag in BeautifulSoup(f"<div>{page}</div>", "html.parser").find_all():
            assert tag.name != "script" and not any(name.startswith("on") for name in tag.attrs)
            assert not re.match("javascript:|//", tag.get("href") or tag.get("src") or "")


def test_maths_is_rendered_after_escaping():
    page = html.render_markdown(escape_markdown(r"If $a<b$ then $$\frac{a_1}{b_2}$$ and $\frac{$"))
    assert "<mi>a</mi><mo>&lt;</mo><mi>b</mi>" in page and "<mfrac>" in page


def test_feedback_has_the_answer_scores_and_comment_but_no_secret(course):
    course.grade({"ada.ipynb": build_submission(WRONG_CODE, why="My *own* words.")})
    course.set_manual_grade("ada", "why", 2, "Good, but see $x^2$.")
    course.grade()
    page = course.read_feedback("ada")
    text = " ".join(BeautifulSoup(page, "html.parser").main.get_text().split())
    for expected in (
        "Total 4 / 10",
        "return x + 2",
        "My own words.",
        "Good, but see",
        "hard, 0 / 4",
    ):
        assert expected in text
    assert not any(secret in text for secret in (HIDDEN_VALUE, RUBRIC, MODEL_ANSWER))
    assert "<mfrac>" in page and not re.search(r"<script|<link|src=\"http", page)


def test_attached_image_is_embedded():
    pasted = {"cell_type": "markdown", "source": "![](attachment:image.png)"}
    pasted["attachments"] = {"image.png": {"image/jpeg": "AAAA"}}
    assert 'src="data:image/jpeg;base64,AAAA"' in html.render_source(pasted)


def test_feedback_keeps_comment_line_breaks_and_expands_an_override(course):
    course.grade({"ada.ipynb": build_submission(WRONG_CODE, why="Linear.")})
    course.set_manual_grade("ada", "hard", 4)
    course.set_manual_grade("ada", "why", 2, "First line\nif a <b and c> d")
    course.grade()
    page = BeautifulSoup(course.read_feedback("ada"), "html.parser")
    override, comment = page.select("details[open] .comment")
    assert "from 0 to 4 / 4" in override.get_text()
    assert "First line<br/>\nif a &lt;b and c&gt; d" in str(comment)


def test_message_backticks_become_code_and_html_stays_text():
    assert html.render_message("Use `a<b` <i>") == "Use <code>a&lt;b</code> &lt;i&gt;"
    assert html.render_message("Look at:\n    x  # `a` $b$ <b>").endswith("# `a` $b$ &lt;b&gt;")


def test_class_report_links_the_students_of_each_count_and_names_the_directory(course):
    course.grade(
        {"ada.ipynb": build_submission(WRONG_CODE, why="Linear."), "bo.ipynb": build_submission()}
    )
    page = BeautifulSoup(course.report.read_text(encoding="utf-8"), "html.parser")
    links = {
        each.summary.get_text(): [link["href"] for link in each.select("a")]
        for each in page.select("details.students")
    }
    assert links["1 failed"] == links["1 not yet graded"] == ["feedback/ada/quiz/quiz.html"]
    assert links["1 passed"] == links["90–100%: 1"] == ["feedback/bo/quiz/quiz.html"]
    assert f'mdalab mark --course "{course.root}"' in page.get_text()
