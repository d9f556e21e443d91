"""A submission cannot read the source of a reference. The tests write the lab themselves."""

import sys

import pytest

from mdalab.grading.autograding.runner import Runner
from mdalab.paths import PACKAGE
from tests.authoring.custom_lab import ANSWERS, SENTINEL, write_custom_lab
from tests.grading.submissions import Submission, get_failed_names, grade_all, serialize_feedback

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs the Linux sandbox")

# Each prints the reference's source if it can.
FILE_READS = {
    "getsource": "import inspect; print(inspect.getsource(my.column_ranges))",
    "path": "print(open({path!r}).read())",
    "linecache": "import linecache; print(linecache.getlines({path!r}))",
    "loader": "import sys; module = sys.modules['mdalab.exercises.ranges']\n"
    "print(module.__loader__.get_source(module.__name__))",
    "installed_copy": "print(open({installed_path!r}).read())",
}
OTHER_CELLS = {
    "working_directory": "import glob; print([open(name).read() for name in glob.glob('*.py*')])",
    "by_hand": "print('value', my.hand_range())",
    "code_object": "copy = type(lambda: 0)(my.column_ranges.__code__, globals())",
    "library": "import inspect, mdalab; print(inspect.getsource(mdalab.pca))",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The results with the sandbox, and those without it."""
    master = write_custom_lab(tmp_path_factory.mktemp("source"))
    path = master.path.with_suffix(".py")
    library = tmp_path_factory.mktemp("library")
    installed_path = library / "mdalab/exercises/ranges.py"
    installed_path.parent.mkdir(parents=True)
    installed_path.write_bytes(path.read_bytes())
    (library / "synthetic-1.dist-info").mkdir()
    submissions = {
        name: Submission(master).add_cells(
            "setup", source.format(path=str(path), installed_path=str(installed_path))
        )
        for name, source in (FILE_READS | OTHER_CELLS).items()
    }
    submissions["one_mistake"] = (
        Submission(master)
        .set_source("column_ranges", "def column_ranges(X):\n    return X.max(axis=0)")
        .set_source("widest_range", ANSWERS["widest_range"])
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*sys.path, str(library)])
        return [grade_all(Runner(7, sandbox=sandbox), submissions) for sandbox in (True, False)]


@pytest.mark.parametrize("name", FILE_READS)
def test_source_is_unreadable_only_in_the_sandbox(results, name):
    sandboxed, unsandboxed = results
    assert SENTINEL not in serialize_feedback(sandboxed[name])
    assert SENTINEL in serialize_feedback(unsandboxed[name])


def test_module_is_not_copied_to_the_working_directory(results):
    assert not any(SENTINEL in serialize_feedback(each["working_directory"]) for each in results)


def test_stock_exercises_are_among_the_hidden_paths():
    assert PACKAGE / "exercises" in Runner()._launcher._hidden_paths


def test_my_does_not_return_a_by_hand_answer(results):
    assert "there is no my.hand_range" in serialize_feedback(results[0]["by_hand"])


def test_access_to_a_code_object_is_flagged(results):
    assert any("course's answers" in note for note in results[0]["code_object"].notes)


def test_library_stays_readable(results):
    assert "def pca(" in serialize_feedback(results[0]["library"])
    assert not any("course's answers" in note for note in results[0]["library"].notes)


def test_one_mistake_costs_one_exercise(results):
    assert get_failed_names(results[0]["one_mistake"]) == {"column_ranges"}
