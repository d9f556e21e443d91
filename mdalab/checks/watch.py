"""Detect an answer that delegates its work to a library, by tracing its calls."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from types import FrameType
from typing import Any

from mdalab.checks.shapes import Tracer

# Matched by prefix, so every submodule is covered, private ones included.
LIBRARIES = ("mdalab", "sklearn")
SERIALIZATION_MODULE = "mdalab.checks.serialization"
# The check's wrappers, and modules that solve no exercise.
ALWAYS_ALLOWED_MODULES = (
    __name__,
    SERIALIZATION_MODULE,
    "mdalab.checks.collect",
    "mdalab.datasets",
    "mdalab.plots",
)


class DelegationError(BaseException):
    """Stops the answer. It is not an `Exception`, so `except Exception` does not catch it."""


@contextmanager
def trace_calls(
    allowed_modules: Sequence[str], delegated_modules: list[str], next_tracer: Tracer | None
) -> Iterator[None]:
    """Raise at the block's first forbidden library call, and add its module to `delegated_modules`.

    Python runs one tracer at a time, so every other call is forwarded to `next_tracer`.
    """
    block_frame = sys._getframe(2)  # skips contextlib's frame

    def is_called_by_answer(frame: FrameType) -> bool:
        """False for a call made inside a library, a substituted reference or an import."""
        caller = frame.f_back
        while caller is not None and caller is not block_frame:
            # `to_json_value` runs the answer's code when the answer is a generator.
            is_library = _is_frame_in(caller, (*LIBRARIES, "importlib"))
            if is_library and not _is_frame_in(caller, (SERIALIZATION_MODULE,)):
                return False
            caller = caller.f_back
        return True

    def trace_call(frame: FrameType, event: str, argument: Any) -> Any:
        module = frame.f_globals.get("__name__")
        if (
            isinstance(module, str)
            and module.startswith(LIBRARIES)
            and not _is_frame_in(frame, (*ALWAYS_ALLOWED_MODULES, *allowed_modules))
            and is_called_by_answer(frame)
        ):
            delegated_modules.append(module)
            raise DelegationError
        return next_tracer and next_tracer(frame, event, argument)

    with use_tracer(trace_call):
        yield


@contextmanager
def use_tracer(tracer: Tracer | None) -> Iterator[None]:
    """Install `tracer` for the `with` block. None suspends tracing."""
    previous_tracer = sys.gettrace()
    sys.settrace(tracer)
    try:
        yield
    finally:
        sys.settrace(previous_tracer)


def _is_frame_in(frame: FrameType, packages: tuple[str, ...]) -> bool:
    return _is_module_in(str(frame.f_globals.get("__name__")), packages)


@cache  # an answer may make many thousands of calls
def _is_module_in(module: str, packages: tuple[str, ...]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)
