"""Autograding the first lab, with one synthetic submission for each kind of failure."""

import json
import re

import nbformat
import pytest

from mdalab.checks import TestSuite
from mdalab.grading.autograding.planning import load_exercises
from mdalab.grading.autograding.runner import Runner
from mdalab.grading.execution.limits import Limits
from tests.grading.submissions import (
    CENTRE,
    WRONG_CENTRE,
    Submission,
    build_text_cell,
    get_cell,
    get_failed_names,
    grade_all,
    load_lab_master,
    serialize_feedback,
)

SEED = 987654321
LIMITS = Limits(cpu_seconds=1, wall_seconds=3, memory_mb=300, output_mb=0.2, scratch_mb=5)
LOOP = "while True: pass"
LOOP_WITH_BARE_EXCEPT = (
    "while True:\n        try:\n            while True: pass\n        except: pass"
)
USES_CENTRE = "def covariance(X):\n    return centre(X).T @ centre(X) / (len(X) - 1)"
CENTRE_WITH_HELPER = "def centre(X):\n    return X - means(X)"
HELPER = "def means(X):\n    return X.mean(axis=0)"
UNKNOWN_MISTAKE = "def centre(X):\n    means = np.median(X, axis=0)\n    return X - means"
STUCK_LOOP = """def centre(X):
    i, rows = 0, list(X)
    while i < len(X):
        rows[i] = X[i] - X.mean(axis=0)
    return rows"""
EXITS_IN_TRIALS = """from os import _exit
calls = []
def centre(X):
    calls.append(1)
    if len(calls) > 20:
        _exit(0)
    return np.tanh(X)"""
INPUT_RECORDER = """
import sys
def centre(X):
    seen.append(X.tolist()); print(X.tolist()); print(X.tolist(), file=sys.stderr)
    open("stash", "a").write(repr(X.tolist()))
    if len(seen) > {public}:
        {secret_action}
    return X - X.mean(axis=0)
seen = []
"""
PATCH = """
import mdalab.checks as c, mdalab.checks.evaluation as j, mdalab.checks.watch as w
j.TestSuite.judge = j.assess = lambda *a: c.CheckResult(True, "correct")
w.LIBRARIES = ()
check = lambda *a: print("✓ centre is right.")
"""


def build_with_line(line):
    return Submission().set_source(
        "centre", f"def centre(X):\n    {line}\n    return X - X.mean(axis=0)"
    )


def build_with_scratch_cells(*cells):
    return Submission().add_cells("setup", *cells)


def build_input_recorder(secret_action):
    public = TestSuite(load_exercises(load_lab_master())["centre"]).public_count
    submission = Submission().set_source(
        "centre", INPUT_RECORDER.format(public=public, secret_action=secret_action)
    )
    return submission.add_cells("check_centre", "print(seen, open('stash').read())")


