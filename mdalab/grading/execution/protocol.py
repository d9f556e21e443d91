"""The messages between the grader, the worker and a child.

Requests are pickled, because the grader is trusted. A child has run a student's code, so its
replies are JSON, and each request's `parse_reply` accepts any value in any field.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from mdalab.grading.execution.limits import Limits

type Message = dict[str, Any]

OUT_OF_MEMORY = "out_of_memory"  # the key that a child sends instead of a reply


class Request[Reply](Protocol):
    def parse_reply(self, message: Message) -> Reply: ...


# From the grader to the worker. These contain no secret and no submitted code.


@dataclass(frozen=True)
class WorkerConfig:
    grader_pid: int
    uses_fork: bool
    limits: Limits
    root_directory: Path  # contains the working directory of every child
    sandbox: bool
    hidden_paths: Sequence[Path]
    library_paths: Sequence[Path]


@dataclass(frozen=True)
class ForkChild:
    warm_up_code: Sequence[str]


@dataclass(frozen=True)
class ReapChild:
    pid: int


# From the grader to a child, each with its reply.


@dataclass(frozen=True)
class StartReply:
    pid: int
    sandbox_error: str | None = None


@dataclass(frozen=True)
class StartChild:
    """Enter the sandbox. This is the first request, so its reply can be trusted."""

    working_directory: Path
    audit: bool  # report attempts to start a process or to use the network
    # The arguments of `load_lab`: the released code, and the directory of the master.
    lab_location: tuple[str, Path]

    def parse_reply(self, message: Message) -> StartReply:
        return StartReply(message["pid"], message["sandbox_error"])


@dataclass(frozen=True)
class CellReply:
    outputs: list[Any] = field(default_factory=list)  # `OutputBuffer` validates the items
    finished: bool = False  # the cell ran to its end without an exception
    last_value: float | bool | None = None  # None unless it is a number
    skipped_command: bool = False  # the cell has a shell command, which was not run
    denied_operation: bool = False  # the sandbox denied it a process or a socket


@dataclass(frozen=True)
class RunCell:
    """Execute a cell. The name sets protect the variables that locked cells define."""

    source: str
    is_master_cell: bool = False
    is_test: bool = False
    bound_names: Collection[str] = ()  # for a locked cell, the names that it binds
    saved_names: Collection[str] = ()  # save their values after the cell
    overridden_names: Collection[str] = ()  # use their saved values during the cell
    restored_names: Collection[str] = ()  # reset them to their saved values after the cell
    copy_saved_arrays: bool = False

    def parse_reply(self, message: Message) -> CellReply:
        outputs, last_value = message.get("outputs"), message.get("last_value")
        return CellReply(
            outputs if isinstance(outputs, list) else [],
            message.get("finished") is True,
            last_value if isinstance(last_value, float | bool) else None,
            message.get("skipped_command") is True,
            message.get("denied_operation") is True,
        )


@dataclass(frozen=True)
class BindReply:
    error: str | None = None  # from evaluating the expression


@dataclass(frozen=True)
class BindAnswers:
    """Evaluate the arguments of a `check` call, and snapshot the namespace for `CallAnswer`."""

    exercise_name: str
    expression: str  # a list of the arguments

    def parse_reply(self, message: Message) -> BindReply:
        error = message.get("error")
        return BindReply(None if error is None else str(error))


@dataclass(frozen=True)
class CallReply:
    outcomes: list[dict[str, Any]]  # one for each case


@dataclass(frozen=True)
class CallAnswer:
    """Call a bound answer on each case. The expected values stay in the grader."""

    exercise_name: str
    cases: Sequence[tuple[Any, ...]]
    reference_dependencies: bool  # replace the student's earlier functions with the references

    def parse_reply(self, message: Message) -> CallReply:
        outcomes = message.get("outcomes")
        if not isinstance(outcomes, list) or len(outcomes) != len(self.cases):
            outcomes = [None] * len(self.cases)
        return CallReply([outcome if isinstance(outcome, dict) else {} for outcome in outcomes])


@dataclass(frozen=True)
class FaultReply:
    text: str  # for the student; empty if nothing was found


@dataclass(frozen=True)
class LocateFault:
    """Try edits of a bound answer on the public cases. The child may not survive it."""

    exercise_name: str

    def parse_reply(self, message: Message) -> FaultReply:
        text = message.get("text")
        return FaultReply(text if isinstance(text, str) else "")
