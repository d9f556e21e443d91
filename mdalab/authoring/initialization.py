"""`mdalab init`: create a course from the stock labs, or from last year's course."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import tomli_w

from mdalab import paths
from mdalab.authoring.start_page import START_LAB
from mdalab.errors import UserError
from mdalab.files import list_files
from mdalab.grading.course.directory import SETTINGS_TEMPLATE, Course
from mdalab.grading.course.masters import load_available_labs, sync_masters
from mdalab.grading.course.settings import read_settings, read_text
from mdalab.grading.storage.gradebook import open_gradebook

# The settings that name a student or a date. Last year's due date would make all work late.
_TERM_KEYS = ("due", "excused", "extensions", "handed_in", "files")


def init_course(directory: Path, labs: Sequence[str] = ()) -> None:
    """Create the course, or add to it, with the stock masters of `labs`.

    Without `labs`, a new course gets every stock lab, and an existing one keeps its labs. The
    copies of labs that have not been graded are updated, and the instructor's edits are kept.
    """
    course = Course(directory)
    stock_labs = _list_labs(paths.SOLUTIONS)
    selected = _select_labs(labs, stock_labs) or _list_labs(course.source) or stock_labs
    with course.lock():
        graded_labs = []
        if course.gradebook.exists():
            with open_gradebook(course) as gradebook:
                graded_labs = gradebook.runs.list_labs()
        for message in sync_masters(course, {START_LAB, *selected}, graded_labs):
            print(message)
        course.write_file(course.source_only_flag, "")
    _print_summary(course, directory)


def copy_course(previous_directory: Path, directory: Path, labs: Sequence[str] = ()) -> None:
    """Create a course with the masters and settings of another, a new seed and no students."""
    previous, course = Course(previous_directory), Course(directory)
    previous_labs = _list_labs(previous.source)
    if not previous_labs:
        raise UserError(f"--from needs a course, but there is no lab in {previous.source}.")
    if any(course.root.glob("[!.]*")) or course.private.exists():
        raise UserError(f"{course.root} is not empty. With --from, --course must be new.")
    omitted_labs = set(previous_labs) - set(_select_labs(labs, previous_labs) or previous_labs)
    settings = _copy_settings(previous, omitted_labs)

    options = previous.nbgrader_config.options
    files = [*previous.root.glob("nbgrader_config.*"), options.header, options.footer]
    for parent in (previous.source, previous.stock_masters):
        for name, path in list_files(parent, follow_symlinks=True).items():
            if name.partition("/")[0] not in omitted_labs:
                files.append(path)
    with course.lock():
        course.write_file(course.settings_file, settings)
        for file in files:
            if file and file.is_relative_to(previous.root):
                course.write_file(course.root / file.relative_to(previous.root), file.read_bytes())
        if previous.source_only_flag.exists() or labs:
            course.write_file(course.source_only_flag, "")
    print(f"Due dates and students were not copied. Set the new dates in {course.settings_file}")
    _print_summary(course, directory)


def _list_labs(directory: Path) -> list[str]:
    labs = {path.parent.name for path in directory.glob("[!.]*/*.ipynb")}
    return sorted(labs - {START_LAB})


def _select_labs(names: Sequence[str], available: list[str]) -> list[str]:
    if unknown := [name for name in names if name not in (*available, START_LAB)]:
        raise UserError(f"There is no lab {unknown[0]}. Choose from {', '.join(available)}.")
    return list(names)


def _copy_settings(previous: Course, omitted_labs: set[str]) -> str:
    """The text of the new mdalab.toml. Comments are not copied, since they may name students."""
    template = SETTINGS_TEMPLATE.read_text(encoding="utf-8")
    if not previous.settings_file.exists():
        return template
    read_settings(previous.settings_file, load_available_labs(previous))  # rejects an invalid file
    table = _remove_term_keys(tomllib.loads(read_text(previous.settings_file)))
    sections = {
        lab: kept
        for lab, section in table.pop("labs", {}).items()
        if lab not in omitted_labs and (kept := _remove_term_keys(section))
    }
    examples = template[template.index("# One such section") :]
    return f"{tomli_w.dumps(table | ({'labs': sections} if sections else {}))}\n{examples}"


def _remove_term_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in table.items() if key not in _TERM_KEYS}


def _print_summary(course: Course, directory: Path) -> None:
    print(f"The masters in {course.source} are: {', '.join(_list_labs(course.source))}")
    print(
        f"Edit them if you wish, then run: mdalab release --course {directory} --handout labs.zip"
    )
