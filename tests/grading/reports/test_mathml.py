import pytest
from bs4 import BeautifulSoup

from mdalab.grading.reports.html import render_markdown


@pytest.mark.parametrize(
    ("latex", "tag", "expected"),
    [
        (r"\text{95\%}", "mtext", "95%"),
        (r"x \sim y", "mo", "∼"),
        (r"x \pm y", "mo", "±"),
        ("x * y", "mo", "∗"),
    ],
)
def test_formula_in_markdown_has_the_symbols_of_tex(latex, tag, expected):
    page = BeautifulSoup(render_markdown(f"${latex}$"), "html.parser")
    assert page.math.find(tag).text == expected


def test_sanitizer_keeps_the_attributes_of_a_large_delimiter():
    page = BeautifulSoup(render_markdown(r"$\Big( x \Big)$"), "html.parser")
    assert (page.mo["stretchy"], page.mo["symmetric"]) == ("true", "true")
