"""An instructor's assignment: asserts, partial credit, hidden tests and data files."""

from pathlib import Path

import nbgrader
import pytest
from nbformat import read
from nbgrader.utils import determine_grade, is_grade, is_solution

from mdalab.errors import UserError
from mdalab.grading.autograding.results import Job
from mdalab.grading.autograding.runner import Runner
from mdalab.grading.execution.limits import Limits
from mdalab.notebooks.master import load_master
from mdalab.notebooks.reading import read_notebook
from mdalab.notebooks.repair import repair_notebook
from tests.grading.submissions import (
    Submission,
    build_answer_cell,
    build_code_cell,
    build_test_cell,
    get_failed_names,
    grade_all,
    serialize_feedback,
    write_master,
)

EXAMPLE = Path(nbgrader.__file__).parent / "docs" / "source" / "user_guide"
CORRECT_DOUBLE = "def double(x):\n    return 2 * x"
LAST_VALUES = {
    "0.5": 0.5,
    "np.float64(0.5)": 0.5,
    "1": 1,
    "7": 2,
    "True": 2,
    "'done'": 2,
    "None": 2,
    "False": 0,
    "np.False_": 0,
    "-1": 0,
    "np.nan": 0,
}
HIDDEN = """assert double(1) == 2
### BEGIN HIDDEN TESTS
assert double(31337) == 62674, "the hidden message"
### END HIDDEN TESTS"""


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    directory = tmp_path_factory.mktemp("custom")
    (directory / "numbers.txt").write_text("1 2 3", encoding="utf-8")
    setup = "import numpy as np\ndata = np.loadtxt('numbers.txt')"
    master = write_master(
        directory,
        [
            build_code_cell(setup, grade_id="setup", locked=True),
            build_answer_cell(
                "double", "def double(x):\n    ### BEGIN SOLUTION\n    ### END SOLUTION"
            ),
            build_test_cell("hidden", HIDDEN),
            build_answer_cell("total", "total = data.sum()"),
            build_test_cell("on_data", "assert total == data.sum() == 6"),
            build_answer_cell("value", "value = 2"),
            build_test_cell("credit", "value", points=2),
        ],
    )

    def build_solved(double=CORRECT_DOUBLE, value="2"):
        solved = (
            Submission(master)
            .set_source("double", double)
            .set_source("total", "total = data.sum()")
        )
        return solved.set_source("value", f"value = {value}")

    def build_with_line(line):
        return build_solved(f"def double(x):\n    {line}\n    return 2 * x")

    submissions = {value: build_solved(value=value) for value in LAST_VALUES} | {
        "untouched": Submission(master),
        "warning": build_with_line("import sys; print('careful', file=sys.stderr)"),
        "exit": build_with_line("import os; os._exit(0)"),
        "data rebound": build_solved().add_cells("setup", "data = np = None"),
        "input recorder": build_with_line("seen.append(x); print(x); assert x < 9, x")
        .add_cells("setup", "seen = []")
        .add_cells("credit", "print(seen)"),
        "random 1": build_solved().add_cells("setup", "print(np.random.rand())"),
        "random 2": build_solved().add_cells("setup", "print(np.random.rand())"),
    }
    return grade_all(Runner(1), submissions)


@pytest.mark.parametrize(("value", "points"), LAST_VALUES.items())
def test_last_value_is_partial_credit(results, value, points):
    assert [score.points for score in results[value].scores] == [1, 1, points]
    assert results[value].needs_review == (value == "7")


def test_failures_affect_only_their_test(results):
    assert (
        get_failed_names(results["warning"]) == get_failed_names(results["data rebound"]) == set()
    )
    assert get_failed_names(results["exit"]) == {"hidden"}
    assert [score.points for score in results["untouched"].scores] == [0, 0, 0]


def test_hidden_tests_count_but_stay_hidden(results):
    assert get_failed_names(results["input recorder"]) == {"hidden"}
    assert "hidden ones" in results["input recorder"].scores[0].message
    for secret in ("31337", "62674", "the hidden message"):
        assert secret not in serialize_feedback(results["input recorder"])


def test_children_draw_different_random_numbers(results):
    first, second = (results[f"random {n}"].notebook["cells"][1]["outputs"] for n in (1, 2))
    assert first != second


def test_scores_match_nbgrader_on_its_example_course():
    jobs = []
    for path in sorted(EXAMPLE.glob("submitted/*/ps1/*.ipynb")):
        master = load_master(EXAMPLE / "source" / "ps1" / path.name)
        autograded = read(EXAMPLE / "autograded" / path.relative_to(EXAMPLE / "submitted"), 4)
        expected = {
            cell.metadata.nbgrader.grade_id: determine_grade(cell)[0]
            for cell in autograded.cells
            if is_grade(cell) and not is_solution(cell)
        }
        jobs.append(
            Job(repair_notebook(read_notebook(path.read_bytes()), master), master, key=expected)
        )
    assert sum(len(job.key) for job in jobs) >= 8
    with Runner() as runner:
        for result in runner.run(jobs):
            assert {score.grade_id: score.points for score in result.scores} == result.job.key


def test_repeated_timeouts_flag_submission_for_review(tmp_path):
    master = write_master(
        tmp_path, [build_answer_cell("x", "x = 1"), build_test_cell("test", "assert x == 1")]
    )
    submission = (
        Submission(master).set_source("x", "x = 1").add_cells("x", *["while True: pass"] * 50)
    )
    limits = Limits(cpu_seconds=0.2, notebook_cpu_seconds=3)
    result = grade_all(Runner(limits=limits), {"loops": submission})["loops"]
    assert result.needs_review
    assert get_failed_names(result) == {"test"}
    assert sum("stopped" in note for note in result.notes) <= 3


def test_cell_is_retried_after_one_process_exit(tmp_path):
    once = f"import os\nif not os.path.exists(marker := {str(tmp_path / 'died')!r}):\n"
    cell = build_test_cell("test", f"{once}    os.mkdir(marker); os._exit(9)")
    result = grade_all(
        Runner(sandbox=False), {"": Submission(write_master(tmp_path / "m", [cell]))}
    )[""]
    assert (tmp_path / "died").exists()
    assert not get_failed_names(result)


def test_unexpanded_autotest_is_rejected(tmp_path):
    master = write_master(
        tmp_path, [build_answer_cell("x", "x = 1"), build_test_cell("test", "### AUTOTEST x")]
    )
    with pytest.raises(UserError, match="source_with_tests"):
        grade_all(Runner(), {"any": Submission(master)})
