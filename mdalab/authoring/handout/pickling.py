"""Pickle a recorded lab so that it loads without the modules that declare its exercises."""

import ast
import inspect
import io
import pickle
from collections.abc import Collection, Set
from functools import cache
from importlib import import_module
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from mdalab.checks import Exercise
from mdalab.checks.recording import RecordedModule, compile_function, restore_function_state
from mdalab.errors import UserError

LAMBDA_NAME = "_lambda"
type FunctionNode = ast.FunctionDef | ast.Lambda


def pickle_recording(
    recorded: RecordedModule, shipped_modules: Set[str], solutions: Collection[object]
) -> bytes:
    """Raise `UserError` if `recorded` reaches one of `solutions`, as a comparer might."""
    buffer = io.BytesIO()
    try:
        _RecordingPickler(buffer, shipped_modules, solutions).dump(recorded)
    except (pickle.PicklingError, TypeError) as error:
        context = "".join(f"\n  {note}" for note in getattr(error, "__notes__", ()))
        raise UserError(
            f"Cannot record the checks of {recorded.lab.name}: {error}{context}"
        ) from error
    return buffer.getvalue()


class _RecordingPickler(pickle.Pickler):
    """Stores a function that the handout cannot import as its source and the variables it reads."""

    def __init__(
        self, file: io.BytesIO, shipped_modules: Set[str], solutions: Collection[object]
    ) -> None:
        super().__init__(file, protocol=5)
        self._shipped_modules = shipped_modules
        self._solution_ids = set(map(id, solutions))

    def reducer_override(self, value: Any) -> Any:
        if id(value) in self._solution_ids or (isinstance(value, Exercise) and not value.recording):
            name = value.name if isinstance(value, Exercise) else value.__name__
            raise pickle.PicklingError(
                f"a case or a comparer uses the solution {name}, which a handout must not hold."
            )
        if isinstance(value, ModuleType):
            self._require_module(value.__name__, value)
            return import_module, (value.__name__,)
        if isinstance(value, FunctionType):
            if "<" in value.__qualname__ or not self._is_importable(value.__module__):
                return _reduce_function(value)
        elif isinstance(value, type):
            self._require_module(value.__module__, value)
        return NotImplemented

    def _is_importable(self, module_name: str) -> bool:
        return not module_name.startswith("mdalab.") or module_name in self._shipped_modules

    def _require_module(self, module_name: str, value: object) -> None:
        if not self._is_importable(module_name):
            raise pickle.PicklingError(
                f"a case or a comparer uses {value!r}, but a handout has no {module_name}. "
                "Use functions and plain data."
            )


def _reduce_function(function: FunctionType) -> tuple[Any, ...]:
    node = ast.parse(ast.unparse(_find_function_node(function.__code__))).body[0]
    if isinstance(node, ast.FunctionDef):
        name, node.decorator_list = node.name, []
        definition: FunctionNode = node
    else:
        assert isinstance(node, ast.Expr) and isinstance(node.value, ast.Lambda)
        name, definition = LAMBDA_NAME, node.value
    # The defaults are restored by value.
    definition.args.defaults = []
    definition.args.kw_defaults = [None for _ in definition.args.kwonlyargs]
    source = ast.unparse(node) if definition is node else f"{name} = {ast.unparse(node)}"
    variables = {
        variable: function.__globals__[variable]
        for variable in _list_names(function.__code__)
        if variable in function.__globals__
        and any(isinstance(child, ast.Name) and child.id == variable for child in ast.walk(node))
    } | dict(inspect.getclosurevars(function).nonlocals)
    state = variables, function.__defaults__, function.__kwdefaults__
    arguments = source, name, function.__globals__["__name__"]
    return compile_function, arguments, state, None, None, restore_function_state


def _list_names(code: CodeType) -> list[str]:
    """Return the global and attribute names in `code` and in its nested functions."""
    nested = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return [*code.co_names, *(name for child in nested for name in _list_names(child))]


def _find_function_node(code: CodeType) -> FunctionNode:
    """Return the smallest definition around the instructions of `code`."""
    starts = [(line, column) for line, _, column, _ in code.co_positions() if line and column]
    candidates = [
        node
        for node in _list_function_nodes(Path(code.co_filename).read_bytes())
        if getattr(node, "name", "<lambda>") == code.co_name
        and all(
            (node.lineno, node.col_offset) <= start <= (node.end_lineno, node.end_col_offset)
            for start in starts
        )
    ]
    return max(candidates, key=lambda node: (node.lineno, node.col_offset))


@cache
def _list_function_nodes(source: bytes) -> list[FunctionNode]:
    nodes = ast.walk(ast.parse(source))
    return [node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda)]
