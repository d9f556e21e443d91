"""Parse a mark scheme into the items that a grader selects."""

import re
from dataclasses import dataclass

_ITEM = re.compile(r"[-*+] +(\d*[.,]?\d+) *(?:points?|pts?) *: *(\S.*)", re.IGNORECASE)


@dataclass(frozen=True)
class RubricItem:
    points: float
    text: str


@dataclass(frozen=True)
class Rubric:
    items: tuple[RubricItem, ...]
    notes: str  # the lines that are not items


def parse_rubric(scheme: str, cell_type: str) -> Rubric:
    """Each `- 1 point: text` line is an item. An indented line continues the item above it."""
    if cell_type == "code":
        scheme = re.sub(r"^[ \t]*#+ ?", "", scheme, flags=re.MULTILINE)
    items, notes = [], []
    for block in re.split(r"\n(?![ \t]+[^\s*+-])", scheme):
        if found := _ITEM.fullmatch(" ".join(block.split())):
            items.append(RubricItem(float(found[1].replace(",", ".")), found[2]))
        else:
            notes.append(block)
    return Rubric(tuple(items), "\n".join(notes).strip())
