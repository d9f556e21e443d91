"""The layers of the package: import directions, the location of SQL, and file sizes."""

import ast
import graphlib
import re
import subprocess
import sys

import pytest

from tests.imports import (
    ROOT,
    get_module_name,
    list_imports,
    list_python_files,
    list_top_level_imports,
    parse_file,
)

MAX_LINE_COUNT = 400
SOURCE_FILES = list_python_files("mdalab")

# A layer is a module or package of mdalab. Each may import itself, the base layers and those listed.
BASE_LAYERS = {"errors", "files", "paths"}
ALLOWED_IMPORTS = {
    **dict.fromkeys(BASE_LAYERS, ""),
    "methods": "",
    "estimators": "methods",
    "datasets": "methods",
    "plots": "methods",
    "explorers": "datasets methods plots",
    "checks": "",
    "quizzes": "",
    "exercises": "checks datasets methods",
    "notebooks": "",
    "frontend": "",
    "workspace": "frontend notebooks",
    "grading.execution": "checks exercises notebooks",
    "grading.autograding": "checks exercises notebooks grading.execution",
    "grading.self_check": "exercises notebooks grading.autograding grading.execution",
    "grading.course": "exercises notebooks grading.execution",
    "grading.storage": "notebooks grading.autograding grading.course",
    "grading.collection": "notebooks grading.course grading.execution grading.storage",
    "grading.scoring": "notebooks grading.course grading.storage",
    "grading.reports": "notebooks grading.collection grading.course grading.scoring grading.storage",
    "grading.scheduling": (
        "notebooks grading.autograding grading.course grading.execution grading.storage"
    ),
    "grading.migration": (
        "notebooks grading.course grading.reports grading.scheduling grading.scoring grading.storage"
    ),
    "grading.grade_records": "notebooks grading.course grading.scoring grading.storage",
    "grading.pipeline": (
        "notebooks grading.autograding grading.collection grading.course grading.grade_records "
        "grading.migration grading.reports grading.scheduling grading.scoring grading.storage"
    ),
    "grading.manual": (
        "notebooks grading.collection grading.course grading.pipeline "
        "grading.reports grading.scoring grading.storage"
    ),
    "authoring": (
        "checks exercises frontend notebooks grading.autograding grading.course grading.execution "
        "grading.pipeline grading.storage"
    ),
    "cli": "authoring workspace grading.manual grading.pipeline grading.self_check",
    "__main__": "cli",
}
FORBIDDEN_PACKAGES = {
    "methods": {"IPython", "ipywidgets", "matplotlib", "nbformat", "nbgrader"},
    "plots": {"ipywidgets", "nbgrader"},
    "checks": {"matplotlib", "nbgrader"},
    "notebooks": {"multiprocessing", "subprocess"},
}
SQL_STATEMENT = re.compile(
    r"\bSELECT\b.+\bFROM\b|\b(INSERT|REPLACE)\b.+\bINTO\b|\bUPDATE\b.+\bSET\b|\bDELETE FROM\b"
    r"|\b(CREATE|ALTER|DROP) (TABLE|INDEX)\b|\bPRAGMA\b|\bINSERT INTO\b",
    re.DOTALL,
)


def get_layer(dotted_name):
    """The layer of a name in mdalab, or "" for the `mdalab` and `mdalab.grading` packages."""
    parts = dotted_name.split(".")[1:]
    layer = ".".join(parts[:2] if parts[:1] == ["grading"] else parts[:1])
    return "" if layer == "grading" else layer


def list_layer_files(layer):
    return [path for path in SOURCE_FILES if get_layer(get_module_name(path)) == layer]


def list_imported_layers(path):
    return {get_layer(name) for name in list_imports(path) if name.startswith("mdalab.")}


def contains_sql(path):
    strings = (node.value for node in ast.walk(parse_file(path)) if isinstance(node, ast.Constant))
    return bool(list_top_level_imports(path) & {"sqlite3", "sqlalchemy"}) or any(
        isinstance(text, str) and SQL_STATEMENT.search(text) for text in strings
    )


def list_directories(root, pattern):
    """The directories under `root`, relative to it, that contain a file matching `pattern`."""
    return {
        path.parent.relative_to(ROOT / root).as_posix() for path in (ROOT / root).rglob(pattern)
    }


def test_every_module_belongs_to_a_declared_layer():
    assert {get_layer(get_module_name(path)) for path in SOURCE_FILES} <= {"", *ALLOWED_IMPORTS}


def test_allowed_imports_have_no_cycle():
    graph = {layer: allowed.split() for layer, allowed in ALLOWED_IMPORTS.items()}
    assert set(graphlib.TopologicalSorter(graph).static_order()) == set(graph)


@pytest.mark.parametrize("layer", sorted(ALLOWED_IMPORTS))
def test_layer_imports_only_allowed_layers_and_packages(layer):
    paths = list_layer_files(layer)
    assert paths
    allowed = {layer, *BASE_LAYERS, *ALLOWED_IMPORTS[layer].split()}
    for path in paths:
        assert list_imported_layers(path) <= allowed, path
        assert not list_top_level_imports(path) & FORBIDDEN_PACKAGES.get(layer, set()), path


def test_sandboxed_child_imports_no_other_grading_layer():
    paths = list_python_files("mdalab/grading/execution/child")
    assert paths
    for path in paths:
        layers = {layer for layer in list_imported_layers(path) if layer.startswith("grading.")}
        assert layers <= {"grading.execution"}, path


def test_only_storage_contains_sql():
    paths = [*filter(contains_sql, SOURCE_FILES), *(ROOT / "mdalab").rglob("*.sql")]
    assert {get_layer(get_module_name(path)) for path in paths} == {"grading.storage"}


def test_only_estimators_imports_scikit_learn():
    paths = [path for path in SOURCE_FILES if "sklearn" in list_top_level_imports(path)]
    assert set(paths) <= {ROOT / "mdalab/estimators.py"}


def test_library_loads_no_nbgrader_matplotlib_or_scikit_learn():
    program = (
        "import sys, mdalab; "
        "[getattr(mdalab, name) for name in mdalab.__all__ if name != 'estimators']; "
        "print({'matplotlib', 'nbgrader', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


def test_no_source_file_exceeds_the_line_limit():
    line_counts = {path: len(path.read_bytes().splitlines()) for path in SOURCE_FILES}
    assert {path: count for path, count in line_counts.items() if count > MAX_LINE_COUNT} == {}


def test_every_test_directory_mirrors_a_package():
    test_directories = list_directories("tests", "test_*.py") - {"labs"}  # mirrors labs/
    assert test_directories <= list_directories("mdalab", "__init__.py")


def test_every_layer_package_has_a_test_directory():
    layer_directories = {layer.replace(".", "/") for layer in ALLOWED_IMPORTS}
    packages = layer_directories & list_directories("mdalab", "__init__.py")
    assert packages <= list_directories("tests", "test_*.py")
