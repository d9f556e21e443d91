"""The two layouts of a lab: a single module, and a package with one module per exercise."""

import runpy
import sys
from importlib import import_module

import pytest

from mdalab.authoring.synthetic import format_answer_source
from mdalab.checks.substitutes import evaluate_answer

SINGLE_MODULE_LAB = """
import numpy as np
from numpy import ndarray

from mdalab.checks import Lab, notebook_tools
from mdalab.checks.remember import remembered
from mdalab.exercises.cases import tables

lab = Lab("10_single")
check, hint, my = notebook_tools(lab)


def _sum_squares(X):
    return (X**2).sum()


@lab.exercise(tables, hints=[])
@remembered
def centre(X: ndarray) -> ndarray:
    return X - X.mean(axis=0)


@lab.exercise(tables, hints=[])
def total_variance(X: ndarray) -> float:
    return _sum_squares(centre(X)) / (len(X) - 1)


@total_variance.mistake("Take no square root.")
def square_root(X: ndarray) -> float:
    return np.sqrt(total_variance(X))


@lab.exercise(tables, hints=[], withholds=["total_variance"])
def trace(X: ndarray) -> float:
    return np.trace(np.cov(X.T))
"""
EXERCISE_MODULE = """
from temporary_lab import lab
{imports}
@lab.exercise(lambda rng: [(1,)], hints=[])
def {name}(x):
    return x
"""


@pytest.fixture
def single_module_lab(tmp_path):
    path = tmp_path / "single.py"
    path.write_text(SINGLE_MODULE_LAB, encoding="utf-8")
    return runpy.run_path(str(path))["lab"]


@pytest.fixture
def import_package(tmp_path, monkeypatch):
    """Imports a package in which the exercise `first` imports the exercise `second`."""

    def import_with_order(names):
        directory = tmp_path / "temporary_lab"
        directory.mkdir()
        sources = {
            "__init__": "from mdalab.checks import Lab\nlab = Lab('10_package')\n"
            f"lab.import_exercises(__name__, {names})",
            "first": EXERCISE_MODULE.format(name="first", imports="import temporary_lab.second"),
            "second": EXERCISE_MODULE.format(name="second", imports=""),
        }
        for name, source in sources.items():
            (directory / f"{name}.py").write_text(source, encoding="utf-8")
        monkeypatch.syspath_prepend(tmp_path)
        return import_module("temporary_lab")

    yield import_with_order
    for name in ("temporary_lab", "temporary_lab.first", "temporary_lab.second"):
        sys.modules.pop(name, None)


def test_single_module_lab_substitutes_earlier_references_unless_withheld(single_module_lab):
    dependencies = {
        name: list(exercise.reference_dependencies)
        for name, exercise in single_module_lab.exercises.items()
    }
    assert dependencies == {"centre": [], "total_variance": ["centre"], "trace": ["centre"]}


def test_pasted_mistake_includes_the_reference_and_helpers_that_it_calls(single_module_lab):
    exercise = single_module_lab["total_variance"]
    namespace = {"__name__": "__main__"}
    exec(format_answer_source(exercise, exercise.mistakes[0].solution), namespace)
    result = evaluate_answer(exercise, [namespace["total_variance"]], namespace)
    assert result.mistake == "square_root"


def test_package_order_is_the_listed_order_not_the_import_order(import_package):
    package = import_package(["first", "second"])
    assert list(package.lab.exercises) == ["first", "second"]
    assert package.first.reference_dependencies == {}
    assert package.second.reference_dependencies == {"first": package.first.reference}


@pytest.mark.parametrize("names", [["first"], ["first", "second", "first"]])
def test_unlisted_or_repeated_exercise_is_rejected(import_package, names):
    with pytest.raises(ValueError, match="each exercise of 10_package once"):
        import_package(names)
