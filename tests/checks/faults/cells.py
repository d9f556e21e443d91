"""Run cells as IPython does: in one namespace, with their source in `linecache`."""

import linecache
from itertools import count

import pytest

from mdalab.checks import CheckFailed

_cell_numbers = count()


def run_cell(source, namespace):
    file_name = f"<test cell {next(_cell_numbers)}>"
    linecache.cache[file_name] = len(source), None, source.splitlines(keepends=True), file_name
    exec(compile(source, file_name, "exec"), namespace)


def create_namespace(*sources, package="kl_transform"):
    namespace = {"__name__": "__main__"}
    setup = f"import numpy as np\nfrom mdalab.exercises.{package} import check, hint, my"
    for source in (setup, *sources):
        run_cell(source, namespace)
    return namespace


def get_failure_message(name, namespace):
    with pytest.raises(CheckFailed) as failure:
        run_cell(f'check("{name}", {name})', namespace)
    return str(failure.value)


def join_lines(text):
    return " ".join(text.split())
