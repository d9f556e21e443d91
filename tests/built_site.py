"""Tests of the site that `python run.py site` built. pytest collects them only by this path."""

import inspect
import re
import typing

import pytest
from bs4 import BeautifulSoup

import mdalab
from mdalab.paths import LABS, ROOT
from tests.site_scan import scan_site

SITE = ROOT / "build/site"
LAB_PATHS = sorted(LABS.glob("*/*.ipynb"))
PHONE_WIDTH = 375


def get_page_path(notebook_path):
    return SITE / notebook_path.relative_to(ROOT).with_suffix(".html")


@pytest.fixture
def page(browser):
    """A phone-sized page with no network, which fails the test on a script error."""
    page = browser.new_page(viewport={"width": PHONE_WIDTH, "height": 800}, offline=True)
    errors = []
    page.on("pageerror", lambda error: errors.append((page.url, error.message)))
    page.on("requestfailed", lambda request: errors.append((page.url, request.url)))
    yield page
    page.close()
    assert errors == []


def test_scan_finds_no_fault():
    assert all(get_page_path(path).exists() for path in LAB_PATHS)
    assert scan_site(SITE) == []


def test_reference_has_every_public_name_and_result_class():
    pages = [BeautifulSoup(path.read_bytes(), "html.parser") for path in SITE.glob("reference/*")]
    documented = {entry["id"].split(".")[-1] for page in pages for entry in page.select("dt[id]")}
    functions = [
        function
        for module in (mdalab, mdalab.plots, mdalab.datasets)
        for name, function in inspect.getmembers(module, callable)
        if function.__module__.startswith(module.__name__) and not name.startswith("_")
    ]
    results = [typing.get_type_hints(function).get("return") for function in functions]
    results = [result for result in results if result.__class__ is type]
    expected = {each.__name__ for each in functions + results if "mdalab" in each.__module__}
    assert {"pca", "PCA", "scree", "Faces"} <= expected <= documented


def test_no_page_scrolls_sideways_on_a_phone(page):
    widths = {}
    for path in SITE.rglob("*.html"):
        page.goto(path.as_uri())
        widths[path.name] = page.evaluate(
            """async () => {
                await document.fonts.ready;
                document.querySelectorAll("details").forEach((element) => (element.open = true));
                const article = document.querySelector("article");
                const articleEdge = article.getBoundingClientRect().left + article.scrollWidth;
                return Math.max(document.documentElement.scrollWidth, articleEdge);
            }"""
        )
    assert "index.html" in widths
    assert {name: width for name, width in widths.items() if width > PHONE_WIDTH} == {}


@pytest.mark.parametrize("path", LAB_PATHS, ids=lambda path: path.stem)
def test_lab_has_figures_collapsed_code_and_working_quizzes(page, path):
    notebook_text = path.read_text(encoding="utf-8")
    page.goto(get_page_path(path).as_uri())
    collapsed_count = notebook_text.count('"source_hidden": true')
    assert page.locator("details.hide:not([open])").count() == collapsed_count
    assert page.locator(".tag_hide-input:not(.tag_skip-execution, :has(img))").count() == 0
    quizzes = page.locator(".mdalab-quiz").all()
    assert len(quizzes) == len(re.findall(r'"show_quiz\(', notebook_text))
    for quiz in quizzes:
        quiz.locator(".MCButton").first.click()
        assert re.search("Correct|Not quite", quiz.locator(".Feedback").first.inner_text())


def test_search_finds_a_lab_the_manual_and_the_reference(browser):
    with browser.new_page(offline=True) as page:
        page.goto(f"{(SITE / 'search.html').as_uri()}?q=procrustes")
        for directory in ("labs/08_uncertainty", "docs", "reference"):
            page.locator(f'ul.search a[href^="{directory}/"]').first.wait_for()
