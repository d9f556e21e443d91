"""The notebooks as files: what the masters contain, and what the student copies must not."""

import json
import re

import nbformat
import pytest

from mdalab.authoring.release import generate_labs
from mdalab.authoring.start_page import START_LAB, parse_timetable
from mdalab.authoring.synthetic import get_grade_id, read_lab
from mdalab.files import list_files
from mdalab.notebooks.source_analysis import analyze_names
from mdalab.paths import LABS, SOLUTIONS
from mdalab.quizzes.loading import BUNDLED_DIRECTORY, read_quiz_file
from tests.labs.course import LAB_NAMES, PROJECT_NAME, get_cell_role, list_cells, parametrize_labs
from tests.labs.masters import execute_cell, isolate_notebook

MAX_CORE_MINUTES = 180
QUIZ_CALL = re.compile(r'show_quiz\("(\w+)", "(\w+)"\)')
PART_HEADING = re.compile(r"## (\d+)\. .*")


def read_notebooks(directory):
    return {
        path.relative_to(directory): json.loads(path.read_bytes())
        for path in directory.glob("*/*.ipynb")
    }


def read_cells(name):
    return nbformat.read(SOLUTIONS / name / f"{name}.ipynb", as_version=4).cells


def split_sections(name):
    """The cells of a master, by the second-level heading above them. The title's key is ""."""
    heading, sections = "", {}
    for cell in read_cells(name):
        if cell.cell_type == "markdown" and (match := re.search(r"^## .*", cell.source, re.M)):
            assert match.start() == 0, f"{cell.id} spans two sections"
            heading = match[0]
        sections.setdefault(heading, []).append(cell)
    return sections


def list_core_code_cells(name):
    return [
        cell
        for heading, cells in split_sections(name).items()
        for cell in cells
        if cell.cell_type == "code" and not heading.endswith("(optional)")
    ]


def read_timetable(name):
    return parse_timetable(read_cells(name)[0].source)


def test_student_copies_match_the_masters(tmp_path):
    generate_labs(SOLUTIONS, tmp_path)
    assert read_notebooks(tmp_path) == read_notebooks(LABS), "run `mdalab release`"
    glossary = f"{START_LAB}/glossary.md"
    assert (tmp_path / glossary).read_bytes() == (LABS / glossary).read_bytes()


@parametrize_labs
def test_student_copy_contains_no_solution_or_rubric(name):
    text = "\n".join(cell.source for cell in read_lab(name, solved=False).cells)
    assert not any(
        delimiter in text for delimiter in ("BEGIN SOLUTION", "HIDDEN TESTS", "MARK SCHEME")
    )
    assert {cell.source for cell in list_cells(name, "written", solved=False)} == {
        "YOUR ANSWER HERE"
    }


@parametrize_labs
def test_master_contains_every_required_section(name):
    master = read_lab(name, solved=True)
    nbformat.validate(master)
    assert master.metadata.mdalab == {"format": 1, "lab": name}
    assert not any(cell.get("outputs") for cell in master.cells)
    for cell, next_cell in zip(master.cells, master.cells[1:], strict=False):
        assert (get_cell_role(cell) == "answer") == (
            get_grade_id(next_cell) == f"check_{get_grade_id(cell)}"
        )
    written_cells = list_cells(name, "written")
    assert 1 <= len(written_cells) <= 2
    assert all("BEGIN MARK SCHEME" in cell.source for cell in written_cells)
    prose = "\n".join(cell.source for cell in master.cells if cell.cell_type == "markdown")
    for heading in (
        "You will learn to",
        "You need",
        "Minutes",
        "Explore",
        "⚠",
        "Summary",
        "Further reading",
    ):
        assert heading in prose


@parametrize_labs
def test_timetable_agrees_with_the_headings(name):
    parts = filter(None, map(PART_HEADING.fullmatch, split_sections(name)))
    expected = [(int(part[1]), not part[0].endswith("(optional)")) for part in parts]
    assert expected
    assert [(row.part_number, row.is_core) for row in read_timetable(name)] == expected


