"""Trial edits neither hang the kernel nor change its state."""

import multiprocessing
import os
import signal
import time

import numpy as np
import pytest

from mdalab.checks.faults import isolation
from mdalab.checks.faults.isolation import run_in_subprocess
from tests.checks.faults.cells import create_namespace, get_failure_message, run_cell

COUNTING_ANSWER = """
calls, total = [], np.zeros(1)
def scale(X):
    return X / (len(X) + 1)
def covariance(X):
    calls.append(np.random.rand())
    total[0] += 1
    print("called")
    return centre(X).T @ scale(centre(X))
"""


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
def test_search_leaves_the_notebook_unchanged(start_method, monkeypatch, capfd):
    monkeypatch.setattr(isolation, "START_METHOD", start_method)
    monkeypatch.setitem(isolation.WALL_TIMEOUT_SECONDS, start_method, 60)
    namespace = create_namespace(COUNTING_ANSWER)
    before = dict(namespace)
    message = get_failure_message("covariance", namespace)
    assert "of the cell that defines scale:\n    return X / (len(X) + 1)" in message
    # The check calls the answer once on each of 4 cases, and once without the reference `centre`.
    assert len(namespace["calls"]) == namespace["total"][0] == 5
    assert namespace.keys() == before.keys()
    assert all(namespace[name] is value for name, value in before.items())
    assert capfd.readouterr() == ("", "")
    assert not multiprocessing.active_children()


def test_call_that_holds_the_gil_is_killed(monkeypatch):
    monkeypatch.setitem(isolation.WALL_TIMEOUT_SECONDS, isolation.START_METHOD, 0.2)
    assert run_in_subprocess(lambda: sum(range(10**15))) is None
    assert not multiprocessing.active_children()


@pytest.mark.parametrize("function", [lambda: os._exit(1), lambda: 1 / 0])
def test_failed_subprocess_gives_no_result_and_no_output(function, capfd):
    assert run_in_subprocess(function) is None
    assert capfd.readouterr() == ("", "")


def test_interrupt_ends_the_subprocess_and_gives_no_result():
    def interrupt_parent():
        time.sleep(0.2)
        os.kill(os.getppid(), signal.SIGINT)
        time.sleep(60)

    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    assert run_in_subprocess(interrupt_parent) is None
    signal.signal(signal.SIGINT, previous_handler)
    assert not multiprocessing.active_children()


def test_unpicklable_variable_gives_no_result(monkeypatch):
    monkeypatch.setattr(isolation, "START_METHOD", "spawn")
    generator = (number for number in range(3))
    assert run_in_subprocess(lambda: next(generator)) is None


def test_answer_that_writes_a_file_is_not_edited(tmp_path):
    path = tmp_path / "calls.txt"
    source = (
        "def covariance(X):\n"
        f"    with open({str(path)!r}, 'a') as file: file.write('x')\n"
        "    return centre(X).T @ centre(X) / (len(X) + 1)"
    )
    assert "Look at line" not in get_failure_message("covariance", create_namespace(source))
    assert path.read_text() == "x" * 5


def test_list_is_never_appended_to_itself():
    source = """def distances(T, means):
    row = []
    table = []
    for t in T:
        for m in means:
            row.append(np.linalg.norm(t - m))
        table.append(row)
    return np.array(table)"""
    message = get_failure_message("distances", create_namespace(source, package="wine"))
    assert "    row = []\nCheck whether it belongs inside the loop" in message


def test_slow_correct_answer_with_a_stuck_loop_that_is_not_entered_passes(capsys):
    source = """import time
def centre(X):
    deadline, count = time.thread_time() + 0.04, len(X)
    while count < 0:
        print("never")
    while time.thread_time() < deadline:
        pass
    return X - X.mean(axis=0)"""
    run_cell('check("centre", centre)', create_namespace(source))
    assert capsys.readouterr().out == "✓ centre is right.\n"


def test_figure_uses_the_reference_in_place_of_a_stuck_answer():
    source = "def centre(X):\n    i = 0\n    while i < len(X):\n        Y = X[i]\n    return Y"
    namespace = create_namespace(
        source, "_ih = [''] * 99", "result = my.centre(np.array([[1.0], [3.0]]))"
    )
    np.testing.assert_array_equal(namespace["result"], [[-1], [1]])
