"""The syntax trees of an answer and of the student's helper functions that it calls."""

import ast
import inspect
import linecache
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from mdalab.checks.collect import MAX_TEXT_CHARACTERS

MAX_NODE_COUNT = 3000  # about 150 lines
IGNORED_FIELDS = ("ctx", "op", "ops", "annotation", "returns")
# No edit inside these can change a result, or their children are not ordinary expressions.
OPAQUE_NODES = (ast.Assert, ast.JoinedStr, ast.TemplateStr, ast.pattern, ast.Raise, ast.arguments)


class Slot(NamedTuple):
    """A position in a syntax tree: a field of `parent`, or one item of that field."""

    parent: ast.AST
    field: str
    item_index: int | None = None

    def get_content(self) -> Any:
        content = getattr(self.parent, self.field)
        return content if self.item_index is None else content[self.item_index]

    def set_content(self, content: Any) -> None:
        if self.item_index is None:
            setattr(self.parent, self.field, content)
        else:
            getattr(self.parent, self.field)[self.item_index] = content


class Site(NamedTuple):
    """A node, with the innermost statement and the top-level function that contain it."""

    node: Any
    slot: Slot
    statement: ast.stmt
    function: ast.FunctionDef


class Line(NamedTuple):
    helper_name: str  # of the function that contains the line; empty for the answer
    number: int  # in the function's cell
    text: str


@dataclass(frozen=True)
class StudentCode:
    functions: dict[ast.FunctionDef, list[str]]  # with the lines of its cell; the answer is first

    @property
    def answer(self) -> ast.FunctionDef:
        return next(iter(self.functions))

    def list_sites(self) -> list[Site]:
        """Return every node of the functions' bodies, each before its children."""
        return [site for node in self.functions for site in _walk_sites(node, node, node)]

    def quote_line(self, site: Site) -> Line:
        # A node that an edit inserted has line number 1.
        number = max(getattr(site.node, "lineno", 0), site.statement.lineno)
        text = self.functions[site.function][number - 1].strip()[:MAX_TEXT_CHARACTERS]
        return Line("" if site.function is self.answer else site.function.name, number, text)

    def count_nodes(self) -> int:
        return sum(1 for function in self.functions for _ in ast.walk(function))

    def format_lines(self) -> list[str]:
        return [line for node in self.functions for line in ast.unparse(node).splitlines()]


def parse_answer(answer: Any, excluded_names: Collection[str]) -> StudentCode | None:
    """Parse `answer` and its helpers except `excluded_names`, or return None if that fails."""
    functions: dict[ast.FunctionDef, list[str]] = {}
    namespace = getattr(answer, "__globals__", {})
    pending, seen_names = [answer], set(excluded_names)
    while pending:
        function = pending.pop(0)
        if not inspect.isfunction(function) or function.__globals__ is not namespace:
            continue
        lines = linecache.getlines(function.__code__.co_filename)
        if (definition := _find_definition(lines, function.__code__.co_firstlineno)) is None:
            return None
        functions[definition] = lines
        seen_names.add(definition.name)
        names = [name for name in list_global_names(definition) if name not in seen_names]
        seen_names.update(names)
        pending += [namespace.get(name) for name in names]
    code = StudentCode(functions)
    return code if 0 < code.count_nodes() <= MAX_NODE_COUNT else None


def get_function_name(call: ast.Call) -> str:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", "")


def list_parameters(function: ast.FunctionDef) -> list[str]:
    return [node.arg for node in ast.walk(function.args) if isinstance(node, ast.arg)]


def list_names(node: ast.AST, context: type[ast.expr_context]) -> list[str]:
    """Return the distinct names that `node` reads (`ast.Load`) or binds (`ast.Store`)."""
    names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
    return list(dict.fromkeys(name.id for name in names if isinstance(name.ctx, context)))


def list_global_names(function: ast.FunctionDef) -> list[str]:
    local_names = {node.arg for node in ast.walk(function) if isinstance(node, ast.arg)}
    local_names.update(list_names(function, ast.Store))
    return [name for name in list_names(function, ast.Load) if name not in local_names]


def _find_definition(lines: list[str], line_number: int) -> ast.FunctionDef | None:
    """Return the undecorated top-level function at `line_number`, without its docstring."""
    try:
        statements = ast.parse("".join(lines)).body
    except SyntaxError:
        return None
    for node in statements:
        if isinstance(node, ast.FunctionDef) and node.lineno == line_number:
            if ast.get_docstring(node) is not None and len(node.body) > 1:
                del node.body[0]
            return node
    return None


def _walk_sites(parent: ast.AST, statement: ast.stmt, function: ast.FunctionDef) -> Iterator[Site]:
    for field, content in ast.iter_fields(parent):
        for index, node in enumerate(content) if isinstance(content, list) else [(None, content)]:
            if isinstance(node, ast.AST) and field not in IGNORED_FIELDS:
                owner = node if isinstance(node, ast.stmt) else statement
                yield Site(node, Slot(parent, field, index), owner, function)
                if not isinstance(node, OPAQUE_NODES):
                    yield from _walk_sites(node, owner, function)
