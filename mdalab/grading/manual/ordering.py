"""Order the answers to a question so that similar ones are adjacent."""

import re
import threading
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from mdalab.grading.course.directory import Course
from mdalab.grading.manual.questions import Question
from mdalab.grading.reports.sections import read_executed_notebook
from mdalab.grading.storage.manual_grades import AnswerRecord

MAX_COMPARED_CHARACTERS = 5000


def order_by_similarity(texts: Sequence[str]) -> list[int]:
    """Indexes of `texts` in the leaf order of an average-linkage tree on TF-IDF cosine distance."""
    if len(texts) < 3:
        return list(range(len(texts)))
    vocabulary: dict[str, int] = {}
    rows, columns = [], []
    for index, text in enumerate(texts):
        # The empty word makes the vector of a blank text non-zero.
        for word in sorted(set(re.findall(r"\w+", text.casefold()))) or [""]:
            rows.append(index)
            columns.append(vocabulary.setdefault(word, len(vocabulary)))
    weights = np.log1p(len(texts) / np.bincount(columns))
    vectors = sparse.csr_array((weights[columns], (rows, columns)))
    gram = (vectors @ vectors.T).toarray()
    norms = np.sqrt(gram.diagonal())
    distances = squareform(1 - gram / np.outer(norms, norms), checks=False)
    tree = hierarchy.linkage(distances.clip(min=0), "average")
    return hierarchy.leaves_list(tree).tolist()


class AnswerSorter:
    """Caches each question's order until one of its answers is added or changed."""

    def __init__(self, course: Course) -> None:
        self._course = course
        self._lock = threading.Lock()
        self._ranks: dict[str, dict[tuple[str, str], int]] = {}  # by question, then id and digest

    def sort(self, question: Question, answers: list[AnswerRecord]) -> list[AnswerRecord]:
        keys = [(answer.id, answer.digest) for answer in answers]
        with self._lock:
            ranks = self._ranks.get(question.id, {})
            if not ranks.keys() >= set(keys):
                texts = [read_answer_text(self._course, question, answer) for answer in answers]
                order = order_by_similarity([text[:MAX_COMPARED_CHARACTERS] for text in texts])
                ranks = {keys[index]: rank for rank, index in enumerate(order)}
                self._ranks[question.id] = ranks
        return sorted(answers, key=lambda answer: ranks[answer.id, answer.digest])


def read_answer_text(course: Course, question: Question, answer: AnswerRecord) -> str:
    notebook = read_executed_notebook(course, answer.student, question.master)
    return "\n\n".join(cell["source"] for cell in question.select_answer_cells(notebook))
