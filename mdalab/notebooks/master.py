"""A master notebook: its cells, their roles and points, and the released version of each."""

import ast
from collections import Counter
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import Any

from mdalab.errors import UserError
from mdalab.notebooks.lab_files import list_public_files
from mdalab.notebooks.options import DEFAULT_OPTIONS, NbgraderOptions
from mdalab.notebooks.reading import UnreadableNotebookError, get_grade_id, read_notebook
from mdalab.notebooks.source_analysis import parse_statements
from mdalab.notebooks.stripping import (
    build_released_source,
    normalize_source,
    strip_hidden_tests,
    strip_rubric,
)
from mdalab.notebooks.types import Cell


@dataclass(frozen=True)
class MasterCell:
    id: str
    grade_id: str | None
    cell_type: str
    source: str
    released_source: str  # the source without solution, hidden tests or rubric
    rubric: str
    metadata: dict[str, Any]
    attachments: dict[str, Any]
    tags: frozenset[str]
    points: float
    is_answer: bool
    is_test: bool  # graded by executing it
    is_manual: bool  # graded by a person
    is_task: bool
    is_locked: bool
    options: NbgraderOptions

    @cached_property
    def has_hidden_tests(self) -> bool:
        """nbgrader restores the hidden regions of any locked code cell, not only of a test."""
        is_restored = self.is_locked and self.cell_type == "code"
        return is_restored and bool(strip_hidden_tests(self.source, self.options).regions)

    @cached_property
    def normalized_source(self) -> str:
        """The released source in the form in which submitted cells are compared with it."""
        return normalize_source(self.released_source, self.options)

    @cached_property
    def check_call(self) -> tuple[str, str] | None:
        """For a test that is one `check("name", ...)`: the name, and a list of the arguments."""
        match parse_statements(self.source) if self.is_test else None:
            case [ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(str(name)), *answers], []))]:
                return name, ast.unparse(ast.List(answers, ast.Load()))
        return None


@dataclass(frozen=True, eq=False)
class Master:
    path: Path
    cells: tuple[MasterCell, ...]
    metadata: dict[str, Any]
    options: NbgraderOptions

    @property
    def lab(self) -> str:
        """nbgrader's assignment id: the directory name."""
        return self.path.parent.name

    @property
    def name(self) -> str:
        """nbgrader's notebook id: the file name without its suffix."""
        return self.path.stem

    @property
    def tests(self) -> list[MasterCell]:
        return [cell for cell in self.cells if cell.is_test]

    @property
    def code(self) -> str:
        return "\n".join(cell.source for cell in self.cells if cell.cell_type == "code")

    @cached_property
    def files(self) -> dict[str, Path]:
        """The files other than notebooks in the master's directory, by relative path.

        A module that declares exercises contains their answers, so it is not among them.
        """
        return list_public_files(self.path.parent, (*self.options.ignore, "*.ipynb"))

    @cached_property
    def siblings(self) -> list[Master]:
        """The other notebooks of the same lab, including those without graded cells."""
        paths = _list_notebooks(self.path.parent, self.options)
        return [load_master(path, self.options) for path in paths if path != self.path]


def load_master(
    path: Path, options: NbgraderOptions = DEFAULT_OPTIONS, *, released: bool = False
) -> Master:
    """Read a master. With `released`, `path` is a student copy, whose answer cells are stubs."""
    try:
        notebook = read_notebook(path.read_bytes())
        raw_cells = notebook["cells"]
        if "mdalab" not in notebook["metadata"]:  # bundled labs are released without these
            raw_cells = _read_cells(options.header) + raw_cells + _read_cells(options.footer)
        cells = [
            _build_master_cell(cell, index, options, released)
            for index, cell in enumerate(raw_cells)
        ]
    except (OSError, UnreadableNotebookError) as error:
        raise UserError(f"Cannot read the master {path}. {error}") from error
    for grade_id, count in Counter(cell.grade_id for cell in cells if cell.grade_id).items():
        if count > 1:
            raise UserError(f"{count} cells of {path} have the id {grade_id!r}. Make each unique.")
    if len({cell.id for cell in cells}) < len(cells):
        raise UserError(f"Two cells of {path} share an id. Saving it in JupyterLab repairs that.")
    return Master(path.resolve(), tuple(cells), notebook["metadata"], options)


def load_masters(
    directory: Path, options: NbgraderOptions = DEFAULT_OPTIONS, *, released: bool = False
) -> list[Master]:
    """Read every `directory`/<lab>/<name>.ipynb that has a graded cell."""
    masters = [
        load_master(path, options, released=released)
        for lab_directory in sorted(directory.glob("*/"))
        for path in _list_notebooks(lab_directory, options)
    ]
    return [
        master for master in masters if any(cell.is_test or cell.is_manual for cell in master.cells)
    ]


def load_notebooks(lab_directory: Path, options: NbgraderOptions = DEFAULT_OPTIONS) -> list[Master]:
    """Read every notebook of one lab, including those without a graded cell."""
    return [load_master(path, options) for path in _list_notebooks(lab_directory, options)]


def _list_notebooks(lab_directory: Path, options: NbgraderOptions) -> list[Path]:
    patterns = (*options.ignore, ".*")  # macOS writes ._<name>.ipynb beside a notebook
    return [
        path
        for path in sorted(lab_directory.glob("*.ipynb"))
        if not any(fnmatch(part, pattern) for part in path.parts[-2:] for pattern in patterns)
    ]


def _read_cells(path: Path | None) -> list[Cell]:
    return read_notebook(path.read_bytes())["cells"] if path else []


def _build_master_cell(
    cell: Cell, index: int, options: NbgraderOptions, released: bool
) -> MasterCell:
    role, grade_id = cell["metadata"].get("nbgrader", {}), get_grade_id(cell)
    source, cell_type = cell["source"], cell["cell_type"]
    is_answer, is_task = bool(role.get("solution")), bool(role.get("task"))
    is_graded = bool(role.get("grade")) or is_task
    is_test = bool(role.get("grade")) and not is_answer and cell_type == "code"
    try:
        points = float(role["points"]) if is_graded else 0.0
    except KeyError, TypeError, ValueError:
        raise UnreadableNotebookError(f"Cell {index + 1} is graded but has no points.") from None
    if is_graded and not grade_id:
        raise UnreadableNotebookError(f"Cell {index + 1} is graded but has no id.")
    released_source = (
        source
        if released
        else build_released_source(source, cell_type, options, is_answer=is_answer)
    )
    return MasterCell(
        id=cell["id"] or f"master-{index}",
        grade_id=grade_id,
        cell_type=cell_type,
        source=source,
        released_source=released_source,
        rubric="\n".join(strip_rubric(source, options).regions),
        metadata=cell["metadata"],
        attachments=cell.get("attachments", {}),
        tags=frozenset(cell["metadata"].get("tags", ())),
        points=points,
        is_answer=is_answer,
        is_test=is_test,
        is_manual=is_graded and not is_test,
        is_task=is_task,
        is_locked=not is_answer and (is_graded or bool(role.get("locked"))),
        options=options,
    )
