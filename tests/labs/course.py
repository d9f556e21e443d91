"""Helpers that the tests of every lab share."""

import contextlib
import io
from functools import cache

import numpy as np
import pytest

from mdalab.authoring.synthetic import format_alternative_answers, get_grade_id, read_lab
from mdalab.checks import TestSuite, assess_answer, run_answer
from mdalab.paths import SOLUTIONS

LAB_NAMES = sorted(path.stem for path in SOLUTIONS.glob("*/*.ipynb") if path.stem[:2] != "00")
parametrize_labs = pytest.mark.parametrize("name", LAB_NAMES)
PROJECT_NAME = "12_project"  # one open exercise and no explorer; the other rules of a lab apply
LAB_01_POINTS = np.array([[2.0, 9.0], [3.0, 5.0], [6.0, 5.0], [9.0, 5.0]])


def get_cell_role(cell):
    metadata = cell.metadata.get("nbgrader", {})
    if metadata.get("solution"):
        return "written" if metadata["grade"] else "answer"
    return "check" if metadata.get("grade") else "other"


def list_cells(name, role, *, solved=True):
    return [cell for cell in read_lab(name, solved=solved).cells if get_cell_role(cell) == role]


def get_points(name, role):
    return {get_grade_id(cell): cell.metadata.nbgrader.points for cell in list_cells(name, role)}


def build_namespace(name, **replacements):
    """The variables after the setup cell's imports and the answer cells, with `replacements`."""
    namespace = {"__name__": "__main__"}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(_extract_imports(name), namespace)
        for cell in _list_answer_cells(name):
            exec(replacements.get(get_grade_id(cell), cell.source), namespace)
    return namespace


def build_alternative_namespace(name):
    namespace = {"__name__": "__main__"}
    exec(format_alternative_answers(name), namespace)
    return namespace


def evaluate_exercise(exercise, namespace, seed=None):
    suite = _get_suite(exercise, seed)
    answers = [namespace[variable] for variable in exercise.variables or [exercise.name]]
    return assess_answer(
        suite,
        lambda reference_dependencies: run_answer(
            exercise, answers, suite.cases, namespace, reference_dependencies=reference_dependencies
        ),
    )


_get_suite = cache(TestSuite)


@cache
def _list_answer_cells(name):
    return list_cells(name, "answer")


@cache
def _extract_imports(name):
    """Answers may use the setup cell's imports, but not its data."""
    setup = next(
        cell for cell in read_lab(name, solved=True).cells if get_grade_id(cell) == "setup"
    )
    return "\n".join(line for line in setup.source.split("\n") if line.startswith("import "))
