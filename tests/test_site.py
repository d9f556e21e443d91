"""The preparation of the labs' pages, and the scan that tests/built_site.py runs on the site."""

import json

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from mdalab.notebooks.master import load_master
from mdalab.notebooks.stripping import strip_solutions
from mdalab.paths import ROOT, SOLUTIONS
from tests.site_scan import find_answers, scan_site
from website import build

MASTERS = [load_master(path) for path in sorted(SOLUTIONS.glob("*/*.ipynb"))]
CELLS = {cell.id: cell for master in MASTERS if master.lab == "10_groups" for cell in master.cells}


def scan_page(directory, body):
    (directory / "index.html").write_text(f"<article>{body}</article>", encoding="utf-8")
    return scan_site(directory)


def test_page_has_figures_and_starter_code_but_no_checks_or_notices(tmp_path):
    def create_metadata(grade, solution):
        return {"nbgrader": {"grade": grade, "solution": solution}}

    figure_source = """# Figure: two centred points
import sys, matplotlib.pyplot as plt, numpy as np
print("a warning", file=sys.stderr)
print(my.centre(np.array([[1.0], [3.0]])).ravel())
plt.plot([1, 2]);"""
    cells = [
        new_markdown_cell("# A lab\n\nIts introduction."),
        new_code_cell("from mdalab.exercises.kl_transform import check, my"),
        new_code_cell("answer = ...\n1 / 0", metadata=create_metadata(False, True)),
        new_code_cell('check("centre", centre)', metadata=create_metadata(True, False)),
        new_markdown_cell("YOUR ANSWER HERE", metadata=create_metadata(True, True)),
        new_code_cell(figure_source, metadata={"jupyter": {"source_hidden": True}}),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "lab.ipynb")
    title, _, starter, figure = build.prepare_page(build.execute_lab(tmp_path / "lab.ipynb")).cells
    assert title.source.startswith("# A lab\n") and title.source.endswith("Its introduction.")
    assert (starter.source, starter.outputs) == ("answer = ...\n1 / 0", [])
    stream, image = figure.outputs
    assert stream.text == "[-1.  1.]\n" and "image/png" in image.data
    assert figure.metadata.tags == ["hide-input"]
    assert figure.metadata.mystnb["image"]["alt"] == "Figure: two centred points"


@pytest.mark.parametrize(
    ("data", "expected_data", "expected_note"),
    [
        ({"image/png": "AAAA"}, [{"image/png": "AAAA"}], build.EXPLORER_NOTE),
        ({}, [], build.WIDGET_NOTE),
    ],
)
def test_widget_becomes_its_image_and_a_note(data, expected_data, expected_note):
    bundle = {build.WIDGET_MIME_TYPE: {"model_id": "1"}, "text/plain": "Run this cell.", **data}
    cell = new_code_cell(outputs=[new_output("display_data", bundle)])
    assert [note.source for note in build.replace_widgets(cell)] == [expected_note]
    assert [output.data for output in cell.outputs] == expected_data


def test_lab_is_executed_again_only_after_a_change(tmp_path, monkeypatch):
    executed_paths = []
    monkeypatch.setattr(build, "BUILD_DIRECTORY", tmp_path / "build")
    monkeypatch.setattr(
        build, "execute_lab", lambda path: executed_paths.append(path) or new_notebook()
    )
    path = tmp_path / "lab/lab.ipynb"
    path.parent.mkdir()
    counts = []
    for text, code_digest in [("a", "1"), ("a", "1"), ("b", "1"), ("b", "2")]:
        path.write_text(text)
        build.load_executed_lab(path, code_digest)
        counts.append(len(executed_paths))
    assert counts == [1, 1, 2, 3]


def test_scan_recognises_every_answer_cell_and_no_released_cell():
    cells = [(master.lab, cell) for master in MASTERS for cell in master.cells if cell.is_answer]
    missed = [(lab, cell.id) for lab, cell in cells if not any(find_answers(cell.source))]
    assert len(cells) > 150 and missed == []
    assert not any(find_answers("\n".join(cell.released_source for _, cell in cells)))


def test_scan_finds_a_highlighted_solution_and_a_rubric(tmp_path):
    code = highlight(CELLS["mfa_divisors"].source, PythonLexer(), HtmlFormatter())
    assert "10_groups/mfa_divisors" in str(scan_page(tmp_path, code))
    rubric = CELLS["do_the_senses_agree"].rubric
    assert "10_groups/do_the_senses_agree" in str(scan_page(tmp_path, rubric))


@pytest.mark.parametrize("name", ["_sources/lab.ipynb.txt", "_downloads/lab.py"])
def test_scan_finds_a_by_hand_answer_outside_the_pages(tmp_path, name):
    cell = CELLS["hand_weights"]
    (tmp_path / name).parent.mkdir()
    regions = strip_solutions(cell.source, "code", cell.options).regions
    (tmp_path / name).write_text(json.dumps(regions))
    assert f"{name}: the answer of 10_groups/hand_weights" in str(scan_site(tmp_path))


def test_scan_finds_a_word_that_only_the_search_index_has(tmp_path):
    index = {"terms": {"linalg": 0, "axis": 0}, "titleterms": {}}
    (tmp_path / "searchindex.js").write_text(f"Search.setIndex({json.dumps(index)})")
    assert scan_page(tmp_path, "An axis") == ["searchindex.js: a word of an answer: linalg"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('<div class="cell_output">Your centre is not solved yet</div>', "a notice"),
        (f"<p>{ROOT}</p>", "a machine path"),
        ('<script src="https://example.invalid/a.js"></script>', "a remote resource"),
        ('<a href="absent.html">a</a>', "a broken link"),
        ('<a href="#absent">a</a>', "a broken link"),
        ('<img src="data:," alt="1.png">', "no alternative text"),
        (r"<p>$\lambda$</p>", "an unrendered formula"),
    ],
)
def test_scan_finds_a_fault_of_a_page(tmp_path, body, expected):
    assert {finding.split(": ")[1] for finding in scan_page(tmp_path, body)} == {expected}
