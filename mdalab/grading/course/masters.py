"""Load a course's masters, and keep its copies of the stock masters up to date."""

import json
from collections.abc import Collection, Iterable
from dataclasses import fields
from pathlib import Path

from mdalab import paths
from mdalab.files import list_files
from mdalab.grading.course.directory import Course
from mdalab.notebooks.master import Master, load_masters
from mdalab.notebooks.options import DEFAULT_OPTIONS, NbgraderOptions
from mdalab.notebooks.reading import get_grade_id, read_notebook, serialize_notebook
from mdalab.notebooks.types import Cell, Notebook

type Labs = dict[str, list[Master]]  # a lab has one master for each of its notebooks


def load_labs(course: Course) -> Labs:
    """The labs in the course's source/, read with its nbgrader settings."""
    return _load_directory(course.source, course.nbgrader_config.options)


def load_available_labs(course: Course) -> Labs:
    """The labs in the course's source/, and the other stock labs unless `mdalab init` made it."""
    if course.source_only_flag.exists():
        return load_labs(course)
    return _load_directory(paths.SOLUTIONS, DEFAULT_OPTIONS) | load_labs(course)


def sync_masters(course: Course, labs: Iterable[str], frozen_labs: Collection[str]) -> list[str]:
    """Copy the stock masters of `labs` to source/, or update the copies. Returns messages.

    A lab in `frozen_labs` is not updated; only a file that the instructor deleted is copied again.
    """
    messages = []
    for lab in sorted(labs):
        is_frozen = lab in frozen_labs and (course.source / lab).is_dir()
        has_update = False
        for name, stock_path in list_files(paths.SOLUTIONS / lab).items():
            copy = course.source / lab / name
            base = course.stock_masters / lab / name
            stock = _read_stock_file(stock_path, course.nbgrader_config.options)
            if is_frozen and (copy.exists() or not base.exists()):
                has_update |= base.exists() and stock not in (base.read_bytes(), copy.read_bytes())
            else:
                messages += _update_copy(course, copy, base, stock, stock_path)
        if has_update:
            messages.append(
                f"This mdalab has a newer master of {lab}. The course keeps its copy, unless you "
                f"run `mdalab grade` with --regrade --lab {lab}."
            )
    return messages


def merge_notebooks(
    base: Notebook, stock: Notebook, edited: Notebook
) -> tuple[Notebook, list[str]]:
    """Apply to `edited` each change from `base` to `stock` in a cell that is not edited.

    Also returns the ids of the cells that changed in both. They keep the version in `edited`.
    """
    base_cells, stock_cells, merged_cells = map(_index_cells, (base, stock, edited))
    order, conflicts, previous_id = list(merged_cells), [], None
    for cell_id in stock_cells | base_cells:
        base_content, stock_content, edited_content = (
            _get_content(cells.get(cell_id)) for cells in (base_cells, stock_cells, merged_cells)
        )
        if stock_content != base_content and edited_content == base_content:
            if cell_id not in order:
                order.insert(order.index(previous_id) + 1 if previous_id else 0, cell_id)
            if cell_id in stock_cells:
                merged_cells[cell_id] = stock_cells[cell_id]
            else:
                order.remove(cell_id)
        elif stock_content not in (base_content, edited_content):
            conflicts.append(cell_id)
        previous_id = cell_id if cell_id in order else previous_id
    cells = [merged_cells[cell_id] for cell_id in order]
    for cell in cells:
        if cell["cell_type"] == "code":
            cell.update(outputs=[], execution_count=None)
    return {**edited, "cells": cells}, conflicts


def _load_directory(directory: Path, options: NbgraderOptions) -> Labs:
    labs: Labs = {}
    for master in load_masters(directory, options) if directory.is_dir() else []:
        labs.setdefault(master.lab, []).append(master)
    return labs


def _read_stock_file(path: Path, options: NbgraderOptions) -> bytes:
    """A notebook is given the course's delimiters. Otherwise its rubrics would not be removed."""
    content = path.read_bytes()
    for option in fields(options) if path.suffix == ".ipynb" else ():
        if option.name.endswith("_delimeter"):
            default, custom = (getattr(each, option.name) for each in (DEFAULT_OPTIONS, options))
            content = content.replace(default.encode(), json.dumps(custom)[1:-1].encode())
    return content


def _update_copy(
    course: Course, copy: Path, base: Path, stock: bytes, stock_path: Path
) -> list[str]:
    messages = []
    if not copy.exists():
        course.write_file(copy, stock)
    elif base.exists() and stock not in (base.read_bytes(), copy.read_bytes()):
        if copy.read_bytes() == base.read_bytes():
            course.write_file(copy, stock)
            messages = [f"{copy} was updated from this version of mdalab."]
        elif copy.suffix == ".ipynb":
            versions = base.read_bytes(), stock, copy.read_bytes()
            merged, conflicts = merge_notebooks(*map(read_notebook, versions))
            course.write_file(copy, serialize_notebook(merged))
            messages = [f"{copy} was updated from this version of mdalab; your edits are kept."]
            messages += [
                f"Cell {cell_id} stays as you edited it; the stock version is in {stock_path}."
                for cell_id in conflicts
            ]
        else:
            messages = [f"{copy} stays as you edited it; a newer version is in {stock_path}."]
    course.write_file(base, stock)
    return messages


def _index_cells(notebook: Notebook) -> dict[str, Cell]:
    """The cells by a unique id. Some editors save no ids, or duplicate the id of a copied cell."""
    cells: dict[str, Cell] = {}
    for cell in notebook["cells"]:
        cell_id = cell["id"] or get_grade_id(cell)
        cell_id = cell_id if cell_id and cell_id not in cells else f"edited-{len(cells)}"
        cells[cell_id] = {**cell, "id": cell_id}
    return cells


def _get_content(cell: Cell | None) -> object:
    """The parts of `cell` that an edit changes, and that running and saving it do not."""
    if cell is None:
        return None
    grading = cell["metadata"].get("nbgrader", {})
    grading = {key: value for key, value in grading.items() if value and key != "checksum"}
    return cell["cell_type"], cell["source"], grading, cell["metadata"].get("tags") or []
