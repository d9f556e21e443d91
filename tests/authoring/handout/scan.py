"""Search a package for the solutions of this checkout's labs.

python -m tests.authoring.handout.scan DIRECTORY    exits with 1 if it finds one
"""

import ast
import inspect
import json
import pickletools
import sys
import textwrap
from importlib.util import source_from_cache
from pathlib import Path

from mdalab.authoring.handout.recorder import list_solutions
from mdalab.exercises import load_lab
from mdalab.notebooks.master import load_master
from mdalab.notebooks.source_analysis import parse_statements
from mdalab.paths import SOLUTIONS


def load_stock_labs(pattern="*"):
    masters = map(load_master, sorted(SOLUTIONS.glob(f"{pattern}/*.ipynb")))
    return [lab for master in masters if (lab := load_lab(master.code))]


def list_function_bodies(source):
    """The body of each function in `source`, without its docstring, comments or formatting."""
    return [
        "\n".join(map(ast.unparse, node.body[bool(ast.get_docstring(node)) :]))
        for statement in parse_statements(source)
        for node in ast.walk(statement)
        if isinstance(node, ast.FunctionDef)
    ]


def read_sources(path):
    if path.suffix == ".pickle":
        arguments = (argument for _, argument, _ in pickletools.genops(path.read_bytes()))
        return [text for text in arguments if isinstance(text, str) and "def " in text]
    if path.suffix == ".ipynb":
        return ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]
    return [path.read_text(encoding="utf-8")] if path.suffix == ".py" else []


def find_solutions(package_directory, labs):
    """Describe each copy of a solution, and each bytecode file whose source is not searched."""
    names_by_body = {
        list_function_bodies(textwrap.dedent(inspect.getsource(solution)))[0]: solution.__name__
        for lab in labs
        for solution in list_solutions(lab)
    }
    mistake_names = {
        mistake.name for lab in labs for each in lab.exercises.values() for mistake in each.mistakes
    }
    findings = []
    for path in sorted(package_directory.rglob("*.*")):
        name = path.relative_to(package_directory).as_posix()
        if path.suffix == ".pyc":
            if path.parent.name != "__pycache__" or not Path(source_from_cache(path)).exists():
                findings.append(f"{name}: bytecode without source")
        elif not name.startswith("methods/"):  # the library is readable by design
            for source in read_sources(path):
                bodies = names_by_body.keys() & list_function_bodies(source)
                matches = {names_by_body[body] for body in bodies}
                if name.startswith(("bundled/labs/", "explorers/")):
                    # One exercise's mistake may be another lab's example, baseline or convention.
                    matches -= mistake_names
                if path.suffix == ".ipynb" and "BEGIN SOLUTION" in source:
                    matches.add("a solution region")
                findings += [f"{name}: {match}" for match in sorted(matches)]
    return findings


if __name__ == "__main__":
    directory = Path(sys.argv[1])
    assert any(directory.glob("exercises/*/recording.pickle")), f"{directory} is not a handout"
    sys.exit("\n".join(find_solutions(directory, load_stock_labs())) or 0)
