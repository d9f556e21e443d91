"""A blank answer is a final 0 only if the notebook contains nothing that may be that answer."""

import pytest

from tests.grading.submissions import (
    Submission,
    build_answer_cell,
    build_code_cell,
    build_test_cell,
    build_text_cell,
    build_written_cell,
    get_cell,
    write_master,
)

ATTACHMENTS = {"image.png": {"image/png": "AAAA"}}
CHINESE = "因为均值远离原点，所以需要先中心化。"
TITLE = "# Doubling\n\nAnswer every question on this sheet."
DOUBLE = "def double(x):\n    return 2 * x"
ADDED_CONTENT = {
    "one word": build_text_cell("Linearity."),
    "Chinese": build_text_cell(CHINESE),
    "Thai": build_text_cell("เพราะค่าเฉลี่ยอยู่ไกลจากจุดกำเนิด"),
    "formula": build_text_cell("$f(a+b)=f(a)+f(b)$"),
    "raw cell": {**build_text_cell("linear"), "cell_type": "raw"},
    "attachment": {**build_text_cell(""), "attachments": ATTACHMENTS},
    "image link": build_text_cell("![](scan.jpg)"),
    "comment": build_code_cell("# it is linear"),
    "Chinese comment": build_code_cell(f"x = 1  # {CHINESE}"),
    "string": build_code_cell("reason = 'linearity'"),
    "formatted string": build_code_cell("print(f'It is linear, since the ratio is {x}')"),
    "text in a code cell": build_code_cell("Because it is linear."),
    "displayed image": build_code_cell("Image('scan.png')"),
    "cell magic": build_code_cell("%%markdown\nlinear"),
}


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    cells = [
        build_text_cell(TITLE, grade_id="title", locked=True),
        build_answer_cell("double", DOUBLE),
        build_test_cell("test", "assert double(2) == 4"),
        build_text_cell("Explain why doubling is a linear map.", grade_id="question", locked=True),
        build_written_cell("why"),
        build_written_cell("more"),
        build_code_cell("plot()", grade_id="plot", solution=True, grade=True, points=1),
    ]
    return write_master(tmp_path_factory.mktemp("ps1"), cells)


@pytest.fixture
def submission(master):
    return Submission(master).set_source("double", DOUBLE)


@pytest.mark.parametrize("cell", ADDED_CONTENT.values(), ids=ADDED_CONTENT)
def test_added_content_makes_every_blank_ambiguous(submission, cell):
    repaired = submission.add_cells("title", cell).repair_notebook()
    assert repaired.unsure == repaired.blank == {"why", "more", "plot"}
    assert "(cell 2)" in repaired.notes[0]


@pytest.mark.parametrize(
    ("name", "source", "changes"),
    [
        ("title", TITLE.replace("sheet", f"sheet{CHINESE}"), {}),
        ("title", TITLE, {"attachments": ATTACHMENTS}),
        ("double", f"{DOUBLE}\n# {CHINESE}", {}),
        ("double", f"{DOUBLE}\n'It is linear because it distributes.'", {}),
        ("test", "assert double(2) == 4\n# It is linear\n# because it distributes.", {}),
    ],
)
def test_text_inside_another_cell_makes_a_blank_ambiguous(submission, name, source, changes):
    assert "why" in submission.set_source(name, source, **changes).repair_notebook().unsure


def test_text_merged_into_one_answer_may_answer_the_next(submission):
    submission.set_source("why", "First.").add_cells("why", build_text_cell("Second."))
    assert "more" in submission.repair_notebook().unsure


def test_image_pasted_into_the_question_moves_to_the_answer(submission, master):
    source = f"{master.cells[3].source}\n![](attachment:image.png)"
    repaired = submission.set_source("question", source, attachments=ATTACHMENTS).repair_notebook()
    assert get_cell(repaired.notebook, master.cells[4].id)["attachments"] == ATTACHMENTS


def test_ordinary_code_leaves_a_written_blank_final(submission):
    submission.set_source("double", 'def double(x):\n    """Return the argument times two."""\n')
    submission.set_source("why", "Since it distributes over sums.")
    assert submission.repair_notebook().unsure == set()
    submission.add_cells("title", "hint('double')", "double(3)", "# y = double(1)")
    assert submission.repair_notebook().unsure == {"plot"}


def test_uncertain_code_answers_get_a_warning(submission, master):
    def get_warnings(edited):
        warnings = edited.repair_notebook().warnings
        return " ".join(message for grade_id, message in warnings if grade_id == "double")

    assert get_warnings(submission) == ""
    assert get_warnings(submission.copy_cell("double", source=f"{DOUBLE}  # again")) == ""
    assert "different versions" in get_warnings(submission.copy_cell("double", source="x = 1"))
    misnamed = Submission(master).add_cells("double", "def twice(x): return 2 * x")
    assert "a cell beside it" in get_warnings(misnamed)
    same_ids = Submission(master)
    for cell in same_ids.cells:
        cell["source"] = "Text of an unrelated assignment"
    assert "another lab" in get_warnings(same_ids)
