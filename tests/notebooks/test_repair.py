"""Reading, identifying and repairing a submission. No test here executes a notebook."""

import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdalab.authoring.synthetic import read_lab
from mdalab.errors import UserError
from mdalab.notebooks.identification import identify_notebook
from mdalab.notebooks.master import load_masters
from mdalab.notebooks.reading import UnreadableNotebookError, read_notebook
from mdalab.notebooks.repair import repair_notebook
from mdalab.notebooks.source_analysis import analyze_names as analyze_names
from mdalab.notebooks.stripping import normalize_source
from mdalab.paths import SOLUTIONS
from tests.grading.submissions import (
    CENTRE,
    WRITTEN,
    Submission,
    build_code_cell,
    build_test_cell,
    build_text_cell,
    get_cell,
    load_lab_master,
    write_master,
)

MASTERS = load_masters(SOLUTIONS)


def get_sources(notebook):
    return [cell["source"] for cell in notebook["cells"]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b'{"cells": [{"cell_type": "co', "cut off"),
        (b'{\n<<<<<<< HEAD\n"cells": []\n=======\n>>>>>>> main\n}', "git conflict"),
        (b"<!DOCTYPE html>", "web page"),
        (b"%PDF-1.7 \xff\xfe", "PDF"),
        (b"[1, 2]", "no notebook cells"),
        (b'{"a":' * 5000, "damaged"),
        (b" " * 200_000, "over the limit of 0.1 MB"),
        (json.dumps({"cells": [{}] * 5001}).encode(), "limit is 5,000"),
    ],
    ids=range(9),
)
def test_unreadable_file_error_gives_the_cause(data, cause):
    with pytest.raises(UnreadableNotebookError, match=cause):
        read_notebook(data, max_megabytes=0.1)


def test_source_limit_rejects_code_but_not_a_pasted_image():
    assert read_notebook(json.dumps({"cells": [build_text_cell("x" * 4_000_000)]}).encode())
    with pytest.raises(UnreadableNotebookError, match="3,000,000 characters"):
        read_notebook(json.dumps({"cells": [build_code_cell("x" * 80_000)] * 50}).encode())


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_byte_order_mark_is_ignored(encoding):
    saved = json.dumps(Submission().notebook, ensure_ascii=False, indent=1).replace("\n", "\r\n")
    assert read_notebook(saved.encode(encoding)) == Submission().to_notebook()


def test_nbformat_3_is_rejected_and_another_kernel_is_replaced():
    notebook = nbformat.from_dict(Submission().notebook)
    with pytest.raises(UnreadableNotebookError, match="nbformat 3"):
        read_notebook(nbformat.writes(notebook, version=3).encode())
    resaved = Submission().to_notebook()
    resaved["metadata"]["kernelspec"] = {"name": "conda-env-student"}
    repaired = repair_notebook(resaved, load_lab_master())
    assert not repaired.blank
    assert repaired.notebook["metadata"]["kernelspec"]["name"] == "python3"


@pytest.mark.parametrize("master", MASTERS, ids=lambda master: master.lab)
def test_each_student_copy_is_identified_and_blank(master):
    submission = Submission(master)
    submission.cells[:] = read_lab(master.lab, solved=False).cells
    assert [normalize_source(cell.source, master.options) for cell in submission.cells] == [
        cell.normalized_source for cell in master.cells
    ]
    answers = {cell.grade_id for cell in master.cells if cell.is_answer}
    assert (submission.repair_notebook().blank, submission.repair_notebook().notes) == (answers, ())
    assert (
        identify_notebook(
            submission.strip_metadata(ids=True).to_notebook(), MASTERS, "untitled (1).ipynb"
        )
        is master
    )
    assert submission.repair_notebook().blank == answers


def test_unrelated_notebooks_match_no_master():
    start_page = (SOLUTIONS / "00_start_here" / "00_start_here.ipynb").read_bytes()
    other = json.dumps(
        {"cells": [build_code_cell("import numpy as np\nX = 1", grade_id="setup")]}
    ).encode()
    for data in (start_page, other):
        assert identify_notebook(read_notebook(data), MASTERS, "01_kl_transform.ipynb") is None


@pytest.mark.parametrize("ids", [False, True])
def test_stripped_metadata_is_restored(ids):
    assert (
        Submission().strip_metadata(ids).repair_notebook().notebook
        == Submission().repair_notebook().notebook
    )


def test_copies_edits_and_moves_are_undone_and_noted():
    submission = (
        Submission()
        .copy_cell("centre")
        .delete_cell("check_to_kl")
        .set_source("check_covariance", "pass")
    )
    repaired = submission.move_cell("check_from_kl", "setup").repair_notebook()
    assert repaired.notebook == Submission().repair_notebook().notebook
    for number in (4, 5, 7, 8):  # centre, covariance, to_kl and from_kl
        assert sum(f" “Exercise {number} · " in note for note in repaired.notes) == 1


