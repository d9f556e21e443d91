"""An instructor's assignment scores as under `nbgrader autograde`, or needs review and says why."""

import json
import subprocess
import sys
from dataclasses import replace

import nbformat
import pytest
from nbgrader.utils import determine_grade, is_grade

from mdalab.errors import UserError
from mdalab.grading.autograding.runner import Runner
from mdalab.notebooks.master import load_master
from mdalab.notebooks.options import DEFAULT_OPTIONS
from mdalab.notebooks.repair import build_released_notebook
from tests.grading.submissions import (
    Submission,
    build_answer_cell,
    build_code_cell,
    build_test_cell,
    build_written_cell,
    get_failed_names,
    grade_all,
    serialize_feedback,
    write_master,
)

# name: (the student's answer, the test that follows it, the points out of 2 under nbgrader)
KERNEL_CASES = {
    "previous_input": ("8 * 9", 'assert _i == "8 * 9" and _ == 72 and Out[1] == _1 == 72', 2),
    "history": ("7 * 6", 'assert In[-2] == _i3 == "7 * 6" and "72" in _ii and __ == 72', 2),
    "execution_count": ("pass", "assert get_ipython().execution_count == len(In) == 7", 2),
    "history_magic": (
        "needle = 1",
        "%history -f log.txt\nassert open('log.txt').read(5) == '8 * 9'",
        2,
    ),
    "failed_input": ("1 / 0", "assert _i == '1 / 0'", 2),
    "semicolon": ("pass", "0.5;", 2),
    "partial_credit": ("credit = 0.5", "credit", 0.5),
    "source": (
        "def f():\n    return 1",
        "import inspect\nassert 'return 1' in inspect.getsource(f)",
        2,
    ),
    "main_module": ("class A: pass", "import pickle\nassert pickle.loads(pickle.dumps(A)) is A", 2),
    "doctest": (
        "def g():\n    '>>> 1\\n2'",
        "import doctest\nassert doctest.testmod().failed == 1",
        2,
    ),
    "capture": ("%%capture captured\nprint(3)", "assert captured.stdout == '3\\n'", 2),
    "writefile": (
        "%%writefile written.py\nvalue = 5",
        "import written\nassert written.value == 5",
        2,
    ),
    "kernel_magics": ("%autosave 60\n%load_ext autoreload\n%autoreload 2\nm = 1", "assert m", 2),
    "await": ("import asyncio\nr = await asyncio.sleep(0, 4)", "assert r == 4", 2),
    "figure": ("import matplotlib.pyplot as plt\nplt.plot([1])", "assert not plt.get_fignums()", 2),
    "environment": ("import os", "assert os.environ['NBGRADER_EXECUTION'] == 'autograde'", 2),
    "sibling": ("%run helpers.ipynb", "assert get_base() == 'student'", 2),
    "notebook_file": ("import json", "assert 'needle' in open('sheet.ipynb').read()", 2),
    "student_script": ("%run extra.py", "assert extra == 'student'", 2),
    "overwritten_file": ("from fixed import author", "assert author == 'instructor'", 2),
    "excluded_file": ("from edited import author", "assert author == 'instructor'", 0),
    "hidden_file": ("pass", "assert open('.settings').read()", 2),
    "skipped_cell": ("pass", "assert 'skipped' not in dir()", 2),
    "change_directory": ("%cd -q package\nimport inner\n%cd -q ..", "assert inner.author", 2),
    "wrong_answer": ("total = 1", "assert total == 2", 0),
}
MASTER_FILES = ("fixed.py", "edited.py", ".settings", "package/inner.py")
STUDENT_FILES = {
    "fixed.py": b"author = 'student'",
    "edited.py": b"author = 'student'",
    "extra.py": b"extra = 'student'",
}
OPTIONS = replace(DEFAULT_OPTIONS, exclude_overwriting={"ps1": ["edited.py"]})
DATA_CELL = build_code_cell("data = [1, None]", grade_id="data", locked=True)
# name: (the master's solution, the student's answer, the test, the reason for review)
REVIEW_CASES = {
    "shell command": ("x = 1", "x = !echo 1", "assert x", "has a shell command"),
    "os.system": ("x = 0", "import os\nx = os.system('true')", "assert x == 0", "starts a program"),
    "caught denial": (
        "x = 1",
        "import socket\ntry: x = socket.socket()\nexcept OSError: x = 0",
        "assert x",
        "uses the network",
    ),
    "missing file": ("x = 1", "x = open('local.csv')", "assert x", "not beside the submitted"),
    "hidden command": (
        "x = 1",
        "x = 1",
        "### BEGIN HIDDEN TESTS\ny = !echo 1\nassert y\n### END HIDDEN TESTS",
        "has a shell command",
    ),
    "kernel attribute": ("x = 1", "x = 1", "assert get_ipython().kernel", "the master's solution"),
    "failure on stderr": ("x = 1", "x = 0", "import sys\nx or print(x, file=sys.stderr)", "stderr"),
    "rebound data": ("data.pop()", "data = data[:1]", "assert data == [1]", "rebinds data"),
}


