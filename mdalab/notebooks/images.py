"""Find the images that text cells link to, and embed submitted image files as attachments."""

import base64
import posixpath
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote

from mdalab.files import MB
from mdalab.notebooks.types import Cell, Notebook

MIME_TYPES_BY_SUFFIX = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
}
MAX_EMBEDDED_BYTES = 20 * MB  # per notebook, so that the result stays below limits.notebook_mb
# The bounded and possessive repetitions keep the search linear in the length of a cell.
HTML_IMAGE = re.compile(
    r"""<img\b[^<>]{0,300}?\bsrc\s*=\s*["']?(?P<html>(?<=["'])[^"'<>]++|[^\s"'<>]++)[^<>]{0,300}>""",
    re.IGNORECASE,
)
_MARKDOWN_IMAGE = (
    r"!\[(?P<alt>[^\[\]\n]{0,300})\]\("
    r"<?(?P<markdown>(?:[^()<>\"\n]|\([^()\n]{0,50}\)){1,300}?)>?(?: \"[^\"\n]{0,300}\")?\)"
)
_IMAGE_LINK = re.compile(f"{_MARKDOWN_IMAGE}|{HTML_IMAGE.pattern}", re.IGNORECASE)
_EMBEDDED_OR_REMOTE = ("attachment:", "data:", "http:", "https:")


def find_image_paths(source: str) -> list[str]:
    """Return the paths of the local image files that Markdown `source` displays."""
    return [path for link in _IMAGE_LINK.finditer(source) if (path := _get_local_path(link))]


def embed_images(
    notebook: Notebook, files: Mapping[str, bytes | Path]
) -> tuple[Notebook, list[str]]:
    """Turn links to images in `files` into attachments. Also return a note for each failure."""
    embedder = _ImageEmbedder(files)
    cells = [
        embedder.embed_in_cell(cell) if cell["cell_type"] == "markdown" else cell
        for cell in notebook["cells"]
    ]
    return {**notebook, "cells": cells}, embedder.notes


class _ImageEmbedder:
    def __init__(self, files: Mapping[str, bytes | Path]) -> None:
        # A student's file system may ignore case.
        self._files = {path.lower(): content for path, content in files.items()} | dict(files)
        self._remaining_bytes = MAX_EMBEDDED_BYTES
        self.notes: list[str] = []

    def embed_in_cell(self, cell: Cell) -> Cell:
        attachments = dict(cell.get("attachments", {}))

        def replace_link(link: re.Match[str]) -> str:
            if not (bundle := self._load_image(_get_local_path(link))):
                return link[0]
            name = f"submitted-image-{len(attachments) + 1}"
            attachments[name] = bundle
            return f"![{link['alt'] or ''}](attachment:{name})"

        source = _IMAGE_LINK.sub(replace_link, cell["source"])
        if source == cell["source"]:
            return cell
        return {**cell, "source": source, "attachments": attachments}

    def _load_image(self, path: str) -> dict[str, str]:
        """Return the attachment bundle for `path`, or {} if it cannot be embedded."""
        # An LMS upload flattens directories, so the bare file name is tried too.
        candidates = (path, path.lower(), posixpath.basename(path).lower())
        content = next((self._files[name] for name in candidates if name in self._files), None)
        if content is None:
            return {}
        mime_type = MIME_TYPES_BY_SUFFIX.get(posixpath.splitext(path)[1].lower())
        size = content.stat().st_size if isinstance(content, Path) else len(content)
        if mime_type is None or size > self._remaining_bytes:
            self.notes.append(f"The image {path!r} cannot be shown; open the submitted file.")
            return {}
        self._remaining_bytes -= size
        data = content.read_bytes() if isinstance(content, Path) else content
        return {mime_type: base64.b64encode(data).decode()}


def _get_local_path(link: re.Match[str]) -> str:
    """Return the normalised target of an image link, or "" if it is not a local file."""
    target = (link["markdown"] or link["html"]).strip()
    if not target or target.lower().startswith(_EMBEDDED_OR_REMOTE):
        return ""
    return posixpath.normpath(unquote(target).replace("\\", "/"))
