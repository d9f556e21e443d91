"""The ways in which a request can fail. They carry measurements, and no text from the child."""

from dataclasses import dataclass


class ExecutionError(Exception):
    """The child process exited or exceeded a limit, and must be restarted."""


class ProcessExitedError(ExecutionError):
    """The child exited, crashed or sent a malformed reply."""


class ReplyTooLargeError(ExecutionError):
    """The reply exceeded the size that the output limit allows."""


@dataclass(eq=False)
class TimeLimitError(ExecutionError):
    seconds: float


class CpuTimeoutError(TimeLimitError):
    """The request used more than `seconds` of CPU time."""


class WallTimeoutError(TimeLimitError):
    """The request was blocked or asleep for more than `seconds`."""


@dataclass(eq=False)
class MemoryLimitError(ExecutionError):
    megabytes: float


@dataclass(eq=False)
class DiskLimitError(ExecutionError):
    megabytes: float


class BudgetExhaustedError(ExecutionError):
    """The request was not sent, because the submission has used all of its CPU time."""
