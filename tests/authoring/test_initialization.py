import tomllib

import pytest

from mdalab.authoring.initialization import copy_course, init_course
from mdalab.errors import UserError
from mdalab.files import list_files
from mdalab.grading.course.directory import Course
from mdalab.grading.course.masters import load_available_labs
from tests.authoring.tiny_lab import LAB, write_lab

SETTINGS = """format = 1
timezone = "Europe/Paris"
excused = ["Ada Synthetic"]  # Ada Synthetic is abroad
[labs.01_kl_transform]
due = "2030-10-14 18:00"
late_penalty_per_day = 5
extensions."Ada Synthetic" = 3
handed_in."Ada Synthetic" = "2030-10-15 09:30"
files."a.ipynb" = "Ada Synthetic"
[limits]
cpu_seconds = 60
"""


@pytest.fixture
def course(tmp_path):
    init_course(tmp_path / "course", ["01_kl_transform"])
    return Course(tmp_path / "course")


def test_course_has_only_the_chosen_labs_and_keeps_edits_when_one_is_added(course):
    assert list(load_available_labs(course)) == ["01_kl_transform"]
    master = course.source / "01_kl_transform/01_kl_transform.ipynb"
    master.write_bytes(edited := master.read_bytes().replace(b"photograph", b"picture"))
    seed = course.seed
    init_course(course.root, ["03_wine"])
    init_course(course.root)
    assert list(load_available_labs(course)) == ["01_kl_transform", "03_wine"]
    assert (master.read_bytes(), course.seed) == (edited, seed)


def test_unknown_lab_creates_nothing(tmp_path):
    with pytest.raises(UserError, match=r"no lab wine\. Choose from .*03_wine"):
        init_course(tmp_path / "course", ["wine"])
    assert not (tmp_path / "course").exists()


def test_next_course_has_the_masters_and_settings_a_new_seed_and_no_students(course, tmp_path):
    write_lab(course.source)
    course.settings_file.write_text(SETTINGS)
    (course.root / "nbgrader_config.py").write_text("c.Execute.timeout = 77")
    for path in (course.grades, course.rosters / "a.csv", course.submitted / "Ada/a.ipynb"):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("Ada Synthetic")
    copy_course(course.root, tmp_path / "next")

    new = Course(tmp_path / "next")
    assert new.seed != course.seed
    assert new.nbgrader_config.options.timeout == 77
    assert list(load_available_labs(new)) == ["01_kl_transform", LAB]
    assert list(list_files(new.source)) == list(list_files(course.source))
    assert tomllib.loads(new.settings_file.read_text()) == {
        "format": 1,
        "timezone": "Europe/Paris",
        "labs": {"01_kl_transform": {"late_penalty_per_day": 5}},
        "limits": {"cpu_seconds": 60},
    }
    files = list_files(new.root, ignore=()).values()
    assert not any(b"Ada Synthetic" in path.read_bytes() for path in files)
    with pytest.raises(UserError, match="not empty"):
        copy_course(course.root, new.root)
