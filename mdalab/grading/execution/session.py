"""A notebook's execution state, which survives the failure of the process that holds it.

When a request times out or ends its process, a new process replays the requests that succeeded.
"""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mdalab.files import MB
from mdalab.grading.execution.errors import (
    BudgetExhaustedError,
    ExecutionError,
    MemoryLimitError,
    ProcessExitedError,
    TimeLimitError,
    WallTimeoutError,
)
from mdalab.grading.execution.launcher import Launcher
from mdalab.grading.execution.process import ChildProcess
from mdalab.grading.execution.protocol import Request, StartChild
from mdalab.grading.execution.staging import Files, stage_files

MAX_FULL_TIMEOUTS = 2  # after this many, requests that should be fast get a tenth of the limit
MIN_TIMEOUT_SECONDS = 2.0
RESTART_COST_SECONDS = 1.0  # charged to the budget for each new process


@dataclass(frozen=True)
class SessionConfig:
    files: Files
    warm_up_code: Sequence[str]  # executed once in the worker, so it must not be a student's
    lab_location: tuple[str, Path]  # see `StartChild`
    audit: bool = False  # see `StartChild`


@dataclass
class ResourceUsage:
    """What one submission has used over all of its sessions, and what the sessions did about it."""

    cpu_seconds: float = 0.0
    timeout_count: int = 0
    is_exhausted: bool = False  # `limits.notebook_cpu_seconds` prevented or ended a request
    has_wall_timeout: bool = False
    reduced_timeout: float | None = None  # set if a request exceeded a reduced timeout
    has_evicted_request: bool = False
    has_failed_replay: bool = False
    skipped_files: set[str] = field(default_factory=set)


@dataclass(eq=False)
class _HistoryEntry:
    request: Request[Any]
    is_evictable: bool
    should_be_fast: bool
    allocated_bytes: int = 0


class ExecutionSession:
    def __init__(self, launcher: Launcher, config: SessionConfig, usage: ResourceUsage) -> None:
        self._launcher, self._limits = launcher, launcher.limits
        self._config, self._usage = config, usage
        self._history: list[_HistoryEntry] = []
        self._child: ChildProcess | None = None
        self._working_directory: Path | None = None

    def send_request[Reply](
        self,
        request: Request[Reply],
        *,
        replay: bool = True,
        is_evictable: bool = False,
        should_be_fast: bool = False,
    ) -> Reply:
        """Return the reply, starting a child if there is none, or raise an `ExecutionError`.

        Parameters
        ----------
        replay
            The request changes the notebook's state, so it is repeated after a restart.
        is_evictable
            The request may be dropped from the history to free memory for a later one.
        should_be_fast
            The request gets a reduced timeout after `MAX_FULL_TIMEOUTS` timeouts.
        """
        entry = _HistoryEntry(request, is_evictable, should_be_fast)
        has_retried = False
        while True:
            try:
                reply: Reply = self._send_entry(self._child or self._start_child(), entry)
                break
            except ProcessExitedError:
                if has_retried:
                    raise
                has_retried = True  # the system may have killed it for lack of memory
            except MemoryLimitError:
                if not self._evict_largest_entry():
                    raise
        if replay:
            entry.should_be_fast = False  # it is known to terminate
            self._history.append(entry)
        return reply

    def copy_state(self) -> ExecutionSession:
        """Return a session that replays this one's history, with its own budget and child.

        Its requests that should be fast get the reduced timeout from the start.
        """
        usage = ResourceUsage(timeout_count=MAX_FULL_TIMEOUTS)
        session = ExecutionSession(self._launcher, self._config, usage)
        session._history = [replace(entry) for entry in self._history]
        return session

    def close(self) -> None:
        if self._child:
            self._child.stop()
        if self._working_directory:
            with suppress(RecursionError):
                shutil.rmtree(self._working_directory, ignore_errors=True)
        self._child = self._working_directory = None

    def _start_child(self) -> ChildProcess:
        """Start a child and replay the history, dropping any request that now fails."""
        while True:
            self._require_budget()
            self._usage.cpu_seconds += RESTART_COST_SECONDS
            self._working_directory, skipped_files = stage_files(
                self._config.files, self._launcher.root_directory
            )
            self._usage.skipped_files.update(skipped_files)
            start_request = StartChild(
                self._working_directory, self._config.audit, self._config.lab_location
            )
            self._child = child = self._launcher.launch_child(
                start_request, self._config.warm_up_code
            )
            try:
                for entry in self._history:
                    self._send_entry(child, entry)
                return child
            except BudgetExhaustedError:
                raise
            except ExecutionError:
                self._history.remove(entry)
                self._usage.has_failed_replay = True

    def _send_entry(self, child: ChildProcess, entry: _HistoryEntry) -> Any:
        self._require_budget()
        timeout = self._limits.cpu_seconds
        if entry.should_be_fast and self._usage.timeout_count >= MAX_FULL_TIMEOUTS:
            timeout = min(timeout, max(timeout / 10, MIN_TIMEOUT_SECONDS))
        cpu_seconds_before = child.cpu_seconds_used
        bytes_before = child.measure_memory() if entry.is_evictable else 0
        try:
            reply = child.send_request(entry.request, timeout)
        except ExecutionError as error:
            if isinstance(error, TimeLimitError):
                self._record_timeout(error, timeout)
            self.close()
            raise
        finally:
            self._usage.cpu_seconds += child.cpu_seconds_used - cpu_seconds_before
        if entry.is_evictable:
            entry.allocated_bytes = child.measure_memory() - bytes_before
        return reply

    def _record_timeout(self, error: TimeLimitError, cpu_timeout: float) -> None:
        self._usage.timeout_count += 1
        self._usage.has_wall_timeout |= isinstance(error, WallTimeoutError)
        self._usage.is_exhausted |= cpu_timeout >= self._limits.notebook_cpu_seconds
        if cpu_timeout < self._limits.cpu_seconds:
            self._usage.reduced_timeout = cpu_timeout

    def _evict_largest_entry(self) -> bool:
        """Drop the request that allocated the most, if that is a quarter of the limit or more."""
        largest = max(self._history, key=lambda entry: entry.allocated_bytes, default=None)
        if largest is None or largest.allocated_bytes < self._limits.memory_mb * MB / 4:
            return False
        self._history.remove(largest)
        self._usage.has_evicted_request = True
        return True

    def _require_budget(self) -> None:
        if self._usage.cpu_seconds > self._limits.notebook_cpu_seconds:
            self._usage.is_exhausted = True
            raise BudgetExhaustedError
