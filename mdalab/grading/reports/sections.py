"""Divide a master into questions, and read the executed notebook that answers them."""

import json
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from mdalab.grading.course.directory import Course
from mdalab.notebooks.images import embed_images
from mdalab.notebooks.master import Master, MasterCell
from mdalab.notebooks.titles import HEADING
from mdalab.notebooks.types import Cell, Notebook


@dataclass
class Section:
    """One question of a master. It contains no solution and no rubric."""

    title: str
    name: str  # the grade_id of its first cell
    prompt: Cell
    figure_ids: list[str]  # of the cells tagged `discussed`
    cell_names: list[str] = field(default_factory=list)  # the grade_id of each of its cells


def find_title(master: Master) -> str:
    texts = (cell.released_source for cell in master.cells[:2] if cell.cell_type == "markdown")
    return next((found[1] for text in texts if (found := HEADING.match(text))), master.lab)


@lru_cache(maxsize=64)
def list_sections(master: Master) -> list[Section]:
    """Each answer or task cell starts a section, whose prompt is the text cell above it."""
    sections: list[Section] = []
    figure_ids: list[str] = []
    prompt = None
    for cell in master.cells:
        name = cell.grade_id or ""
        if cell.is_answer or cell.is_manual or (cell.is_test and not sections):
            prompt = cell if cell.is_manual and not cell.is_answer else prompt
            sections.append(_build_section(master, name, prompt, figure_ids))
            prompt, figure_ids = None, []
        elif cell.cell_type == "markdown":
            prompt = cell
        elif "discussed" in cell.tags:
            figure_ids.append(cell.id)
        if cell.is_answer or cell.is_manual or cell.is_test:
            sections[-1].cell_names.append(name)
    if sections:
        sections[-1].figure_ids += figure_ids
    return sections


def list_figures(notebook: Notebook, section: Section) -> list[dict[str, Any]]:
    """The outputs in `notebook` that the question of `section` discusses."""
    cells = (cell for cell in notebook["cells"] if cell.get("id") in section.figure_ids)
    return [output for cell in cells for output in cell.get("outputs", [])]


def read_executed_notebook(course: Course, student: str, master: Master) -> Notebook:
    """The notebook in autograded/, or one with no cells if it was not submitted."""
    path = course.autograded / student / master.lab / f"{master.name}.ipynb"
    if not path.is_file():
        return {"cells": []}
    return json.loads(path.read_bytes(), object_hook=_join_text_lines)


def _build_section(
    master: Master, name: str, prompt: MasterCell | None, figure_ids: list[str]
) -> Section:
    title, source = name, prompt.released_source if prompt else ""
    if headings := list(HEADING.finditer(source)):
        title, source = headings[-1][1], source[headings[-1].end() :]
    attachments = prompt.attachments if prompt else {}
    cell = {"cell_type": "markdown", "source": source, "attachments": attachments}
    notebook, _ = embed_images({"cells": [cell]}, master.files)
    return Section(title, name, notebook["cells"][0], figure_ids)


def _join_text_lines(node: dict[str, Any]) -> dict[str, Any]:
    """Jupyter saves text as a list of lines."""
    keys = (key for key in node if key in ("source", "text") or key.startswith(("text/", "image/")))
    return node | {key: "".join(node[key]) for key in keys if isinstance(node[key], list)}
