import re

import pytest

from mdalab.authoring.start_page import START_LAB, remove_broken_links, tailor_start_page
from mdalab.notebooks.master import load_masters, load_notebooks
from mdalab.paths import SOLUTIONS
from tests.authoring.tiny_lab import LAB, build_cells, write_lab

GLOSSARY = f"{START_LAB}/glossary.md"


def tailor_text(labs):
    cells = load_notebooks(SOLUTIONS / START_LAB)[0].cells
    sources = (cell.source for cell in cells if cell.cell_type == "markdown")
    paths = [GLOSSARY, *(f"{lab}/{master.path.name}" for lab, master in labs.items())]
    return "\n".join(remove_broken_links(tailor_start_page(text, labs), paths) for text in sources)


def test_map_has_exactly_the_labs_of_the_course(tmp_path):
    directories = [SOLUTIONS / "01_kl_transform", SOLUTIONS / "04_eigenfaces", write_lab(tmp_path)]
    labs = {path.name: load_notebooks(path)[0] for path in directories}
    text = tailor_text(labs)
    assert set(re.findall(r"\]\(\.\./(\w+)/", text)) == {START_LAB, *labs}
    # 04 needs 03, 03 needs 02, 02 needs 01
    assert re.search(r"Whose face is this, if anyone's\? \| \d+ \| \d+ \| 01 \|", text)
    assert f"| [20 · Spread](../{LAB}/{LAB}.ipynb) | How wide is a column? |  |  |  |" in text
    assert "forks" not in text and '"fisher"' not in text
    assert '"energy"' in text and "Every lab writes" in text


def test_complete_course_keeps_its_prose():
    text = tailor_text({master.lab: master for master in load_masters(SOLUTIONS)})
    assert "forks" in text and '"fisher"' in text and "not in this course" not in text


def test_link_to_an_absent_lab_becomes_text():
    source = "[lab 02](../02/02.ipynb), [lab 01](../01/01.ipynb)"
    expected = "lab 02 (not in this course), [lab 01](../01/01.ipynb)"
    assert remove_broken_links(source, ["01/01.ipynb"]) == expected


def test_link_to_an_absent_glossary_becomes_text():
    source = f"[glossary](../{GLOSSARY}#terms)"
    assert remove_broken_links(source, [GLOSSARY]) == source
    assert remove_broken_links(source, ["01/01.ipynb"]) == "glossary (not in this course)"


@pytest.mark.parametrize(("old_minutes", "minutes"), [("", ""), (" 5 | 5 |", " 20 | 55 |")])
def test_map_takes_minutes_from_the_timetable_if_it_has_their_columns(
    tmp_path, old_minutes, minutes
):
    cells = build_cells()
    next(iter(cells.values()))["source"] += "\n\n| 1 | A | 20 | Yes |\n| 2 | B | 35 | no |"
    labs = {LAB: load_notebooks(write_lab(tmp_path, cells))[0]}
    row = f"| [20 · Spread](../{LAB}/{LAB}.ipynb) | Why? |{{}} 01 |"
    assert tailor_start_page(row.format(old_minutes), labs) == row.format(minutes)
