"""A recorded lab, after pickling, gives the results of the lab that it was recorded from."""

import pickle
import sys

import pytest

from mdalab.authoring.handout.pickling import pickle_recording
from mdalab.authoring.handout.recorder import list_solutions, record_lab
from mdalab.authoring.synthetic import format_answer_source
from mdalab.checks import CheckFailed, notebook_tools
from mdalab.checks.exercise import UnsolvedExerciseError
from mdalab.checks.recording import RecordedModule
from mdalab.checks.substitutes import evaluate_answer
from mdalab.errors import UserError
from mdalab.exercises import load_lab
from tests.authoring.custom_lab import ANSWERS, MODULE_SOURCE, write_custom_lab
from tests.authoring.handout.scan import load_stock_labs

LAB_PARAMETERS = [
    pytest.param(lab, id=lab.name, marks=() if lab.name.startswith("01") else pytest.mark.sweep)
    for lab in load_stock_labs()
]


def record_and_load(lab):
    shipped = {name for name in sys.modules if not name.startswith("mdalab.exercises.")}
    shipped.add("mdalab.exercises.iterative_fit")
    recorded = RecordedModule(record_lab(lab), (), {})
    return pickle.loads(pickle_recording(recorded, shipped, list_solutions(lab))).lab


def evaluate_source(exercise, source, namespace):
    exec(source, namespace)
    answers = [namespace[name] for name in exercise.variables or [exercise.name]]
    result = evaluate_answer(exercise, answers, namespace)
    return result.passed, result.answered, result.mistake, result.message


def create_namespace(*sources):
    namespace = {}
    exec("\n".join(["import numpy as np, mdalab", *sources]), namespace)
    return namespace


@pytest.fixture(scope="module")
def custom_lab(tmp_path_factory):
    master = write_custom_lab(tmp_path_factory.mktemp("source"))
    return record_and_load(load_lab(master.code, master.path.parent))


@pytest.mark.parametrize("lab", LAB_PARAMETERS)
def test_verdicts_diagnoses_and_hints_equal_those_of_a_clone(lab):
    recorded_lab, namespace = record_and_load(lab), create_namespace()
    for name, exercise in lab.exercises.items():
        assert recorded_lab[name].hints == exercise.hints
        solutions = [mistake.solution for mistake in exercise.mistakes]
        sources = [format_answer_source(exercise, solution) for solution in solutions]
        if not exercise.by_hand:
            bodies = ("raise NotImplementedError()", "return 1 / 0", "return 3.5", "pass")
            sources += [f"def {name}(*arguments):\n    {body}" for body in bodies]
        # Later exercises call the last of these, which is written unlike the reference.
        correct_solutions = filter(None, [exercise.reference, exercise.alternative_solution])
        sources += [format_answer_source(exercise, solution) for solution in correct_solutions]
        for source in sources:
            expected = evaluate_source(exercise, source, namespace)
            assert evaluate_source(recorded_lab[name], source, namespace) == expected, source
        assert expected[0]


@pytest.mark.parametrize(
    "earlier",
    [
        "",
        "def column_ranges(X):\n    raise NotImplementedError()",
        "def column_ranges(X):\n    return X.max(axis=0)",
    ],
)
def test_check_names_the_unsolved_exercise_that_it_needs(custom_lab, earlier):
    namespace = create_namespace(earlier, ANSWERS["widest_range"])
    namespace["check"], _, namespace["my"] = notebook_tools(custom_lab)
    with pytest.raises(CheckFailed, match="cannot be checked yet: it needs your column_ranges"):
        exec('check("widest_range", widest_range)', namespace)
    with pytest.raises(UnsolvedExerciseError, match="waits for column_ranges"):
        exec("my.widest_range", namespace)


def test_answer_that_calls_no_earlier_function_does_not_wait(custom_lab):
    source = "def widest_range(X):\n    return np.ptp(X, axis=0).{}()"
    exercise, namespace = custom_lab["widest_range"], create_namespace()
    assert evaluate_source(exercise, source.format("max"), namespace)[0]
    assert evaluate_source(exercise, source.format("min"), namespace)[2] == "narrowest"


def test_substitute_accepts_and_returns_the_types_of_the_reference(custom_lab):
    namespace = create_namespace("def column_ranges(X):\n    return list(X.max(0) - X.min(0))")
    source = "def widest_range(X):\n    return column_ranges(X.tolist()).max()"
    assert evaluate_source(custom_lab["widest_range"], source, namespace)[0]


@pytest.mark.parametrize("name", ["column_ranges", "maximum_only"])
def test_comparer_that_uses_a_solution_is_rejected(tmp_path, name):
    source = MODULE_SOURCE.replace("close()(*arguments)", f"{name}(*arguments[2])")
    master = write_custom_lab(tmp_path, source)
    with pytest.raises(UserError, match=f"uses the solution {name}"):
        record_and_load(load_lab(master.code, master.path.parent))
