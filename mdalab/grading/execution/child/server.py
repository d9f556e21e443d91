"""A child's main loop: enter the sandbox, then handle the grader's requests one at a time."""

import json
import linecache
import os
import pickle
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from types import ModuleType
from typing import IO, Any

import matplotlib.pyplot as plt
import numpy as np

from mdalab.checks import Exercise, Lab, run_answer
from mdalab.checks.collect import override_names
from mdalab.checks.faults.locate import locate_fault
from mdalab.checks.substitutes import bind_substitutes
from mdalab.exercises import load_lab
from mdalab.grading.execution.child.sandbox import Sandbox
from mdalab.grading.execution.child.shell import Shell
from mdalab.grading.execution.protocol import (
    OUT_OF_MEMORY,
    BindAnswers,
    BindReply,
    CallAnswer,
    CallReply,
    CellReply,
    FaultReply,
    LocateFault,
    Message,
    RunCell,
    StartChild,
    StartReply,
)

type Namespace = dict[str, Any]


def serve_requests(requests: IO[bytes], replies: IO[bytes], shell: Shell, sandbox: Sandbox) -> None:
    def send_message(token: str, message: Message) -> None:
        replies.write(json.dumps({**message, "token": token}).encode() + b"\n")
        replies.flush()

    start_request: StartChild
    token, start_request = pickle.load(requests)
    # The sandbox hides the exercises' files, and no copy of their source may stay in memory.
    lab = load_lab(*start_request.lab_location)
    linecache.clearcache()
    try:
        sandbox.enter(start_request.working_directory)
    except Exception as error:
        send_message(token, vars(StartReply(os.getpid(), sandbox_error=str(error))))
        return
    if start_request.audit and sandbox.is_enabled:
        shell.audit_denied_operations()
    np.random.seed()  # a fork inherits its parent's random state
    handler = RequestHandler(shell, lab)
    send_message(token, vars(StartReply(os.getpid())))
    with suppress(EOFError):
        while True:
            token, request = pickle.load(requests)
            try:
                send_message(token, vars(handler.handle_request(request)))
            except MemoryError:
                send_message(token, {OUT_OF_MEMORY: True})


@dataclass(frozen=True)
class _BoundAnswers:
    exercise: Exercise
    answers: Sequence[Any]
    namespace: Namespace  # a snapshot, taken at the position of the test cell


class RequestHandler:
    """Holds the notebook's variables, and applies requests to them."""

    def __init__(self, shell: Shell, lab: Lab | None) -> None:
        self._shell, self._lab = shell, lab
        self._namespace: Namespace = shell.user_ns
        self._saved_values: Namespace = {}  # as the locked cells left them
        self._imported_modules: Namespace = {}  # by the locked cells
        self._bound_answers: dict[str, _BoundAnswers] = {}
        # Checks depend on these modules, so patches to them are reverted before each check.
        self._module_snapshots = [
            (vars(module), dict(vars(module)))
            for name, module in sys.modules.items()
            if name in ("numpy", "numpy.linalg") or name.startswith("mdalab.checks.")
        ]

    def handle_request(
        self, request: RunCell | BindAnswers | CallAnswer | LocateFault
    ) -> CellReply | BindReply | CallReply | FaultReply:
        match request:
            case RunCell():
                return self._run_cell(request)
            case BindAnswers():
                return self._bind_answers(request)
            case CallAnswer():
                return self._call_answer(request)
            case LocateFault():
                return self._locate_fault(request)

    def _run_cell(self, request: RunCell) -> CellReply:
        namespace = self._namespace
        if request.is_master_cell:
            self._restore_imports()
        with override_names(namespace, _select_names(self._saved_values, request.overridden_names)):
            reply = self._shell.execute_cell(request.source, request.is_test)
            bound_values = _select_names(namespace, request.bound_names)
            for name, value in _select_names(namespace, request.saved_names).items():
                self._saved_values[name] = (
                    _copy_array(value) if request.copy_saved_arrays else value
                )
        namespace.update(bound_values | _select_names(self._saved_values, request.restored_names))
        for name, value in bound_values.items():
            self._imported_modules.pop(name, None)
            if isinstance(value, ModuleType):
                self._imported_modules[name] = value
        return reply

    def _bind_answers(self, request: BindAnswers) -> BindReply:
        self._restore_imports()
        try:
            answers = eval(request.expression, self._namespace)
        except Exception as error:
            return BindReply(f"{type(error).__name__}: {error}")
        assert self._lab is not None
        exercise = self._lab[request.exercise_name]
        # An answer may call display() or plt.show(), which call into the shell's module.
        exercise = replace(exercise, allows=(*exercise.allows, Shell.__module__))
        self._bound_answers[exercise.name] = _BoundAnswers(exercise, answers, dict(self._namespace))
        return BindReply()

    def _call_answer(self, request: CallAnswer) -> CallReply:
        for module_globals, snapshot in self._module_snapshots:
            module_globals.update(snapshot)
        bound = self._bound_answers[request.exercise_name]
        with _use_snapshot(self._namespace, bound.namespace), np.errstate(all="ignore"):
            outcomes = run_answer(
                bind_substitutes(bound.exercise, self._namespace),
                bound.answers,
                request.cases,
                self._namespace,
                reference_dependencies=request.reference_dependencies,
            )
        plt.close("all")  # otherwise the next cell would display the answer's figures
        if any("MemoryError" in outcome.get("error", "").partition(":")[0] for outcome in outcomes):
            raise MemoryError
        return CallReply([dict(outcome) for outcome in outcomes])

    def _locate_fault(self, request: LocateFault) -> FaultReply:
        assert self._lab is not None
        bound = self._bound_answers[request.exercise_name]
        with _use_snapshot(self._namespace, bound.namespace), np.errstate(all="ignore"):
            exercise = self._lab[request.exercise_name]
            report = locate_fault(exercise, bound.answers[0], is_disposable=True)
        return FaultReply(report.format_text())

    def _restore_imports(self) -> None:
        """Revert assignments such as ``np = n * p``."""
        for name, module in self._imported_modules.items():
            if not isinstance(self._namespace.get(name), ModuleType):
                self._namespace[name] = module


def _select_names(namespace: Namespace, names: Collection[str]) -> Namespace:
    return {name: namespace[name] for name in names if name in namespace}


@contextmanager
def _use_snapshot(namespace: Namespace, snapshot: Namespace) -> Iterator[None]:
    """Hide the bindings of later cells, such as the `max` of `from numpy import *`."""
    current = dict(namespace)
    namespace.clear()
    namespace.update(snapshot)
    try:
        yield
    finally:
        namespace.clear()
        namespace.update(current)


def _copy_array(value: Any) -> Any:
    """Copy an array or data frame, so that `X -= X.mean(axis=0)` in a later cell cannot alter it."""
    is_pandas = "pandas" in sys.modules and type(value).__module__.startswith("pandas")
    is_array = isinstance(value, np.ndarray) or (is_pandas and hasattr(value, "copy"))
    return value.copy() if is_array else value
