"""Edits that move, remove, insert or change the form of a statement."""

import ast
from collections.abc import Iterator
from typing import Any

from mdalab.checks.faults.loop_guard import TrialTimeout
from mdalab.checks.faults.scope import (
    Edit,
    Scope,
    is_integer,
    parse_expression,
    replace_field,
    replace_node,
)
from mdalab.checks.faults.source import Site, Slot, list_names

INDENTATION = "the indentation"
ASSIGNMENT = "the kind of assignment (`=`, `+=`, `-=`)"
LOOPS = (ast.For, ast.While)


def change_indentation(scope: Scope) -> Iterator[Edit]:
    """Move the end of a block out of it, or the statement after a block into it."""
    for site in scope.find_sites(ast.For, ast.While, ast.If):
        before, after = _split_block(site)
        body_slot = Slot(site.node, "orelse" if site.node.orelse else "body")
        body = body_slot.get_content()
        for count in range(1, min(len(body), 4)):
            moved = body[-count:]
            changes = (body_slot, body[:-count]), _set_block(site, [site.node, *moved])
            yield Edit(INDENTATION, (_get_site(scope, moved[0]),), changes)
        if after and not isinstance(after[0], ast.Return):  # it would end a loop, not repair it
            block = _get_block_slot(site), [*before, site.node, *after[1:]]
            changes = (body_slot, [*body, after[0]]), block
            yield Edit(INDENTATION, (_get_site(scope, after[0]),), changes)


def move_statements(scope: Scope) -> Iterator[Edit]:
    """Move an assignment into the loop below it, or out of its loop, or past its neighbours."""
    for site in scope.find_sites(ast.Assign, ast.AugAssign, ast.Expr):
        before, after = _split_block(site)
        removal = _get_block_slot(site), before + after
        for loop in (node for node in after if isinstance(node, LOOPS)):
            insertion = Slot(loop, "body"), [site.node, *loop.body]
            yield Edit("whether it belongs inside the loop", (site,), (removal, insertion))
        if isinstance(parent := site.slot.parent, LOOPS):
            insertion = _set_block(_get_site(scope, parent), [site.node, parent])
            yield Edit("whether it belongs before the loop", (site,), (removal, insertion))
        others = before + after
        for index in range(max(len(before) - 3, 0), min(len(before) + 3, len(others)) + 1):
            if index != len(before):
                change = _get_block_slot(site), [*others[:index], site.node, *others[index:]]
                yield Edit("the order of the steps", (site,), (change,))


def remove_statements(scope: Scope) -> Iterator[Edit]:
    for site in scope.find_sites(ast.Assign, ast.AugAssign, ast.Expr, ast.If):
        replacement = ast.copy_location(ast.Pass(), site.node)
        yield replace_node("whether this step belongs", site, replacement)


def change_assignments(scope: Scope) -> Iterator[Edit]:
    for site in scope.find_sites(ast.AugAssign):
        node = site.node
        yield replace_node(ASSIGNMENT, site, _locate(ast.Assign([node.target], node.value), site))
        for operator in (ast.Add, ast.Sub, ast.Mult, ast.Div):
            if not isinstance(node.op, operator):
                yield replace_field("the operator", site, "op", operator())
        if isinstance(node.target, ast.Name):
            result = ast.BinOp(ast.Name(node.target.id), node.op, node.value)
            assignment = _locate(ast.Assign([node.target], result), site)
            yield replace_node("whether it may overwrite the array in place", site, assignment)
    for site in scope.find_sites(ast.Assign):
        if isinstance(target := site.node.targets[0], ast.Name | ast.Subscript):
            accumulation = ast.AugAssign(target, ast.Add(), site.node.value)
            yield replace_node(ASSIGNMENT, site, _locate(accumulation, site))


def change_loops(scope: Scope) -> Iterator[Edit]:
    for site in scope.find_sites(ast.For):
        for template in ("range(len({}))", "range({})", "enumerate({})", "sorted({})"):
            items = parse_expression(template.format(ast.unparse(site.node.iter)))
            yield replace_field("what the loop iterates over", site, "iter", items)
    for site in scope.all_sites:  # these have no value, so the run does not show them
        if isinstance(site.node, ast.Break | ast.Continue):
            other = ast.Continue() if isinstance(site.node, ast.Break) else ast.Break()
            yield replace_node("whether it needs `break` or `continue`", site, _locate(other, site))


def use_discarded_results(scope: Scope) -> Iterator[Edit]:
    for site in scope.find_sites(ast.Expr):
        kind, value = "what becomes of the result, which is discarded", site.node.value
        yield replace_node(kind, site, _locate(ast.Return(value), site))
        for name in scope.get_variables(site):
            assignment = ast.Assign([ast.Name(name, ast.Store())], value)
            yield replace_node(kind, site, _locate(assignment, site))


def end_loops(scope: Scope) -> Iterator[Edit]:
    """After a timeout, nearly every other edit would time out too, so these come first."""
    if isinstance(scope.observation.error, TrialTimeout):
        yield from insert_updates(scope)


def insert_updates(scope: Scope) -> Iterator[Edit]:
    """Insert the step of a loop that advances a counter, keeps a value or ends the search."""
    for site in scope.find_sites(ast.For, ast.While, ast.If):
        inner = site.node.body[-1]
        variables = scope.get_variables(_get_site(scope, inner))
        is_if = isinstance(site.node, ast.If)
        sources = ["break"] if is_if else []
        if isinstance(test := getattr(site.node, "test", None), ast.Compare):
            left, right = map(ast.unparse, (test.left, test.comparators[0]))
            pairs = (left, right), (right, left)
            sources += [f"{target} = {value}" for target, value in pairs if target in variables]
        if not is_if:
            assigned = list_names(site.node, ast.Store)
            for name in list_names(site.node, ast.Load):
                if name in variables and name not in assigned:
                    sources += _list_updates(name, variables)
        for source in sources:
            body = [*site.node.body, _locate(ast.parse(source).body[0], site)]
            subject = "a missing `break`" if source == "break" else "a variable that is not updated"
            yield replace_field(f"for {subject} in this block", site, "body", body)


def _list_updates(name: str, variables: dict[str, Any]) -> list[str]:
    value = variables[name]
    steps = ["1", *(other for other in variables if is_integer(variables[other]))]
    return [
        *(f"{name} += {step}" for step in steps if is_integer(value) and step != name),
        *(f"{name} = {other}" for other in variables if type(variables[other]) is type(value)),
    ]


def _get_site(scope: Scope, node: ast.AST) -> Site:
    return next(site for site in scope.all_sites if site.node is node)


def _get_block_slot(site: Site) -> Slot:
    return Slot(site.slot.parent, site.slot.field)


def _split_block(site: Site) -> tuple[list[ast.stmt], list[ast.stmt]]:
    """Return the statements before and after that of `site`, in its block."""
    block, index = _get_block_slot(site).get_content(), site.slot.item_index or 0
    return block[:index], block[index + 1 :]


def _set_block(site: Site, statements: list[ast.stmt]) -> tuple[Slot, list[ast.stmt]]:
    """Return the change that replaces the statement of `site` with `statements`."""
    before, after = _split_block(site)
    return _get_block_slot(site), [*before, *statements, *after]


def _locate(statement: ast.stmt, site: Site) -> ast.stmt:
    return ast.fix_missing_locations(ast.copy_location(statement, site.node))
