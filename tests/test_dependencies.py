"""pyproject.toml declares every imported third-party package, and no unused one."""

import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.imports import ROOT, list_python_files, list_top_level_imports

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
DEVELOPMENT_DIRECTORIES = ["tests", "benchmarks", "data", "website"]
DISTRIBUTIONS_BY_MODULE = packages_distributions()

# Declared distributions that no file imports, with the reason for each.
INDIRECT_DEPENDENCIES = {
    "furo": "the theme that website/conf.py names",
    "jupyterlab": "`mdalab start` runs it as a program",
    "mypy": ".ci/run runs it as a program",
    "myst-nb": "a Sphinx extension that website/conf.py names",
    "pytest-xdist": "a pytest plugin, which run.py enables with -n",
    "ruff": ".ci/run runs it as a program",
    "tzdata": "the time zone database of zoneinfo on Windows",
    "ziamath": "website/conf.py copies its mathematics font",
}


def parse_names(*requirement_lists):
    return {
        canonicalize_name(Requirement(requirement).name)
        for requirements in requirement_lists
        for requirement in requirements
    }


def list_imported_distributions(*directory_names):
    modules = {
        module
        for directory_name in directory_names
        for path in list_python_files(directory_name)
        for module in list_top_level_imports(path)
    }
    modules -= {"mdalab", *DEVELOPMENT_DIRECTORIES, *sys.stdlib_module_names}
    # A module that is not installed on this platform is assumed to be named as its distribution.
    return {canonicalize_name(DISTRIBUTIONS_BY_MODULE.get(name, [name])[0]) for name in modules}


def test_source_imports_are_runtime_dependencies():
    declared = parse_names(PROJECT["dependencies"], EXTRAS["sklearn"])
    assert list_imported_distributions("mdalab") - declared == set()


@pytest.mark.parametrize("directory_name", DEVELOPMENT_DIRECTORIES)
def test_development_imports_are_declared(directory_name):
    declared = parse_names(PROJECT["dependencies"], *EXTRAS.values())
    assert list_imported_distributions(directory_name) - declared == set()


def test_every_runtime_dependency_is_used():
    unused = parse_names(PROJECT["dependencies"]) - list_imported_distributions("mdalab")
    assert unused - set(INDIRECT_DEPENDENCIES) == set()


def test_every_optional_dependency_is_used():
    imported = list_imported_distributions("mdalab", *DEVELOPMENT_DIRECTORIES)
    assert parse_names(*EXTRAS.values()) - imported - set(INDIRECT_DEPENDENCIES) == set()


def test_every_indirect_dependency_is_declared():
    assert set(INDIRECT_DEPENDENCIES) <= parse_names(PROJECT["dependencies"], *EXTRAS.values())
