"""Name a master's questions by their headings, since a student never sees a grade id."""

import re
from collections import Counter
from functools import lru_cache

from mdalab.notebooks.master import Master

HEADING = re.compile(r"^#+ +(.*?)(?: \(\d+(?:\.\d+)? points?\))? *$", re.MULTILINE)


@lru_cache(maxsize=64)
def list_titles(master: Master) -> dict[str, str]:
    """By grade id, the heading above each answer and graded cell, with its name if that is shared.

    A code answer and its test do not count as sharing their heading.
    """
    heading, entries = "", []
    for cell in master.cells:
        is_graded = cell.is_test or cell.is_manual
        if cell.grade_id and (is_graded or cell.is_answer):
            name = cell.check_call[0] if cell.check_call else cell.grade_id
            entries.append((cell.grade_id, name, heading, is_graded))
        elif cell.cell_type == "markdown" and (found := HEADING.findall(cell.released_source)):
            heading = re.sub(r"[$\\`*]", "", found[-1])
    counts = Counter((heading, is_graded) for _, _, heading, is_graded in entries)
    return {
        grade_id: heading
        if heading and counts[heading, is_graded] == 1
        else ": ".join(filter(None, (heading, name)))
        for grade_id, name, heading, is_graded in entries
    }


def quote_title(master: Master, label: str) -> str:
    """The title of the cell `label` for use in a sentence, or `label` if it has no other."""
    title = list_titles(master).get(label, label)
    return label if title == label else f"“{title}”"
