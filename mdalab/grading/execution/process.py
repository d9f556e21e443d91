"""The grader's handle on one child process: it sends requests and enforces the limits."""

import json
import os
import pickle
import secrets
import stat
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import psutil

from mdalab.files import MB
from mdalab.grading.execution.errors import (
    CpuTimeoutError,
    DiskLimitError,
    ExecutionError,
    MemoryLimitError,
    ProcessExitedError,
    ReplyTooLargeError,
    WallTimeoutError,
)
from mdalab.grading.execution.limits import Limits
from mdalab.grading.execution.protocol import (
    OUT_OF_MEMORY,
    Message,
    Request,
    StartChild,
    StartReply,
)

POLL_INTERVAL_SECONDS = 0.05
BLOCK_SIZE = 4096  # the minimum number of bytes charged for a file or directory


@dataclass(frozen=True)
class Connection:
    requests: IO[bytes]
    replies: IO[bytes]
    kill_process: Callable[[], None]


class ChildProcess:
    def __init__(self, connection: Connection, limits: Limits, cancelled: threading.Event) -> None:
        self._connection, self._limits, self._cancelled = connection, limits, cancelled
        self._io_thread = ThreadPoolExecutor(1)  # Windows cannot wait on a pipe with a timeout
        self.cpu_seconds_used = 0.0  # idle time is converted in the ratio of the two limits

    def start(self, request: StartChild, timeout: float) -> StartReply | None:
        """Wait until the child has entered its sandbox. Return None if it does not reply."""
        self._working_directory = request.working_directory
        self._initial_disk_usage = _measure_directory(request.working_directory)
        with suppress(ExecutionError, TimeoutError, psutil.Error):
            message = self._io_thread.submit(self._exchange_messages, request).result(timeout)
            reply = request.parse_reply(message)
            if reply.sandbox_error is None:
                self._process = psutil.Process(reply.pid)
                self._cpu_time = self._read_cpu_time()
                self._initial_rss = self._process.memory_info().rss
            return reply
        return None

    def send_request[Reply](self, request: Request[Reply], cpu_timeout: float) -> Reply:
        """Return the child's reply, or raise an `ExecutionError`."""
        limits, idle_seconds = self._limits, 0.0
        wall_timeout = limits.wall_seconds * cpu_timeout / limits.cpu_seconds
        start_cpu_time, last_poll = self._cpu_time, time.monotonic()
        future = self._io_thread.submit(self._exchange_messages, request)
        try:
            while not wait([future], POLL_INTERVAL_SECONDS).done:
                if self._cancelled.is_set():
                    raise CancelledError
                now = time.monotonic()
                if not self._is_runnable():
                    idle_seconds += min(now - last_poll, 1.0)  # the machine may have been suspended
                last_poll, self._cpu_time = now, self._read_cpu_time()
                if self._cpu_time - start_cpu_time > cpu_timeout:
                    raise CpuTimeoutError(cpu_timeout)
                if idle_seconds > wall_timeout:
                    raise WallTimeoutError(wall_timeout)
                self._enforce_space_limits()
            message = future.result()
            self._cpu_time = self._read_cpu_time()
        except psutil.Error:
            raise ProcessExitedError from None
        finally:
            self.cpu_seconds_used += max(
                self._cpu_time - start_cpu_time, idle_seconds * cpu_timeout / wall_timeout
            )
        if message.get(OUT_OF_MEMORY):
            raise MemoryLimitError(limits.memory_mb)
        return request.parse_reply(message)

    def measure_memory(self) -> int:
        """Return the bytes that count towards the limit: on Linux, the whole address space."""
        with suppress(psutil.Error):
            usage = self._process.memory_info()
            return int(usage.vms if sys.platform == "linux" else usage.rss)
        return 0

    def stop(self) -> None:
        self._connection.kill_process()
        self._io_thread.submit(self._close_pipes)
        self._io_thread.shutdown(wait=False)

    def _close_pipes(self) -> None:
        for pipe in (self._connection.requests, self._connection.replies):
            with suppress(OSError):
                pipe.close()

    def _exchange_messages(self, request: object) -> Message:
        token = secrets.token_hex(8)  # prevents a cell from forging the reply to a later request
        max_bytes = int(
            (16 + 12 * self._limits.output_mb) * MB
        )  # JSON may escape 1 character as 12
        try:
            pickle.dump((token, request), self._connection.requests)
            self._connection.requests.flush()
            line = self._connection.replies.readline(max_bytes)
            if len(line) == max_bytes:
                raise ReplyTooLargeError
            message = json.loads(line)
        except OSError, ValueError, RecursionError:
            message = None
        if not isinstance(message, dict) or message.get("token") != token:
            raise ProcessExitedError
        return message

    def _read_cpu_time(self) -> float:
        return float(sum(self._process.cpu_times()[:2]))

    def _is_runnable(self) -> bool:
        """Whether the child is running or in the run queue. Only Linux reports that reliably."""
        active = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        return sys.platform == "linux" and self._process.status() in active

    def _enforce_space_limits(self) -> None:
        limits = self._limits
        if self._process.memory_info().rss - self._initial_rss > limits.memory_mb * MB:
            raise MemoryLimitError(limits.memory_mb)
        disk_usage = _measure_directory(self._working_directory) + self._measure_unlinked_files()
        if disk_usage - self._initial_disk_usage > limits.scratch_mb * MB:
            raise DiskLimitError(limits.scratch_mb)

    def _measure_unlinked_files(self) -> int:
        """Return the bytes in open files that have no directory entry, such as temporary files."""
        total = 0
        with suppress(OSError):
            for descriptor in Path(f"/proc/{self._process.pid}/fd").iterdir():
                status = descriptor.stat()
                if stat.S_ISREG(status.st_mode) and not status.st_nlink:
                    total += status.st_size
        return total


def _measure_directory(directory: Path) -> float:
    """Return the bytes below `directory`, which a running child may be modifying."""
    total, pending = 0, [str(directory)]
    while pending:
        try:
            with os.scandir(pending.pop()) as entries:
                for entry in entries:
                    total += max(entry.stat(follow_symlinks=False).st_size, BLOCK_SIZE)
                    if entry.is_dir(follow_symlinks=False):
                        pending.append(entry.path)
        except FileNotFoundError, NotADirectoryError:
            continue  # the child removed it
        except OSError:
            return float("inf")  # an unreadable directory could contain any amount
    return total
