"""Find the local files that a notebook refers to, by static analysis."""

import ast
import os
import re
from collections.abc import Iterator
from pathlib import Path

from mdalab.files import list_files
from mdalab.notebooks.images import find_image_paths
from mdalab.notebooks.source_analysis import parse_statements
from mdalab.notebooks.types import Cell

_FILE_MAGIC = re.compile(r"""^\s*%(?:run|load) +(?:-\w +)*["']?([^\s"']+)""", re.MULTILINE)
_WRITE_FUNCTION = re.compile(r"save|imsave|to_|write|dump|mkdir|makedirs")
_WRITE_MODE = re.compile(r"[wx][bt+]*")


def find_local_files(cells: list[Cell], directory: Path) -> dict[str, Path]:
    """Return the existing files that `cells` read, import or display, by path as written.

    Relative paths start at `directory`. Imports in local modules are followed. A path that is
    computed at run time is found only if a string literal names its directory.
    """
    pending = [path for cell in cells for path in _find_references(cell)]
    files: dict[str, Path] = {}
    while pending:
        for name, path in _resolve_reference(pending.pop(), directory).items():
            if name not in files and path.suffix == ".py":
                pending += _find_code_references(path.read_text("utf-8", errors="replace"))
            files[name] = path
    return dict(sorted(files.items()))


def _find_references(cell: Cell) -> list[str]:
    source = cell["source"]
    if cell["cell_type"] != "code":
        return find_image_paths(source)
    return [*_FILE_MAGIC.findall(source), *_find_code_references(source)]


def _find_code_references(source: str) -> Iterator[str]:
    """Yield every string that may be the path of an input."""
    pending: list[ast.AST] = [*parse_statements(source)]
    while pending:
        match node := pending.pop():
            case ast.Import(aliases):
                for alias in aliases:
                    yield from _get_module_paths(alias.name)
            case ast.ImportFrom(str(module), level=0):
                yield from _get_module_paths(module)
            case ast.Constant(str(text)):
                yield text
            case ast.Call() if _writes_file(node):
                pending += [node.func, *node.args[1:]]
            case _:
                pending += ast.iter_child_nodes(node)


def _get_module_paths(module: str) -> tuple[str, str]:
    package = module.partition(".")[0]
    return f"{package}.py", package


def _writes_file(call: ast.Call) -> bool:
    """Whether the call's first argument is the path of an output."""
    name = ast.unparse(call.func).rpartition(".")[2]
    if name != "open":
        return bool(_WRITE_FUNCTION.match(name))
    modes = [*call.args[1:], *(keyword.value for keyword in call.keywords)]
    return any(
        isinstance(mode, ast.Constant) and _WRITE_MODE.fullmatch(str(mode.value)) for mode in modes
    )


def _resolve_reference(reference: str, directory: Path) -> dict[str, Path]:
    """Return the file that `reference` names, or the files in the subdirectory that it names."""
    name = Path(os.path.normpath(os.path.expanduser(reference)))  # noqa: PTH111 (Path's may raise)
    path = directory / name
    if path.is_file():
        return {name.as_posix(): path}
    if name.parts and is_inside_directory(name.as_posix()) and path.is_dir():
        return {f"{name.as_posix()}/{inner}": file for inner, file in list_files(path).items()}
    return {}


def is_inside_directory(name: str) -> bool:
    """Whether the normalised path `name` is at or below the notebook's directory."""
    return not (Path(name).anchor or name.partition("/")[0] == "..")
