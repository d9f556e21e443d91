"""The data types of a notebook."""

from dataclasses import dataclass
from typing import Any

# A notebook and its cells are plain JSON in nbformat 4.5, with each source as one string.
type Notebook = dict[str, Any]
type Cell = dict[str, Any]

KERNELSPEC = {"display_name": "Python 3", "language": "python", "name": "python3"}


@dataclass(frozen=True)
class RepairedNotebook:
    """The master's cells in the master's order, with the student's answers and added cells."""

    notebook: Notebook
    notes: tuple[str, ...] = ()
    blank: frozenset[str] = frozenset()  # the grade_id of each answer cell that is unchanged
    needs_review: bool = False
    # The subset of `blank` that may be answered elsewhere, and so must be graded manually.
    unsure: frozenset[str] = frozenset()
    # (grade_id of a code answer, message): needs review if a test of that answer fails.
    warnings: tuple[tuple[str, str], ...] = ()
