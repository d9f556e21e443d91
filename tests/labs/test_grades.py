"""Every lab through both graders, as whole commands, on a class of synthetic students."""

import csv
import subprocess
import sys

import nbformat
import pytest
from nbgrader.api import Gradebook

from mdalab.authoring.synthetic import (
    SKIPPED,
    build_synthetic_notebook,
    format_alternative_answers,
    load_exercises,
    read_lab,
)
from mdalab.paths import SOLUTIONS
from tests.labs.course import (
    LAB_NAMES,
    get_cell_role,
    get_points,
    parametrize_labs,
)


def write_submission(directory, student, name, notebook):
    (directory / student / name).mkdir(parents=True)
    nbformat.write(notebook, directory / student / name / f"{name}.ipynb")


def build_solved_notebook(name):
    """The student copy, filled in with the master's answers."""
    notebook = read_lab(name, solved=False)
    for cell, master in zip(notebook.cells, read_lab(name, solved=True).cells, strict=True):
        if get_cell_role(cell) == "answer":
            cell.source = master.source
    return notebook


def build_alternative_notebook(name):
    """Each answer cell holds all the alternative solutions, with their helpers."""
    notebook = read_lab(name, solved=False)
    for cell in notebook.cells:
        if get_cell_role(cell) == "answer":
            cell.source = format_alternative_answers(name)
    return notebook


def get_first_coding_exercise(name):
    """The exercise that later answers are most likely to call."""
    return next(each for each in load_exercises(name).exercises.values() if not each.by_hand)


def run_module(*command, cwd):
    process = subprocess.run(
        [sys.executable, "-m", *command], cwd=cwd, capture_output=True, text=True
    )
    assert process.returncode == 0, process.stdout + process.stderr


def grade_submissions(directory):
    """The automatic and maximum scores that `mdalab grade` assigns to `directory`/in."""
    sandbox_options = [] if sys.platform == "linux" else ["--no-sandbox"]
    run_module("mdalab", "grade", "in", "--course", "course", *sandbox_options, cwd=directory)
    with (directory / "course/grades.csv").open(encoding="utf-8-sig") as file:
        return {
            (row["student"], row["lab"]): (float(row["auto_score"]), float(row["auto_max"]))
            for row in csv.DictReader(file)
        }


def test_mdalab_grade_scores_solved_untouched_and_partly_wrong_notebooks(tmp_path):
    expected = {}
    for name in LAB_NAMES:
        check_points, exercise = get_points(name, "check"), get_first_coding_exercise(name)
        total, lost_points = sum(check_points.values()), check_points[f"check_{exercise.name}"]
        for student, notebook, score in [
            ("solved", build_solved_notebook(name), total),
            ("alternative", build_alternative_notebook(name), total),
            ("untouched", read_lab(name, solved=False), 0),
            (
                "skipped",
                build_synthetic_notebook(name, {exercise.name: SKIPPED}),
                total - lost_points,
            ),
            (
                "wrong",
                build_synthetic_notebook(name, {exercise.name: exercise.mistakes[0].name}),
                total - lost_points,
            ),
        ]:
            write_submission(tmp_path / "in", student, name, notebook)
            expected[student, name] = (score, total)
    assert grade_submissions(tmp_path) == expected


def test_grader_rejects_correct_values_computed_from_a_p_by_p_matrix(tmp_path):
    name = "04_eigenfaces"
    notebook = build_synthetic_notebook(name, {"eigenfaces": "through_the_covariance"})
    write_submission(tmp_path / "in", "square", name, notebook)
    check_points = get_points(name, "check")
    total = sum(check_points.values())
    assert grade_submissions(tmp_path) == {
        ("square", name): (total - check_points["check_eigenfaces"], total)
    }


@pytest.mark.sweep
@parametrize_labs
def test_plain_nbgrader_scores_solved_and_untouched_notebooks(name, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND", raising=False)
    (tmp_path / "source" / name).mkdir(parents=True)
    (tmp_path / "source" / name / f"{name}.ipynb").write_bytes(
        (SOLUTIONS / name / f"{name}.ipynb").read_bytes()
    )
    write_submission(tmp_path / "submitted", "solved", name, build_solved_notebook(name))
    write_submission(tmp_path / "submitted", "untouched", name, read_lab(name, solved=False))
    run_module("nbgrader", "generate_assignment", name, cwd=tmp_path)
    run_module("nbgrader", "autograde", name, "--Execute.shutdown_kernel=immediate", cwd=tmp_path)

    with Gradebook(f"sqlite:///{tmp_path / 'gradebook.db'}") as gradebook:
        scores = [
            gradebook.find_submission(name, student).code_score
            for student in ("solved", "untouched")
        ]
    assert scores == pytest.approx([sum(get_points(name, "check").values()), 0])

    # With every exercise skipped, the rest of the notebook still runs.
    executed = nbformat.read(tmp_path / "autograded/untouched" / name / f"{name}.ipynb", 4)
    errors = [
        (cell.id, output.evalue)
        for cell in executed.cells
        for output in cell.get("outputs", ())
        if output.output_type == "error" and get_cell_role(cell) != "check"
    ]
    assert not errors
