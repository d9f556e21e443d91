"""Merge a new edition of a lab into a student's notebook, keeping all that the student wrote."""

from collections import defaultdict
from enum import StrEnum
from itertools import count

from mdalab.notebooks.editions import is_unedited, was_released_as
from mdalab.notebooks.master import Master, MasterCell
from mdalab.notebooks.matching import Matches, match_cells
from mdalab.notebooks.reading import get_grade_id, normalize_cell
from mdalab.notebooks.source_analysis import analyze_names
from mdalab.notebooks.types import Cell, Notebook

_COURSE_METADATA_KEYS = ("nbgrader", "deletable", "editable")


class Change(StrEnum):
    """Each value labels a list of cells in the summary for the student."""

    UPDATED = "updated"
    ADDED = "added"
    REMOVED = "removed"
    POINTS = "points changed"
    STARTER_CODE = "new starter code, not applied because you edited the cell"
    CONFLICT = "updated, with your edited version kept beside it"
    WITHDRAWN = "no longer in the lab, but kept because you edited it"


type Changes = dict[Change, list[str]]


def update_notebook(
    notebook: Notebook, released: Notebook, master: Master
) -> tuple[Notebook, Changes]:
    """Return `notebook` in the edition `released`, and the labels of the cells that changed.

    Both notebooks are as parsed from JSON, with outputs. `master` is loaded from `released`.
    """
    saved_cells = [cell for cell in notebook["cells"] if isinstance(cell, dict)]
    cells = [{**saved, **normalize_cell(saved), **_get_attachments(saved)} for saved in saved_cells]
    matches = match_cells(cells, master)
    _match_answers_by_name(cells, master, matches)
    primary_cells = _select_primary_cells(cells, master, matches)

    changes: Changes = defaultdict(list)
    added_cells: dict[int, list[Cell]] = defaultdict(list)  # by the master index that they follow
    previous_index = -1
    for cell, index in zip(cells, matches, strict=True):
        if index is not None and cell is primary_cells[index]:
            previous_index = index
        elif index is None and is_unedited(cell):
            changes[Change.REMOVED].append(_describe_cell(cell))
        else:
            if index is None and cell["metadata"].get("deletable") is False:
                changes[Change.WITHDRAWN].append(_describe_cell(cell))
                cell["metadata"] = cell["metadata"] | {"deletable": True, "editable": True}
            added_cells[previous_index].append(cell)

    merged = added_cells[-1]
    for index, master_cell in enumerate(master.cells):
        new_cell = {**released["cells"][index], "id": master_cell.id, "source": master_cell.source}
        merged += _merge_cell(primary_cells.get(index), new_cell, master_cell, changes)
        merged += added_cells[index]
    metadata = released["metadata"] | notebook.get("metadata", {})
    metadata |= {key: value for key, value in released["metadata"].items() if "mdalab" in key}
    updated = {"cells": _assign_unique_ids(merged), "metadata": metadata}
    return {**notebook, **updated, "nbformat": 4, "nbformat_minor": 5}, dict(changes)


def _get_attachments(cell: Cell) -> Cell:
    """Normalisation keeps only images, but an update must keep every attachment."""
    return {"attachments": cell["attachments"]} if "attachments" in cell else {}


def _match_answers_by_name(cells: list[Cell], master: Master, matches: Matches) -> None:
    """Find answers that lost their id and metadata. An inserted stub would override them."""
    for index, master_cell in enumerate(master.cells):
        if index in matches or not (master_cell.is_answer and master_cell.cell_type == "code"):
            continue
        names = analyze_names(master_cell.source).bound
        for position, cell in reversed(list(enumerate(cells))):
            is_candidate = matches[position] is None and cell["cell_type"] == "code"
            if is_candidate and names and names <= analyze_names(cell["source"]).bound:
                matches[position] = index
                break


def _select_primary_cells(cells: list[Cell], master: Master, matches: Matches) -> dict[int, Cell]:
    """Among the copies of a master cell, select the one with its id, or else the first."""
    primary_cells: dict[int, Cell] = {}
    for cell, index in zip(cells, matches, strict=True):
        if index is not None and (
            index not in primary_cells
            or cell["id"] == master.cells[index].id != primary_cells[index]["id"]
        ):
            primary_cells[index] = cell
    return primary_cells


def _merge_cell(
    cell: Cell | None, new_cell: Cell, master_cell: MasterCell, changes: Changes
) -> list[Cell]:
    """Return the cells that replace the student's `cell`, and record the change in `changes`."""
    label = _describe_cell(new_cell)
    if cell is None:
        changes[Change.ADDED].append(label)
        return [new_cell]
    old_points = _get_points(cell)
    if old_points is not None and old_points != master_cell.points:
        changes[Change.POINTS].append(f"{label} ({old_points} -> {master_cell.points:g})")
    kept_cell = {**cell, "id": new_cell["id"], "metadata": _remove_course_metadata(cell)}
    kept_cell["metadata"] |= new_cell["metadata"]

    if is_unedited(cell):
        keys = ("cell_type", "source", "attachments")
        if all((cell.get(key) or None) == (new_cell.get(key) or None) for key in keys):
            return [kept_cell]
        changes[Change.UPDATED].append(label)
        return [new_cell]
    if cell["source"] == new_cell["source"] or was_released_as(cell, new_cell):
        return [kept_cell]
    is_code = master_cell.cell_type == "code"
    if master_cell.is_answer or (is_code and not master_cell.is_locked):
        if is_code:
            changes[Change.STARTER_CODE].append(label)
        return [kept_cell]
    changes[Change.CONFLICT].append(label)
    copy = {**cell, "id": "", "metadata": _remove_course_metadata(cell)}
    return [copy, new_cell] if is_code else [new_cell, copy]  # the new code must run last


def _get_points(cell: Cell) -> object:
    role = cell["metadata"].get("nbgrader")
    return role.get("points") if isinstance(role, dict) else None


def _remove_course_metadata(cell: Cell) -> dict[str, object]:
    metadata = cell["metadata"]
    return {key: value for key, value in metadata.items() if key not in _COURSE_METADATA_KEYS}


def _describe_cell(cell: Cell) -> str:
    """The nbgrader id of `cell`, or else its first heading, or else its first words."""
    lines = cell["source"].splitlines()
    words = next((line for line in lines if line.startswith("#")), cell["source"]).split()
    text = " ".join(words[:7]).lstrip("# ") + (" ..." if len(words) > 7 else "")
    return get_grade_id(cell) or f'"{text}"'


def _assign_unique_ids(cells: list[Cell]) -> list[Cell]:
    existing_ids = {cell["id"] for cell in cells}
    new_ids = (cell_id for n in count(1) if (cell_id := f"kept-{n}") not in existing_ids)
    used_ids = {""}
    for cell in cells:
        if cell["id"] in used_ids:
            cell["id"] = next(new_ids)
        used_ids.add(cell["id"])
    return cells
