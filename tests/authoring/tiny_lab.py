"""A lab of two exercises, declared in a module beside its master."""

from tests.grading.synthetic_course import build_cell, serialize_notebook

LAB = "20_spread"
SECRET = "np.ptp(X, axis=0)"
MODULE = f"""
import numpy as np

from mdalab.checks import Lab, notebook_tools

lab = Lab("{LAB}")
check, hint, my = notebook_tools(lab)


def draw_cases(rng):
    return [(rng.normal(5, 2, size=(n, 3)),) for n in (3, 5, 8)]


@lab.exercise(draw_cases, hints=["Subtract the minimum from the maximum."])
def ranges(X):
    return {SECRET}


@ranges.mistake("That is the maximum.")
def maximum(X):
    return X.max(axis=0)


@ranges.alternative
def subtract(X):
    return X.max(axis=0) - X.min(axis=0)


@lab.exercise(draw_cases, hints=["Use ranges."])
def widest(X):
    return ranges(X).max()
"""


def build_locked_cell(name, source):
    cell = build_cell(name, source, points=0)
    cell["metadata"]["nbgrader"] |= {"grade": False}
    del cell["metadata"]["nbgrader"]["points"]
    return cell


def build_answer_cell(name, expression):
    source = (
        f"def {name}(X):\n    ### BEGIN SOLUTION\n    return {expression}\n    ### END SOLUTION"
    )
    return build_cell(name, source, solution=True)


def build_cells():
    setup = "import numpy as np\n\nfrom mdalab.exercises.spread import check, hint, my"
    cells = [
        build_cell("title", "# Lab 20 · Spread\n\n**How wide is a column?**", "markdown"),
        build_locked_cell("setup", setup),
        build_cell("ex1", "## Exercise 1 · Ranges (2 points)\n\nFor each column.", "markdown"),
        build_answer_cell("ranges", SECRET),
        build_cell("check_ranges", 'check("ranges", ranges)', points=2),
        build_cell("ex2", "## Exercise 2 · The widest (1 point)", "markdown"),
        build_answer_cell("widest", "ranges(X).max()"),
        build_cell("check_widest", 'check("widest", widest)', points=1),
    ]
    return {cell["id"]: cell for cell in cells}


def write_lab(source_directory, cells=None, module=MODULE):
    directory = source_directory / LAB
    directory.mkdir(parents=True, exist_ok=True)
    content = serialize_notebook(list((cells or build_cells()).values()))
    (directory / f"{LAB}.ipynb").write_bytes(content)
    (directory / "spread.py").write_text(module, encoding="utf-8")
    return directory
