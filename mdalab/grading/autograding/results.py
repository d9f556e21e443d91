"""The input and output of autograding one notebook."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from mdalab.notebooks.master import Master
from mdalab.notebooks.types import Notebook, RepairedNotebook


@dataclass(frozen=True)
class Job:
    """One notebook to grade."""

    repaired: RepairedNotebook
    master: Master
    # The student's other files and notebooks, by relative path. `job_files` sets the precedence.
    files: Mapping[str, bytes | Path] = field(default_factory=dict)
    key: Any = None  # the caller's identifier for this job


@dataclass(frozen=True)
class CellScore:
    """The result of one test cell. The message is plain text, and safe to show to the student."""

    grade_id: str
    name: str  # the exercise's name, or the grade_id of an instructor's test
    points: float
    max_points: float
    passed: bool
    message: str
    mistake: str | None = None  # the name of the known mistake that was made
    answered: bool = True


class WaitingScore(CellScore):
    """In a handout, the score of a check that needs an unsolved earlier exercise."""


@dataclass(frozen=True)
class Result:
    job: Job
    notebook: Notebook  # executed; contains no solution, rubric, hidden test or secret value
    scores: tuple[CellScore, ...]  # one for each test cell of the master, in order
    notes: tuple[str, ...]  # from the repair, then from the execution
    needs_review: bool
