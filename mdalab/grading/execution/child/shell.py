"""IPython without a kernel: execute a cell in this process and collect its outputs."""

import io
import socket
import sys
import traceback
from base64 import b64encode
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext, redirect_stdout, suppress
from numbers import Real
from typing import Any, NoReturn

import matplotlib as mpl
import matplotlib.pyplot as plt
import numpy as np
from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from mdalab.files import MB
from mdalab.grading.execution.limits import Limits
from mdalab.grading.execution.outputs import MAX_ERROR_CHARACTERS, OutputBuffer, build_error_output
from mdalab.grading.execution.protocol import CellReply

INLINE_BACKEND = "module://matplotlib_inline.backend_inline"
MAX_TRACEBACK_FRAMES = 4
# Errors that depend on the student's machine: `input()`, a local package or file, the sandbox, or
# a name left in their kernel by a deleted cell. The rest of the cell still runs after these.
ENVIRONMENT_ERRORS = (EOFError, ImportError, OSError, NameError)

_SKIPPED_MAGICS = ("pip", "conda", "mamba", "micromamba", "uv", "debug", "pdb")
_SKIPPED_CELL_MAGICS = ("bash", "sh", "script", "cmd")
# These configure the front end. All but the first exist only in ipykernel.
_IGNORED_MAGICS = ("matplotlib", "autosave", "clear", "connect_info", "less", "man", "more")
_DENIED_AUDIT_EVENTS = frozenset(
    ("os.system", "os.fork", "os.forkpty", "os.posix_spawn", "subprocess.Popen")
) | {"socket.getaddrinfo", "socket.gethostbyname"}


class _CapturedStream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: Shell, name: str) -> None:
        self._shell, self.name = shell, name

    def write(self, text: str) -> int:
        self._shell.output_buffer.write_stream(self.name, text)
        return len(text)


