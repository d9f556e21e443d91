"""Match each cell of a submission to a cell of the master."""

import re
from collections import defaultdict

from mdalab.notebooks.master import Master
from mdalab.notebooks.reading import get_grade_id
from mdalab.notebooks.source_analysis import MAX_ANALYZED_CHARACTERS
from mdalab.notebooks.stripping import normalize_source
from mdalab.notebooks.types import Cell

MIN_SIMILARITY = 0.7  # the Jaccard index of two cells' words
_POSITIONAL_ID = re.compile(r"(cell|master)?[-_]?\d{0,4}")  # tools renumber these

# For each submitted cell, the index of its master cell, or None if the student added it.
type Matches = list[int | None]


def match_cells(cells: list[Cell], master: Master) -> Matches:
    """Match by grade_id, then by id, text and similarity. Copies of a cell get the same index."""
    by_grade_id = {cell.grade_id: index for index, cell in enumerate(master.cells) if cell.grade_id}
    by_id = {
        cell.id: index
        for index, cell in enumerate(master.cells)
        if not _POSITIONAL_ID.fullmatch(cell.id)
    }
    matches = [by_grade_id.get(get_grade_id(cell) or "", by_id.get(cell["id"])) for cell in cells]
    if None in matches:
        _match_by_text(cells, master, matches)
        _match_by_similarity(cells, master, matches)
    return matches


def _match_by_text(cells: list[Cell], master: Master, matches: Matches) -> None:
    indices_by_text = defaultdict(list)
    for master_index, master_cell in enumerate(master.cells):
        indices_by_text[master_cell.normalized_source].append(master_index)
    matched = set(matches)
    for index, cell in enumerate(cells):
        if matches[index] is None and (text := normalize_source(cell["source"], master.options)):
            candidates = indices_by_text.get(text, [])
            unmatched = [candidate for candidate in candidates if candidate not in matched]
            # A repeated test or stub is a duplicate. Any other repeated cell may be intentional.
            duplicated = [
                candidate
                for candidate in candidates
                if master.cells[candidate].is_test or master.cells[candidate].is_answer
            ]
            matches[index] = next(iter(unmatched + duplicated), None)
            matched.add(matches[index])


def _match_by_similarity(cells: list[Cell], master: Master, matches: Matches) -> None:
    """Match edited cells other than answers. Answers are located later, by the names they bind."""
    unmatched_words = {
        index: _extract_words(cell["source"])
        for index, cell in enumerate(cells)
        if matches[index] is None
    }
    matched = set(matches)
    for master_index, master_cell in enumerate(master.cells):
        if master_index in matched or master_cell.is_answer:
            continue
        expected = _extract_words(master_cell.released_source)
        similarities = {
            index: len(expected & words) / len(expected | words)
            for index, words in unmatched_words.items()
            if expected and cells[index]["cell_type"] == master_cell.cell_type
        }
        best_index = max(similarities, key=similarities.__getitem__, default=None)
        if best_index is not None and similarities[best_index] >= MIN_SIMILARITY:
            matches[best_index] = master_index
            del unmatched_words[best_index]


def _extract_words(source: str) -> set[str]:
    return set(re.findall(r"\w+", source[:MAX_ANALYZED_CHARACTERS]))
