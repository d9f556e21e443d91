"""`mdalab release --course`: validate a course, and write its student copy and its handout."""

from dataclasses import fields
from datetime import datetime
from pathlib import Path

from mdalab.authoring.handout import write_handout
from mdalab.authoring.release import generate_labs
from mdalab.authoring.start_page import START_LAB, remove_broken_links, tailor_start_page
from mdalab.authoring.validation import validate_lab
from mdalab.errors import UserError
from mdalab.files import list_files
from mdalab.grading.course.directory import Course
from mdalab.grading.course.masters import load_available_labs
from mdalab.grading.course.settings import read_settings
from mdalab.notebooks.lab_files import list_exercise_modules
from mdalab.notebooks.master import Master, MasterCell, load_notebooks
from mdalab.notebooks.options import DEFAULT_OPTIONS, NbgraderOptions
from mdalab.notebooks.reading import build_notebook, serialize_notebook
from mdalab.notebooks.types import KERNELSPEC, Cell
from mdalab.paths import SOLUTIONS

type _Notebooks = dict[str, list[Master]]  # by lab; includes those without a graded cell


def release_course(directory: Path, handout: Path | None = None) -> None:
    """Write the course's release/, and the zip `handout` if given. A fault prevents both."""
    course = Course(directory)
    if not any(course.source.glob("*/*.ipynb")):
        raise UserError(
            f"There is no lab in {course.source}. Begin with: mdalab init --course {directory}"
        )
    if handout and handout.resolve().is_relative_to(course.source):
        raise UserError(f"{handout} is among the masters. Write it outside {course.source}.")
    with course.lock():
        options = course.nbgrader_config.options
        labs = {
            path.name: notebooks
            for path in sorted(course.source.glob("[!.]*/"))
            if (notebooks := load_notebooks(path, options))
        }
        _validate_course(course, labs)
        labs.setdefault(START_LAB, load_notebooks(SOLUTIONS / START_LAB))
        masters_directory = course.temporary / "source"
        _stage_masters(course, labs, masters_directory)
        generate_labs(masters_directory, course.temporary / "release")
        if handout:
            write_handout(handout, masters_directory)
        _replace_released_labs(course, course.temporary / "release")
    print(f"Wrote the student copies to {course.release}")


def _validate_course(course: Course, labs: _Notebooks) -> None:
    config = course.nbgrader_config
    limits = read_settings(course.settings_file, load_available_labs(course), config).limits
    faults = []
    for lab in sorted(labs.keys() - {START_LAB}):
        lab_faults = validate_lab(
            course.source / lab, secret_seed=course.seed, options=config.options, limits=limits
        )
        points = sum(cell.points for master in labs[lab] for cell in master.cells)
        print(f"{lab}: {'invalid' if lab_faults else f'valid, {points:g} points'}", flush=True)
        faults += lab_faults
    if faults:
        details = "".join(f"\n\n{fault}" for fault in faults)
        raise UserError(f"Nothing was released. Correct these in {course.source}:{details}")


def _stage_masters(course: Course, labs: _Notebooks, directory: Path) -> None:
    """Copy the masters to `directory`, in a form that needs none of the course's settings."""
    mapped_labs = {
        lab: max(notebooks, key=lambda master: bool(master.tests))
        for lab, notebooks in labs.items()
        if lab != START_LAB
    }
    released_paths = {
        f"{lab}/{name}"
        for lab, notebooks in labs.items()
        for master in notebooks
        for name in (master.path.name, *master.files)
    }
    for lab, notebooks in labs.items():
        files = notebooks[0].files | list_exercise_modules(notebooks[0].path.parent)
        for name, path in files.items():
            course.write_file(directory / lab / name, path.read_bytes())
        for master in notebooks:
            cells = list(map(_build_cell, master.cells))
            for cell in cells:
                if cell["cell_type"] == "markdown":
                    if lab == START_LAB:
                        cell["source"] = tailor_start_page(cell["source"], mapped_labs)
                    cell["source"] = remove_broken_links(cell["source"], released_paths)
            notebook = build_notebook(cells, {**master.metadata, "kernelspec": KERNELSPEC})
            course.write_file(directory / lab / master.path.name, serialize_notebook(notebook))


def _build_cell(master_cell: MasterCell) -> Cell:
    lines = master_cell.source.split("\n")
    cell: Cell = {
        "cell_type": master_cell.cell_type,
        "id": master_cell.id,
        "metadata": master_cell.metadata,
        "source": "\n".join(_use_default_delimiter(line, master_cell.options) for line in lines),
    }
    if master_cell.cell_type == "code":
        return cell | {"execution_count": None, "outputs": []}
    # An image that only the model answer or the rubric shows must not be handed out.
    attachments = {
        name: bundle
        for name, bundle in master_cell.attachments.items()
        if not master_cell.is_answer or name in master_cell.released_source
    }
    return cell | ({"attachments": attachments} if attachments else {})


def _use_default_delimiter(line: str, options: NbgraderOptions) -> str:
    for option in fields(options):
        if option.name.endswith("_delimeter") and getattr(options, option.name) in line:
            default = getattr(DEFAULT_OPTIONS, option.name)
            return line.replace(getattr(options, option.name), default)
    return line


def _replace_released_labs(course: Course, directory: Path) -> None:
    """Write release/ anew. The old one is archived, since an instructor may have added to it."""
    if course.release.exists():
        course.earlier_releases.mkdir(exist_ok=True)
        course.release.move(course.earlier_releases / datetime.now().strftime("%Y%m%d-%H%M%S-%f"))
    for name, path in list_files(directory).items():
        course.write_file(course.release / name, path.read_bytes())