class _CapturingPublisher(DisplayPublisher):
    def publish(self, data: Any, metadata: Any = None, *args: Any, **kwargs: Any) -> None:
        Shell.instance().add_display("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        pass  # a widget clears only its area, but here that would be the whole cell's output


class _CapturingDisplayHook(DisplayHook):
    def write_output_prompt(self) -> None:
        pass

    def write_format_data(self, format_dict: Any, md_dict: Any = None) -> None:
        Shell.instance().add_display("execute_result", format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class Shell(InteractiveShell):
    output_buffer: OutputBuffer
    _output_capacity: int
    _error: BaseException | None = None
    _is_test = _skipped_command = _denied_operation = False

    @classmethod
    def create_instance(cls, limits: Limits) -> Shell:
        config = Config()
        config.HistoryManager.enabled = False  # no database; `In` and `Out` are kept in memory
        shell = cls.instance(
            config=config,
            displayhook_class=_CapturingDisplayHook,
            display_pub_class=_CapturingPublisher,
        )
        shell._output_capacity = int(limits.output_mb * MB)
        shell.output_buffer = OutputBuffer(0)
        shell.db = {}  # `%cd` and `%store` would write outside the sandbox
        for name in _SKIPPED_MAGICS:
            shell.register_magic_function(_print_skipped_command, "line", name)
        for name in _SKIPPED_CELL_MAGICS:
            shell.register_magic_function(lambda line, cell: shell.system(cell), "cell", name)
        for name in _IGNORED_MAGICS:
            shell.register_magic_function(lambda line: None, "line", name)
        sys.breakpointhook = lambda *args, **kwargs: None
        mpl.rcParams["backend"] = INLINE_BACKEND  # it registers with the shell only if set first
        plt.switch_backend(INLINE_BACKEND)
        return shell

    def execute_cell(self, source: str, is_test: bool) -> CellReply:
        """Execute `source` as a kernel does, with history. Raise MemoryError if the cell does."""
        self.output_buffer, self._error = OutputBuffer(self._output_capacity), None
        self._is_test, self._skipped_command, self._denied_operation = is_test, False, False
        sys.stdout, sys.stderr = _CapturedStream(self, "stdout"), _CapturedStream(self, "stderr")
        sys.stdin = io.StringIO()
        if mpl.get_backend() != INLINE_BACKEND:  # after matplotlib.use(...)
            plt.switch_backend(INLINE_BACKEND)
        result = self.run_cell(source, store_history=True)
        if self._error is None and (error := result.error_before_exec or result.error_in_exec):
            self._record_error(error)
        if isinstance(self._error, MemoryError):
            raise MemoryError
        return CellReply(
            self.output_buffer.get_outputs(),
            finished=self._error is None,
            last_value=_convert_to_number(result.result),
            skipped_command=self._skipped_command,
            denied_operation=self._denied_operation,
        )

    def warm_up(self, sources: Sequence[str]) -> None:
        """Execute code only to load modules and fill caches."""
        namespace: dict[str, Any] = {"__name__": "warm_up"}
        with mpl.rc_context(), np.printoptions(), redirect_stdout(io.StringIO()):
            for source in sources:
                with suppress(Exception):  # the child raises the same error, and reports it
                    exec(source, namespace)
                plt.show()

    def audit_denied_operations(self) -> None:
        """Record attempts that the sandbox denies, which `os.system` or a library may not raise.

        This only explains a failure. The sandbox does not depend on it.
        """

        def record_event(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _DENIED_AUDIT_EVENTS or (
                event == "socket.__new__" and arguments[1] != socket.AF_UNIX
            ):
                self._denied_operation = True

        sys.addaudithook(record_event)

    def add_display(self, output_type: str, data: dict[str, Any]) -> None:
        bundle = {
            mime_type: b64encode(content).decode() if isinstance(content, bytes) else content
            for mime_type, content in data.items()
        }
        self.output_buffer.add_output({"output_type": output_type, "data": bundle})

    def _record_error(self, error: BaseException) -> None:
        self._error = error
        self.output_buffer.add_output(
            build_error_output(
                type(error).__name__, _get_error_message(error), _format_traceback(error)
            )
        )

    # Overrides of InteractiveShell

    async def run_code(self, *args: Any, **kwargs: Any) -> bool:
        """Execute one statement, and return whether to skip the rest of the cell."""
        failed = await super().run_code(*args, **kwargs)
        return bool(failed) and (self._is_test or not isinstance(self._error, ENVIRONMENT_ERRORS))

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        if error := sys.exception():
            self._record_error(error)

    showsyntaxerror = showindentationerror = showtraceback

    def _format_exception_for_storage(self, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return {}  # IPython would spend 0.1 s on a traceback that only `%notebook` reads

    def system(self, cmd: str) -> None:
        self._skipped_command |= " install " not in cmd  # a missing package is reported on import
        _print_skipped_command(cmd)

    def getoutput(self, cmd: str, *args: Any, **kwargs: Any) -> list[str]:
        self.system(cmd)
        return []

    def ask_exit(self) -> NoReturn:
        raise SystemExit

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def _tee(self, channel: str) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # IPython would keep an unbounded copy of everything printed


def _print_skipped_command(command: str) -> None:
    print(f"Commands are not run during grading: {command}")


def _format_traceback(error: BaseException) -> list[str]:
    """Return a short traceback of the notebook's lines. IPython's takes 0.1 s to format."""
    if hasattr(error, "_render_traceback_"):
        return list(error._render_traceback_())
    frames = traceback.extract_tb(error.__traceback__)
    cell_frames = [frame for frame in frames if frame.filename.startswith("<ipython-input")]
    lines = [f"line {frame.lineno}:  {frame.line}" for frame in cell_frames[-MAX_TRACEBACK_FRAMES:]]
    if isinstance(error, SyntaxError):
        lines.append(f"line {error.lineno}:  {(error.text or '').strip()}")
    return [*lines, f"{type(error).__name__}: {_get_error_message(error)}".rstrip(": ")]


def _get_error_message(error: BaseException) -> str:
    with suppress(Exception):
        return str(error.msg if isinstance(error, SyntaxError) else error)[:MAX_ERROR_CHARACTERS]
    return ""


def _convert_to_number(value: Any) -> float | bool | None:
    if isinstance(value, np.generic | np.ndarray) and value.ndim == 0:
        value = value.item()
    if isinstance(value, bool):
        return value
    with suppress(OverflowError):
        return float(value) if isinstance(value, Real) else None
    return None
