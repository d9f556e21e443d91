import errno
import json
import os
import random
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from mdalab import workspace
from mdalab.errors import UserError
from mdalab.files import list_files
from mdalab.notebooks.editions import add_digests
from mdalab.paths import LABS
from mdalab.workspace import START_NOTEBOOK, start_workspace
from tests.grading.synthetic_course import build_cell, serialize_notebook

LAB = "01_kl_transform/01_kl_transform.ipynb"


def read_files(directory):
    return {name: path.read_bytes() for name, path in list_files(directory, ignore=()).items()}


def is_fresh_copy(directory, name):
    return (directory / name).read_bytes() == (LABS / name).read_bytes()


def test_start_adds_missing_files_and_never_overwrites_work(tmp_path):
    directory = tmp_path / "année 1"
    start_workspace(directory, open_browser=False)
    (directory / LAB).write_text("my work")
    (directory / START_NOTEBOOK).unlink()
    start_workspace(directory, open_browser=False)
    assert (directory / LAB).read_text() == "my work"
    assert is_fresh_copy(directory, START_NOTEBOOK)


def test_start_explains_a_directory_that_cannot_be_created(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="Cannot put the labs in"):
        start_workspace(tmp_path / "file", open_browser=False)


@pytest.mark.parametrize("error_number", [errno.ENOSPC, errno.EROFS])
def test_disk_error_leaves_only_complete_notebooks(tmp_path, monkeypatch, error_number):
    calls = []

    def fail_on_third_call(descriptor):
        calls.append(descriptor)
        if len(calls) == 3:
            os.ftruncate(descriptor, 100)
            raise OSError(error_number, os.strerror(error_number))

    monkeypatch.setattr(os, "fsync", fail_on_third_call)
    with pytest.raises(UserError, match=os.strerror(error_number)):
        start_workspace(tmp_path, open_browser=False)
    copied = read_files(tmp_path)
    assert len(copied) == 2
    assert all(is_fresh_copy(tmp_path, name) for name in copied)


@pytest.mark.parametrize("byte_count", [0, 4096])
def test_start_completes_a_truncated_copy(tmp_path, byte_count):
    expected = (LABS / LAB).read_bytes()
    (tmp_path / LAB).parent.mkdir()
    (tmp_path / LAB).write_bytes(expected[:byte_count])
    start_workspace(tmp_path, open_browser=False)
    assert is_fresh_copy(tmp_path, LAB)


def test_notebook_started_under_0_1_0_is_updated_and_keeps_its_work(tmp_path):
    saved = (Path(__file__).parent / "fixtures/started_01_kl_transform.json").read_bytes()
    (tmp_path / LAB).parent.mkdir()
    (tmp_path / LAB).write_bytes(saved)
    start_workspace(tmp_path, open_browser=False)
    old, new, released = map(read_sources, (saved, *(d / LAB for d in (tmp_path, LABS))))
    cells = json.loads(saved)["cells"]
    answer_ids = {c["id"] for c in cells if c["metadata"].get("nbgrader", {}).get("solution")}
    work = {key: old[key] for key in answer_ids | (old.keys() - released.keys())}
    assert new == released | work != old
    assert [path.read_bytes() for path in tmp_path.glob(f".mdalab/backups/*/{LAB}")] == [saved]


def read_sources(file):
    notebook = json.loads(file if isinstance(file, bytes) else file.read_bytes())
    return {cell["id"]: "".join(cell["source"]) for cell in notebook["cells"]}


class Student:
    """A work directory with one small lab, of which a test hands out editions."""

    def __init__(self, root):
        self.labs, self.directory = root / "labs", root / "work"
        self.path = self.directory / "quiz/quiz.ipynb"
        (self.labs / "quiz").mkdir(parents=True)

    def install_edition(self, edition):
        cells = [
            build_cell("title", "# A quiz on doubling\n\nRead every question.", "markdown"),
            build_cell("statement", f"## Doubling\n\nEdition {edition}.", "markdown"),
            build_cell("double", f"def double(x{edition}):\n    ...", solution=True),
            build_cell("test", f"assert double({edition})", points=edition),
            build_cell("why", "YOUR ANSWER HERE", "markdown", points=1, solution=True),
            build_cell(f"only_in_{edition}", f"value_{edition} = ...", solution=True),
        ]
        for cell in cells[2:]:
            cell["metadata"]["deletable"] = False
        released = add_digests(json.loads(serialize_notebook(cells)))
        (self.labs / "quiz/quiz.ipynb").write_text(json.dumps(released))
        start_workspace(self.directory, open_browser=False)

    def edit_cells(self, **sources):
        notebook = json.loads(self.path.read_bytes())
        for cell in notebook["cells"]:
            cell["source"] = sources.pop(cell["id"], cell["source"])
        notebook["cells"][2:2] = [build_cell(*item) for item in sources.items()]
        self.path.write_text(json.dumps(notebook))


