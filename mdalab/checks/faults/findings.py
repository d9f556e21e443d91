"""Faults that the source shows without any edit."""

import ast
from collections.abc import Iterator

from mdalab.checks.collect import Namespace
from mdalab.checks.faults.report import Finding
from mdalab.checks.faults.scope import get_shape
from mdalab.checks.faults.source import (
    Site,
    StudentCode,
    list_global_names,
    list_names,
    list_parameters,
)
from mdalab.checks.faults.stuck_loops import list_stuck_names


def list_findings(code: StudentCode, namespace: Namespace) -> list[Finding]:
    sites = code.list_sites()
    return [
        *_find_notebook_variables(code, sites, namespace),
        *_find_returns_in_loops(code, sites),
        *_find_stuck_loops(code, sites),
        *_find_unused_arguments(code),
    ]


def _find_stuck_loops(code: StudentCode, sites: list[Site]) -> Iterator[Finding]:
    for site in sites:
        if names := list_stuck_names(site):
            listed = " or ".join(f"`{name}`" for name in names)
            text = f"Nothing inside this loop changes {listed}, so its condition stays true."
            yield Finding(text, code.quote_line(site))


def _find_notebook_variables(
    code: StudentCode, sites: list[Site], namespace: Namespace
) -> Iterator[Finding]:
    for function in code.functions:
        first_sites = {
            site.node.id: site
            for site in reversed(sites)
            if site.function is function and isinstance(site.node, ast.Name)
        }
        for name in list_global_names(function):
            value = namespace.get(name)
            if name in first_sites and (get_shape(value) or hasattr(type(value), "iloc")):
                text = (
                    f"`{name}` is a variable of the notebook, not of {function.name}, so it does "
                    "not change with the arguments."
                )
                yield Finding(text, code.quote_line(first_sites[name]))


def _find_returns_in_loops(code: StudentCode, sites: list[Site]) -> Iterator[Finding]:
    for site in sites:
        loop = site.slot.parent
        if (
            isinstance(site.node, ast.Return)
            and isinstance(loop, ast.For | ast.While)
            and site.slot.field == "body"
            and not any(isinstance(node, ast.Continue) for node in ast.walk(loop))
        ):
            text = "This `return` is inside the loop, so the function ends in the first iteration."
            yield Finding(text, code.quote_line(site))


def _find_unused_arguments(code: StudentCode) -> Iterator[Finding]:
    used_names = list_names(code.answer, ast.Load)
    for name in list_parameters(code.answer):
        if name not in used_names:
            yield Finding(f"{code.answer.name} never uses its argument `{name}`.", None)
