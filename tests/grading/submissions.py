"""Builders for synthetic submissions of the first lab and for small custom assignments."""

import json
from copy import deepcopy
from functools import cache

from mdalab.authoring.synthetic import build_synthetic_notebook
from mdalab.grading.autograding.results import Job
from mdalab.notebooks.master import load_master
from mdalab.notebooks.options import DEFAULT_OPTIONS
from mdalab.notebooks.reading import read_notebook
from mdalab.notebooks.repair import build_released_notebook, repair_notebook
from mdalab.paths import SOLUTIONS

LAB = "01_kl_transform"
CENTRE = "def centre(X):\n    return X - X.mean(axis=0)"
WRONG_CENTRE = "def centre(X):\n    return X - X.mean()"
WRITTEN = "Because the mean is far from the origin."


@cache
def load_lab_master():
    return load_master(SOLUTIONS / LAB / f"{LAB}.ipynb")


@cache
def _serialize_solved_lab():
    return json.dumps(build_synthetic_notebook(LAB, written=WRITTEN))


def build_code_cell(source, **role):
    metadata = {"nbgrader": role} if role else {}
    return {"cell_type": "code", "source": source, "metadata": metadata}


def build_text_cell(source, **role):
    return {**build_code_cell(source, **role), "cell_type": "markdown"}


def build_answer_cell(grade_id, source):
    return build_code_cell(source, grade_id=grade_id, solution=True)


def build_written_cell(grade_id, source="A model answer."):
    return build_text_cell(source, grade_id=grade_id, solution=True, grade=True, points=1)


def build_test_cell(grade_id, source, points=1):
    return build_code_cell(source, grade_id=grade_id, grade=True, locked=True, points=points)


def write_master(directory, cells, options=DEFAULT_OPTIONS, name="sheet"):
    directory.mkdir(parents=True, exist_ok=True)
    path = directory / f"{name}.ipynb"
    path.write_text(json.dumps({"cells": cells}), encoding="utf-8")
    return load_master(path, options)


class Submission:
    """A notebook that chained calls edit: `master` as released or, by default, lab 01 solved."""

    def __init__(self, master=None):
        self.master = master or load_lab_master()
        self.notebook = (
            deepcopy(build_released_notebook(master))
            if master
            else json.loads(_serialize_solved_lab())
        )
        self.cells = self.notebook["cells"]
        self.files = {}

    def find_index(self, name):
        return next(
            index
            for index, cell in enumerate(self.cells)
            if name in (cell.get("id"), cell["metadata"].get("nbgrader", {}).get("grade_id"))
        )

    def set_source(self, name, source, **changes):
        self.cells[self.find_index(name)].update(source=source, **changes)
        return self

    def reset_cell(self, name):
        source = next(cell.released_source for cell in self.master.cells if cell.grade_id == name)
        return self.set_source(name, source)

    def add_cells(self, after, *cells):
        index = self.find_index(after) + 1
        self.cells[index:index] = [
            build_code_cell(cell) if isinstance(cell, str) else cell for cell in cells
        ]
        return self

    def copy_cell(self, name, after=None, **changes):
        duplicate = {**self.cells[self.find_index(name)], "id": "a-copy", **changes}
        return self.add_cells(after or name, duplicate)

    def delete_cell(self, name):
        del self.cells[self.find_index(name)]
        return self

    def move_cell(self, name, after):
        return self.add_cells(after, self.cells.pop(self.find_index(name)))

    def strip_metadata(self, ids=False):
        for cell in self.cells:
            cell["metadata"] = {}
            if ids:
                cell.pop("id", None)
        self.notebook["metadata"] = {}
        return self

    def add_file(self, name, content):
        self.files[name] = content
        return self

    def to_bytes(self):
        return json.dumps(self.notebook).encode()

    def to_notebook(self):
        return read_notebook(self.to_bytes())

    def repair_notebook(self):
        return repair_notebook(self.to_notebook(), self.master)


def grade_all(runner, submissions):
    """Return the result of each of `submissions`, under the same key."""
    with runner:
        jobs = (
            Job(submission.repair_notebook(), submission.master, submission.files, key)
            for key, submission in submissions.items()
        )
        return {result.job.key: result for result in runner.run(jobs)}


def get_failed_names(result):
    return {score.name for score in result.scores if not score.passed}


def get_cell(notebook, cell_id):
    return next(cell for cell in notebook["cells"] if cell["id"] == cell_id)


def serialize_feedback(result):
    """Return all the text that the student can see."""
    return json.dumps([result.notebook, result.notes, [score.message for score in result.scores]])