def write_valid_master(directory, name, cells):
    """Write a master that nbgrader's schema accepts too."""
    defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    notebook = build_released_notebook(write_master(directory, cells, name=name))
    for saved_cell, cell in zip(notebook["cells"], cells, strict=True):
        saved_cell["source"] = cell["source"]
        if role := cell["metadata"].get("nbgrader"):
            saved_cell["metadata"]["nbgrader"] = defaults | role
    path = directory / f"{name}.ipynb"
    path.write_text(json.dumps(notebook), encoding="utf-8")
    return load_master(path, OPTIONS)


@pytest.fixture(scope="module")
def kernel_submission(tmp_path_factory):
    directory = tmp_path_factory.mktemp("course") / "source" / "ps1"
    helper_source = "def get_base(): return '{}'"
    helpers = write_valid_master(
        directory, "helpers", [build_answer_cell("base", helper_source.format("instructor"))]
    )
    cells = [{**build_code_cell("skipped = 1"), "metadata": {"tags": ["skip-execution"]}}]
    for name, (_, test, _) in KERNEL_CASES.items():
        cells += [build_answer_cell(f"{name}_answer", ""), build_test_cell(name, test, points=2)]
    (directory / "package").mkdir()
    for name in MASTER_FILES:
        (directory / name).write_text("author = 'instructor'", encoding="utf-8")
    submission = Submission(write_valid_master(directory, "sheet", cells))
    for name, (answer, _, _) in KERNEL_CASES.items():
        submission.set_source(f"{name}_answer", answer)
    submitted_helpers = Submission(helpers).set_source("base", helper_source.format("student"))
    submission.files = STUDENT_FILES | {"helpers.ipynb": submitted_helpers.to_bytes()}
    return submission


@pytest.fixture(scope="module")
def results(kernel_submission, tmp_path_factory):
    submissions = {"kernel": kernel_submission}
    for name, (solution, answer, test, _) in REVIEW_CASES.items():
        cells = [DATA_CELL, build_answer_cell("answer", solution), build_test_cell("test", test)]
        master = write_master(tmp_path_factory.mktemp("review"), cells)
        submissions[name] = Submission(master).set_source("answer", answer)
    master = submissions["shell command"].master
    submissions["harmless command"] = Submission(master).set_source("answer", "!ls\nx = 1")
    submissions["wrong"] = Submission(master).set_source("answer", "!pip install numpy\nx = 0")
    submissions["two versions"] = (
        Submission(master).set_source("answer", "x = 1").copy_cell("answer", source="x = 0")
    )
    submissions["no files"] = (
        Submission(kernel_submission.master)
        .set_source("sibling_answer", "%run helpers.ipynb\nprint(open('helpers.ipynb').read())")
        .set_source("excluded_file_answer", "from edited import author")
    )
    master = write_master(tmp_path_factory.mktemp("image"), [build_written_cell("why")])
    submissions["image"] = (
        Submission(master).set_source("why", "![](a.png)").add_file("a.png", b"abc")
    )
    hidden_setup = "### BEGIN HIDDEN TESTS\nlimit = 7919\n### END HIDDEN TESTS"
    cells = [
        build_code_cell(hidden_setup, grade_id="setup", locked=True),
        build_test_cell("test", "### BEGIN HIDDEN TESTS\nassert limit\n### END HIDDEN TESTS"),
    ]
    submissions["hidden setup"] = Submission(write_master(tmp_path_factory.mktemp("setup"), cells))
    return grade_all(Runner(), submissions)


