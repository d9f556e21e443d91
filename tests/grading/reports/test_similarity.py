import random

import pytest

from mdalab.grading.reports.similarity import (
    Answers,
    CodeAnswer,
    find_similar_pairs,
    list_shingles,
    normalize_code,
    split_shared_text,
)
from tests.grading.reports.synthetic_answers import QUESTION, build_class, build_code, build_text


def list_pairs(submissions, provided_text=QUESTION):
    return [pair.indices for pair in find_similar_pairs(submissions, provided_text)]


def build_written(*texts):
    return [Answers({"why": text}) for text in texts]


def test_planted_copies_rank_first_in_synthetic_classes_of_200():
    first_count = independent_count = 0
    for seed in range(10):
        submissions, planted = build_class(200, seed)
        is_planted = [indices in planted for indices in list_pairs(submissions)]
        assert is_planted == sorted(is_planted, reverse=True)
        first_count += is_planted.count(True)
        independent_count += is_planted.count(False)
    assert first_count >= 95  # of 100
    assert independent_count <= 5  # of 199,000


def test_similarity_is_the_dice_coefficient_when_no_phrase_is_common():
    words = [f"w{index}" for index in range(41)]
    (pair,) = find_similar_pairs(build_written(" ".join(words), " ".join(words[:21])), "")
    assert pair.text_similarities == {"why": round(2 * 20 / (40 + 20), 3)}


def test_quoted_question_is_no_evidence():
    submissions = build_written(f"{QUESTION} The last one.", f"{QUESTION} No idea, sorry.")
    assert list_pairs(submissions, provided_text="") == [(0, 1)]
    assert list_pairs(submissions) == []


@pytest.mark.parametrize("text", ["", "YOUR ANSWER HERE", "Because proline has the most variance."])
def test_blank_and_short_answers_are_no_evidence(text):
    assert list_pairs(build_written(text, text)) == []


@pytest.mark.parametrize("size", [0, 1])
def test_class_without_a_pair_has_no_result(size):
    assert list_pairs(build_written(*[QUESTION] * size), "") == []


def test_answer_copied_by_twenty_students_is_found():
    generator = random.Random(0)
    texts = [build_text(generator) for _ in range(181)]
    pairs = list_pairs(build_written(*[texts[0]] * 19, *texts))
    assert set(pairs[:190]) == {(first, second) for second in range(20) for first in range(second)}


def test_identical_correct_code_is_no_evidence():
    assert list_pairs([Answers(code=build_code([None] * 13, random.Random(0)))] * 2) == []


@pytest.mark.parametrize(
    ("student_count", "mistake_count", "expected"), [(2, 3, [(0, 1)]), (2, 1, []), (10, 3, [])]
)
def test_mistakes_count_only_if_several_and_uncommon(student_count, mistake_count, expected):
    code = {f"q{index}": CodeAnswer("return x + 2", False) for index in range(mistake_count)}
    submissions = [Answers(code=code)] * student_count + [Answers()] * (40 - student_count)
    assert list_pairs(submissions) == expected


def test_failed_code_that_passes_for_another_student_is_no_evidence():
    failed, passed = (
        Answers(code={name: CodeAnswer("return f(x)", is_correct) for name in "abc"})
        for is_correct in (False, True)
    )
    assert list_pairs([failed, failed]) == [(0, 1)]
    assert list_pairs([failed, failed, passed]) == []


def test_code_normalization_ignores_only_names_comments_and_layout():
    expected = normalize_code("m = X.mean(0)\nreturn abs(X - m)")
    assert normalize_code('"""Doc."""\nmu=A.mean( 0 )  # centre\nreturn abs(A-mu)') == expected
    for old, new in [("mean", "sum"), ("0", "1"), ("X - m", "m - X"), ("abs", "max")]:
        assert normalize_code("m = X.mean(0)\nreturn abs(X - m)".replace(old, new)) != expected


def test_shared_segments_preserve_the_text():
    segments = split_shared_text("So, the Mean moves <b>.", set(list_shingles("the mean moves")))
    assert segments == [("So, ", False), ("the Mean moves", True), (" <b>.", False)]
