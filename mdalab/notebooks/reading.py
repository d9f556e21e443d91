"""Parse a notebook file into a normalised notebook, or raise an error that gives the cause."""

import json
import re
from typing import Any

from mdalab.errors import UserError
from mdalab.files import MB
from mdalab.notebooks.source_analysis import MAX_ANALYZED_CHARACTERS
from mdalab.notebooks.types import Cell, Notebook

MAX_MEGABYTES = 50
MAX_CELLS = 5000
MAX_SOURCE_CHARACTERS = 3_000_000
_CONFLICT_MARKER = re.compile(rb"^<{7} ", re.MULTILINE)
_FILE_SIGNATURES = {b"<": "a web page", b"%PDF": "a PDF", b"PK": "a zip archive"}


class UnreadableNotebookError(UserError):
    """The file is not a usable notebook. The message gives the cause."""


def read_notebook(data: bytes, max_megabytes: float = MAX_MEGABYTES) -> Notebook:
    """Return the cells and metadata of a notebook file, without its saved outputs.

    The schema is not validated, because editors save slightly invalid notebooks.
    """
    if len(data) > max_megabytes * MB:
        raise UnreadableNotebookError(
            f"The file is {len(data) / MB:.1f} MB, over the limit of {max_megabytes:g} MB. "
            "Clearing its outputs in Jupyter makes it smaller."
        )
    try:
        document = _coerce_to_dict(json.loads(data))
    except (ValueError, RecursionError) as error:
        raise UnreadableNotebookError(_describe_invalid_json(data)) from error
    if "worksheets" in document:
        raise UnreadableNotebookError(
            "The file is in nbformat 3. Opening and saving it in Jupyter converts it to nbformat 4."
        )
    cells = document.get("cells")
    if not isinstance(cells, list) or not cells:
        raise UnreadableNotebookError("The file has no notebook cells.")
    if len(cells) > MAX_CELLS:
        raise UnreadableNotebookError(
            f"The notebook has {len(cells):,} cells; the limit is {MAX_CELLS:,}."
        )
    cells = [normalize_cell(cell) for cell in cells if isinstance(cell, dict)]
    # The limit bounds analysis time. A very long cell, such as a pasted image, is not analysed.
    lengths = (len(cell["source"]) for cell in cells)
    if sum(n for n in lengths if n <= MAX_ANALYZED_CHARACTERS) > MAX_SOURCE_CHARACTERS:
        raise UnreadableNotebookError(
            f"The notebook's cells exceed the limit of {MAX_SOURCE_CHARACTERS:,} characters."
        )
    return build_notebook(cells, _coerce_to_dict(document.get("metadata")))


def build_notebook(cells: list[Cell], metadata: dict[str, Any]) -> Notebook:
    return {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}


def serialize_notebook(notebook: Notebook) -> bytes:
    """Format a notebook file as Jupyter does. A lone surrogate becomes a JSON escape."""
    text = json.dumps(notebook, indent=1, ensure_ascii=False)
    return f"{text}\n".encode("utf-8", "backslashreplace")


def join_text(value: Any) -> str:
    """Convert nbformat's multiline string (a string or a list of lines) to UTF-8-safe text."""
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode("utf-8", "replace").decode("utf-8").replace("\r\n", "\n")


def get_grade_id(cell: Cell) -> str | None:
    return join_text(_coerce_to_dict(cell["metadata"].get("nbgrader")).get("grade_id")) or None


def normalize_cell(raw_cell: dict[str, Any]) -> Cell:
    cell_type = raw_cell.get("cell_type")
    cell = {
        "id": join_text(raw_cell.get("id")),
        "cell_type": cell_type if cell_type in ("code", "raw") else "markdown",
        "metadata": _coerce_to_dict(raw_cell.get("metadata")),
        "source": join_text(raw_cell.get("source")),
    }
    if attachments := _coerce_to_dict(raw_cell.get("attachments")):
        cell["attachments"] = {
            join_text(name): {
                join_text(mime_type): join_text(content)
                for mime_type, content in _coerce_to_dict(bundle).items()
                if mime_type.startswith("image/")
            }
            for name, bundle in attachments.items()
        }
    return cell


def _coerce_to_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _describe_invalid_json(data: bytes) -> str:
    content = data.lstrip(b"\xef\xbb\xbf \t\r\n\0")
    if not content:
        return "The file is empty."
    if _CONFLICT_MARKER.search(data):
        return "The file holds an unresolved git conflict (a line starts with <<<<<<<)."
    if content.startswith(b"{"):
        return "The file is cut off or damaged: it starts like a notebook but is not valid JSON."
    file_types = (name for prefix, name in _FILE_SIGNATURES.items() if content.startswith(prefix))
    detail = "".join(f" but {name}" for name in file_types)
    return f"The file is not a notebook{detail}. The lab's .ipynb file is needed."
