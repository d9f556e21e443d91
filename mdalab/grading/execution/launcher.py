"""Start child processes: forked from a preloaded worker or, on Windows, spawned."""

import os
import pickle
import signal
import socket
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import platformdirs
import psutil

from mdalab.errors import UserError
from mdalab.grading.execution.limits import Limits
from mdalab.grading.execution.process import ChildProcess, Connection
from mdalab.grading.execution.protocol import ForkChild, ReapChild, StartChild, WorkerConfig
from mdalab.grading.execution.staging import build_storage_error
from mdalab.paths import PACKAGE, ROOT

STARTUP_TIMEOUT_SECONDS = 900  # for the worker to import the libraries
_WORKER_PROGRAM = (
    "import sys; sys.path[:] = sys.argv[1:]; "
    "from mdalab.grading.execution.child.worker import main; main()"
)
_THREAD_VARIABLES = (
    *("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"),
    *("MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"),
)
# Some Python installations cannot start without these.
_INHERITED_VARIABLES = ("SYSTEMROOT", "WINDIR", "PATH") if os.name == "nt" else ("LD_LIBRARY_PATH",)


class Launcher:
    """Manages the worker and the temporary root directory. `launch_child` is thread-safe."""

    def __init__(self, limits: Limits, sandbox: bool, hidden_paths: Sequence[Path]) -> None:
        self.limits = limits
        self.cancelled = threading.Event()
        self._sandbox = sandbox
        self._library_paths = _find_library_paths()
        installed_solutions = [
            path / "mdalab" / name
            for path in (*self._library_paths, PACKAGE.parent)
            for name in ("bundled/solutions", "exercises")
        ]
        self._hidden_paths = [
            path.resolve() for path in (*hidden_paths, *filter(Path.exists, installed_solutions))
        ]
        self._uses_fork = hasattr(os, "fork")
        self._control_lock = threading.Lock()
        self._executed_warm_up: set[str] = set()

    def start(self) -> None:
        try:
            self._temporary = tempfile.TemporaryDirectory("", "mdalab-", ignore_cleanup_errors=True)
            self.root_directory = Path(self._temporary.name).resolve()
            self._log_path = self.root_directory / "worker.log"
            self._log_path.touch()
        except OSError as error:
            raise build_storage_error(error) from error
        self._config = WorkerConfig(
            grader_pid=os.getpid(),
            uses_fork=self._uses_fork,
            limits=self.limits,
            root_directory=self.root_directory,
            sandbox=self._sandbox,
            hidden_paths=self._hidden_paths,
            library_paths=self._library_paths,
        )
        if self._uses_fork:
            self._control_socket, worker_socket = socket.socketpair()
            self._control_socket.settimeout(STARTUP_TIMEOUT_SECONDS)
            with worker_socket:
                self._worker = self._start_python(stdin=worker_socket, stdout=subprocess.DEVNULL)
            self._control_socket.sendall(pickle.dumps(self._config))

    def close(self) -> None:
        if self._uses_fork:
            self._control_socket.close()
            self._worker.kill()  # every child has been stopped, and it may still be importing
            self._worker.wait()
        with suppress(RecursionError):
            self._temporary.cleanup()

    def launch_child(self, request: StartChild, warm_up_code: Sequence[str]) -> ChildProcess:
        """Return a child that is confined to its working directory and has run no submitted code."""
        if self._sandbox and not self._uses_fork:
            raise _build_sandbox_error("Windows has no sandbox that mdalab can use.")
        connection = self._fork_child(warm_up_code) if self._uses_fork else self._spawn_child()
        child = ChildProcess(connection, self.limits, self.cancelled)
        reply = child.start(request, STARTUP_TIMEOUT_SECONDS)
        if reply and reply.sandbox_error is None:
            return child
        child.stop()
        if reply:
            raise _build_sandbox_error(str(reply.sandbox_error))
        raise self._build_worker_error()

    def _fork_child(self, warm_up_code: Sequence[str]) -> Connection:
        with self._control_lock:
            is_new = not self._executed_warm_up.issuperset(warm_up_code)
            self._executed_warm_up.update(warm_up_code)
            try:
                self._control_socket.sendall(
                    pickle.dumps(ForkChild(warm_up_code if is_new else ()))
                )
                reply, (descriptor,), *_ = socket.recv_fds(self._control_socket, 32, 1)
            except (OSError, ValueError) as error:
                raise self._build_worker_error() from error
        pid = int(reply)

        def kill_process() -> None:
            # Without a sandbox, the process group also contains any program that it started.
            with suppress(OSError):  # the pid is not reused, because it is reaped only on request
                os.killpg(pid, signal.SIGKILL)
            with self._control_lock, suppress(OSError):
                self._control_socket.sendall(pickle.dumps(ReapChild(pid)))

        with socket.socket(fileno=descriptor) as child_socket:
            child_socket.setblocking(True)
            requests, replies = child_socket.makefile("wb"), child_socket.makefile("rb")
        return Connection(requests, replies, kill_process)

    def _spawn_child(self) -> Connection:
        process = self._start_python(stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert process.stdin and process.stdout
        pickle.dump(self._config, process.stdin)

        def kill_process() -> None:
            # A virtual environment's python.exe runs the real interpreter as a subprocess.
            with suppress(psutil.Error):
                for descendant in psutil.Process(process.pid).children(recursive=True):
                    descendant.kill()
            process.kill()
            process.wait()

        return Connection(process.stdin, process.stdout, kill_process)

    def _start_python(self, **streams: Any) -> subprocess.Popen[bytes]:
        allowed = [*map(str, self._library_paths), str(PACKAGE.parent)]
        # Keep the order of sys.path, so that the worker imports the same mdalab.
        search_path = dict.fromkeys([*(entry for entry in sys.path if entry in allowed), *allowed])
        with self._log_path.open("ab") as log:
            return subprocess.Popen(
                [sys.executable, "-I", "-X", "utf8", "-c", _WORKER_PROGRAM, *search_path],
                env=self._build_environment(),
                cwd=self.root_directory,
                stderr=log,
                start_new_session=self._uses_fork,  # to clean up after a killed grader
                **streams,
            )

    def _build_environment(self) -> dict[str, str]:
        return {
            "PATH": os.defpath,
            **{name: os.environ[name] for name in _INHERITED_VARIABLES if name in os.environ},
            **dict.fromkeys(_THREAD_VARIABLES, "1"),
            **dict.fromkeys(("HOME", "USERPROFILE", "IPYTHONDIR"), str(self.root_directory)),
            # Building the font cache takes seconds, so it is kept between runs.
            "MPLCONFIGDIR": str(platformdirs.user_cache_path("mdalab") / "matplotlib"),
            "NBGRADER_EXECUTION": "autograde",
            "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
        }

    def _build_worker_error(self) -> UserError:
        log = self._log_path.read_text(encoding="utf-8", errors="replace")
        # A worker that cannot write to the temporary directory cannot write its log either.
        detail = log[-2000:] or f"Check that {self.root_directory.parent} has free space."
        return UserError(f"The process that runs notebooks has stopped.\n{detail}".strip())


def _build_sandbox_error(reason: str) -> UserError:
    return UserError(
        f"Submissions cannot be confined on this machine: {reason}\n"
        "The sandbox works on Linux 5.13 or later with Landlock on (WSL 2 included) and on macOS. "
        "If you accept that students' code can read and change your files, add --no-sandbox."
    )


def _find_library_paths() -> list[Path]:
    """Return the entries of sys.path that hold Python or installed packages, not user files."""
    stdlib = Path(sysconfig.get_path("stdlib"))
    return [
        path
        for path in map(Path, filter(None, sys.path))
        if path.is_relative_to(stdlib)
        or path.name in ("DLLs", "lib-dynload", "site-packages", "dist-packages")
        or (path not in (ROOT, Path.cwd()) and path.is_dir() and any(path.glob("*.dist-info")))
    ]
