"""Static analysis of a cell's source: the names that it binds and the names that it reads."""

import ast
import re
import warnings
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

MAX_ANALYZED_CHARACTERS = 100_000  # a longer cell is executed, but not analysed
_MAGIC = re.compile(r"^([ \t]*)[%!].*$", re.MULTILINE)
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_IMPORTS = (ast.Import, ast.ImportFrom)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)

warnings.filterwarnings("ignore", module="<cell>")  # invalid escape sequences in submitted code


class Names(NamedTuple):
    bound: frozenset[str] = frozenset()
    required: frozenset[str] = frozenset()  # read before the cell binds them


def parse_statements(source: str) -> list[ast.stmt]:
    """Return the top-level statements, with IPython magics as `pass`, or [] on a syntax error."""
    if len(source) <= MAX_ANALYZED_CHARACTERS:
        for text in (source, _MAGIC.sub(r"\1pass", source).lstrip()):
            try:
                return ast.parse(text, "<cell>").body
            except SyntaxError, ValueError, RecursionError, MemoryError:
                continue
    return []


def analyze_names(source: str) -> Names:
    # The length check keeps very long sources out of the cache.
    return _analyze_names(source) if len(source) <= MAX_ANALYZED_CHARACTERS else Names()


def extract_definitions(source: str, *, include_calls: bool, exclude: Collection[str] = ()) -> str:
    """Return the imports, definitions and assignments that bind a name outside `exclude`.

    Assignments that contain a call are kept only if `include_calls` is true.
    """
    return _unparse_statements(
        [
            statement
            for statement in parse_statements(source)
            if _find_bound_names(statement).difference(exclude)
            and _is_definition(statement, include_calls)
        ]
    )


def extract_imports(source: str) -> list[str]:
    return [ast.unparse(node) for node in parse_statements(source) if isinstance(node, _IMPORTS)]


def is_same_code(first: str, second: str) -> bool:
    """Whether two sources differ only in comments and formatting."""
    code = _unparse_statements(parse_statements(first))
    return bool(code) and code == _unparse_statements(parse_statements(second))


@lru_cache(maxsize=512)
def _analyze_names(source: str) -> Names:
    bound: set[str] = set()
    required: set[str] = set()
    for statement in parse_statements(source):
        required |= _find_read_names(statement) - bound
        bound |= _find_bound_names(statement)
    return Names(frozenset(bound), frozenset(required))


def _is_definition(statement: ast.stmt, include_calls: bool) -> bool:
    if isinstance(statement, ast.Try):
        return isinstance(statement.body[0], _IMPORTS)
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        return include_calls or not any(isinstance(node, ast.Call) for node in ast.walk(statement))
    return isinstance(statement, _DEFINITIONS + _IMPORTS)


def _unparse_statements(statements: list[ast.stmt]) -> str:
    try:
        return "\n".join(map(ast.unparse, statements))
    except RecursionError, ValueError:
        return ""


def _find_bound_names(statement: ast.stmt) -> set[str]:
    bound = set()
    pending: list[ast.AST] = [statement]
    while pending:
        node = pending.pop()
        if isinstance(node, _DEFINITIONS):
            bound.add(node.name)
        elif isinstance(node, ast.alias):
            bound.add(node.asname or node.name.partition(".")[0])
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            bound.add(node.id)
        elif not isinstance(node, (ast.Lambda, *_COMPREHENSIONS)):
            pending.extend(ast.iter_child_nodes(node))
    return bound


def _find_read_names(statement: ast.stmt) -> set[str]:
    """Return a superset of the global names read. A false positive only makes more cells run."""
    local_names: set[str] = set()
    is_definition = isinstance(statement, _DEFINITIONS)
    is_assignment = isinstance(statement, ast.Assign | ast.AnnAssign)
    first_uses: dict[str, tuple[int, bool]] = {}  # name -> (line number, is a store)

    def record_use(name: str, use: tuple[int, bool]) -> None:
        first_uses[name] = min(first_uses.get(name, use), use)

    for node in ast.walk(statement):
        if isinstance(node, ast.arg) and is_definition:
            local_names.add(node.arg)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            record_use(node.target.id, (node.lineno, False))
        elif isinstance(node, ast.comprehension):
            local_names |= {part.id for part in ast.walk(node.target) if isinstance(part, ast.Name)}
        elif isinstance(node, ast.Name):
            # An assignment that spans lines, `x = f(` then `x)`, reads x before it stores it.
            line_number = 0 if is_assignment else node.lineno
            record_use(node.id, (line_number, isinstance(node.ctx, ast.Store)))
    return {name for name, (_, is_store) in first_uses.items() if not is_store} - local_names
