"""Read the import statements of source files without executing them."""

import ast
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def list_python_files(directory_name):
    return sorted((ROOT / directory_name).rglob("*.py"))


def get_module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


@cache
def parse_file(path):
    return ast.parse(path.read_bytes(), path)


@cache
def list_imports(path):
    """The dotted names that `path` imports, including those inside functions.

    `from a import b` gives "a.b", whether `b` is a module or one of its members.
    """
    names = set()
    for node in ast.walk(parse_file(path)):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            names.update(f"{node.module}.{alias.name}" for alias in node.names)
    return frozenset(names)


def list_top_level_imports(path):
    return {name.partition(".")[0] for name in list_imports(path)}
