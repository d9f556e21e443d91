"""What an edit may use at each site: the values that were observed, and the variables in scope."""

import ast
from collections.abc import Callable, Collection, Iterator
from functools import cache, cached_property
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from mdalab.checks.faults.source import Site, Slot, StudentCode, list_names, list_parameters
from mdalab.checks.faults.trials import Change, Observation, is_expression

UNKNOWN = object()  # the value of an expression whose evaluation did not finish


class Edit(NamedTuple):
    """One candidate repair."""

    kind: str  # completes "Check ...", as in "the axis"
    sites: tuple[Site, ...]  # the student is shown their lines
    changes: tuple[Change, ...]


type EditGenerator = Callable[[Scope], Iterator[Edit]]


def replace_node(kind: str, site: Site, node: ast.AST) -> Edit:
    return Edit(kind, (site,), ((site.slot, node),))


def replace_field(kind: str, site: Site, field: str, content: Any) -> Edit:
    return Edit(kind, (site,), ((Slot(site.node, field), content),))


@cache
def parse_expression(source: str) -> ast.expr:
    """The result is shared, so it must not be modified."""
    return ast.parse(source, mode="eval").body


def is_integer(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def get_shape(value: Any) -> tuple[int, ...] | None:
    """Return the shape of an array or a number, and None for any other value."""
    is_numeric = isinstance(value, np.ndarray | np.generic | int | float)
    return getattr(value, "shape", ()) if is_numeric else None


class Scope:
    """The code and one observed run of it."""

    def __init__(
        self, code: StudentCode, observation: Observation, function_names: Collection[str]
    ) -> None:
        self.code, self.observation = code, observation
        self.function_names = function_names  # of the lab's earlier exercises
        self.all_sites = code.list_sites()
        # Only a statement that was executed can have caused the failure.
        executed = {site.statement for site in self.all_sites if site.node in observation.values}
        if observation.error_site:
            executed.add(observation.error_site.statement)
        self.sites = [site for site in self.all_sites if site.statement in executed]
        self.expressions = [
            site
            for site in self.sites
            if is_expression(site.node) and not is_library_object(self.get_value(site.node))
        ]
        self._variables: dict[ast.stmt, dict[str, Any]] = {}

    def get_value(self, node: ast.AST) -> Any:
        return self.observation.values.get(node, UNKNOWN)

    def find_sites(self, *node_types: type[ast.AST]) -> list[Site]:
        return [site for site in self.sites if isinstance(site.node, node_types)]

    @cached_property
    def unused_names(self) -> set[str]:
        """The parameters and local variables that their function never reads."""
        unused_names: set[str] = set()
        for function in self.code.functions:
            bound_names = {*list_parameters(function), *list_names(function, ast.Store)}
            unused_names |= bound_names.difference(list_names(function, ast.Load))
        return {name for name in unused_names if not name.startswith("_")}

    def get_variables(self, site: Site) -> dict[str, Any]:
        """Return the variables that are bound before `site`, with their last values."""
        if site.statement not in self._variables:
            self._variables[site.statement] = self._collect_variables(site)
        return self._variables[site.statement]

    def _collect_variables(self, site: Site) -> dict[str, Any]:
        final_values = self.observation.variables.get(site.function.name, {})
        names = list_parameters(site.function)
        last_values = {}  # of comprehension variables and of nested functions' variables
        for other in self.all_sites:
            if other.function is site.function and isinstance(other.node, ast.Name):
                if other.statement is site.statement:
                    is_bound = isinstance(other.slot.parent, ast.comprehension | ast.Tuple)
                else:
                    is_bound = other.statement.lineno <= site.statement.lineno
                if is_bound and isinstance(other.node.ctx, ast.Store):
                    names.append(other.node.id)
                if other.node in self.observation.values:
                    last_values[other.node.id] = self.get_value(other.node)
        values = last_values | final_values
        if isinstance(site.statement, ast.Expr) or _stores_item(site.statement):
            # A list that contains itself would make np.array run for hours.
            names = [name for name in names if not isinstance(values.get(name), list)]
        names.sort(key=lambda name: name not in self.unused_names)
        return {name: values[name] for name in names if name in values and name != "_"}

    def list_sizes(self, site: Site) -> list[str]:
        """Return the integer variables, and one expression for each other dimension in scope."""
        variables = self.get_variables(site)
        sizes = {name: value for name, value in variables.items() if is_integer(value)}
        for name, value in variables.items():
            shape = (len(value),) if isinstance(value, list) else get_shape(value) or ()
            for axis, length in enumerate(shape):
                if length not in sizes.values():
                    sizes[f"{name}.shape[{axis}]" if axis else f"len({name})"] = length
        return list(sizes)

    def list_terms(self, site: Site) -> list[str]:
        """Return the variables and column means that broadcast to the value of `site`."""
        shape, variables = get_shape(self.get_value(site.node)), self.get_variables(site)
        shapes = {
            name: get_shape(value) for name, value in variables.items() if not is_integer(value)
        }
        for name in list_parameters(site.function):
            if len(parameter_shape := shapes.get(name) or ()) == 2:
                shapes[f"{name}.mean(axis=0)"] = parameter_shape[1:]
        return [
            source
            for source, term_shape in shapes.items()
            if shape is not None
            and term_shape is not None
            and term_shape == shape[len(shape) - len(term_shape) :]
            and source != getattr(site.node, "id", None)
        ]


def _stores_item(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Assign) and isinstance(statement.targets[0], ast.Subscript)


def is_library_object(value: Any) -> bool:
    """Whether `value` is a module or a function, such as those in `np.linalg.norm`."""
    return callable(value) or isinstance(value, ModuleType)
