"""Fingerprints of what a notebook's scores depend on: its master, and the grader's code."""

from dataclasses import fields
from functools import cache

from mdalab import paths
from mdalab.files import compute_digest, compute_file_digests, list_files
from mdalab.notebooks.lab_files import list_exercise_modules
from mdalab.notebooks.master import Master
from mdalab.notebooks.options import DEFAULT_OPTIONS

# Every other file of the package counts, so a new or moved module cannot drop out.
_UNRELATED_TO_SCORES = (
    "authoring/",
    "bundled/",
    "explorers/",
    "grading/manual/",
    "grading/reports/",
    "plots/",
)


def compute_master_fingerprint(master: Master) -> str:
    """A digest of the cells, points, files, exercise modules and nbgrader settings of `master`.

    A changed digest regrades the lab, so it must not depend on the version of mdalab.
    """
    options = master.options
    cells = [(c.id, c.cell_type, c.source, c.points, sorted(c.tags)) for c in master.cells]
    roles = [(c.grade_id, c.is_answer, c.is_test, c.is_locked) for c in master.cells]
    custom_syntax = {
        option.name: getattr(options, option.name)
        for option in fields(options)
        if option.name.endswith(("_delimeter", "_stub"))
        and getattr(options, option.name) != getattr(DEFAULT_OPTIONS, option.name)
    }
    student_files = sorted(options.exclude_overwriting.get(master.lab, ()))
    files = compute_file_digests(master.files | list_exercise_modules(master.path.parent))
    for sibling in master.siblings:  # a notebook with nothing to grade is there to be %run
        if not any(cell.is_test or cell.is_manual for cell in sibling.cells):
            files.append((sibling.path.name, compute_digest(sibling.code)))
    return compute_digest(cells, roles, files, sorted(custom_syntax.items()), student_files)


@cache
def compute_grader_fingerprint() -> str:
    """A digest of the exercises, the data sets and the code that computes scores."""
    code = {
        name: path
        for name, path in list_files(paths.PACKAGE).items()
        if not name.startswith(_UNRELATED_TO_SCORES)
    }
    return compute_digest(compute_file_digests(code), compute_file_digests(list_files(paths.DATA)))


@cache
def get_grader_version() -> str:
    from importlib.metadata import version  # slow to import

    return version("mdalab")
