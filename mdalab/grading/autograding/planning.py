"""Select the cells of a notebook to execute, and the variables to protect from rebinding."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace
from functools import lru_cache

from mdalab.checks import Lab
from mdalab.errors import UserError
from mdalab.exercises import load_lab
from mdalab.notebooks.master import Master, MasterCell
from mdalab.notebooks.source_analysis import Names, analyze_names, extract_imports
from mdalab.notebooks.types import Notebook

ILLUSTRATION_TAG, DISCUSSED_TAG = "illustration", "discussed"
SKIP_TAG = "skip-execution"  # nbclient's tag, which nbgrader inherits
_AUTOTEST = re.compile(r"^\s*###\s*(HASHED\s+)?AUTOTEST\b", re.MULTILINE)
_FORK_SAFE_IMPORT = re.compile(r"(from|import) (numpy|scipy|pandas|matplotlib|sklearn|PIL)\b[^,]*")
_LAZY_ATTRIBUTE = re.compile(r"\b(?:mdalab|plots)\.\w+")
_LOAD_LAB_TEMPLATE = """from pathlib import Path
from mdalab.exercises import load_lab
load_lab({!r}, Path({!r}))"""


@dataclass(frozen=True)
class Step:
    """One code cell to execute. Protected names are those that only locked cells should bind."""

    index: int  # in the notebook
    source: str
    master_cell: MasterCell | None  # None for a cell that the student added
    names: Names
    saved_names: frozenset[str] = frozenset()  # protected values to save after this cell
    overridden_names: frozenset[str] = frozenset()  # saved values to use during this cell
    rebound_names: frozenset[str] = frozenset()  # protected names that this added cell binds

    @property
    def is_locked(self) -> bool:
        return self.master_cell is not None and self.master_cell.is_locked

    @property
    def is_test(self) -> bool:
        return self.master_cell is not None and self.master_cell.is_test

    @property
    def is_answer(self) -> bool:
        return self.master_cell is not None and self.master_cell.is_answer

    @property
    def label(self) -> str:
        if self.master_cell is None:
            return f"The added cell {self.index + 1}"
        grade_id = self.master_cell.grade_id
        return f"The cell {grade_id}" if grade_id else f"Cell {self.index + 1}"


def plan_steps(notebook: Notebook, master: Master, optional_tags: Set[str]) -> list[Step]:
    """Return the steps. A locked cell with `optional_tags` runs only if another cell needs it."""
    _validate_master(master)
    master_cells = {cell.id: cell for cell in master.cells}
    steps = []
    for index, cell in enumerate(notebook["cells"]):
        master_cell = master_cells.get(cell["id"])
        is_skipped = master_cell is not None and SKIP_TAG in master_cell.tags
        if cell["cell_type"] == "code" and not is_skipped:
            names = analyze_names(
                master_cell.source if master_cell and master_cell.is_locked else cell["source"]
            )
            steps.append(Step(index, cell["source"], master_cell, names))
    return _add_name_protection(_drop_optional_steps(steps, optional_tags), master)


def get_optional_tags(run_everything: bool, figures: bool) -> set[str]:
    if run_everything:
        return set()
    return {ILLUSTRATION_TAG} if figures else {ILLUSTRATION_TAG, DISCUSSED_TAG}


@lru_cache(maxsize=256)
def load_exercises(master: Master) -> Lab | None:
    """Return the exercises behind the `check` cells, or None for an instructor's assignment."""
    try:
        return load_lab(master.code, master.path.parent)
    except ModuleNotFoundError as error:
        raise UserError(f"{master.path} needs {error.name}, which is not installed.") from error


def get_released_code(master: Master) -> list[str]:
    return [cell.released_source for cell in master.cells if cell.cell_type == "code"]


