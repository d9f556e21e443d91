"""A misconception, such as a wrong divisor, is often repeated in each similar expression."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from mdalab.checks.faults.scope import Edit
from mdalab.checks.faults.source import get_function_name


def combine_repeated_edits(edits: list[Edit]) -> Iterator[Edit]:
    """Yield edits that make the same one of `edits` in several similar expressions."""
    edits_by_node: dict[ast.AST, list[Edit]] = defaultdict(list)
    for edit in edits:
        if isinstance(edit.sites[0].node, ast.expr):
            edits_by_node[edit.sites[0].node].append(edit)
    groups: dict[tuple[str, int], list[list[Edit]]] = defaultdict(list)
    for node, node_edits in edits_by_node.items():
        groups[_get_signature(node), len(node_edits)].append(node_edits)
    for group in groups.values():
        # Pairs come first, so that a correct line on which the edit has no effect is not quoted.
        subsets = list(combinations(group, 2)) if len(group) == 3 else []
        for subset in (*subsets, group) if len(group) > 1 else ():
            for repeated in zip(*subset, strict=True):
                sites = tuple(site for edit in repeated for site in edit.sites)
                changes = tuple(change for edit in repeated for change in edit.changes)
                yield Edit(repeated[0].kind, sites, changes)


def _get_signature(node: ast.AST) -> str:
    if isinstance(node, ast.Call):
        return get_function_name(node)
    return type(node.op).__name__ if isinstance(node, ast.BinOp) else ast.unparse(node)
