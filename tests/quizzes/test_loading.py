"""Reading quiz files, as instructors write and save them."""

import pytest

from mdalab.errors import UserError
from mdalab.quizzes.loading import Choice, Question, load_quiz

QUIZ = """\
[[spread]]
question = "Which is σ²?"
choices = [
    { text = "The variance", correct = true, explanation = "Yes." },
    { text = "The mean", explanation = "That is μ." },
]
"""
QUESTION = Question(
    "Which is σ²?", [Choice("The variance", "Yes.", True), Choice("The mean", "That is μ.")]
)


@pytest.fixture
def quiz_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "moments.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_file_in_the_working_directory_is_read(quiz_file, encoding, newline):
    quiz_file.write_text(QUIZ * 2, encoding=encoding, newline=newline)
    assert load_quiz("moments", "spread") == [QUESTION, QUESTION]


def test_file_in_the_working_directory_replaces_the_bundled_one(quiz_file):
    quiz_file.with_stem("kl_transform").write_text(QUIZ, encoding="utf-8")
    assert load_quiz("kl_transform", "spread") == [QUESTION]


def test_unknown_quiz_error_lists_the_quizzes(quiz_file):
    quiz_file.write_text(QUIZ, encoding="utf-8")
    with pytest.raises(UserError, match=r"no quiz 'sprad'\. Its quizzes are: spread"):
        load_quiz("moments", "sprad")


def test_unknown_lab_error_names_the_file(quiz_file):
    with pytest.raises(UserError, match=r"There is no moments\.toml in"):
        load_quiz("moments", "spread")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[[spread]]", "[spread]", r"start each question of 'spread' with \[\[spread\]\]"),
        ('"Yes."', '"Yes.', "not valid TOML.*line 4"),
        ("question =", "prompt =", "question 1 of 'spread': expected only `question`"),
        ("correct = true, ", "", "expected 1 choice with correct = true, found 0"),
        ('"The mean",', '"The mean", correct = true,', "found 2"),
        ("correct = true", 'correct = "false"', "choice 1: expected only"),
        ("correct = true", "corect = true", "choice 1: expected only"),
        (', explanation = "That is μ."', "", "choice 2: expected only"),
        ('"The mean"', "3", "choice 2: expected only the strings"),
    ],
)
def test_malformed_file_error_names_the_location(quiz_file, old, new, message):
    quiz_file.write_text(QUIZ.replace(old, new), encoding="utf-8")
    with pytest.raises(UserError, match=message):
        load_quiz("moments", "spread")


def test_other_encoding_is_rejected(quiz_file):
    quiz_file.write_text(QUIZ, encoding="utf-16")
    with pytest.raises(UserError, match="UTF-8"):
        load_quiz("moments", "spread")
