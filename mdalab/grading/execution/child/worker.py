"""The preloaded process. It forks a child for each session, and never sees what the child runs.

A fork inherits memory, which no file sandbox hides. This process therefore starts from a new
interpreter with a minimal environment, and holds no seed, secret case or submission.
"""

import gc
import os
import pickle
import shutil
import signal
import socket
import sys
import threading
from contextlib import suppress
from typing import IO, NoReturn

import psutil

from mdalab.grading.execution.child.sandbox import Sandbox
from mdalab.grading.execution.child.server import serve_requests
from mdalab.grading.execution.child.shell import Shell
from mdalab.grading.execution.protocol import ForkChild, ReapChild, WorkerConfig


def main() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    _redirect_to_devnull(0, 1)
    config: WorkerConfig = pickle.load(requests)
    gc.disable()  # imports create only long-lived objects
    shell = Shell.create_instance(config.limits)
    sandbox = Sandbox(config)
    if not config.uses_fork:
        threading.Thread(target=_exit_with_process, args=[config.grader_pid], daemon=True).start()
        _run_child(requests, replies, shell, sandbox)
    child_pids: set[int] = set()
    try:
        with suppress(EOFError, ConnectionError):  # the grader has exited or was killed
            _serve_control_requests(requests, shell, sandbox, child_pids)
    finally:
        for pid in child_pids:
            _reap_child(pid)
    shutil.rmtree(config.root_directory, ignore_errors=True)
    os._exit(0)


def _serve_control_requests(
    requests: IO[bytes], shell: Shell, sandbox: Sandbox, child_pids: set[int]
) -> None:
    control_socket = socket.socket(fileno=requests.fileno())
    while True:
        match pickle.load(requests):
            case ReapChild(pid):
                child_pids.remove(pid)
                _reap_child(pid)
            case ForkChild(warm_up_code):
                shell.warm_up(warm_up_code)
                gc.freeze()  # otherwise each child's first collection would copy every page
                _fork_child(control_socket, shell, sandbox, child_pids)


def _fork_child(
    control_socket: socket.socket, shell: Shell, sandbox: Sandbox, child_pids: set[int]
) -> None:
    """Fork, and send the grader the child's pid and a socket that is connected to it."""
    parent_socket, child_socket = socket.socketpair()
    with parent_socket, child_socket:
        if (pid := os.fork()) == 0:
            try:
                parent_socket.close()
                _redirect_to_devnull(control_socket.fileno())
                os.setsid()
                _run_child(child_socket.makefile("rb"), child_socket.makefile("wb"), shell, sandbox)
            finally:
                os._exit(1)
        child_pids.add(pid)
        socket.send_fds(control_socket, [str(pid).encode()], [parent_socket.fileno()])


def _run_child(requests: IO[bytes], replies: IO[bytes], shell: Shell, sandbox: Sandbox) -> NoReturn:
    sys.stderr.flush()
    _redirect_to_devnull(2)  # all children would share the worker's log
    gc.enable()
    serve_requests(requests, replies, shell, sandbox)
    os._exit(0)


def _exit_with_process(pid: int) -> None:
    with suppress(psutil.NoSuchProcess):
        psutil.Process(pid).wait()
    os._exit(1)


def _reap_child(pid: int) -> None:
    for kill in (os.kill, os.killpg):  # without a sandbox, it may have started programs
        with suppress(OSError):
            kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)


def _redirect_to_devnull(*descriptors: int) -> None:
    devnull = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(devnull, descriptor)
    os.close(devnull)
