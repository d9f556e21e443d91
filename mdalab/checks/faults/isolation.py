"""Call a function in a disposable process, so that it can neither hang nor change the kernel.

A thread would not do: an edit can start one NumPy call that never returns and holds the GIL.
"""

import multiprocessing
import pickle
import sys
import warnings
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

# Forking takes milliseconds, but is unavailable on Windows and unsafe on macOS.
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
WALL_TIMEOUT_SECONDS = {"fork": 3, "spawn": 6}  # leaves room for a busy machine


class _PortableFunction:
    """Pickles a function by value, with the notebook's functions and variables that it uses."""

    def __init__(self, function: Callable[[], Any]) -> None:
        self._function = function

    def __call__(self) -> Any:
        return self._function()

    def __reduce__(self) -> tuple[Callable[[bytes], Any], tuple[bytes]]:
        import cloudpickle  # not needed for a fork

        return pickle.loads, (cloudpickle.dumps(self._function),)


def run_in_subprocess[Result](function: Callable[[], Result]) -> Result | None:
    """Return the result of `function`, or None if its process fails or does not finish in time."""
    context: Any = multiprocessing.get_context(START_METHOD)
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=_send_result, args=(_PortableFunction(function), sender))
    try:
        # Python warns about forking a process with threads. A deadlock would end at the timeout.
        with sender, warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            process.start()
        return receiver.recv() if receiver.poll(WALL_TIMEOUT_SECONDS[START_METHOD]) else None
    # The process died, a notebook variable cannot be pickled, or the student will not wait.
    except Exception, KeyboardInterrupt:
        return None
    finally:
        receiver.close()
        if process.pid is not None:
            process.kill()
            process.join()


def _send_result(function: Callable[[], Any], sender: Connection) -> None:
    try:
        sender.send(function())
    except BaseException:  # a traceback would appear in the student's notebook
        sender.send(None)
