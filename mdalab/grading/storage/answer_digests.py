"""Digests of a student's answers. A manual grade is valid while its digest is unchanged."""

from collections.abc import Mapping
from pathlib import Path

from mdalab.files import compute_digest, compute_file_digests
from mdalab.notebooks.images import embed_images
from mdalab.notebooks.master import Master
from mdalab.notebooks.types import Cell, Notebook


def compute_answer_digests(
    notebook: Notebook, master: Master, files: Mapping[str, bytes | Path]
) -> dict[str, str]:
    """For each graded cell, a digest of the student's cells that its grade applies to.

    An image of `files` that an answer displays is part of that answer.
    The digests are stored, so a change to this function reopens every manual grade.
    """
    groups = group_cells_by_answer(embed_images(notebook, files)[0], master)
    digests = {
        name: compute_digest(*filter(None, map(_normalize_cell, cells)))
        for name, cells in groups.items()
        if name
    }
    last_code_digest = ""
    for cell in master.cells:
        if cell.is_answer and cell.cell_type == "code":
            last_code_digest = digests.get(cell.grade_id or "", "")
        elif cell.grade_id and cell.is_test:
            digests[cell.grade_id] = last_code_digest
        elif cell.grade_id and cell.is_manual and not cell.is_answer:  # a task covers every cell
            digests[cell.grade_id] = compute_digest(
                *(_normalize_cell(member) for cells in groups.values() for member in cells)
            )
    return digests


def combine_attachment_digests(
    digests: Mapping[str, str], master: Master, files: dict[str, Path]
) -> dict[str, str]:
    """The digests of the manually graded cells, where one of `files` may contain their answers."""
    documents = {name: path for name, path in files.items() if path.suffix not in (".py", ".ipynb")}
    file_digests = compute_file_digests(documents)
    names = (str(cell.grade_id) for cell in master.cells if cell.is_manual)
    return {name: compute_digest(digests.get(name), file_digests) for name in names}


def group_cells_by_answer(notebook: Notebook, master: Master) -> dict[str, list[Cell]]:
    """Each answer cell and the cells added after it, by grade_id. Other added cells are under ""."""
    answer_names = {cell.grade_id for cell in master.cells if cell.is_answer}
    master_ids = {cell.id for cell in master.cells}
    groups: dict[str, list[Cell]] = {}
    current = ""
    for cell in notebook["cells"]:
        name = cell["metadata"].get("nbgrader", {}).get("grade_id")
        is_added = name is None and cell.get("id") not in master_ids
        current = name if name in answer_names else current if is_added else ""
        if name in answer_names or is_added:
            groups.setdefault(current, []).append(cell)
    return groups


def _normalize_cell(cell: Cell) -> str:
    """The source and attachments, without the whitespace that differs between editors."""
    lines = (line.rstrip() for line in cell["source"].splitlines())
    images = [sorted(data.values(), key=str) for data in cell.get("attachments", {}).values()]
    return "\n".join(filter(None, lines)) + (compute_digest(images) if images else "")
