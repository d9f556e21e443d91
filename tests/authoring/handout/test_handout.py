"""Build a handout, and use it in a process that imports mdalab from it."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from mdalab.authoring.handout import write_handout
from mdalab.errors import UserError
from mdalab.exercises import load_lab
from mdalab.files import list_files
from mdalab.frontend import JUPYTER_DIRECTORY
from mdalab.paths import LABS, PACKAGE, SOLUTIONS
from tests.authoring.custom_lab import (
    ANSWERS,
    DEPENDENT_FIGURE,
    FIGURE,
    SENTINEL,
    write_custom_lab,
)
from tests.authoring.handout.scan import find_solutions, load_stock_labs

LAB = "01_kl_transform"
CELL_RUNNER = """
import json, sys
from mdalab.grading.execution.child.shell import Shell
from mdalab.grading.execution.limits import Limits
shell = Shell.create_instance(Limits())
replies = [vars(shell.execute_cell(source, False)) for source in json.load(sys.stdin)]
json.dump(replies, sys.__stdout__)
"""


class Handout:
    def __init__(self, directory, masters_directory):
        write_handout(directory / "handout.zip", masters_directory)
        with zipfile.ZipFile(directory / "handout.zip") as archive:
            archive.extractall(directory)
        self.directory, self.root = directory, directory / "mdalab-handout"
        self.package = self.root / "mdalab"
        self.environment = {**os.environ, "PYTHONPATH": str(self.root)}

    def run_python(self, *arguments, **options):
        command = [sys.executable, "-X", "utf8", *arguments]
        options |= {"cwd": self.directory, "env": self.environment, "encoding": "utf-8"}
        return subprocess.run(command, capture_output=True, **options)

    def run_cells(self, sources):
        process = self.run_python("-c", CELL_RUNNER, input=json.dumps(sources))
        assert process.returncode == 0, process.stderr
        return json.loads(process.stdout)

    def list_notebooks(self):
        return sorted(self.package.glob("bundled/labs/*/*.ipynb"))


def get_text(reply):
    return "".join(output.get("text", output.get("evalue", "")) for output in reply["outputs"])


def count_images(reply):
    return sum("image/png" in output.get("data", ()) for output in reply["outputs"])


def read_code_cells(path):
    return {c.id: c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code"}


def assert_only_checks_fail(handout, path):
    """Run the untouched notebook at `path`, and return the replies by cell id."""
    cells = read_code_cells(path)
    replies = dict(zip(cells, handout.run_cells(list(cells.values())), strict=True))
    for cell_id, reply in replies.items():
        assert reply["finished"] != ("check(" in cells[cell_id]), (cell_id, get_text(reply))
    return replies


@pytest.fixture(scope="module")
def handout(tmp_path_factory):
    directory = tmp_path_factory.mktemp("handout")
    for name in ("00_start_here", LAB):
        shutil.copytree(SOLUTIONS / name, directory / "source" / name)
    write_custom_lab(directory / "source")
    return Handout(directory, directory / "source")


def test_handout_has_exactly_the_labs_of_the_course(handout):
    assert [path.stem for path in handout.list_notebooks()] == ["00_start_here", LAB, "ranges"]
    released_path = handout.package / f"bundled/labs/{LAB}/{LAB}.ipynb"
    assert released_path.read_bytes() == (LABS / LAB / f"{LAB}.ipynb").read_bytes()
    assert not (handout.package / "exercises/wine").exists()


def test_handout_has_no_solution(handout):
    directory = handout.directory / "source/ranges"
    custom_lab = load_lab("from mdalab.exercises.ranges import check", directory)
    labs = [*load_stock_labs(), custom_lab]
    assert find_solutions(handout.package, labs) == []
    assert "ranges.py: column_ranges" in find_solutions(directory, labs)
    assert "covariance.py: covariance" in find_solutions(PACKAGE / "exercises/kl_transform", labs)
    files = [path for path in handout.root.rglob("*") if path.is_file()]
    assert not any(SENTINEL.encode() in path.read_bytes() for path in files)
    assert not {"solutions", "steps.py", "shared.py", "cases.py"} & {
        part for path in files for part in path.relative_to(handout.root).parts
    }


def test_handout_has_the_jupyterlab_extension_and_settings(handout):
    assert list_files(handout.package / "frontend").keys() == list_files(JUPYTER_DIRECTORY).keys()


def test_handout_has_no_instructor_code_or_dependency(handout):
    assert not (handout.package / "authoring").exists()
    grading_names = {path.stem for path in (handout.package / "grading").iterdir()}
    assert grading_names <= {"__init__", "__pycache__", "autograding", "execution", "self_check"}
    assert "No such command" in handout.run_python("-m", "mdalab", "grade").stderr
    project = tomllib.loads((handout.root / "pyproject.toml").read_text(encoding="utf-8"))
    requirements = " ".join(project["project"]["dependencies"])
    assert all(name in requirements for name in ("jupyterlab", "numpy", "anywidget"))
    assert not any(name in requirements for name in ("nbgrader", "nono", "seccomp", "dateparser"))


def test_handout_has_the_gpl(handout):
    text = (handout.package / "bundled/data/GPL-2.0.txt").read_text(encoding="utf-8")
    assert "GNU GENERAL PUBLIC LICENSE" in text


def test_untouched_lab_shows_target_figures(handout):
    replies = assert_only_checks_fail(handout, LABS / LAB / f"{LAB}.ipynb")
    assert "waits for covariance, kl_axes." in get_text(replies["move_the_points"])
    assert count_images(replies["move_the_points"]) == 1
    assert count_images(replies["photograph"]) >= 2
    assert "waits" not in get_text(replies["turn_an_axis"])


def test_cell_uses_the_answer_once_it_passes(handout):
    setup = read_code_cells(handout.directory / "source/ranges/ranges.ipynb")["setup"]
    sources = [setup, FIGURE, DEPENDENT_FIGURE, "my.column_ranges", ANSWERS["column_ranges"]]
    sources += [DEPENDENT_FIGURE, FIGURE, DEPENDENT_FIGURE, "hint('column_ranges')"]
    _, figure, dependent, added, _, stale, *solved = map(get_text, handout.run_cells(sources))
    assert "waits for column_ranges" in figure and figure.endswith("ranges [3. 7.]\n")
    assert "waits for column_ranges" in dependent and dependent.endswith("total 10.0\n")
    assert "waits for column_ranges" in added
    assert "earlier cell that defines `ranges`" in stale
    assert solved == [
        "ranges [3. 7.]\n",
        "total 10.0\n",
        "Hint 1 of 1: Subtract the minimum from the maximum.\n",
    ]


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_fault_is_located_with_the_students_earlier_function(handout, start_method):
    setup = read_code_cells(handout.directory / f"source/{LAB}/{LAB}.ipynb")["setup"]
    sources = [
        setup,
        f"from mdalab.checks.faults import isolation\nisolation.START_METHOD = {start_method!r}\n"
        "isolation.WALL_TIMEOUT_SECONDS[isolation.START_METHOD] = 60",
        "def centre(X):\n    return X - X.mean(axis=0)",
        "def covariance(X):\n    n = len(X) + 1\n    return centre(X).T @ centre(X) / n",
        'check("covariance", covariance)',
        'hint("covariance", 4)',
    ]
    *_, message, hints = map(get_text, handout.run_cells(sources))
    assert "Look at line 2 of its cell:\n    n = len(X) + 1\nCheck the operators." in message
    assert "+    n = len(X) - 1" in hints


def test_start_page_and_target_work_in_a_kernel(handout):
    assert handout.run_python("-m", "mdalab", "start", "fresh", "--no-open").returncode == 0
    directory = handout.directory / "fresh/00_start_here"
    notebook = nbformat.read(directory / "00_start_here.ipynb", 4)
    sources = ["from mdalab.exercises.ranges import my", FIGURE, "import mdalab; mdalab.__file__"]
    notebook.cells += [nbformat.v4.new_code_cell(source) for source in sources]
    client = NotebookClient(notebook, allow_errors=True, timeout=300)
    client.execute(cwd=directory, env=handout.environment)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert {output.ename for output in outputs if "ename" in output} == {"CheckFailed"}
    for expected in ("not started", "practice(", "waits for column_ranges", "mdalab-handout"):
        assert expected in json.dumps(outputs)


def test_check_command_scores_solved_and_waiting_answers(handout):
    work_directory = handout.directory / "work"
    work_directory.mkdir()
    shutil.copy(SOLUTIONS / LAB / f"{LAB}.ipynb", work_directory)
    notebook = nbformat.read(handout.package / "bundled/labs/ranges/ranges.ipynb", 4)
    answer_cell = next(cell for cell in notebook.cells if cell.id == "widest_range")
    answer_cell.source = ANSWERS["widest_range"]
    nbformat.write(notebook, work_directory / "ranges.ipynb")
    process = handout.run_python("-m", "mdalab", "check", "work")
    assert process.returncode == 1
    assert any(LAB in line and line.endswith("done") for line in process.stdout.splitlines())
    assert re.search(r"waits  .*widest_range", process.stdout)
    assert "it needs your column_ranges" in process.stdout
    assert "Note:" not in process.stdout


@pytest.mark.parametrize(
    ("setup", "message"),
    [
        ("from mdalab.exercises.kl_transform import covariance", "holds solutions"),
        ("import mdalab.grading.pipeline", "belongs to the grader"),
        ("import mdalab.authoring.synthetic", "is authoring code"),
    ],
)
def test_notebook_that_imports_instructor_code_is_rejected(tmp_path, setup, message):
    write_custom_lab(tmp_path / "source", setup=setup)
    with pytest.raises(UserError, match=message):
        write_handout(tmp_path / "handout.zip", tmp_path / "source")
    assert not (tmp_path / "handout.zip").exists()


def test_invalid_paths_are_rejected(tmp_path):
    with pytest.raises(UserError, match=r"try handout\.zip"):
        write_handout(tmp_path / "handout.tar")
    with pytest.raises(UserError, match="there is no directory"):
        write_handout(tmp_path / "missing/handout.zip")
    with pytest.raises(UserError, match=r"There is no <lab>/<name>\.ipynb"):
        write_handout(tmp_path / "handout.zip", tmp_path)


@pytest.mark.sweep
def test_every_stock_lab_works_in_the_handout(tmp_path):
    handout = Handout(tmp_path, SOLUTIONS)
    notebooks = handout.list_notebooks()
    assert [path.name for path in notebooks] == sorted(p.name for p in LABS.glob("*/*.ipynb"))
    assert find_solutions(handout.package, load_stock_labs()) == []
    for path in notebooks[1:]:
        assert_only_checks_fail(handout, path)
    process = handout.run_python("-m", "mdalab", "check", str(SOLUTIONS))
    assert process.returncode == 0, process.stdout + process.stderr
