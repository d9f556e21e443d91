"""Remove active content from a notebook, whose HTML formgrader shows to a logged-in instructor."""

import re
from collections.abc import Callable
from typing import Any

import nh3

from mdalab.notebooks.images import HTML_IMAGE
from mdalab.notebooks.master import Master
from mdalab.notebooks.types import KERNELSPEC, Cell, Notebook

IMAGE_MIME_TYPES = ("image/png", "image/jpeg", "image/gif")
_MATHML_TAGS = """math semantics mrow mi mn mo ms mtext mspace msub msup msubsup mfrac msqrt mroot
mover munder munderover mtable mtr mtd mstyle mpadded mphantom menclose"""
_MATHML_ATTRIBUTES = """display displaystyle mathvariant stretchy fence form accent separator symmetric
linethickness minsize maxsize width lspace rspace columnalign movablelimits notation"""

_UNSAFE_TAG = re.compile(r"<(?!/?(?:b|i|u|em|strong|sub|sup|br ?/?)>)(?=[A-Za-z/!?])")
_IMAGE_FILE = r"[\w-]+\.(?:png|jpe?g|gif|svg)"  # a file of the master, beside the notebook
# Jupyter pastes an image as an attachment, and Colab as a data URL.
_EMBEDDED_IMAGE = r"attachment:[\w .%-]+|data:image/(?:png|jpeg|gif);base64,[A-Za-z0-9+/=]+"
_UNSAFE_LINK = re.compile(rf"\](?=:|\((?!(?:{_EMBEDDED_IMAGE}|{_IMAGE_FILE})\)))")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]*")


def sanitize_notebook(notebook: Notebook, master: Master) -> Notebook:
    """Escape the student's Markdown, clean the outputs and replace the metadata."""
    trusted_sources = {cell.released_source for cell in master.cells}
    metadata = {
        "kernelspec": dict(KERNELSPEC),
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    if "mdalab" in notebook["metadata"]:
        metadata["mdalab"] = notebook["metadata"]["mdalab"]
    cells = [_sanitize_cell(cell, cell["source"] in trusted_sources) for cell in notebook["cells"]]
    return {**notebook, "metadata": metadata, "cells": cells}


def escape_markdown(markdown: str) -> str:
    """Insert a space that makes each tag and link plain text in any renderer, leaving maths intact."""
    with_images = HTML_IMAGE.sub(_convert_embedded_image, markdown)
    return _UNSAFE_LINK.sub("] ", _UNSAFE_TAG.sub("< ", with_images))


def _filter_attribute(tag: str, attribute: str, value: str) -> str | None:
    """Allow only local images, so that opening a page sends no request, and only HTTP links."""
    allowed = {"src": rf"data:image/|{_IMAGE_FILE}$", "href": "https?://"}.get(attribute, "")
    return value if re.match(allowed, value) else None


clean_html = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | set(_MATHML_TAGS.split()),
    attributes=nh3.ALLOWED_ATTRIBUTES
    | {tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML_TAGS.split()},
    url_schemes={"https", "http", "data"},
    attribute_filter=_filter_attribute,
).clean

_SANITIZERS: dict[str, Callable[[str], str]] = {
    "text/plain": str,
    "image/svg+xml": str,  # displayed only through <img>, where scripts do not run
    "text/html": clean_html,
    "text/markdown": escape_markdown,
    "text/latex": escape_markdown,
}


def _convert_embedded_image(tag: re.Match[str]) -> str:
    """Rewrite an <img> tag of a pasted image as Markdown, so that escaping does not hide it."""
    return f"![]({tag['html']})" if re.fullmatch(_EMBEDDED_IMAGE, tag["html"]) else tag[0]


def _sanitize_cell(cell: Cell, is_trusted: bool) -> Cell:
    if cell["cell_type"] == "code":
        return {**cell, "outputs": [_sanitize_output(output) for output in cell["outputs"]]}
    cell = {**cell, "source": cell["source"] if is_trusted else escape_markdown(cell["source"])}
    if "attachments" in cell:
        cell["attachments"] = {
            name: _select_images(bundle) for name, bundle in cell["attachments"].items()
        }
    return cell


def _sanitize_output(output: dict[str, Any]) -> dict[str, Any]:
    if "data" not in output:
        return output
    data = _select_images(output["data"])
    for mime_type, sanitize in _SANITIZERS.items():
        if isinstance(text := output["data"].get(mime_type), str):
            data[mime_type] = sanitize(text)
    return {**output, "data": data, "metadata": {}}


def _select_images(bundle: dict[str, Any]) -> dict[str, str]:
    return {
        mime_type: content
        for mime_type in IMAGE_MIME_TYPES
        if isinstance(content := bundle.get(mime_type), str) and _BASE64.fullmatch(content)
    }