@pytest.fixture
def student(tmp_path, monkeypatch):
    student = Student(tmp_path)
    monkeypatch.setattr(workspace, "LABS", student.labs)
    student.install_edition(1)
    return student


def test_second_edition_updates_the_lab_keeps_the_work_and_lists_the_changes(student, capsys):
    student.edit_cells(helper="two = 2", double="double = abs", why="Linear.", title="# My notes")
    student.install_edition(2)
    assert list(read_sources(student.path).items()) == [
        ("title", "# My notes"),
        ("statement", "## Doubling\n\nEdition 2."),
        ("helper", "two = 2"),
        ("double", "double = abs"),
        ("test", "assert double(2)"),
        ("why", "Linear."),
        ("only_in_2", "value_2 = ..."),
    ]
    nbformat.validate(json.loads(student.path.read_bytes()))
    output = capsys.readouterr().out
    for text in ('updated: "Doubling", test', "added: only_in_2", "removed: only_in_1", "(1 -> 2)"):
        assert text in output
    assert "not applied because you edited the cell: double" in output
    files = read_files(student.directory)
    student.install_edition(2)
    assert read_files(student.directory) == files


@pytest.mark.parametrize("seed", range(20))
def test_no_edit_is_lost_whatever_an_editor_does_to_the_cells(student, seed):
    rng, notebook = random.Random(seed), json.loads(student.path.read_bytes())
    cells = notebook["cells"]
    cells += [{**cell} for cell in rng.sample(cells, 2)]
    edited = rng.sample(cells, 4)
    for index, cell in enumerate(edited):
        cell["source"] += f"\nwork = {index}"
    for cell in cells:
        cell.update(rng.choice([{}, {}, {"metadata": {}}, {"id": ""}, {"metadata": {}, "id": ""}]))
    rng.shuffle(cells)
    student.path.write_text(json.dumps(notebook))
    student.install_edition(2)
    sources = set(read_sources(student.path).values())
    assert {cell["source"] for cell in edited} | {"assert double(2)"} <= sources
    nbformat.validate(json.loads(student.path.read_bytes()))


def test_notebook_with_a_running_kernel_is_updated_only_after_shutdown(student, capsys):
    saved = student.path.read_bytes()
    command = [sys.executable, "-m", "ipykernel_launcher", "-f", "connection.json"]
    with subprocess.Popen(command, cwd=student.path.parent) as kernel:
        try:
            student.install_edition(2)
        finally:
            kernel.kill()
    assert student.path.read_bytes() == saved and "may be open" in capsys.readouterr().out
    student.install_edition(2)
    assert "only_in_2" in read_sources(student.path)

    student.path.write_bytes(saved)  # a browser tab that was left open overwrites the update
    student.edit_cells(why="Unsaved until now.")
    student.install_edition(2)
    sources = read_sources(student.path)
    assert (sources["why"], sources["test"]) == ("Unsaved until now.", "assert double(2)")


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b'{"cells": [{"source": "my work', "cut off or damaged"),
        (serialize_notebook([build_cell("notes", "print('my notes')")]), "not this lab"),
    ],
)
def test_damaged_or_unrelated_notebook_is_left_unchanged(student, capsys, content, expected):
    student.path.write_bytes(content)
    student.install_edition(2)
    assert student.path.read_bytes() == content and expected in capsys.readouterr().out


def test_notebook_is_unchanged_if_its_backup_cannot_be_written(student):
    saved = student.path.read_bytes()
    (student.directory / ".mdalab").touch()
    with pytest.raises(UserError, match="No work was lost"):
        student.install_edition(2)
    assert student.path.read_bytes() == saved


def test_data_file_is_updated_unless_the_student_edited_it(student, capsys):
    for edition in (1, 2):
        for name in ("data.csv", "helpers.py"):
            (student.labs / "quiz" / name).write_text(f"edition {edition}")
        student.install_edition(1)
        if edition == 1:
            (student.path.parent / "helpers.py").write_text("my work")
    assert (student.path.parent / "data.csv").read_text() == "edition 2"
    assert (student.path.parent / "helpers.py").read_text() == "my work"
    assert "helpers.py has a new version" in capsys.readouterr().out
