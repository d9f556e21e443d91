"""Execute the master notebooks in this process, and read the numbers that their figures show."""

import ast
import contextlib
import io
import re
import tempfile
from dataclasses import dataclass, field
from functools import cache
from types import SimpleNamespace
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np

from mdalab.authoring.synthetic import read_lab
from mdalab.explorers.explorer import Explorer
from tests.labs.course import build_namespace


@dataclass
class ExecutedMaster:
    stdout: str = ""
    explorers: list = field(default_factory=list)
    variables_after: dict = field(default_factory=dict)  # cell id -> shallow copy of the namespace


@contextlib.contextmanager
def isolate_notebook():
    """Capture stdout, and undo changes to the working directory, plot style and print options."""
    with (
        tempfile.TemporaryDirectory() as working_directory,
        contextlib.chdir(working_directory),
        contextlib.redirect_stdout(io.StringIO()) as stdout,
        plt.rc_context(),
        np.printoptions(),
        patch.object(plt, "show", plt.close),
    ):
        yield stdout


def execute_cell(source, namespace):
    """Execute `source`, and return the value of its final expression, as Jupyter displays it."""
    module = ast.parse(source)
    has_result = module.body and isinstance(module.body[-1], ast.Expr)
    result = module.body.pop().value if has_result else ast.parse("None", mode="eval").body
    exec(compile(module, "<cell>", "exec"), namespace)
    return eval(compile(ast.Expression(result), "<cell>", "eval"), namespace)


@cache
def execute_master(name):
    """Execute every code cell of a lab, once per test run.

    conftest.py assigns all the tests of a lab to one xdist worker, so they share this cache.
    """
    master, namespace = ExecutedMaster(), {"__name__": "__main__"}
    with isolate_notebook() as stdout:
        for cell in read_lab(name, solved=True).cells:
            if cell.cell_type == "code":
                result = execute_cell(cell.source, namespace)
                master.variables_after[cell.id] = SimpleNamespace(**namespace)
                if isinstance(result, Explorer):
                    master.explorers.append(result)
    master.stdout = stdout.getvalue()
    return master


def get_variables_after(name, cell_id):
    """The shared variables of a lab after the cell `cell_id`. Tests must not modify them."""
    return execute_master(name).variables_after[cell_id]


def execute_cells(name, *cell_ids):
    """A new namespace after the master's answer cells and then the cells `cell_ids`."""
    namespace = build_namespace(name)
    sources = {cell.id: cell.source for cell in read_lab(name, solved=True).cells}
    with isolate_notebook() as stdout:
        for cell_id in cell_ids:
            exec(sources[cell_id], namespace)
    assert "not solved yet" not in stdout.getvalue()
    return namespace


def read_bold_numbers(explorer, **control_values):
    """Set the controls of `explorer`, and return the numbers in bold type in its caption."""
    with explorer.batch_updates():
        for name, value in control_values.items():
            explorer.controls[name].value = value
    return [float(number) for number in re.findall(r"(-?[\d.]+)%?</b>", explorer.caption.value)]
