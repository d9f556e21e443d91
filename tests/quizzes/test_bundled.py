"""The form of the stock labs' questions."""

import re

import pytest

from mdalab.quizzes.loading import BUNDLED_DIRECTORY, read_quiz_file

LATEX_OR_HTML = re.compile(r"\$|\\[A-Za-z]|</\w+>")


@pytest.mark.parametrize(
    "path", sorted(BUNDLED_DIRECTORY.glob("*.toml")), ids=lambda path: path.stem
)
def test_quizzes_are_short_and_in_plain_text(path):
    for name, questions in read_quiz_file(path).items():
        assert 1 <= len(questions) <= 2, name
        for question in questions:
            choices = [choice.text for choice in question.choices]
            assert 3 <= len(set(choices)) == len(choices) <= 4, name
            explanations = [choice.explanation for choice in question.choices]
            for text in (question.text, *choices, *explanations):
                assert text.strip() and text.count("`") % 2 == 0, name
                assert not LATEX_OR_HTML.search(text), name
