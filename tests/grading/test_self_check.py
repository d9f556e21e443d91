import json
import os
import re

import pytest

from mdalab.errors import UserError
from mdalab.grading import self_check
from mdalab.grading.self_check import check_work
from mdalab.notebooks.master import load_masters
from mdalab.notebooks.titles import list_titles
from mdalab.paths import LABS
from mdalab.workspace import start_workspace
from tests.grading.submissions import CENTRE, LAB, WRONG_CENTRE, Submission


def save_submission(submission, path):
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(submission.notebook), encoding="utf-8")
    return path


def test_untouched_work_directory_starts_no_process(tmp_path, capsys, monkeypatch):
    start_workspace(tmp_path, open_browser=False)
    save_submission(Submission(), tmp_path / LAB / ".ipynb_checkpoints" / f"{LAB}-checkpoint.ipynb")
    monkeypatch.delattr(self_check, "Runner")
    assert not check_work(tmp_path)
    printed = capsys.readouterr().out
    assert f"{LAB}.ipynb and answer “Exercise 1 · Mean and covariance”" in printed
    assert "00_start_here" not in printed
    assert "checkpoint" not in printed
    assert "Warning" not in printed


def test_correct_notebook_passes_with_its_helper_module(tmp_path, capsys):
    (tmp_path / "helpers.py").write_text("def means(X): return X.mean(axis=0)", encoding="utf-8")
    submission = Submission().set_source(
        "centre", "import helpers\ndef centre(X): return X - helpers.means(X)"
    )
    assert check_work(
        save_submission(submission.reset_cell("why_centre"), tmp_path / "renamed.ipynb")
    )
    printed = capsys.readouterr().out
    assert "Every auto-graded exercise is right" in printed
    assert "Still blank in 01_kl_transform: Written answer 2 · What went wrong?\n" in printed


def test_note_names_an_answer_by_its_heading(tmp_path, capsys):
    submission = Submission().reset_cell("trusting_the_axes")
    submission.set_source("hand_Y", "# I subtracted the mean from each point\nhand_Y = ...")
    check_work(save_submission(submission, tmp_path / "lab.ipynb"))
    printed = capsys.readouterr().out
    assert "Note: The answer “Written answer 1 · " in printed
    assert "trusting_the_axes" not in printed


def test_without_fork_a_crash_costs_one_exercise(tmp_path, capsys, monkeypatch):
    monkeypatch.delattr(os, "fork", raising=False)
    submission = Submission().set_source("centre", WRONG_CENTRE)
    submission.set_source("to_kl", "def to_kl(*arguments):\n    import os; os._exit(1)")
    assert not check_work(save_submission(submission, tmp_path / "lab.ipynb"))
    printed = capsys.readouterr().out
    wrong = re.findall(r"^  WRONG  (.+?) +0 / 2$", printed, re.MULTILINE)
    assert wrong == ["Exercise 4 · Centre a data matrix", "Exercise 7 · Into KL space"]
    assert "You subtracted one mean" in printed
    assert "and correct “Exercise 4 · Centre a data matrix”" in printed


def test_invalid_path_is_rejected_with_the_cause(tmp_path):
    with pytest.raises(UserError, match="There is no"):
        check_work(tmp_path / "absent")
    with pytest.raises(UserError, match="no lab of this course"):
        check_work(tmp_path)
    (tmp_path / "lab.ipynb").touch()
    with pytest.raises(UserError, match="empty"):
        check_work(tmp_path / "lab.ipynb")
    assert not check_work(tmp_path)


def test_start_page_is_reported_as_ungraded(tmp_path, capsys):
    start_workspace(tmp_path, open_browser=False)
    for path in ("00_start_here", "00_start_here/00_start_here.ipynb"):
        assert check_work(tmp_path / path)
        printed = capsys.readouterr().out
        assert "is not graded" in printed and "mdalab start" not in printed


def test_local_files_get_a_warning(tmp_path, capsys):
    outside = tmp_path / "private.csv"
    directory = tmp_path / "work"
    directory.mkdir()
    for path in (outside, directory / "weights.csv", directory / "unused.csv"):
        path.write_text("1", encoding="utf-8")
    source = f"np.loadtxt('weights.csv'); np.loadtxt({str(outside)!r})\n{CENTRE}"
    submission = Submission().set_source("centre", source)
    assert check_work(save_submission(submission, directory / "lab.ipynb"))
    printed = capsys.readouterr().out
    assert "lab.ipynb needs weights.csv.\nSubmit" in printed
    assert f"needs {outside.as_posix()}, outside its directory" in printed
    assert "unused.csv" not in printed


def test_notebook_that_combines_two_labs_is_reported(tmp_path, capsys):
    submission = Submission()
    submission.cells += json.loads((LABS / "02_pca_svd" / "02_pca_svd.ipynb").read_bytes())["cells"]
    assert not check_work(save_submission(submission, tmp_path / "all.ipynb"))
    assert "Keep each lab in a separate notebook" in capsys.readouterr().out


def test_every_graded_cell_is_titled_by_its_own_heading():
    for master in load_masters(LABS, released=True):
        graded_cells = [cell for cell in master.cells if cell.is_test or cell.is_manual]
        titles = [list_titles(master)[cell.grade_id] for cell in graded_cells]
        assert len(set(titles)) == len(titles)
        for title in titles:
            assert re.fullmatch(r"(Exercise|Written answer|Question)( \d+)? · [^$`]+", title), (
                master.lab
            )
            assert not re.search(r"\d points?\)", title)
