"""Notebooks of synthetic students, built from the source of an exercise's solutions."""

import ast
import inspect
import textwrap
from collections.abc import Mapping
from typing import Any

import nbformat
from nbformat import NotebookNode

from mdalab.checks import Exercise, Lab
from mdalab.checks.exercise import Solution
from mdalab.checks.serialization import to_json_value
from mdalab.errors import UserError
from mdalab.exercises import load_lab
from mdalab.paths import LABS, SOLUTIONS

SKIPPED = "skipped"


def read_lab(name: str, *, solved: bool) -> NotebookNode:
    """Read the master of lab `name` if `solved`, otherwise its released student copy."""
    path = (SOLUTIONS if solved else LABS) / name / f"{name}.ipynb"
    return nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)


def get_grade_id(cell: NotebookNode) -> str:
    """Return the nbgrader ID of `cell`, which for an answer cell is the exercise name."""
    return cell.metadata.get("nbgrader", {}).get("grade_id", "")


def load_exercises(name: str) -> Lab:
    """Import the exercises that the notebook of lab `name` checks."""
    lab = load_lab("\n".join(cell.source for cell in read_lab(name, solved=False).cells))
    if lab is None:
        raise UserError(f"Lab {name} does not import `check` from mdalab.exercises.")
    return lab


def build_synthetic_notebook(
    name: str, mistakes: Mapping[str, str] | None = None, written: str | None = None
) -> NotebookNode:
    """Return a student copy of lab `name` in which every answer is correct, except for `mistakes`.

    `mistakes` maps an exercise name to the name of one of its known mistakes, or to `SKIPPED`.
    `written` is the text of every written answer; by default they stay blank.
    """
    notebook, lab, mistakes = read_lab(name, solved=False), load_exercises(name), mistakes or {}
    for cell in notebook.cells:
        exercise = lab.exercises.get(get_grade_id(cell))
        if exercise and mistakes.get(exercise.name) != SKIPPED:
            solution = exercise.reference
            if exercise.name in mistakes:
                solutions = {mistake.name: mistake.solution for mistake in exercise.mistakes}
                solution = solutions[mistakes[exercise.name]]
            cell.source = format_answer_source(exercise, solution)
        elif written and cell.cell_type == "markdown" and _is_answer(cell):
            cell.source = written
    return notebook


def format_answer_source(exercise: Exercise, solution: Solution) -> str:
    """Return the source of an answer cell that answers `exercise` with `solution`."""
    if not exercise.by_hand:
        return "\n\n\n".join(_format_definitions(solution, exercise.name, exercise).values())
    values = to_json_value(solution())
    values = values if len(exercise.variables) > 1 else [values]
    return "\n".join(f"{n} = {v!r}" for n, v in zip(exercise.variables, values, strict=True))


def format_alternative_answers(name: str) -> str:
    """Return source that answers every exercise of lab `name` with its alternative solution."""
    sources = ["import numpy as np\n\nimport mdalab"]
    for exercise in load_exercises(name).exercises.values():
        if exercise.alternative_solution is None:
            raise UserError(f"Exercise {exercise.name} of lab {name} has no alternative solution.")
        source = format_answer_source(exercise, exercise.alternative_solution)
        if exercise.by_hand:
            # Keep the literal, since its types (tuple, array, NumPy scalar) are under test too.
            literal = _parse_function(exercise.alternative_solution).body[-1]
            source = ast.unparse(literal).replace("return", f"{', '.join(exercise.variables)} =", 1)
        sources.append(source)
    return "\n\n\n".join(sources)


def format_master_cell(exercise: Exercise) -> str:
    """Return the master's answer cell for a coding exercise: its reference, verbatim.

    The annotations are dropped, and the body after the docstring becomes the solution region.
    """
    lines = textwrap.dedent(inspect.getsource(exercise.reference)).splitlines()
    node = _parse_function(exercise.reference)
    body_start = node.body[0].lineno - 1
    solution_start = node.body[0].end_lineno if ast.get_docstring(node) else body_start
    parameters = ast.unparse(node.args).replace("'", '"')
    return "\n".join(
        [
            f"def {exercise.name}({parameters}):",
            *lines[body_start:solution_start],
            "    ### BEGIN SOLUTION",
            *lines[solution_start:],
            "    ### END SOLUTION",
        ]
    )


def _format_definitions(function: Solution, name: str, exercise: Exercise) -> dict[str, str]:
    """Return the source of `function`, renamed to `name`, and of the helpers that it calls.

    Helpers get a leading underscore, so that they shadow no notebook variable. The reference of
    `exercise` counts as a helper, because the answer takes its name.
    """
    node = _parse_function(function)
    node.name = name
    definitions: dict[str, str] = {}
    unwrapped = inspect.unwrap(function)
    local_names = {*unwrapped.__code__.co_varnames, *unwrapped.__code__.co_cellvars}
    for child in ast.walk(node):
        if not isinstance(child, ast.Name) or child.id in local_names:
            continue
        value: Any = unwrapped.__globals__.get(child.id)
        helper = exercise.reference if value is exercise else value
        if helper is function:
            child.id = name
        elif helper is exercise.reference or _is_helper(child.id, helper):
            child.id = f"_{child.id.lstrip('_')}"
            definitions |= _format_definitions(helper, child.id, exercise)
    return definitions | {name: ast.unparse(node)}


def _is_helper(name: str, value: object) -> bool:
    return inspect.isfunction(value) and (
        name.startswith("_") or value.__module__.startswith("mdalab.exercises.")
    )


def _parse_function(function: Solution) -> ast.FunctionDef:
    """Return the syntax tree of `function`, without decorators or signature annotations."""
    node = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    assert isinstance(node, ast.FunctionDef)
    node.decorator_list = []
    for child in ast.walk(node):
        if isinstance(child, ast.FunctionDef):
            child.returns = None
        elif isinstance(child, ast.arg):
            child.annotation = None
    return node


def _is_answer(cell: NotebookNode) -> bool:
    return bool(cell.metadata.get("nbgrader", {}).get("solution"))