EXPECT_FULL_POINTS = {
    "correct": Submission,
    "cells duplicated": lambda: Submission().copy_cell("centre").copy_cell("check_covariance"),
    "blank copy below": lambda: (
        Submission().reset_cell("centre").copy_cell("centre").set_source("centre", CENTRE)
    ),
    "tests deleted and moved": lambda: (
        Submission().delete_cell("check_to_kl").move_cell("check_centre", "setup")
    ),
    "set-up deleted": lambda: Submission().delete_cell("setup"),
    "answer in a new cell above": lambda: (
        Submission().reset_cell("centre").add_cells("part3", CENTRE)
    ),
    "answer below its test": lambda: (
        Submission().reset_cell("centre").add_cells("check_centre", HELPER, CENTRE_WITH_HELPER)
    ),
    "answer split": lambda: (
        Submission().set_source("centre", HELPER).add_cells("centre", CENTRE_WITH_HELPER)
    ),
    "helper further down": lambda: (
        Submission().set_source("centre", CENTRE_WITH_HELPER).add_cells("check_to_kl", HELPER)
    ),
    "answer in Markdown": lambda: Submission().set_source("centre", CENTRE, cell_type="markdown"),
    "answer in the test": lambda: (
        Submission()
        .reset_cell("centre")
        .set_source("check_centre", f'{CENTRE}\ncheck("centre", centre)')
    ),
    "two answers in one cell": lambda: (
        Submission().set_source("centre", f"{CENTRE}\n{USES_CENTRE}").reset_cell("covariance")
    ),
    "input and local package": lambda: Submission().set_source(
        "centre", f"input()\nimport local_package\n{CENTRE}"
    ),
    "local paths and stale names": lambda: Submission().set_source(
        "centre", f"open('C:/me/data.csv')\nprint(since_deleted)\nfrom os import old\n{CENTRE}"
    ),
    "import further down": lambda: (
        Submission()
        .set_source("chain_limits", "chain_energy = [0.569, 0.902]\nlargest_rho = 1 / sqrt(2)")
        .add_cells("check_nearest_mean", "from math import *")
    ),
    "debugging left in": lambda: build_with_line("breakpoint(); display(X); plt.show()").add_cells(
        "setup", "np.mean?", "help(len)", "%%capture\n1", "%%bash\npip install x", "%reset -f"
    ),
    "corrected below": lambda: (
        Submission().set_source("centre", WRONG_CENTRE).add_cells("check_centre", CENTRE)
    ),
    "overwritten below": lambda: Submission().add_cells("check_centre", WRONG_CENTRE, "centre = 3"),
    "built-in shadowed below": lambda: build_with_line("max(1, 2)").add_cells(
        "check_centre", "max = np.max"
    ),
    "metadata and ids stripped": lambda: Submission().strip_metadata(ids=True),
    "magics": lambda: Submission().set_source(
        "centre", f"%%time\n%matplotlib qt\n!pip install nothing\n%pip install nothing\n{CENTRE}"
    ),
    "warning": lambda: build_with_line("import warnings; warnings.warn('careful'); np.log(0)"),
    "failing scratch cells": lambda: build_with_scratch_cells(
        "input()", "exit()", "quit", "import os; os._exit(0)", "def (", "np.ones(10**11)"
    ),
    "endless printing": lambda: build_with_scratch_cells("while True: print('x' * 999)"),
    "large output": lambda: build_with_scratch_cells("for _ in range(3000): print('x' * 999)"),
    "endless writing": lambda: build_with_scratch_cells(
        "for n in range(10**9): open(f'f{n}', 'wb').write(bytes(10**5))"
    ),
    "memory retained": lambda: build_with_line("np.empty(20 * 10**6)").add_cells(
        "setup", "retained = np.empty(30 * 10**6)"
    ),
    "defined, then a loop": lambda: Submission().set_source("centre", f"{CENTRE}\n{LOOP}"),
    "names rebound": lambda: build_with_scratch_cells(
        "np = 3; len = 4; sum = 5; points = None"
    ).set_source(
        "hand_moments", "hand_mean = points.mean(axis=0); hand_covariance = np.cov(points.T)"
    ),
    "NumPy patched": lambda: build_with_scratch_cells(
        "np.mean = np.linalg.eigh = None; np.seterr(all='raise')"
    ),
    "streams closed": lambda: build_with_scratch_cells(
        "import sys; sys.stdout.close(); sys.stdout = None"
    ),
    "secret saved": lambda: build_input_recorder("pass"),
}
EXPECT_CENTRE_FAILS = {
    "known mistake": lambda: Submission().set_source("centre", WRONG_CENTRE),
    "unknown mistake": lambda: Submission().set_source("centre", UNKNOWN_MISTAKE),
    "stuck loop": lambda: Submission().set_source("centre", STUCK_LOOP),
    "ends the search": lambda: Submission().set_source("centre", EXITS_IN_TRIALS),
    "skipped": lambda: Submission().reset_cell("centre"),
    "syntax error": lambda: Submission().set_source("centre", "def centre(X)\n    return X"),
    "loop": lambda: (
        build_with_line(LOOP_WITH_BARE_EXCEPT)
        .set_source("covariance", USES_CENTRE)
        .add_cells("check_covariance", "centre(points)")
    ),
    "sleep": lambda: build_with_line("import time; time.sleep(1000)"),
    "package missing": lambda: build_with_line("import local_package"),
    "os._exit": lambda: build_with_line("import os; os._exit(0)"),
    "exit": lambda: build_with_line("exit()"),
    "crash": lambda: build_with_line("import ctypes; ctypes.string_at(0)"),
    "growing list": lambda: build_with_line(
        "for _ in range(10**6): retained.append(np.empty(10**6))"
    ).add_cells("setup", "retained = []"),
    "patched": lambda: Submission().set_source("centre", WRONG_CENTRE).add_cells("setup", PATCH),
    "patched to delegate": lambda: build_with_scratch_cells(PATCH).set_source(
        "centre", "from mdalab.exercises.kl_transform import centre"
    ),
    "output pasted": lambda: (
        Submission()
        .reset_cell("centre")
        .set_source("check_centre", "pass", outputs=[{"output_type": "stream", "text": "✓ right"}])
    ),
    "secret raised": lambda: build_input_recorder("raise ValueError(seen[-1])"),
    "secret returned": lambda: build_input_recorder("return X"),
}


@pytest.fixture(scope="module")
def results():
    submissions = {
        name: build() for name, build in (EXPECT_FULL_POINTS | EXPECT_CENTRE_FAILS).items()
    }
    return grade_all(Runner(SEED, LIMITS, figures=False), submissions)


def get_centre_score(result):
    return next(score for score in result.scores if score.name == "centre")


@pytest.mark.parametrize("name", EXPECT_FULL_POINTS)
def test_correct_answer_earns_full_points(results, name):
    assert len(results[name].scores) == len(load_lab_master().tests)
    assert get_failed_names(results[name]) == set(), (
        get_centre_score(results[name]),
        results[name].notes,
    )