@pytest.mark.parametrize("name", [name for name in LAB_NAMES if name != PROJECT_NAME])
def test_core_path_fits_in_two_classes(name):
    assert 0 < sum(row.minutes for row in read_timetable(name) if row.is_core) <= MAX_CORE_MINUTES


@parametrize_labs
def test_map_gives_the_minutes_of_the_timetable(name):
    timetable = read_timetable(name)
    core_minutes = sum(row.minutes for row in timetable if row.is_core)
    total_minutes = sum(row.minutes for row in timetable)
    (map_row,) = re.findall(rf"^\|.*\(\.\./{name}/.*", read_cells(START_LAB)[0].source, re.M)
    assert f"| {core_minutes} | {total_minutes} |" in map_row


@parametrize_labs
def test_core_path_reads_no_name_that_only_an_optional_part_defines(name):
    core_cells = list_core_code_cells(name)
    undefined = {
        variable
        for cell in read_cells(name)
        if cell.cell_type == "code" and cell not in core_cells
        for variable in analyze_names(cell.source).bound
    }
    for cell in core_cells:
        names = analyze_names(cell.source)
        # In a handout, `my` has no reference to substitute for a skipped exercise.
        required = names.required | set(re.findall(r"\bmy\.(\w+)", cell.source))
        undefined -= names.bound
        assert not required & undefined, cell.id


@pytest.mark.sweep
@parametrize_labs
def test_core_path_executes_without_the_optional_parts(name):
    cells, namespace = list_core_code_cells(name), {"__name__": "__main__"}
    with isolate_notebook() as stdout:
        for cell in cells:
            execute_cell(cell.source, namespace)
    assert stdout.getvalue().count("✓") == sum(get_cell_role(cell) == "check" for cell in cells)
    assert "not solved yet" not in stdout.getvalue()


@parametrize_labs
def test_each_part_ends_with_a_quiz_that_the_grader_skips(name):
    last_cells = [
        cells[-1] for heading, cells in split_sections(name).items() if PART_HEADING.match(heading)
    ]
    if name == PROJECT_NAME:  # parts 3 and 5 are the student's plan and report
        last_cells = [last_cells[number - 1] for number in (1, 2, 4)]
    for cell in last_cells:
        call = QUIZ_CALL.fullmatch(cell.source)
        assert call, cell.id
        assert cell.id == get_grade_id(cell) == f"quiz_{call[2]}"
        assert cell.metadata.nbgrader.locked and cell.metadata.tags == ["illustration"]


def test_every_quiz_is_shown_by_exactly_one_cell():
    sources = [cell.source for name in (START_LAB, *LAB_NAMES) for cell in read_cells(name)]
    declared = [
        (path.stem, quiz)
        for path in BUNDLED_DIRECTORY.glob("*.toml")
        for quiz in read_quiz_file(path)
    ]
    assert sorted(QUIZ_CALL.findall("\n".join(sources))) == sorted(declared)


@parametrize_labs
def test_supplied_plotting_cells_are_collapsed_under_a_title(name):
    for cell in read_cells(name):
        if cell.cell_type == "code":
            is_collapsed = cell.metadata.get("jupyter", {}).get("source_hidden", False)
            is_locked = cell.metadata.get("nbgrader", {}).get("locked", False)
            # An explorer's cell has a title too, as its alternative text, but stays expanded.
            assert cell.source.startswith("# Figure: ") or not is_collapsed, cell.id
            if is_locked and "plt.subplot" in cell.source:
                assert is_collapsed, cell.id
            assert is_locked or not is_collapsed, cell.id


@pytest.mark.parametrize("name", [START_LAB, *LAB_NAMES])
def test_lab_links_to_the_glossary_and_to_no_absent_file(name):
    prose = "\n".join(cell.source for cell in read_cells(name) if cell.cell_type == "markdown")
    targets = set(re.findall(r"\]\(\.\./([^()#]+)", prose))
    assert f"{START_LAB}/glossary.md" in targets
    assert targets <= list_files(LABS).keys()
