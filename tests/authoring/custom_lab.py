"""A synthetic lab whose exercises are in a module beside its master."""

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from mdalab.notebooks.master import load_master
from mdalab.notebooks.types import KERNELSPEC

SENTINEL = "a comment inside the reference"
MODULE_SOURCE = f"""
import numpy as np

from mdalab.checks import Lab, notebook_tools
from mdalab.checks.compare import close
from mdalab.exercises.cases import tables

lab = Lab("ranges")
check, hint, my = notebook_tools(lab)


@lab.exercise(tables, hints=["Subtract the minimum from the maximum."])
def column_ranges(X: np.ndarray):
    # {SENTINEL}
    return X.max(axis=0) - X.min(axis=0)


@column_ranges.mistake("That is the maximum alone.")
def maximum_only(X):
    return X.max(axis=0) + 0


@lab.exercise(tables, hints=["Use argmax."], same=lambda *arguments: close()(*arguments))
def widest_range(X: np.ndarray):
    return column_ranges(X).max()


@widest_range.mistake("That is the narrowest range.")
def narrowest(X):
    return column_ranges(X).min()


@lab.by_hand(hints=["Count."])
def hand_range():
    return 9 - 2
"""
ANSWERS = {
    "column_ranges": "def column_ranges(X):\n    return np.ptp(X, axis=0)",
    "widest_range": "def widest_range(X):\n    return max(column_ranges(X))",
}
FIGURE = "ranges = my.column_ranges(np.array([[1.0, 2.0], [4.0, 9.0]]))\nprint('ranges', ranges)"
DEPENDENT_FIGURE = "print('total', ranges.sum())"


def build_cell(grade_id, source, **role):
    role = {"grade": False, "locked": False, "solution": False, "schema_version": 3, **role}
    return new_code_cell(source, id=grade_id, metadata={"nbgrader": {"grade_id": grade_id, **role}})


def write_custom_lab(masters_directory, module_source=MODULE_SOURCE, setup=""):
    """Write the lab `ranges` to `masters_directory`, and return its master."""
    imports = "import numpy as np\nfrom mdalab.exercises.ranges import check, hint, my\n"
    cells = [build_cell("setup", imports + setup, locked=True)]
    for name, answer in ANSWERS.items():
        header, body = answer.split("\n")
        source = f"{header}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        check = f'check("{name}", {name})'
        cells.append(build_cell(name, source, solution=True))
        cells.append(build_cell(f"check_{name}", check, grade=True, locked=True, points=1))
    cells.append(build_cell("figure", FIGURE, locked=True))
    cells.append(build_cell("dependent_figure", DEPENDENT_FIGURE, locked=True))
    directory = masters_directory / "ranges"
    directory.mkdir(parents=True)
    for name in ("ranges.py", "ranges.py~"):  # with an editor's backup
        (directory / name).write_text(module_source, encoding="utf-8")
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNELSPEC})
    nbformat.write(notebook, directory / "ranges.ipynb")
    return load_master(directory / "ranges.ipynb")
