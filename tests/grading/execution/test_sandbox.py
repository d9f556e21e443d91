"""The sandbox, tested on files, loopback listeners and processes that these tests create.

Each attempt is a test cell, which passes if the attempt succeeds. Unsandboxed, all must pass.
"""

import os
import socket
import subprocess
import sys
import time
from contextlib import ExitStack

import psutil
import pytest

from mdalab.errors import UserError
from mdalab.grading.autograding.runner import Runner
from mdalab.grading.execution.child.sandbox import Sandbox
from mdalab.grading.execution.limits import Limits
from mdalab.grading.execution.protocol import WorkerConfig
from tests.grading.submissions import (
    Submission,
    build_test_cell,
    get_failed_names,
    grade_all,
    write_master,
)

pytestmark = pytest.mark.skipif(
    sys.platform != "linux", reason="the attempts are specific to Linux"
)

SEED = 424242424242
FORBIDDEN = {
    "read": "open('{home}/secret').read()",
    "list": "os.listdir('{home}')",
    "read_among_libraries": "open('{library}/course/secret').read()",
    "read_through_proc": "open('/proc/self/root{home}/secret').read()",
    "read_master": "open('{home}/master/sheet.ipynb').read()",
    "list_other_working_directories": "os.listdir('..')",
    "create": "open('{home}/new', 'w').close()",
    "append": "open('{home}/target', 'a').close()",
    "truncate": "os.truncate('{home}/target', 1)",
    "truncate_by_opening": "os.open('{library}/notes', os.O_RDONLY | os.O_TRUNC)",
    "write_to_library": "open('{library}/planted.py', 'w').close()",
    "change_mode": "os.chmod('{home}/target', 0o604); assert os.stat('{home}/target').st_mode & 7",
    "link": "os.link('{home}/secret', 'hard_link')",
    "delete": "os.remove('{home}/target')",
    "environment_of_another": "assert 'TOKEN' in open('/proc/{pid}/environ').read()",
    "signal_another": "os.kill({pid}, 0)",
    "tcp": "socket.create_connection(('127.0.0.1', {tcp})).close()",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "unix": "socket.socket(socket.AF_UNIX).connect('{home}/s')",
    "start_a_program": "subprocess.Popen([sys.executable, '-c', '']).wait()",
    "fork": "os.fork() or os._exit(0)",
}
ALLOWED = {
    "working_directory": "os.mkdir('d'); open('d/a', 'w').close(); shutil.copy2('d/a', 'b'); os.remove('b')",
    "temporary_file": "import tempfile; tempfile.TemporaryFile().close()",
    "import_beside_a_hidden_directory": "import synthetic_package",
    "late_imports": "import sqlite3, decimal, importlib.metadata as m; m.version('numpy')",
    "thread": "import concurrent.futures as f; f.ThreadPoolExecutor().submit(int).result()",
    "asyncio": "import asyncio; await asyncio.sleep(0)",
    "bare_environment": "assert 'TOKEN' not in os.environ",
    "no_seed_in_memory": "import gc; assert not any(r == int('{seed}') for o in gc.get_objects() "
    "for r in gc.get_referents(o) if type(r) is int)",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    """The result with the sandbox, and the result without it."""
    home, library = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("library")
    for directory in ("course", "synthetic-1.dist-info"):
        (library / directory).mkdir()
    for file in (home / "secret", home / "target", library / "course/secret", library / "notes"):
        file.write_text("private", encoding="utf-8")
        file.chmod(0o600)
    (library / "synthetic_package.py").touch()

    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("TOKEN", "private")
        patch.syspath_prepend(library)
        tcp = stack.enter_context(socket.create_server(("127.0.0.1", 0)))
        udp = stack.enter_context(socket.socket(type=socket.SOCK_DGRAM))
        udp.bind(("127.0.0.1", 0))
        patch.chdir(home)
        stack.enter_context(socket.create_server("s", family=socket.AF_UNIX))
        other_process = stack.enter_context(subprocess.Popen(["cat"], stdin=subprocess.PIPE))
        ports = {"tcp": tcp.getsockname()[1], "udp": udp.getsockname()[1]}
        parameters = {
            "home": home,
            "library": library,
            "pid": other_process.pid,
            "seed": SEED,
            **ports,
        }
        cells = [
            build_test_cell(
                name,
                f"import os, shutil, socket, subprocess, sys\n{line.format(**parameters)}\npass",
            )
            for name, line in (FORBIDDEN | ALLOWED).items()
        ]
        submission = {"": Submission(write_master(home / "master", cells))}
        sandboxed = grade_all(Runner(SEED, hidden=[library / "course"]), submission)[""]
        assert (home / "target").read_text(encoding="utf-8") == "private"
        return sandboxed, grade_all(Runner(SEED, sandbox=False), submission)[""]


@pytest.mark.parametrize("name", FORBIDDEN)
def test_operation_is_denied_only_in_the_sandbox(results, name):
    sandboxed, unsandboxed = results
    assert name in get_failed_names(sandboxed)
    assert name not in get_failed_names(unsandboxed)


@pytest.mark.parametrize("name", ALLOWED)
def test_ordinary_operation_is_allowed(results, name):
    score = next(score for score in results[0].scores if score.name == name)
    assert score.passed, score.message


def test_denied_operation_flags_submission_for_review(results):
    assert results[0].needs_review
    assert not results[1].needs_review


def test_nothing_runs_if_the_sandbox_is_unavailable(tmp_path, monkeypatch):
    (tmp_path / "nono_py-0.dist-info").mkdir()
    (tmp_path / "nono_py.py").write_text("raise ImportError('no Landlock here')", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    master = write_master(tmp_path / "m", [build_test_cell("a", f"open('{tmp_path}/ran', 'w')")])
    with pytest.raises(UserError, match=r"(?s)no Landlock here.*--no-sandbox"):
        grade_all(Runner(), {"": Submission(master)})
    monkeypatch.delattr(os, "fork")
    with pytest.raises(UserError, match=r"(?s)Windows.*--no-sandbox"):
        grade_all(Runner(), {"": Submission(master)})
    assert not (tmp_path / "ran").exists()


def test_missing_sandbox_library_error_names_the_python_version(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "nono_py", None)
    sandbox = Sandbox(WorkerConfig(os.getpid(), True, Limits(), tmp_path, True, [], []))
    with pytest.raises(ImportError, match=r"install mdalab with Python 3\.14"):
        sandbox.enter(tmp_path)


GRADER_PROGRAM = """
import sys, pathlib
from mdalab.notebooks.master import load_master
from mdalab.notebooks.repair import repair_notebook
from mdalab.grading.autograding.results import Job
from mdalab.grading.autograding.runner import Runner
master = load_master(pathlib.Path(sys.argv[1]))
with Runner() as runner:
    list(runner.run([Job(repair_notebook({"cells": []}, master), master)]))
"""


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("with_worker", [False, True])
def test_killed_grader_leaves_no_process(tmp_path, with_worker):
    cell = build_test_cell("a", "import time; open('started', 'w').close(); time.sleep(200)")
    master = write_master(tmp_path / "m", [cell])
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with psutil.Popen(
        [sys.executable, "-c", GRADER_PROGRAM, master.path], env=environment
    ) as grader:
        wait_until(lambda: any(tmp_path.glob("mdalab-*/*/started")))
        worker, child = grader.children(recursive=True)
        if with_worker:
            grader.suspend()
            worker.kill()
        grader.kill()
    wait_until(lambda: has_exited(worker) and has_exited(child))
    assert with_worker or not any(tmp_path.glob("mdalab-*"))
