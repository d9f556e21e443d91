"""Identification never chooses between labs that the notebook's content does not distinguish."""

import pytest

from mdalab.notebooks.identification import find_matching_masters, identify_notebook
from tests.grading.submissions import Submission, build_test_cell, build_text_cell, write_master

BOILERPLATE = "\n".join(f"Rule {number} of this course applies." for number in range(20))


@pytest.fixture
def create_master(tmp_path):
    def create(name, *topics):
        cells = [build_test_cell(topic, f"assert is_correct({topic})") for topic in topics]
        return write_master(tmp_path / name, [build_text_cell(BOILERPLATE), *cells], name=name)

    return create


def test_shared_boilerplate_does_not_make_a_notebook_ambiguous(create_master):
    masters = [
        create_master("ps1", "mean"),
        create_master("ps2", "median"),
        create_master("ps3", "mean", "mode"),
    ]
    for master in masters:
        notebook = Submission(master).to_notebook()
        assert find_matching_masters(notebook, masters, "ps1.ipynb") == [master]


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [("work.ipynb", ["ps1", "ps10"]), ("PS10 (1).ipynb", ["ps10"]), ("a_ps1-1.ipynb", ["ps1"])],
)
def test_identical_masters_are_distinguished_only_by_file_name(create_master, file_name, expected):
    masters = [create_master("ps1", "mean"), create_master("ps10", "mean")]
    matches = find_matching_masters(Submission(masters[0]).to_notebook(), masters, file_name)
    assert [master.name for master in matches] == expected


def test_notebook_with_both_labs_or_only_boilerplate_is_ambiguous(create_master):
    masters = [create_master("ps1", "mean"), create_master("ps2", "median")]
    combined = Submission(masters[0])
    combined.cells += Submission(masters[1]).cells
    assert len(find_matching_masters(combined.to_notebook(), masters, "ps1.ipynb")) == 2
    boilerplate = Submission(masters[0]).delete_cell("mean")
    assert len(find_matching_masters(boilerplate.to_notebook(), masters)) == 2
    assert identify_notebook(boilerplate.to_notebook(), masters) is None