def build_warm_up_code(master: Master, steps: list[Step]) -> list[str]:
    """Return code for the worker to execute once, so that children inherit imports and caches.

    All of it is from the released notebook. Of an instructor's cells, only imports are safe to run.
    """
    imports = [line for code in get_released_code(master) for line in extract_imports(code)]
    exercise_imports = [line for line in imports if "mdalab.exercises" in line]  # hidden in a child
    if load_exercises(master) is None:
        return exercise_imports + list(filter(_FORK_SAFE_IMPORT.match, imports))
    lab_import = _LOAD_LAB_TEMPLATE.format("\n".join(exercise_imports), str(master.path.parent))
    released = "\n".join(step.master_cell.released_source for step in steps if step.master_cell)
    locked_sources = [step.source for step in steps if step.is_locked and not step.is_test]
    return [lab_import, *exercise_imports, *locked_sources, *_LAZY_ATTRIBUTE.findall(released)]


def _validate_master(master: Master) -> None:
    language = master.metadata.get("kernelspec", {}).get("language", "python")
    if language.lower() != "python":
        raise UserError(f"{master.path} is in {language}. mdalab runs Python notebooks only.")
    exercises = load_exercises(master)
    for cell in master.tests:
        if _AUTOTEST.search(cell.source):
            raise UserError(
                f"{master.path} has AUTOTEST lines, which test nothing until they are expanded. Run "
                "`nbgrader generate_assignment --source_with_tests` and use the master that it writes."
            )
        if SKIP_TAG in cell.tags:
            raise UserError(
                f"The test {cell.grade_id} of {master.path} has the tag {SKIP_TAG!r}, so it tests "
                "nothing. Remove the tag or the cell's points."
            )
        if exercises and cell.check_call:
            try:
                exercises[cell.check_call[0]]
            except LookupError as error:
                raise UserError(f"{master.path}: {error}") from error


def _drop_optional_steps(steps: list[Step], optional_tags: Set[str]) -> list[Step]:
    # A student's function may read a name that only a later cell binds.
    bound_names: set[str] = set()
    forward_references: set[str] = set()
    for step in steps:
        if not step.is_locked:
            forward_references |= step.names.required - bound_names
        bound_names |= step.names.bound

    kept_steps = []
    live_names: set[str] = set()
    for step in reversed(steps):
        is_needed = not step.names.bound.isdisjoint(live_names | forward_references)
        if is_needed or not _is_optional(step, optional_tags):
            kept_steps.append(step)
            live_names = (live_names - step.names.bound) | step.names.required
    return kept_steps[::-1]


def _is_optional(step: Step, optional_tags: Set[str]) -> bool:
    if step.master_cell is None or step.is_test or not step.is_locked:
        return False
    tags = step.master_cell.tags & {ILLUSTRATION_TAG, DISCUSSED_TAG}
    return bool(tags) and tags <= optional_tags


def _add_name_protection(steps: list[Step], master: Master) -> list[Step]:
    """Make locked cells read the values that locked cells bound, whatever ran in between."""
    editable = [cell for cell in master.cells if cell.cell_type == "code" and not cell.is_locked]
    student_names = {name for cell in editable for name in analyze_names(cell.source).bound}
    protected: set[str] = set()
    rebound: set[str] = set()
    # In an instructor's assignment, modifying the data in place may be the exercise.
    protects_from_mutation = load_exercises(master) is not None
    for position, step in enumerate(steps):
        if step.is_locked:
            names = protected if protects_from_mutation else rebound
            steps[position] = replace(step, overridden_names=step.names.required & names)
            protected |= step.names.bound - student_names
            rebound -= step.names.bound
        else:
            rebound |= step.names.bound & protected
            if step.master_cell is None:
                steps[position] = replace(step, rebound_names=step.names.bound & protected)
    used_names = {name for step in steps for name in step.overridden_names | step.rebound_names}
    return [
        replace(step, saved_names=(step.names.bound | step.overridden_names) & used_names)
        if step.is_locked
        else step
        for step in steps
    ]
