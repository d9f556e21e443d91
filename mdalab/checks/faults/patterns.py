"""Rewrite rules for expressions, written as Python: `"_matrix -> _matrix.T"`.

A name with a leading underscore is a placeholder. On the left, it matches any expression whose
observed value satisfies its entry in `CONDITIONS`. A placeholder that appears only on the right
takes each of its `CANDIDATES` in turn.
"""

import ast
from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

import numpy as np

from mdalab.checks.faults.scope import (
    Edit,
    EditGenerator,
    Scope,
    get_shape,
    is_integer,
    parse_expression,
    replace_node,
)
from mdalab.checks.faults.source import Site, list_names

type Bindings = dict[str, ast.expr]


def _has_dtype(value: Any, kinds: str) -> bool:
    return isinstance(value, np.ndarray | np.generic) and value.dtype.kind in kinds


def _count_dimensions(value: Any) -> int:
    return len(get_shape(value) or ())


CONDITIONS: dict[str, Callable[[Any], bool]] = {
    **dict.fromkeys(["_a", "_b", "_c", "_d"], lambda value: True),
    "_integer": lambda value: is_integer(value) or _has_dtype(value, "iu"),
    # Never an integer, so that no edit can square an array size or a loop count.
    **dict.fromkeys(
        ["_real", "_sum", "_product"],
        lambda value: isinstance(value, float) or _has_dtype(value, "fc"),
    ),
    "_mask": lambda value: _has_dtype(value, "b"),
    "_condition": lambda value: isinstance(value, bool | np.bool),
    "_array": lambda value: _count_dimensions(value) >= 1,
    "_vector": lambda value: _count_dimensions(value) == 1,
    "_matrix": lambda value: _count_dimensions(value) >= 2,
    "_sequence": lambda value: isinstance(value, list | tuple),
}
# A new term or factor has the same effect on any operand of these, so it goes to the outermost.
ENCLOSING_OPERATORS = {"_sum": (ast.Add, ast.Sub), "_product": (ast.Mult, ast.Div, ast.MatMult)}
CANDIDATES: dict[str, Callable[[Scope, Site], list[str]]] = {
    "_size": Scope.list_sizes,
    "_term": Scope.list_terms,
    "_selection": lambda scope, site: _select_variables(
        scope, site, lambda value: _count_dimensions(value) >= 1 and _has_dtype(value, "biu")
    ),
    "_factor": lambda scope, site: _select_variables(scope, site, CONDITIONS["_matrix"]),
    "_weights": lambda scope, site: _select_variables(scope, site, CONDITIONS["_vector"]),
    "_earlier": lambda scope, site: list(scope.function_names),
}


def compile_rules(kind: str, *rules: str) -> EditGenerator:
    """Return the generator of the edits of `rules`, each "pattern -> replacement; replacement"."""

    def generate_edits(scope: Scope) -> Iterator[Edit]:
        for rule in rules:
            pattern, _, replacements = rule.partition(" -> ")
            matches = list(_find_matches(scope, parse_expression(pattern)))
            for template in map(parse_expression, replacements.split("; ")):
                free_names = [name for name in list_names(template, ast.Load) if name in CANDIDATES]
                for site, bindings in matches:
                    for sources in product(*(CANDIDATES[name](scope, site) for name in free_names)):
                        chosen = dict(zip(free_names, map(parse_expression, sources), strict=True))
                        yield replace_node(kind, site, _substitute(template, bindings | chosen))

    return generate_edits


def _select_variables(scope: Scope, site: Site, condition: Callable[[Any], bool]) -> list[str]:
    return [name for name, value in scope.get_variables(site).items() if condition(value)]


def _find_matches(scope: Scope, pattern: ast.expr) -> Iterator[tuple[Site, Bindings]]:
    is_placeholder = isinstance(pattern, ast.Name)
    enclosing_operators = ENCLOSING_OPERATORS.get(getattr(pattern, "id", ""), ())
    for site in scope.expressions:
        if isinstance(getattr(site.slot.parent, "op", None), enclosing_operators):
            continue
        bindings: Bindings = {}
        if (is_placeholder or type(site.node) is type(pattern)) and _match(
            scope, pattern, site.node, bindings
        ):
            yield site, bindings


def _match(scope: Scope, pattern: Any, node: Any, bindings: Bindings) -> bool:
    if isinstance(pattern, ast.Name) and pattern.id in CONDITIONS:
        if pattern.id in bindings:
            return ast.compare(bindings[pattern.id], node)
        bindings[pattern.id] = node
        return isinstance(node, ast.expr) and CONDITIONS[pattern.id](scope.get_value(node))
    if type(pattern) is not type(node):
        return False
    if isinstance(pattern, list):
        return len(pattern) == len(node) and all(
            _match(scope, *items, bindings) for items in zip(pattern, node, strict=True)
        )
    if isinstance(pattern, ast.AST):
        return all(
            _match(scope, content, getattr(node, field), bindings)
            for field, content in ast.iter_fields(pattern)
        )
    return bool(pattern == node)


def _substitute(template: Any, bindings: Bindings) -> Any:
    if isinstance(template, ast.Name) and template.id in bindings:
        return bindings[template.id]
    if isinstance(template, list):
        return [_substitute(item, bindings) for item in template]
    if not isinstance(template, ast.AST) or not template._fields:
        return template
    fields = {field: _substitute(content, bindings) for field, content in ast.iter_fields(template)}
    return ast.copy_location(type(template)(**fields), template)