def test_scores_equal_those_of_nbgrader(results):
    actual = {score.name: score.points for score in results["kernel"].scores}
    assert actual == {name: points for name, (_, _, points) in KERNEL_CASES.items()}
    assert results["kernel"].notes == (
        "The file fixed.py differed from the course's, which was used.",
    )
    assert not results["kernel"].needs_review


def test_expected_points_are_those_of_nbgrader_autograde(kernel_submission, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)  # the kernel must use its default
    course = kernel_submission.master.path.parents[2]
    config = (
        f"c.Autograde.exclude_overwriting = {OPTIONS.exclude_overwriting}\nc.Execute.timeout = 300"
    )
    (course / "nbgrader_config.py").write_text(config, encoding="utf-8")
    directory = course / "submitted" / "student" / "ps1"
    directory.mkdir(parents=True)
    for name, content in {
        **kernel_submission.files,
        "sheet.ipynb": kernel_submission.to_bytes(),
    }.items():
        (directory / name).write_bytes(content)
    for command in ("generate_assignment", "autograde"):
        subprocess.run([sys.executable, "-m", "nbgrader", command, "ps1"], cwd=course, check=True)
    cells = nbformat.read(course / "autograded/student/ps1/sheet.ipynb", 4).cells
    actual = {
        cell.metadata.nbgrader.grade_id: determine_grade(cell)[0]
        for cell in cells
        if is_grade(cell)
    }
    assert actual == {name: points for name, (_, _, points) in KERNEL_CASES.items()}


@pytest.mark.parametrize("name", REVIEW_CASES)
def test_difference_from_nbgrader_needs_review_and_gives_the_reason(results, name):
    assert results[name].needs_review
    assert REVIEW_CASES[name][3] in " ".join(results[name].notes)


def test_review_depends_on_a_failure_that_may_not_be_the_students(results):
    outcomes = {
        name: (get_failed_names(results[name]), results[name].needs_review)
        for name in ("harmless command", "wrong", "two versions", "rebound data")
    }
    assert outcomes == {
        "harmless command": (set(), False),
        "wrong": ({"test"}, False),
        "two versions": ({"test"}, True),
        "rebound data": (set(), True),
    }


def test_unsubmitted_files_are_not_replaced_by_solutions(results):
    result = results["no files"]
    assert {"sibling", "excluded_file"} <= get_failed_names(result)
    assert "YOUR CODE HERE" in serialize_feedback(result)
    assert "def get_base" not in serialize_feedback(result)
    assert "edited.py, which students edit, was not submitted" in " ".join(result.notes)
    assert "No readable helpers.ipynb" in " ".join(result.notes)


def test_hidden_region_of_a_locked_cell_runs_and_stays_hidden(results):
    assert get_failed_names(results["hidden setup"]) == set()
    assert "7919" not in serialize_feedback(results["hidden setup"])


def test_linked_image_is_embedded_in_the_result(results):
    (cell,) = results["image"].notebook["cells"]
    assert list(cell["attachments"].values()) == [{"image/png": "YWJj"}]


def test_skipped_test_cell_is_rejected(tmp_path):
    cell = build_test_cell("test", "assert False")
    cell["metadata"]["tags"] = ["skip-execution"]
    with pytest.raises(UserError, match="skip-execution"):
        grade_all(Runner(), {"": Submission(write_master(tmp_path, [cell]))})
