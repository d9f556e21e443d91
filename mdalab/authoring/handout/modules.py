"""Select the modules and the dependencies that students need, by following imports."""

import ast
import re
import sys
from collections.abc import Iterable, Iterator, Set
from importlib import import_module
from importlib.metadata import distribution, packages_distributions
from pathlib import Path

from mdalab.checks import Exercise, Lab
from mdalab.errors import UserError
from mdalab.files import list_files
from mdalab.paths import PACKAGE

# A module of these packages ships only if a shipped module or a notebook imports it.
SELECTIVE_PACKAGES = ("mdalab.exercises.", "mdalab.grading.", "mdalab.notebooks.")
# `mdalab check` runs notebooks with these, without a sandbox and on the public cases.
STUDENT_GRADING_PACKAGES = ("autograding", "execution", "self_check")
ENTRY_MODULES = ("mdalab.grading.self_check", "mdalab.grading.execution.child.worker")
SANDBOX_IMPORTS = {"mdalab.grading.execution.child.system_calls", "nono_py"}
CLI_MODULE = "mdalab.cli"  # each command imports lazily, and only the students' are registered
APPLICATIONS = {"jupyterlab"}  # started as a program, and never imported


def select_modules(notebook_imports: Set[str], lab_modules: Set[str]) -> dict[str, Path]:
    """Return the file of each shipped module. `lab_modules` are replaced by their recordings."""
    files = _list_module_files()
    selected: dict[str, Path] = {}
    pending = [
        name for name in files if not name.startswith((*SELECTIVE_PACKAGES, "mdalab.authoring"))
    ]
    pending += [*ENTRY_MODULES, *notebook_imports]
    while pending:
        name = pending.pop()
        if name in selected or name in lab_modules or name in SANDBOX_IMPORTS:
            continue
        if "." in name:
            pending.append(name.rpartition(".")[0])
        if name in files:
            _validate_module(name)
            selected[name] = files[name]
            if name != CLI_MODULE:
                pending += find_imports(ast.parse(files[name].read_bytes()).body)
    return dict(sorted(selected.items()))


def select_requirements(module_files: Iterable[Path], notebook_imports: Set[str]) -> list[str]:
    """Return mdalab's requirements that `module_files` import, and whatever the notebooks import."""
    providers = packages_distributions()

    def find_distributions(imports: Iterable[str]) -> set[str]:
        packages = {name.partition(".")[0] for name in imports}
        packages -= {"mdalab", *SANDBOX_IMPORTS, *sys.stdlib_module_names}
        return {
            _normalize_name(name) for package in packages for name in providers.get(package, ())
        }

    declared = {
        _normalize_name(requirement): requirement
        for requirement in distribution("mdalab").requires or ()
        if "extra ==" not in requirement
    }
    statements = (node for path in module_files for node in ast.parse(path.read_bytes()).body)
    names = (find_distributions(find_imports(statements)) | APPLICATIONS) & declared.keys()
    return [
        declared.get(name, name) for name in sorted(names | find_distributions(notebook_imports))
    ]


def find_imports(statements: Iterable[ast.stmt]) -> Iterator[str]:
    """Yield the dotted names that are imported at any depth: "a.b" for `from a import b`."""
    for statement in statements:
        for node in ast.walk(statement):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def _list_module_files() -> dict[str, Path]:
    files = list_files(PACKAGE, ignore=(".*", "__pycache__", "bundled"), follow_symlinks=True)
    return {
        f"mdalab/{name}".removesuffix(".py").removesuffix("/__init__").replace("/", "."): path
        for name, path in files.items()
        if name.endswith(".py")
    }


def _validate_module(name: str) -> None:
    match name.split("."):
        case ["mdalab", "authoring", *_]:
            reason = "is authoring code"
        case ["mdalab", "grading", package, *_] if package not in STUDENT_GRADING_PACKAGES:
            reason = "belongs to the grader"
        case ["mdalab", "exercises", _, *_] if any(
            isinstance(value, Lab | Exercise) for value in vars(import_module(name)).values()
        ):
            reason = "holds solutions"
        case _:
            return
    raise UserError(f"A notebook imports {name}, directly or not. It {reason}, so it cannot ship.")


def _normalize_name(requirement: str) -> str:
    """Return the canonical distribution name at the start of `requirement`."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()
