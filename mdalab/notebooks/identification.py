"""Identify the master of a submitted notebook from its content."""

import re
from collections.abc import Iterable, Set
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from mdalab.notebooks.master import Master
from mdalab.notebooks.reading import get_grade_id
from mdalab.notebooks.source_analysis import analyze_names
from mdalab.notebooks.types import Notebook

MIN_OVERLAP = 0.3  # the proportion of a master's features that a notebook must contain
MIN_LINE_LENGTH = 9


class _Features(NamedTuple):
    ids: Set[str]
    lines: Set[str]
    names: Set[str]  # bound by the answers


def identify_notebook(
    notebook: Notebook, masters: Iterable[Master], file_name: str = ""
) -> Master | None:
    """Return the notebook's master, or None if no master or more than one matches."""
    matches = find_matching_masters(notebook, masters, file_name)
    return matches[0] if len(matches) == 1 else None


def find_matching_masters(
    notebook: Notebook, masters: Iterable[Master], file_name: str = ""
) -> list[Master]:
    """Return the masters that the notebook may be a copy of, best first.

    More than one means that the notebook is ambiguous: it combines several labs, or their masters
    are indistinguishable. `file_name` is used only to choose among indistinguishable masters.
    """
    cells = notebook["cells"]
    actual = _Features(
        {label for cell in cells for label in (cell["id"], get_grade_id(cell)) if label},
        _extract_lines(cell["source"] for cell in cells),
        {name for cell in cells for name in analyze_names(cell["source"]).bound},
    )
    scores = {master: _score_match(master, actual) for master in masters}
    ranked = sorted(filter(scores.__getitem__, scores), key=scores.__getitem__, reverse=True)
    candidates = [
        master
        for master in ranked
        if not any(_is_better_match(actual, other, master) for other in ranked)
    ] or ranked
    if any(_has_distinct_features(actual, *pair) for pair in permutations(candidates, 2)):
        return candidates
    return [master for master in candidates if _is_named_in(file_name, master)] or candidates


def contains_master_text(notebook: Notebook, master: Master) -> bool:
    """Whether the notebook has enough of the master's lines to be a copy of it."""
    expected = _extract_features(master).lines
    actual = _extract_lines(cell["source"] for cell in notebook["cells"])
    return not expected or _compute_overlap(expected, actual) >= MIN_OVERLAP


def _score_match(master: Master, actual: _Features) -> float:
    """Return 0 if the notebook is unrelated to `master`, and more for a closer match."""
    expected = _extract_features(master)
    id_overlap, line_overlap, name_overlap = map(_compute_overlap, expected, actual, strict=True)
    # Ids such as "q1" and names such as "x" recur in unrelated work, so they need more support.
    is_match = line_overlap >= MIN_OVERLAP or (
        id_overlap + name_overlap >= 2 * MIN_OVERLAP and len(expected.ids | expected.names) > 2
    )
    return id_overlap + 2 * line_overlap + name_overlap if is_match else 0.0


def _is_better_match(actual: _Features, master: Master, other: Master) -> bool:
    """Whether the notebook lacks what distinguishes `other`, and does not lack that of `master`."""
    if _has_distinct_features(actual, other, master):
        return False
    is_subset = _merge_features(_extract_features(master)) < _merge_features(
        _extract_features(other)
    )
    return is_subset or _has_distinct_features(actual, master, other)


def _has_distinct_features(actual: _Features, master: Master, other: Master) -> bool:
    """Whether the notebook contains the features that `master` has and `other` lacks."""
    distinct = _merge_features(_extract_features(master)) - _merge_features(
        _extract_features(other)
    )
    return _compute_overlap(distinct, _merge_features(actual)) >= MIN_OVERLAP


def _is_named_in(file_name: str, master: Master) -> bool:
    pattern = rf"(?<![a-z0-9]){re.escape(master.name)}(?![a-z0-9])"  # "ps1" must not match "ps10"
    return bool(re.search(pattern, file_name, re.IGNORECASE))


def _merge_features(features: _Features) -> set[str]:
    return {*features.ids, *features.lines, *features.names}


@lru_cache(maxsize=256)
def _extract_features(master: Master) -> _Features:
    answers = [cell for cell in master.cells if cell.is_answer and cell.cell_type == "code"]
    return _Features(
        {cell.grade_id for cell in master.cells if cell.grade_id},
        _extract_lines(cell.normalized_source for cell in master.cells),
        {name for cell in answers for name in analyze_names(cell.released_source).bound},
    )


def _extract_lines(sources: Iterable[str]) -> set[str]:
    """Return the lines that can identify a lab, which excludes imports and very short lines."""
    lines = (line.strip() for source in sources for line in source.splitlines())
    return {
        line for line in lines if len(line) >= MIN_LINE_LENGTH and not line.startswith("import ")
    }


def _compute_overlap(expected: Set[str], actual: Set[str]) -> float:
    return len(expected & actual) / len(expected) if expected else 0.0
