"""A quiz as it is displayed."""

import subprocess
import sys

import pytest
from playwright.sync_api import expect

from mdalab.quizzes.loading import Choice, Question
from mdalab.quizzes.rendering import PLACEHOLDER, render_quiz

MARKUP = """<b>x</b> costs $5 or $6, [a](b) & "c" </script> \\(y\\) λ₁"""
QUESTION = Question(MARKUP, [Choice(MARKUP, MARKUP, True), Choice("`X[0] < 1`", "No.")])


@pytest.fixture
def page(browser):
    with browser.new_page() as page:
        yield page


def test_import_loads_no_display_library():
    program = "import sys, mdalab.quizzes; print({'IPython', 'jupyterquiz'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_output_is_small():
    assert len(render_quiz([QUESTION] * 2)["text/html"]) < 30_000


def test_text_is_shown_as_typed_with_the_explanation_of_each_choice(page):
    page.set_content(render_quiz([QUESTION])["text/html"])
    expect(page.get_by_text(PLACEHOLDER)).to_be_hidden()
    expect(page.locator(".MultipleChoiceQn")).to_have_text(MARKUP)
    page.locator("label code").get_by_text("X[0] < 1").click()
    expect(page.locator(".Feedback")).to_have_text("✗ Not quite. No.")
    page.locator("label").get_by_text(MARKUP).click()
    expect(page.locator(".Feedback")).to_have_text(f"✓ Correct. {MARKUP}")


def test_partial_mathjax_3_causes_no_download(page):
    page.route("**", lambda route: route.abort())
    page.evaluate("window.MathJax = {version: '3.2.2'}")
    page.set_content(render_quiz([QUESTION])["text/html"])
    page.locator("label").first.click()
    assert page.evaluate("MathJax.version") == "3.2.2"
    assert page.locator("script[src]").count() == 0
