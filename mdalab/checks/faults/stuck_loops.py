"""Recognise a `while` loop whose body can neither change its condition nor leave it."""

import ast
import builtins
import linecache
import time
import traceback
from collections.abc import Callable, Collection
from typing import Any

from mdalab.checks.faults.loop_guard import LoopGuard, TrialTimeout
from mdalab.checks.faults.source import Site, list_global_names, list_names, parse_answer

CONFIRMATION_CPU_SECONDS = 0.1
PURE_FUNCTIONS = ("len", "abs")
MUTATING_METHODS = {
    *("append", "appendleft", "extend", "insert", "add", "update", "setdefault", "put"),
    *("pop", "popleft", "popitem", "remove", "discard", "clear"),
    *("sort", "reverse", "fill", "resize"),
}


def call_unless_stuck[Result](
    function: Callable[[], Result], answer: Any, excluded_names: Collection[str]
) -> Result | None:
    """Return `function()`, which calls `answer`, or None if it enters a stuck loop of `answer`.

    A timeout alone proves nothing: a correct answer may be slow.
    """
    file_name = getattr(getattr(answer, "__code__", None), "co_filename", "")
    has_while = any("while" in line for line in linecache.getlines(file_name))
    code = parse_answer(answer, excluded_names) if has_while else None
    stuck_lines = {
        (site.function.name, number)
        for site in (code.list_sites() if code else ())
        if list_stuck_names(site)
        for number in range(site.node.lineno, site.node.end_lineno + 1)
    }
    if not stuck_lines:
        return function()
    guard = LoopGuard(str(answer.__module__))
    guard.deadline = time.thread_time() + CONFIRMATION_CPU_SECONDS
    try:
        with guard.monitor_loops():
            return function()
    except TrialTimeout as timeout:
        frames = traceback.walk_tb(timeout.__traceback__)
        if any((frame.f_code.co_name, line) in stuck_lines for frame, line in frames):
            return None
    return function()


def list_stuck_names(site: Site) -> list[str]:
    """If `site` is a loop whose condition stays true once it is true, return its variables."""
    if not isinstance(loop := site.node, ast.While):
        return []
    nodes = list(ast.walk(loop))
    if any(isinstance(node, ast.Break | ast.Return | ast.Raise | ast.Yield) for node in nodes):
        return []
    if _may_change_indirectly(loop.test, site.function):
        return []
    changed_names = set(list_names(loop, ast.Store))
    for node in nodes:
        if isinstance(node, ast.Subscript | ast.Attribute) and not isinstance(node.ctx, ast.Load):
            changed_names.update(list_names(node.value, ast.Load)[:1])
        elif isinstance(node, ast.Call) and _may_modify_operands(node):
            receiver = getattr(node.func, "value", None)  # `items.append(x)` leaves x as it is
            changed_names.update(list_names(receiver or node, ast.Load))
    names = [name for name in list_names(loop.test, ast.Load) if name not in PURE_FUNCTIONS]
    return names if changed_names.isdisjoint(names) else []


def _may_change_indirectly(condition: ast.expr, function: ast.FunctionDef) -> bool:
    """Whether `condition` reads state that a call can change without naming it."""
    shared_names = set(list_global_names(function)).difference(PURE_FUNCTIONS)
    for node in (node for statement in function.body for node in ast.walk(statement)):
        if isinstance(node, ast.Global | ast.FunctionDef | ast.Lambda):
            return True
    return any(
        (isinstance(node, ast.Name) and node.id in shared_names)
        or (isinstance(node, ast.Attribute) and node.attr not in ("shape", "size"))
        or (isinstance(node, ast.Call) and ast.unparse(node.func) not in PURE_FUNCTIONS)
        for node in ast.walk(condition)
    )


def _may_modify_operands(call: ast.Call) -> bool:
    """True for a method such as `append`, and for a function that is not a built-in."""
    if isinstance(call.func, ast.Attribute):
        return call.func.attr in MUTATING_METHODS
    return not hasattr(builtins, ast.unparse(call.func))
