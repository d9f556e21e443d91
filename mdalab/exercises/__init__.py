"""One package per lab, and one module per exercise: cases, hints, solutions and known mistakes.

In a clone, these modules hold the answers. If you are working through the course, use `hint`.

An instructor's exercises are in a module beside the master, `source/<lab>/<name>.py`, which the
notebook imports as `mdalab.exercises.<name>`.
"""

import re
import sys
import traceback
from functools import cache
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from mdalab.checks import Lab
from mdalab.checks.collect import format_error
from mdalab.errors import UserError
from mdalab.files import compute_digest

_CHECK_IMPORT_PATTERN = re.compile(
    r"^from (mdalab\.exercises\.\w+) import (\([^)]*|.*)\bcheck\b", re.MULTILINE
)

# "" is the working directory, which in Jupyter is that of the master.
__path__.append("")


def load_lab(source: str, directory: Path | None = None) -> Lab | None:
    """Return the lab from which the notebook code `source` imports `check`, or None.

    `directory` is that of the master, and may contain the lab's module.
    """
    if (module_name := find_lab_module_name(source)) is None:
        return None
    if directory and (path := find_lab_module(source, directory)):
        _validate_module_name(path)
        digest = compute_digest(path.read_bytes())
        sys.modules[module_name] = _execute_module(module_name, path.resolve(), digest)
    lab = getattr(import_module(module_name), "lab", None)
    if not isinstance(lab, Lab):
        raise UserError(f"{module_name} must define `lab`, an instance of mdalab.checks.Lab.")
    return lab


def find_lab_module_name(source: str) -> str | None:
    """Return the name of the module from which the notebook code `source` imports `check`."""
    match = _CHECK_IMPORT_PATTERN.search(source)
    return match[1] if match else None


def find_lab_module(source: str, directory: Path) -> Path | None:
    """Return the file of that module if it is in `directory`. It holds solutions."""
    if (module_name := find_lab_module_name(source)) is None:
        return None
    path = directory / f"{module_name.rpartition('.')[2]}.py"
    return path if path.is_file() else None


def _validate_module_name(path: Path) -> None:
    package_directory = Path(__file__).parent
    if (package_directory / path.name).exists() or (package_directory / path.stem).is_dir():
        raise UserError(f"Rename {path}: mdalab.exercises.{path.stem} is a module of mdalab.")
    if len(list(path.parent.parent.glob(f"*/{path.name}"))) > 1:
        raise UserError(f"Rename {path}: another lab of the course has a module of that name.")


@cache
def _execute_module(module_name: str, path: Path, digest: str) -> ModuleType:
    """Import `path` once for each `digest` of its content, without writing bytecode beside it."""
    spec = spec_from_file_location(module_name, path)
    assert spec is not None
    module = sys.modules[module_name] = module_from_spec(spec)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except Exception as error:
        del sys.modules[module_name]
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        location = f", line {lines[-1]}" if lines else ""  # a SyntaxError's message has the line
        raise UserError(f"Cannot import {path}{location}: {format_error(error)}") from error
    return module
