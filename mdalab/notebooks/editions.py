"""Tell a student's edits from the text of an earlier edition of the lab.

Each cell of a student's copy stores the digest of its content as it was handed out. The digests
are in the notebook itself, so they stay valid if it is moved, or restored from an older save.
"""

import re

from mdalab.files import compute_digest
from mdalab.notebooks.legacy_digests import DIGEST_LENGTH, DIGESTS_0_1_0, LEGACY_DIGESTS
from mdalab.notebooks.reading import join_text
from mdalab.notebooks.types import Cell, Notebook

EDITION_KEY = "mdalab_edition"  # in the notebook's metadata
DIGEST_KEY = "mdalab_digest"  # in a cell's metadata
MAX_SEARCHED_WORDS = 2000  # the search for an added text takes quadratic time


def add_digests(released: Notebook) -> Notebook:
    """Return `released` with the digest of its edition, and that of each cell."""
    cells = [
        {**cell, "metadata": {**cell["metadata"], DIGEST_KEY: compute_cell_digest(cell)}}
        for cell in released["cells"]
    ]
    edition = compute_digest([(cell["source"], cell["metadata"]) for cell in cells])
    return {**released, "cells": cells, "metadata": {**released["metadata"], EDITION_KEY: edition}}


def compute_cell_digest(cell: Cell) -> str:
    """A digest of the text and the attachment names. Editors change whitespace, so it is ignored."""
    return compute_digest(join_text(cell["source"]).split(), sorted(cell.get("attachments") or ()))


def is_unedited(cell: Cell) -> bool:
    """Whether `cell` is known to be as it was handed out, in whichever edition."""
    return _matches_digest(cell, cell, LEGACY_DIGESTS)


def was_released_as(cell: Cell, content: Cell) -> bool:
    """Whether `cell` had the text and attachments of `content` when it was handed out.

    An edited cell with no digest may be of version 0.1.0, so a later text proves nothing about it.
    """
    return _matches_digest(cell, content, DIGESTS_0_1_0)


def find_added_text(cell: Cell, released_attachments: Cell) -> str:
    """Return the text before or after what `cell` was handed out with, if that part is intact."""
    source = cell["source"]
    if len(source.split()) > MAX_SEARCHED_WORDS:
        return ""
    for space in re.finditer(r"\s+", source):
        head, tail = source[: space.start()], source[space.end() :]
        for released, added in ((head, tail), (tail, head)):
            content = {"source": released, "attachments": released_attachments}
            if _matches_digest(cell, content, LEGACY_DIGESTS):
                return str(added.strip())
    return ""


def _matches_digest(cell: Cell, content: Cell, legacy_digests: frozenset[str]) -> bool:
    """Compare `content` with the digest in `cell` or, if it has none, with `legacy_digests`."""
    digest = compute_cell_digest(content)
    if stored_digest := cell.get("metadata", {}).get(DIGEST_KEY):
        return bool(stored_digest == digest)
    return compute_digest(cell.get("id"), digest)[:DIGEST_LENGTH] in legacy_digests
