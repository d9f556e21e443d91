"""Compile the student's code as it stands, edited or not, and run it on public cases."""

import ast
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import islice
from types import FrameType
from typing import Any

import numpy as np

from mdalab.checks.collect import Namespace, Outcome
from mdalab.checks.evaluation import TestSuite
from mdalab.checks.faults.loop_guard import LoopGuard
from mdalab.checks.faults.source import Site, Slot, StudentCode
from mdalab.checks.serialization import to_json_value

TRIAL_TIMEOUT_SECONDS = 0.015  # of CPU time for one case; most references take under 0.2 ms
TRIAL_FILE_NAME = "<trial>"
RECORDER_NAME = "__record__"

type Change = tuple[Slot, Any]  # a slot and its new content


@dataclass
class Observation:
    """What one run of the code computed."""

    values: dict[ast.AST, Any] = field(default_factory=dict)  # each expression's last value
    variables: dict[str, Namespace] = field(default_factory=dict)  # by function name
    error: BaseException | None = None
    error_site: Site | None = None  # the innermost node of the student's that raised `error`


@contextmanager
def apply_changes(changes: Iterable[Change]) -> Iterator[None]:
    """Modify a syntax tree for the duration of the `with` block."""
    originals = []
    try:
        for slot, content in changes:
            originals.append((slot, slot.get_content()))
            slot.set_content(content)
        yield
    finally:
        for slot, content in reversed(originals):
            slot.set_content(content)


class TrialRunner:
    def __init__(
        self, code: StudentCode, suite: TestSuite, namespace: Namespace, guard: LoopGuard
    ) -> None:
        """`namespace` is overwritten. It has the references in place of the earlier functions."""
        self.code, self.suite, self.namespace, self._guard = code, suite, namespace, guard
        self._module = ast.Module(list(code.functions), [])
        self.error: BaseException | None = None  # of the last run

    def define_functions(self) -> bool:
        """Compile the code's current trees, and return whether they are valid Python."""
        try:
            exec(compile(self._module, TRIAL_FILE_NAME, "exec"), self.namespace)
        except Exception:
            return False
        return True

    def run_case(self, index: int) -> Outcome:
        """Call the answer that was defined last. The outcome is empty if it raises."""
        arguments = [_copy_argument(argument) for argument in self.suite.cases[index]]
        self._guard.deadline, self.error = time.thread_time() + TRIAL_TIMEOUT_SECONDS, None
        try:
            return {"value": to_json_value(self.namespace[self.code.answer.name](*arguments))}
        except BaseException as error:  # including TrialTimeout and SystemExit
            self.error = error
            return {}
        finally:
            self._guard.deadline = float("inf")

    def find_failed_cases(self) -> Iterator[int]:
        """Yield the index of each public case that the defined answer fails."""
        for index in range(self.suite.public_count):
            if self.suite.compare_outcome(self.run_case(index), index):
                yield index

    def observe_case(self, index: int) -> Observation:
        """Run case `index` with a recorder around every expression."""
        sites, observation = self.code.list_sites(), Observation()
        frames: dict[str, FrameType] = {}

        def record_value(site_index: int, value: Any) -> Any:
            site = sites[site_index]
            observation.values[site.node] = value
            if (frame := sys._getframe(1)).f_code.co_name == site.function.name:
                frames[site.function.name] = frame
            return value

        self.namespace[RECORDER_NAME] = record_value
        with apply_changes(
            (site.slot, _wrap_in_recorder(site.node, site_index))
            for site_index, site in enumerate(sites)
            if is_expression(site.node)
        ):
            self.define_functions()
        self.run_case(index)
        observation.variables = {name: dict(frame.f_locals) for name, frame in frames.items()}
        if self.error is not None:
            observation.error = self.error
            observation.error_site = _find_error_site(self.error, sites)
        return observation


def is_expression(node: ast.AST) -> bool:
    """Whether `node` has a value: it is not an assignment target or a starred argument."""
    is_loaded = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
    return isinstance(node, ast.expr) and is_loaded and not isinstance(node, ast.Starred)


def _copy_argument(argument: Any) -> Any:
    return argument.copy("K") if isinstance(argument, np.ndarray) else deepcopy(argument)


def _wrap_in_recorder(node: ast.expr, site_index: int) -> ast.expr:
    function = ast.copy_location(ast.Name(RECORDER_NAME), node)
    index = ast.copy_location(ast.Constant(site_index), node)
    return ast.copy_location(ast.Call(function, [index, node]), node)


def _find_error_site(error: BaseException, sites: list[Site]) -> Site | None:
    """Return the smallest node that spans the failed instruction of the innermost trial frame."""
    failed = None
    entry = error.__traceback__
    while entry is not None:
        if (code := entry.tb_frame.f_code).co_filename == TRIAL_FILE_NAME:
            position = next(islice(code.co_positions(), entry.tb_lasti // 2, None))
            failed = code.co_qualname.partition(".")[0], position
        entry = entry.tb_next
    if failed is None or None in failed[1]:
        return None
    function_name, (line, end_line, column, end_column) = failed
    spanning_sites = [
        site
        for site in sites
        if site.function.name == function_name
        and isinstance(site.node, ast.expr | ast.stmt)
        and (site.node.lineno, site.node.col_offset) <= (line, column)
        and (site.node.end_lineno, site.node.end_col_offset) >= (end_line, end_column)
    ]
    return spanning_sites[-1] if spanning_sites else None
