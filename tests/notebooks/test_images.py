import pytest

from mdalab.notebooks import images
from mdalab.notebooks.images import embed_images
from mdalab.notebooks.sanitization import escape_markdown
from tests.grading.submissions import build_text_cell

FILES = {"sketch.png": b"abc", "my figures/plot (1).png": b"abc", "photo.heic": b"abc"}


def embed_in_source(source):
    notebook, notes = embed_images({"cells": [build_text_cell(source)]}, FILES)
    return notebook["cells"][0], notes


@pytest.mark.parametrize(
    "link",
    [
        "![](sketch.png)",
        '![](./Sketch.PNG "A title")',
        "![](images\\sketch.png)",
        "![](my%20figures/plot%20(1).png)",
        "![](<my figures/plot (1).png>)",
        '<img width="300" src="my figures/plot (1).png"/>',
        "<IMG SRC=sketch.png>",
    ],
)
def test_linked_file_becomes_an_attachment_that_survives_escaping(link):
    cell, notes = embed_in_source(f"See {link} (above).")
    assert escape_markdown(cell["source"]) == "See ![](attachment:submitted-image-1) (above)."
    assert (cell["attachments"], notes) == ({"submitted-image-1": {"image/png": "YWJj"}}, [])


@pytest.mark.parametrize(
    "target", ["https://example.org/sketch.png", "attachment:sketch.png", "x.png"]
)
def test_other_links_are_unchanged(target):
    assert embed_in_source(f"![]({target})") == (build_text_cell(f"![]({target})"), [])


def test_unsupported_or_oversized_image_gets_a_note(monkeypatch):
    monkeypatch.setattr(images, "MAX_EMBEDDED_BYTES", 4)
    cell, notes = embed_in_source("![](photo.heic) ![](sketch.png) ![](sketch.png)")
    assert len(cell["attachments"]) == 1
    assert [note.split("'")[1] for note in notes] == ["photo.heic", "sketch.png"]


def test_img_tag_is_converted_only_for_a_pasted_image():
    assert escape_markdown('<img src="attachment:a.png" onerror="f()">') == "![](attachment:a.png)"
    assert escape_markdown('<img src="https://example.org/a.png">').startswith("< img")
