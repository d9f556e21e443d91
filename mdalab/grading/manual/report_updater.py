"""A process that keeps grades.csv, the feedback and the class report current.

The server writes a line to its standard input after each save. End of file triggers a last update,
so the reports are also updated when the server is killed.
"""

import io
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from mdalab.errors import UserError
from mdalab.grading.course.directory import Course
from mdalab.grading.pipeline import update_reports

DEBOUNCE_SECONDS = 3


@contextmanager
def start_report_updater(course: Course) -> Iterator[Callable[[], None]]:
    """Yield a function that schedules an update. On exit, wait for the last update."""
    command = [sys.executable, "-P", "-m", __name__, str(course.root)]
    # A new session, so that closing the terminal does not end it with the server.
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, bufsize=0, start_new_session=True
    ) as process:

        def schedule_update() -> None:
            assert process.stdin
            with suppress(OSError):  # the process has exited, which is reported below
                process.stdin.write(b"\n")

        yield schedule_update
    if process.returncode:
        raise UserError(
            "Every grade is saved, but the reports were not updated. "
            f'Run: mdalab grade --course "{course.root}"'
        )


def run_updates(course: Course) -> bool:
    """Update after each burst of saves, and at end of file. Return whether the last succeeded."""
    has_changes, is_closed = threading.Event(), threading.Event()

    def read_notifications() -> None:
        for _ in sys.stdin.buffer:
            has_changes.set()
        is_closed.set()

    threading.Thread(target=read_notifications, daemon=True).start()
    is_outdated = True
    while not is_closed.wait(DEBOUNCE_SECONDS):
        if has_changes.is_set():
            has_changes.clear()
            is_outdated = True
        elif is_outdated:
            is_outdated = False
            _try_update(course, quiet=True)
    return _try_update(course, quiet=False)


def _try_update(course: Course, *, quiet: bool) -> bool:
    try:
        update_reports(course, quiet=quiet)
    except (UserError, OSError) as error:
        print(f"The reports were not updated: {error}", file=sys.stderr, flush=True)
        return False
    return True


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows sends Ctrl+C to the whole console
    if isinstance(sys.stdout, io.TextIOWrapper):  # a Windows code page may lack a student's name
        sys.stdout.reconfigure(errors="replace")
    sys.exit(0 if run_updates(Course(Path(sys.argv[1]))) else 1)
