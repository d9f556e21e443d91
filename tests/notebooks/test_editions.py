"""The text of an earlier edition is not taken for a student's writing."""

import re
from pathlib import Path

import pytest

from mdalab.notebooks.editions import add_digests, is_unedited
from mdalab.notebooks.master import load_master
from mdalab.notebooks.reading import read_notebook
from mdalab.notebooks.repair import build_released_notebook, repair_notebook
from mdalab.paths import SOLUTIONS
from tests.grading.submissions import build_code_cell, get_cell, load_lab_master, write_master
from tests.grading.synthetic_course import build_cell, build_master_cells, serialize_notebook

FIXTURE = Path(__file__).parents[1] / "fixtures" / "started_01_kl_transform.json"
SENTENCE = "This sentence was only in the first edition."
ANSWER = "It is linear,\nso that it must double."


def test_cell_of_the_last_edition_without_digests_is_recognised():
    cell = {"id": "check_mfa_axes", "source": 'check("mfa_axes", mfa_axes)'}
    assert is_unedited(cell)
    assert not is_unedited(cell | {"source": cell["source"] + "  # edited"})


def test_blank_answers_of_a_0_1_0_notebook_need_no_grader():
    master = load_master(SOLUTIONS / "01_kl_transform/01_kl_transform.ipynb")
    written_ids = {cell.id for cell in master.cells if cell.is_manual}
    notebook = read_notebook(FIXTURE.read_bytes())
    for cell in notebook["cells"]:
        if cell["id"] in written_ids:
            cell["source"] = "YOUR ANSWER HERE"
        if cell["id"] == "chain_limits":  # its comments are the student's text
            cell["source"] = re.sub("#.*", "", cell["source"])
    repaired = repair_notebook(notebook, master)
    assert (repaired.blank, repaired.unsure) == (written_ids, set())


@pytest.mark.parametrize("student_text", ["", " It is linear, so that it must double."])
def test_only_the_students_text_can_answer_a_reworded_question(tmp_path, student_text):
    def load_cells(cells):
        (tmp_path / "quiz.ipynb").write_bytes(serialize_notebook(cells))
        return load_master(tmp_path / "quiz.ipynb")

    cells = build_master_cells()
    cells[4]["source"] += f" {SENTENCE}"
    cells.append(build_cell("withdrawn", SENTENCE, "markdown"))
    notebook = add_digests(build_released_notebook(load_cells(cells)))
    notebook["cells"][4]["source"] += student_text
    repaired = repair_notebook(notebook, load_cells(build_master_cells()))
    expected = set() if student_text else {"why", "more"}
    assert repaired.blank - repaired.unsure - {"double"} == expected


@pytest.mark.parametrize("answer_id", ["trusting_the_axes", "why_centre"])
@pytest.mark.parametrize("offset", [-1, 1])
def test_answer_in_a_neighbouring_text_of_a_0_1_0_notebook_is_recovered(answer_id, offset):
    notebook = read_notebook(FIXTURE.read_bytes())
    cells = notebook["cells"]
    index = [cell["id"] for cell in cells].index(answer_id)
    cells[index]["source"] = "YOUR ANSWER HERE"
    neighbour = cells[index + offset]
    neighbour["source"] = "\n\n".join([ANSWER, neighbour["source"]][::offset])
    repaired = repair_notebook(notebook, load_lab_master())
    assert get_cell(repaired.notebook, answer_id)["source"] == ANSWER


@pytest.fixture
def editions(tmp_path):
    """A copy of a first edition, and a master that splits its last text and renames a variable."""

    def load_cells(*cells):
        return write_master(tmp_path, [*build_master_cells()[:-1], *cells])

    first_half = "That was the first part of this lab."
    first = load_cells(
        build_cell("next", f"{first_half}\n\n{SENTENCE}", "markdown"),
        build_cell("scratch", "print(old_name)"),
    )
    notebook = add_digests(build_released_notebook(first))
    master = load_cells(
        build_code_cell('show_quiz("quiz", "why")', grade_id="quiz_why", locked=True),
        build_cell("next", first_half, "markdown"),
        build_cell("second_half", SENTENCE, "markdown"),
        build_cell("scratch", "print(new_name)"),
    )
    return notebook, master


def test_unedited_cells_of_an_earlier_edition_are_replaced_without_a_note(editions):
    repaired = repair_notebook(*editions)
    assert repaired.notebook == build_released_notebook(editions[1])
    assert (repaired.notes, repaired.unsure) == ((), set())


def test_answer_above_a_split_text_excludes_its_second_half(editions):
    cell = get_cell(editions[0], "next")
    cell["source"] = f"{ANSWER} {cell['source']}"
    assert get_cell(repair_notebook(*editions).notebook, "why")["source"] == ANSWER


def test_edit_inside_a_split_text_is_left_to_the_grader(editions):
    cell = get_cell(editions[0], "next")
    cell["source"] = cell["source"].replace("only", "*only*")
    repaired = repair_notebook(*editions)
    assert "why" in repaired.blank & repaired.unsure
