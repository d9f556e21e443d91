"""Behaviour of NumPy and Python that surprises a beginner, recognised in an observed run."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from mdalab.checks.faults.report import Finding
from mdalab.checks.faults.scope import Scope, get_shape


def list_pitfalls(scope: Scope) -> Iterator[Finding]:
    for site in scope.sites:
        if text := _describe_pitfall(scope, site.node):
            yield Finding(text, scope.code.quote_line(site))


def _describe_pitfall(scope: Scope, node: ast.AST) -> str | None:
    def list_indices(index: ast.expr) -> list[Any]:
        value = scope.get_value(index)
        return list(value) if isinstance(value, tuple) else [value]

    match node:
        case ast.Subscript(ctx=ast.Store(), value=ast.Subscript(slice=index) as selection) if any(
            isinstance(item, np.ndarray | list) for item in list_indices(index)
        ):
            return (
                f"`{ast.unparse(selection)}` is a copy, because its index is an array, so this "
                "assignment is lost. Assign with a single pair of brackets."
            )
        case ast.AugAssign(target=ast.Subscript(slice=index)) if _has_repeated_entries(
            list_indices(index)
        ):
            return (
                "This index selects some entries more than once, but `+=` updates each of them "
                "only once. Use a loop, or np.add.at."
            )
        case ast.Assign(value=ast.Call() as call) if scope.get_value(call) is None:
            return f"`{ast.unparse(call.func)}` returns None, so this assignment stores None."
        case ast.Call(
            func=ast.Attribute(value=ast.Name("np"), attr="min" | "max" as name), args=[first, _]
        ) if get_shape(scope.get_value(first)) == ():
            return (
                f"The second argument of np.{name} is an axis. For two numbers, use {name}(a, b)."
            )
        case ast.BinOp(op=ast.Mult(), left=ast.List() as items) if any(
            isinstance(scope.get_value(item), list | np.ndarray) for item in items.elts
        ):
            return "`[row] * n` repeats one row n times without copying it, so all change together."
        case ast.UnaryOp(op=ast.Invert(), operand=operand) if _is_integer_array(
            scope.get_value(operand)
        ):
            return (
                f"`{ast.unparse(operand)}` holds integers, and `~` turns each i into −i − 1. It "
                "selects the other entries only for a mask of True and False."
            )
    return None


def _is_integer_array(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind in "iu"


def _has_repeated_entries(indices: list[Any]) -> bool:
    if not all(_is_integer_array(index) and index.ndim == 1 for index in indices):
        return False
    positions = list(zip(*indices, strict=False))
    return len(set(positions)) < len(positions)
