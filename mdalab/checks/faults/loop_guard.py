"""Interrupt a loop at its first iteration after a deadline. Many edits make a loop endless."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from types import CodeType

MONITORING_TOOL_ID = 4  # not reserved for a debugger, a coverage tool or a profiler


class TrialTimeout(BaseException):
    """It is not an `Exception`, so `except Exception` in an answer does not catch it."""


class LoopGuard:
    """Raises `TrialTimeout` in the loops of the module `module_name` and of the references."""

    def __init__(self, module_name: str) -> None:
        self.deadline = float("inf")  # in `time.thread_time` seconds
        self._module_prefixes = (module_name, "mdalab.exercises", "mdalab.methods")

    @contextmanager
    def monitor_loops(self) -> Iterator[None]:
        monitoring, event = sys.monitoring, sys.monitoring.events.JUMP
        monitoring.use_tool_id(MONITORING_TOOL_ID, "mdalab")
        try:
            monitoring.register_callback(MONITORING_TOOL_ID, event, self._check_deadline)
            monitoring.set_events(MONITORING_TOOL_ID, event)
            yield
        finally:
            monitoring.free_tool_id(MONITORING_TOOL_ID)

    def _check_deadline(self, code: CodeType, offset: int, destination: int) -> object:
        if not str(sys._getframe(1).f_globals.get("__name__")).startswith(self._module_prefixes):
            return sys.monitoring.DISABLE
        if time.thread_time() > self.deadline:
            raise TrialTimeout
        return None