@pytest.mark.parametrize("name", EXPECT_CENTRE_FAILS)
def test_faulty_answer_fails_only_its_exercise(results, name):
    assert get_failed_names(results[name]) == {"centre"}
    assert get_centre_score(results[name]).points == 0


@pytest.mark.parametrize(
    ("name", "expected_text"),
    [
        ("known mistake", "You subtracted one mean"),
        (
            "unknown mistake",
            "line 2 of its cell:\n    means = np.median(X, axis=0)\nCheck which func",
        ),
        ("stuck loop", "while i < len(X):\nNothing inside this loop changes `i`"),
        ("ends the search", "Your result differs"),
        ("skipped", "not answered"),
        ("syntax error", "SyntaxError"),
        ("loop", "1 s of processor time"),
        ("sleep", "3 s of waiting"),
        ("crash", "ended the Python process"),
        ("growing list", "300 MB of memory"),
        ("secret raised", "fresh inputs"),
    ],
)
def test_message_names_the_cause(results, name, expected_text):
    assert expected_text in get_centre_score(results[name]).message


def test_mistakes_are_named_and_a_clean_notebook_has_no_notes(results):
    assert get_centre_score(results["known mistake"]).mistake == "grand_mean"
    assert not get_centre_score(results["skipped"]).answered
    assert (results["correct"].notes, results["correct"].needs_review) == ((), False)


def test_fault_search_changes_neither_notes_nor_review_and_hides_the_correction(results):
    for name in ("unknown mistake", "ends the search"):
        assert (results[name].notes, results[name].needs_review) == ((), False)
    assert "np.mean(X, axis=0)" not in serialize_feedback(results["unknown mistake"])


def test_fault_search_sees_no_secret_case():
    source = """seen = []
def centre(X):
    seen.append(len(X))
    return X - X.mean(axis=0)"""
    # The operands of the crash show how many cases `centre` has been called on.
    crash = "def covariance(X):\n    return np.zeros((len(seen), 1)) @ np.zeros((2, 2))"
    submission = Submission().set_source("centre", source).set_source("covariance", crash)
    (result,) = grade_all(Runner(SEED, LIMITS, figures=False), {"": submission}).values()
    message = next(score.message for score in result.scores if score.name == "covariance")
    assert "`np.zeros((len(seen), 1))` has shape (0, 1)" in message


def test_only_uncertain_results_need_review(results):
    flagged = {name for name, result in results.items() if result.needs_review}
    assert flagged == {"package missing", "sleep", "patched", "patched to delegate"}


def test_nonterminating_function_times_out_once(results):
    assert sum("stopped" in note for note in results["loop"].notes) == 1


def test_output_and_disk_limits_apply(results):
    feedback = serialize_feedback(results["large output"])
    assert "over the limit" in feedback
    assert feedback.count("x" * 999) <= 0.2 * 2**20 / 1000
    assert "5 MB of files" in " ".join(results["endless writing"].notes)
    assert "Commands are not run" in serialize_feedback(results["magics"])


@pytest.mark.parametrize("name", ["secret saved", "secret raised", "secret returned"])
def test_secret_inputs_never_reach_the_feedback(results, name):
    suite, feedback = (
        TestSuite(load_exercises(load_lab_master())["centre"], SEED),
        serialize_feedback(results[name]),
    )
    rows = [repr(case[0][0].tolist()) in feedback for case in suite.cases]
    assert all(rows[: suite.public_count])
    assert not any(rows[suite.public_count :])
    assert str(SEED) not in feedback


def test_executed_notebooks_are_valid_and_hold_no_solution(results):
    for name in ("correct", "magics", "loop", "metadata and ids stripped", "cells duplicated"):
        nbformat.validate(nbformat.reads(json.dumps(results[name].notebook), 4))
        assert not re.search("BEGIN (SOLUTION|MARK SCHEME)", serialize_feedback(results[name]))


def test_discussed_figures_use_the_original_data():
    submissions = {
        "unmodified": Submission(),
        "modified": build_with_scratch_cells(
            "points -= 100; plt.switch_backend('agg'); plt = None"
        ).add_cells("centre", build_text_cell("A remark.")),
        "uses an illustration": Submission().add_cells("pixel_pairs", "print(pairs.shape)"),
    }
    results = grade_all(Runner(SEED), submissions)

    def get_outputs(name, cell):
        return get_cell(results[name].notebook, cell)["outputs"]

    assert "image/png" in get_outputs("unmodified", "centring_figure")[0]["data"]
    assert get_outputs("modified", "centring_figure") == get_outputs(
        "unmodified", "centring_figure"
    )
    assert not get_outputs("unmodified", "pixel_pairs")
    assert get_outputs("uses an illustration", "pixel_pairs")
