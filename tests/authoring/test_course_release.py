"""A course with an instructor's lab, from its release to its grades."""

import csv
import json
import shutil
import zipfile

import pytest

from mdalab import paths
from mdalab.authoring.course_release import release_course
from mdalab.authoring.initialization import init_course
from mdalab.errors import UserError
from mdalab.files import list_files
from mdalab.grading.course.directory import Course
from mdalab.grading.pipeline import grade_course
from mdalab.notebooks.master import load_notebooks
from mdalab.notebooks.options import NbgraderOptions
from tests.authoring.tiny_lab import LAB, MODULE, SECRET, build_cells, write_lab

NOTEBOOK = f"{LAB}/{LAB}.ipynb"
GLOSSARY = "00_start_here/glossary.md"
MODULE_COPIES = ["spread.py~", "old/spread-Copy1.py", ".ipynb_checkpoints/spread-checkpoint.py"]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Released with custom delimiters, and with copies of the module beside the master."""
    course = Course(tmp_path_factory.mktemp("release") / "course")
    cells = build_cells()
    for cell in cells.values():
        cell["source"] = cell["source"].replace("BEGIN SOLUTION", "ANSWER STARTS")
    directory = write_lab(course.source, cells)
    config = 'c.ClearSolutions.begin_solution_delimeter = "ANSWER STARTS"'
    (course.root / "nbgrader_config.py").write_text(config)
    for name in MODULE_COPIES:
        (directory / name).parent.mkdir(exist_ok=True)
        (directory / name).write_text(MODULE)
    (directory / "data.csv").write_text("1,2\n")
    init_course(course.root)
    release_course(course.root, course.root.parent / "labs.zip")
    return course


def test_release_and_handout_have_exactly_the_course_and_no_answer(course):
    expected = ["00_start_here/00_start_here.ipynb", GLOSSARY, NOTEBOOK, f"{LAB}/data.csv"]
    released = list_files(course.release, ignore=())
    assert list(released) == expected
    assert not any(SECRET.encode() in path.read_bytes() for path in released.values())
    with zipfile.ZipFile(course.root.parent / "labs.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    labs = {name.partition("/labs/")[2]: data for name, data in files.items() if "/labs/" in name}
    assert sorted(labs) == expected
    assert NOTEBOOK.encode() in labs[expected[0]] and b"03_wine" not in labs[expected[0]]
    assert not any(SECRET.encode() in data for data in files.values())


@pytest.mark.parametrize("deleted", ["00_start_here", GLOSSARY])
def test_glossary_is_linked_only_if_it_is_released(tmp_path, deleted):
    course = Course(tmp_path)
    cells = build_cells()
    next(iter(cells.values()))["source"] += f"\n\nSee the [glossary](../{GLOSSARY})."
    write_lab(course.source, cells)
    init_course(course.root)
    (course.source / deleted).move(tmp_path / "deleted")
    release_course(course.root)
    is_released = deleted != GLOSSARY  # a course without a start page gets the stock one
    assert (course.release / GLOSSARY).exists() == is_released
    assert (GLOSSARY in (course.release / NOTEBOOK).read_text(encoding="utf-8")) == is_released


def test_a_file_added_to_the_release_directory_is_archived(course):
    (course.release / LAB / "notes.txt").write_text("added by the instructor")
    release_course(course.root)
    assert not (course.release / LAB / "notes.txt").exists()
    (archived,) = course.earlier_releases.glob(f"*/{LAB}/notes.txt")
    assert archived.read_text() == "added by the instructor"


def test_module_is_not_among_the_files_of_a_master_whatever_is_ignored(course):
    (master,) = load_notebooks(course.source / LAB, NbgraderOptions(ignore=()))
    assert list(master.files) == ["data.csv"]


def test_grading_diagnoses_hides_the_module_and_reruns_after_it_is_edited(course, tmp_path):
    notebook = json.loads((course.release / NOTEBOOK).read_bytes())
    cells = {cell["id"]: cell for cell in notebook["cells"]}
    cells["ranges"]["source"] = "def ranges(X):\n    return X.max(axis=0)"
    listing = "import os\nprint('files:', *sorted(os.listdir()), 'end')"
    cells["widest"]["source"] = f"def widest(X):\n    return max(ranges(X))\n{listing}"
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / f"{LAB}.ipynb").write_text(json.dumps(notebook))

    def grade_submission():
        grade_course(tmp_path, course.root)
        with course.grades.open(encoding="utf-8-sig") as file:
            (row,) = csv.DictReader(file)
        return row["total"], (course.feedback / "ada" / LAB / f"{LAB}.html").read_text("utf-8")

    total, feedback = grade_submission()
    assert total == "1" and "That is the maximum." in feedback
    assert f"files: {LAB}.ipynb data.csv end" in feedback and "ptp" not in feedback
    (course.source / LAB / "spread.py").write_text(MODULE.replace(SECRET, "X.max(axis=0)"))
    assert grade_submission()[0] == "3"


def test_upgrade_changes_a_released_master_only_on_request(tmp_path, monkeypatch):
    stock, course = tmp_path / "solutions", Course(tmp_path / "course")
    shutil.copytree(paths.SOLUTIONS / "00_start_here", stock / "00_start_here")
    write_lab(stock)
    monkeypatch.setattr(paths, "SOLUTIONS", stock)
    init_course(course.root)
    release_course(course.root)
    (stock / NOTEBOOK).write_bytes((stock / NOTEBOOK).read_bytes().replace(b"For each", b"Newer"))
    shutil.copytree(course.release / LAB, tmp_path / "download/ada")
    grade_course(tmp_path / "download", course.root)
    assert b"Newer" not in (course.source / NOTEBOOK).read_bytes()
    grade_course(None, course.root, regrade=True)
    assert b"Newer" in (course.source / NOTEBOOK).read_bytes()


def test_invalid_course_releases_nothing(tmp_path):
    cells = build_cells()
    del cells["check_widest"]
    write_lab(tmp_path / "source", cells)
    with pytest.raises(UserError, match=r"cell 6 \(ex2\)"):
        release_course(tmp_path, tmp_path / "labs.zip")
    assert not (tmp_path / "release").exists() and not (tmp_path / "labs.zip").exists()


def test_directory_without_masters_is_rejected(tmp_path):
    with pytest.raises(UserError, match="mdalab init"):
        release_course(tmp_path / "typo")
    assert not (tmp_path / "typo").exists()