QUESTION = next(cell.source for cell in load_lab_master().cells if cell.id == "written2_question")
NEXT_CELL = next(
    cell
    for cell in load_lab_master().cells[Submission().find_index("why_centre") + 1 :]
    if cell.cell_type == "markdown"
)
WRITTEN_ELSEWHERE = {
    "below": lambda submission: submission.reset_cell("why_centre").add_cells(
        "why_centre", build_text_cell(WRITTEN)
    ),
    "above": lambda submission: submission.reset_cell("why_centre").add_cells(
        "written2_question", build_text_cell(WRITTEN)
    ),
    "replacing the cell": lambda submission: submission.add_cells(
        "why_centre", build_text_cell(WRITTEN)
    ).delete_cell("why_centre"),
    "as comments": lambda submission: submission.reset_cell("why_centre").add_cells(
        "why_centre", f"# {WRITTEN}"
    ),
    "continued": lambda submission: submission.set_source("why_centre", "First,").add_cells(
        "why_centre", build_text_cell(WRITTEN)
    ),
    "in a copy": lambda submission: submission.copy_cell("why_centre").set_source(
        "why_centre", "A first try."
    ),
    "as code": lambda submission: submission.set_source("why_centre", WRITTEN, cell_type="code"),
    "as a string": lambda submission: submission.reset_cell("why_centre").add_cells(
        "why_centre", f'"""{WRITTEN}"""'
    ),
    "printed": lambda submission: submission.reset_cell("why_centre").add_cells(
        "why_centre", f"print({WRITTEN!r})"
    ),
    "assigned": lambda submission: submission.reset_cell("why_centre").add_cells(
        "why_centre", f"a = {WRITTEN!r}"
    ),
    "over the question": lambda submission: submission.reset_cell("why_centre").set_source(
        "written2_question", WRITTEN
    ),
    "inside the question": lambda submission: submission.reset_cell("why_centre").set_source(
        "written2_question", QUESTION.replace("\n", f" {WRITTEN}\n", 1)
    ),
    "in the next text": lambda submission: submission.reset_cell("why_centre").set_source(
        NEXT_CELL.id, f"{WRITTEN}\n\n{NEXT_CELL.source}"
    ),
    "in the question": lambda submission: submission.reset_cell("why_centre").set_source(
        "written2_question", f"{QUESTION}\n\n{WRITTEN}"
    ),
}


@pytest.mark.parametrize("edit", WRITTEN_ELSEWHERE.values(), ids=WRITTEN_ELSEWHERE)
def test_written_answer_is_merged_into_its_cell(edit):
    repaired = edit(Submission()).repair_notebook()
    cell = get_cell(repaired.notebook, "why_centre")
    assert WRITTEN in cell["source"]
    assert (cell["cell_type"], repaired.blank) == ("markdown", set())


def test_deleted_written_answer_needs_review():
    repaired = Submission().delete_cell("why_centre").repair_notebook()
    assert (repaired.blank, repaired.needs_review) == ({"why_centre"}, True)


def test_older_copy_without_an_exercise_needs_review():
    repaired = Submission().delete_cell("to_kl").delete_cell("check_to_kl").repair_notebook()
    assert repaired.needs_review and "older copy" in repaired.notes[-1]


def test_an_import_with_a_fallback_in_a_locked_cell_is_kept():
    fallback = "try:\n    import scipy as sp\nexcept ImportError:\n    sp = None"
    cells = Submission().set_source("setup", fallback).repair_notebook().notebook["cells"]
    assert fallback in [cell["source"] for cell in cells]


def test_reworded_question_is_left_to_manual_grading_as_blank():
    reworded = "An older edition began in another way: " + QUESTION.split(maxsplit=6)[-1]
    repaired = (
        Submission()
        .reset_cell("why_centre")
        .set_source("written2_question", reworded)
        .repair_notebook()
    )
    assert (repaired.blank, repaired.unsure) == ({"why_centre"}, {"why_centre"})


def test_repeated_notes_are_summarised():
    submission = Submission()
    for cell in load_lab_master().tests[:5]:
        submission.delete_cell(cell.grade_id)
    (note,) = submission.repair_notebook().notes
    assert note.endswith("The same goes for 4 more.")


def test_code_in_a_fenced_text_cell_is_an_answer():
    submission = (
        Submission()
        .reset_cell("centre")
        .add_cells("centre", build_text_cell(f"```python\n{CENTRE}\n```"))
    )
    assert get_cell(submission.repair_notebook().notebook, "centre")["source"].strip() == CENTRE


INVALID_VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=5) | st.sampled_from(["centre", "code", "\ud800"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["nbgrader", "grade_id", "image/png"]), inner)
    ),
    max_leaves=4,
)
FIELDS = st.sampled_from(["id", "cell_type", "source", "metadata", "attachments"])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 50), FIELDS, INVALID_VALUES), max_size=9), st.randoms())
def test_corrupted_submission_repairs_to_a_valid_notebook_with_all_tests(corruptions, random):
    submission = Submission()
    for index, field, value in corruptions:
        submission.cells[index][field] = value
    random.shuffle(submission.cells)
    notebook = submission.repair_notebook().notebook
    nbformat.validate(nbformat.from_dict(notebook))
    json.dumps(notebook, ensure_ascii=False).encode()
    tests = [cell.source for cell in load_lab_master().tests]
    assert [source for source in get_sources(notebook) if source in tests] == tests


@pytest.mark.parametrize(
    ("source", "bound", "required"),
    [
        ("fig, ax = plt.subplots()\nax.plot(X)", "fig ax", "plt X"),
        ("X = f(\n X)", "X", "f X"),
        ("n += 1", "n", "n"),
        ("def f(X):\n    Y = X - mean\n    return Y", "f", "mean"),
        ("%time 1\nimport a.b\nfor k in K:\n    s = [v for v in k]", "a k s", "K"),
    ],
)
def test_bound_and_required_names(source, bound, required):
    assert analyze_names(source) == (set(bound.split()), set(required.split()))


def test_invalid_master_is_rejected(tmp_path):
    with pytest.raises(UserError, match="2 cells"):
        write_master(tmp_path, [build_test_cell("t", ""), build_test_cell("t", "")])
    with pytest.raises(UserError, match="no points"):
        write_master(tmp_path, [build_test_cell("t", "", points=None)])
