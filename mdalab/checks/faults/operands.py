"""Describe the operands of the operation at which an answer crashed."""

import ast
import textwrap
from typing import Any

from mdalab.checks.faults.scope import UNKNOWN, Scope, is_integer, is_library_object
from mdalab.checks.faults.source import Site, list_names

MAX_OPERAND_CHARACTERS = 50


def describe_operands(scope: Scope, site: Site) -> str | None:
    """Return a sentence such as "There, `X` has shape (4, 3) and `m` has shape (4,)."."""
    nodes = _list_operands(site.node)
    if isinstance(getattr(site.node, "ctx", None), ast.Store):
        nodes.append(getattr(site.statement, "value", site.node))
    descriptions = {}
    for node in nodes:
        value = scope.get_value(node)
        if isinstance(node, ast.Name) and value is UNKNOWN:  # the target of `+=`
            value = scope.observation.variables.get(site.function.name, {}).get(node.id, UNKNOWN)
        if list_names(node, ast.Load) + list_names(node, ast.Store) and (
            description := _describe_value(value)
        ):
            source = textwrap.shorten(ast.unparse(node), MAX_OPERAND_CHARACTERS, placeholder=" …")
            descriptions[source] = f"`{source}` {description}"
    if not descriptions:
        return None
    *others, last = descriptions.values()
    return f"There, {', '.join(others)}{' and ' if others else ''}{last}."


def _list_operands(node: ast.AST) -> list[ast.AST]:
    """The children of `node`, with a method's object and the items of an index in their place."""
    operands: list[ast.AST] = []
    for child in ast.iter_child_nodes(node):
        is_method = isinstance(node, ast.Call) and child is node.func
        is_nested = is_method or isinstance(child, ast.Tuple | ast.List | ast.keyword)
        operands += _list_operands(child) if is_nested else [child]
    return operands


def _describe_value(value: Any) -> str | None:
    if is_integer(value):
        return f"is {value}"
    if isinstance(value, float):
        return f"is the float {float(f'{value:.4g}')}"
    if isinstance(getattr(value, "shape", None), tuple):
        return f"has shape {value.shape}"
    if isinstance(value, list | tuple):
        return f"is a {'list' if isinstance(value, list) else 'tuple'} of {len(value)} item(s)"
    if value is UNKNOWN or isinstance(value, slice) or is_library_object(value):
        return None
    return "is None" if value is None else f"is of type {type(value).__name__}"
