"""Rank pairs of submissions by shared written text and shared uncommon mistakes.

These functions are pure. docs/similar-work.md explains the method and its limits.
"""

import itertools
import keyword
import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

SHINGLE_LENGTH = 2  # words; with 3, rewording lowers a copy to the level of chance
MIN_TEXT_SIMILARITY = 0.47
MIN_SHARED_WEIGHT = 12  # a shingle that only one pair uses has weight 1
MAX_MISTAKE_PROPORTION = 0.05  # of the class; a more frequent mistake is no evidence
MAX_CHANCE_PAIRS = 0.1  # the expected number of pairs listed for mistakes shared by chance

_WORD = re.compile(r"[^\W\u3040-\u9fff]+|\w")  # each Chinese or Japanese character is a word
_COMMENT_OR_DOCSTRING = re.compile(r"#.*|\"\"\"[\s\S]*?\"\"\"|'''[\s\S]*?'''")
_CODE_TOKEN = re.compile(r"\"[^\"\n]*\"|'[^'\n]*'|\.?\w+|\S")

type Shingle = tuple[str, ...]
type IndexPair = tuple[int, int]


@dataclass(frozen=True)
class CodeAnswer:
    source: str
    is_correct: bool
    mistake: str | None = None  # the name of the diagnosed mistake


@dataclass(frozen=True)
class Answers:
    """The answers of one student or team, by question."""

    written: Mapping[str, str] = field(default_factory=dict)
    code: Mapping[str, CodeAnswer] = field(default_factory=dict)


@dataclass(frozen=True)
class SimilarPair:
    indices: IndexPair
    text_similarities: dict[str, float]  # by question
    mistake_questions: list[str]

    @property
    def score(self) -> float:
        """The sort key. Eight shared mistakes count as much as one identical written answer."""
        return sum(self.text_similarities.values()) + len(self.mistake_questions) / 8


def find_similar_pairs(submissions: Sequence[Answers], provided_text: str) -> list[SimilarPair]:
    """The similar pairs, most similar first. Phrases of `provided_text` are ignored."""
    if len(submissions) < 2:
        return []
    ignored = set(list_shingles(provided_text))
    similarities: dict[IndexPair, dict[str, float]] = defaultdict(dict)
    for question in dict.fromkeys(name for answers in submissions for name in answers.written):
        texts = [answers.written.get(question, "") for answers in submissions]
        for indices, similarity in _compare_texts(texts, ignored).items():
            similarities[indices][question] = similarity
    shared_mistakes = _find_shared_mistakes(submissions)
    selected = similarities.keys() | _select_improbable_pairs(shared_mistakes, submissions)
    pairs = [
        SimilarPair(indices, similarities[indices], shared_mistakes.get(indices, []))
        for indices in selected
    ]
    return sorted(pairs, key=lambda pair: (-pair.score, pair.indices))


def list_shingles(text: str) -> list[Shingle]:
    """Every sequence of SHINGLE_LENGTH consecutive words, without case or punctuation."""
    words = [word.casefold() for word in _WORD.findall(text)]
    return list(zip(*(words[offset:] for offset in range(SHINGLE_LENGTH)), strict=False))


def split_shared_text(text: str, shared: set[Shingle]) -> list[tuple[str, bool]]:
    """Split `text` into segments, each with whether the shingles in `shared` cover it."""
    words = list(_WORD.finditer(text))
    is_shared = [False] * len(text)
    for index, shingle in enumerate(list_shingles(text)):
        if shingle in shared:
            start, end = words[index].start(), words[index + SHINGLE_LENGTH - 1].end()
            is_shared[start:end] = [True] * (end - start)
    segments = itertools.groupby(zip(text, is_shared, strict=True), key=lambda item: item[1])
    return [("".join(character for character, _ in items), flag) for flag, items in segments]


def normalize_code(source: str) -> str:
    """The tokens of `source` without comments, with variables numbered in order of first use."""
    tokens = _CODE_TOKEN.findall(_COMMENT_OR_DOCSTRING.sub("", source))
    numbers: dict[str, int] = {}
    for index, token in enumerate(tokens):
        is_called = tokens[index + 1 : index + 2] == ["("]
        if token.isidentifier() and not keyword.iskeyword(token) and not is_called:
            tokens[index] = f"${numbers.setdefault(token, len(numbers))}"
    return " ".join(tokens)


def _compare_texts(texts: Sequence[str], ignored: set[Shingle]) -> dict[IndexPair, float]:
    """The Dice coefficient of each similar pair, with shingles weighted by inverse frequency."""
    postings = defaultdict(list)
    for index, text in enumerate(texts):
        for shingle in dict.fromkeys(list_shingles(text)):
            if shingle not in ignored:
                postings[shingle].append(index)
    count = len(texts)
    totals, shared = np.zeros(count), np.zeros((count, count), dtype=np.float32)
    for indices, shingle_count in Counter(map(tuple, postings.values())).items():
        weight = shingle_count * (1 - math.log(max(1, len(indices) - 1), count))
        totals[list(indices)] += weight
        if len(indices) > 1:
            shared[np.ix_(indices, indices)] += weight
    rows, columns = np.nonzero(np.triu(shared >= MIN_SHARED_WEIGHT, 1))
    similarities = 2 * shared[rows, columns] / (totals[rows] + totals[columns])
    return {
        (int(row), int(column)): round(float(similarity), 3)
        for row, column, similarity in zip(rows, columns, similarities, strict=True)
        if similarity >= MIN_TEXT_SIMILARITY
    }


def _find_shared_mistakes(submissions: Sequence[Answers]) -> dict[IndexPair, list[str]]:
    """The questions in which a pair has the same uncommon diagnosis or uncommon wrong code."""
    postings = defaultdict(list)
    correct_keys = set()  # code that passes for another student failed for an unrelated reason
    for index, answers in enumerate(submissions):
        for question, answer in answers.code.items():
            key = question, normalize_code(answer.source)
            if answer.is_correct:
                correct_keys.add(key)
                continue
            postings[key].append(index)
            if answer.mistake:
                postings[question, f"#{answer.mistake}"].append(index)
    max_count = max(2, MAX_MISTAKE_PROPORTION * len(submissions))
    shared: dict[IndexPair, list[str]] = defaultdict(list)
    for key, indices in postings.items():
        if len(indices) <= max_count and key not in correct_keys:
            for pair in itertools.combinations(indices, 2):
                if key[0] not in shared[pair]:
                    shared[pair].append(key[0])
    return shared


def _select_improbable_pairs(
    shared_mistakes: Mapping[IndexPair, list[str]], submissions: Sequence[Answers]
) -> set[IndexPair]:
    """The pairs that share more mistakes than chance explains, and at least half of them."""
    pair_count = math.comb(len(submissions), 2)
    total_count = sum(map(len, shared_mistakes.values()))
    wrong_counts = [
        sum(not answer.is_correct for answer in answers.code.values()) for answers in submissions
    ]
    selected = set()
    for (first, second), questions in shared_mistakes.items():
        count = len(questions)
        rate = (total_count - count) / pair_count  # estimated from the other pairs
        # rate**k / k! bounds the probability that a Poisson variable is at least k.
        chance_pairs = pair_count * rate**count / math.factorial(count)
        mean_wrong_count = (wrong_counts[first] + wrong_counts[second]) / 2
        if count >= max(2, mean_wrong_count / 2) and chance_pairs <= MAX_CHANCE_PAIRS:
            selected.add((first, second))
    return selected
