"""Edits of names, constants, operators and calls that a rewrite rule cannot express."""

import ast
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from mdalab.checks.faults.scope import (
    UNKNOWN,
    Edit,
    Scope,
    get_shape,
    is_integer,
    parse_expression,
    replace_field,
    replace_node,
)
from mdalab.checks.faults.source import Site, Slot, get_function_name

VARIABLE = "which variable is used"
BROADCASTING = "whether a vector is applied to the rows or to the columns"
FUNCTION = "which function is called"
POWER = "the squares and square roots"
NUMBER = "the numbers that are written in it"
AXIS = "which `axis=` it works along"
REDUCTIONS = ("sum", "mean")
AXIS_FUNCTIONS = {
    *("sum", "mean", "std", "var", "min", "max", "argmin", "argmax", "argsort", "sort", "cumsum"),
    *("median", "any", "all", "norm", "concatenate", "stack", "delete", "quantile", "percentile"),
    *("ptp", "prod", "flip", "repeat", "append", "count_nonzero", "average", "diff"),
}
# Keyword arguments, with the functions that take them and the values to try.
KEYWORDS = {
    "ddof": ({"std", "var", "cov"}, ("1", "0", "2")),
    "keepdims": (AXIS_FUNCTIONS, ("True",)),
    "rowvar": ({"cov", "corrcoef"}, ("False",)),
    "full_matrices": ({"svd"}, ("False",)),
    "dtype": ({"zeros", "zeros_like", "empty", "empty_like", "array", "full"}, ("float", "int")),
    "side": ({"searchsorted"}, ("'right'",)),
    "reverse": ({"sorted"}, ("True",)),
}
KEYWORD_KINDS = {
    "axis": AXIS,
    "ddof": "the divisors, including the one that `ddof` sets",
    "keepdims": BROADCASTING,
    "rowvar": "whether the variables are the rows or the columns",
    "dtype": "whether the array holds integers or floats",
}
# Functions that are mistaken for each other.
FUNCTION_FAMILIES = [
    *(f"{name} nan{name}" for name in ("mean", "sum", "std", "var", "min", "max", "argmin")),
    *("mean sum", "nanmean nansum", "std var", "nanstd nanvar", "mean median", "sum cumsum"),
    *("min max argmin argmax", "minimum maximum", "max maximum", "min minimum", "any all"),
    *("sort argsort", "eig eigh", "dot outer", "inner outer", "cov corrcoef", "inv pinv"),
    *("zeros ones", "zeros_like ones_like", "empty zeros", "floor ceil round", "sqrt square abs"),
    *(
        "hstack vstack stack column_stack",
        "concatenate vstack hstack",
        "tile repeat",
        "append extend",
    ),
    *("quantile percentile", "trace sum", "diag trace", "cholesky inv sqrt"),
    *("ln log log10 log2", "eigvalsh eigh"),
]
COMPARISON_CHANGES: dict[type[ast.cmpop], tuple[type[ast.cmpop], ...]] = {
    ast.Lt: (ast.LtE, ast.Gt, ast.GtE),
    ast.LtE: (ast.Lt, ast.GtE, ast.Gt),
    ast.Gt: (ast.GtE, ast.Lt, ast.LtE),
    ast.GtE: (ast.Gt, ast.LtE, ast.Lt),
    ast.Eq: (ast.NotEq,),
    ast.NotEq: (ast.Eq,),
    ast.Is: (ast.Eq, ast.IsNot),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
}


def replace_names(scope: Scope) -> Iterator[Edit]:
    """Replace a variable with another that has as many dimensions."""
    for site in scope.expressions:
        if isinstance(site.node, ast.Name):
            value = scope.get_value(site.node)
            for name, other in scope.get_variables(site).items():
                if name != site.node.id and (value is UNKNOWN or _is_similar(value, other)):
                    yield replace_node(VARIABLE, site, parse_expression(name))


def replace_expressions(scope: Scope) -> Iterator[Edit]:
    """Replace an integer with a size, and another expression with a variable."""
    for site in scope.expressions:
        value, variables = scope.get_value(site.node), scope.get_variables(site)
        if is_integer(value):
            if not isinstance(site.slot.parent, ast.keyword):
                for source in (*scope.list_sizes(site), "1", "0"):
                    yield replace_node(
                        "which count, size or index is used", site, parse_expression(source)
                    )
            continue
        for name, other in variables.items():
            # `replace_names` covers a similar variable in place of a name.
            if isinstance(site.node, ast.Name) != _is_similar(value, other):
                yield replace_node(VARIABLE, site, parse_expression(name))


def replace_targets(scope: Scope) -> Iterator[Edit]:
    """Assign to another variable."""
    for site in scope.find_sites(ast.Name):
        if isinstance(site.node.ctx, ast.Store) and site.slot.parent is site.statement:
            for name in scope.get_variables(site).keys() - {site.node.id}:
                yield replace_field("which variable is assigned", site, "id", name)


def change_constants(scope: Scope) -> Iterator[Edit]:
    for site in scope.find_sites(ast.Constant):
        value = site.node.value
        if isinstance(value, bool):
            yield replace_field("the True or False", site, "value", not value)
        elif isinstance(value, str):
            for other in scope.get_variables(site).values():
                if isinstance(other, str) and other != value:
                    yield replace_field("the spelling of the string", site, "value", other)
        elif isinstance(value, int | float):
            kind = _describe_number(site)
            for other in dict.fromkeys([value - 1, value + 1, 0, 1, 2]):
                if other != value:
                    yield replace_field(kind, site, "value", other)
            for source in ("np.inf", "-np.inf", "np.nan") if kind == NUMBER else ():
                yield replace_node(kind, site, parse_expression(source))


def _describe_number(site: Site) -> str:
    match site.slot.parent:
        case ast.keyword(arg=name):
            return _describe_keyword(name)
        case ast.Subscript() | ast.Slice() | ast.Tuple():
            return "the indices"
        case ast.BinOp(op=ast.Pow()) if site.slot.field == "right":
            return POWER
        case ast.Call(func=ast.Name("range")):
            return "where the range starts and stops"
    return NUMBER


def _describe_keyword(name: str | None) -> str:
    return KEYWORD_KINDS.get(name or "", f"the option `{name}`")


def change_slices(scope: Scope) -> Iterator[Edit]:
    """Select the other side of a bound, or the other end."""
    for site in scope.find_sites(ast.Slice):
        lower, upper = site.node.lower, site.node.upper
        bounds = [(upper, None), (None, lower)] if lower or upper else []
        if lower and not upper:
            bounds.append((None, ast.copy_location(ast.UnaryOp(ast.USub(), lower), lower)))
        if upper and not lower:
            bounds.append((ast.copy_location(ast.UnaryOp(ast.USub(), upper), upper), None))
            bounds += [(parse_expression(size), None) for size in scope.list_sizes(site)]
        for new_lower, new_upper in bounds:
            node = ast.copy_location(ast.Slice(new_lower, new_upper, site.node.step), site.node)
            yield replace_node("the bounds of the slice", site, node)


def change_comparisons(scope: Scope) -> Iterator[Edit]:
    for site in scope.find_sites(ast.Compare):
        first, *rest = site.node.ops
        for operator in COMPARISON_CHANGES.get(type(first), ()):
            yield replace_field("the comparison", site, "ops", [operator(), *rest])


def change_keywords(scope: Scope) -> Iterator[Edit]:
    """Add or remove a keyword argument."""
    for site in scope.find_sites(ast.Call):
        keywords, name = site.node.keywords, get_function_name(site.node).removeprefix("nan")
        for keyword in keywords:
            remaining = [other for other in keywords if other is not keyword]
            yield replace_field(_describe_keyword(keyword.arg), site, "keywords", remaining)
        additions = [(AXIS, f"axis={axis}") for axis in (0, 1, -1) if name in AXIS_FUNCTIONS]
        for keyword_name, (function_names, values) in KEYWORDS.items():
            kind = _describe_keyword(keyword_name)
            additions += [(kind, f"{keyword_name}={v}") for v in values if name in function_names]
        if name in AXIS_FUNCTIONS:
            additions.append((AXIS, "axis=1, keepdims=True"))
        for kind, source in additions:
            added = ast.iter_child_nodes(parse_expression(f"f({source})"))
            new_keywords = [node for node in added if isinstance(node, ast.keyword)]
            if {each.arg for each in keywords}.isdisjoint(each.arg for each in new_keywords):
                yield replace_field(kind, site, "keywords", keywords + new_keywords)


def replace_functions(scope: Scope) -> Iterator[Edit]:
    for site in scope.find_sites(ast.Call):
        name, function = get_function_name(site.node), site.node.func
        families = [family.split() for family in FUNCTION_FAMILIES]
        if name in scope.function_names:
            for other in scope.function_names:
                yield replace_field(FUNCTION, site, "func", parse_expression(other))
        for other in (other for family in families if name in family for other in family):
            if other == name:
                continue
            if isinstance(function, ast.Name):
                for source in (other, f"np.{other}"):  # a built-in, or NumPy's
                    yield replace_field(FUNCTION, site, "func", parse_expression(source))
            elif isinstance(value := scope.get_value(function.value), np.ndarray) and not hasattr(
                value, other
            ):
                callee, arguments = (
                    parse_expression(f"np.{other}"),
                    [function.value, *site.node.args],
                )
                call = ast.copy_location(ast.Call(callee, arguments, site.node.keywords), site.node)
                yield replace_node(FUNCTION, site, call)
            else:
                method = ast.copy_location(ast.Attribute(function.value, other), function)
                yield replace_field(FUNCTION, site, "func", method)


def add_call_parentheses(scope: Scope) -> Iterator[Edit]:
    for site in scope.find_sites(ast.Attribute):
        if callable(scope.get_value(site.node)) and site.slot.field != "func":
            call = ast.copy_location(ast.Call(site.node), site.node)
            yield replace_node("for the missing `()` of a call", site, call)


def unwrap_calls(scope: Scope) -> Iterator[Edit]:
    """Replace a call with its first argument, or with the object whose method it calls."""
    for site in scope.find_sites(ast.Call):
        receiver = getattr(site.node.func, "value", None)
        for operand in (receiver, *site.node.args[:1]):
            if operand and get_shape(scope.get_value(operand)) is not None:
                yield replace_node(
                    f"whether `{get_function_name(site.node)}` belongs", site, operand
                )


def move_power(scope: Scope) -> Iterator[Edit]:
    """Exchange `f(x) ** 2` and `f(x ** 2)`, for a function or a method."""
    kind = "whether the square comes before or after the sum or mean"
    for site in scope.find_sites(ast.BinOp, ast.Call):
        call = site.node if isinstance(site.node, ast.Call) else site.node.left
        if (
            not isinstance(call, ast.Call)
            or get_function_name(call).removeprefix("nan") not in REDUCTIONS
        ):
            continue
        is_method = get_shape(scope.get_value(getattr(call.func, "value", call.func))) is not None
        if not (is_method or call.args):
            continue
        slot = Slot(call.func, "value") if is_method else Slot(call, "args", 0)
        power = slot.get_content() if call is site.node else site.node
        if isinstance(power, ast.BinOp) and isinstance(power.op, ast.Pow):
            base = call if call is site.node else slot.get_content()
            moved = ast.copy_location(ast.BinOp(base, power.op, power.right), power)
            inner, outer = (power.left, moved) if call is site.node else (moved, call)
            yield Edit(kind, (site,), ((slot, inner), (site.slot, outer)))


def swap_items(scope: Scope) -> Iterator[Edit]:
    """Exchange two arguments, indices, returned values or assignment targets."""
    for site in scope.find_sites(ast.Call, ast.Tuple, ast.List):
        is_call = isinstance(site.node, ast.Call)
        field = "args" if is_call else "elts"
        noun = "indices" if site.slot.field == "slice" else "arguments" if is_call else "values"
        items = getattr(site.node, field)
        for first, second in combinations(range(min(len(items), 6)), 2):
            swapped = list(items)
            swapped[first], swapped[second] = items[second], items[first]
            yield replace_field(f"the order of the {noun}", site, field, swapped)


def change_argument_counts(scope: Scope) -> Iterator[Edit]:
    """Remove a positional argument, or append a variable."""
    for site in scope.find_sites(ast.Call):
        arguments = site.node.args
        for index in range(len(arguments) if len(arguments) > 1 else 0):
            remaining = arguments[:index] + arguments[index + 1 :]
            yield replace_field("which arguments are passed", site, "args", remaining)
        is_failing = scope.get_value(site.node) is UNKNOWN
        if is_failing and len(arguments) > 1:
            grouped = [ast.copy_location(ast.Tuple(arguments), site.node)]
            yield replace_field("whether the arguments belong in one tuple", site, "args", grouped)
        for name in scope.get_variables(site):
            if is_failing or name in scope.unused_names:
                extended = [*arguments, parse_expression(name)]
                yield replace_field("which arguments are passed", site, "args", extended)


def _is_similar(first: object, second: object) -> bool:
    first_shape, second_shape = get_shape(first), get_shape(second)
    if first_shape is None or second_shape is None:
        return type(first) is type(second)
    return len(first_shape) == len(second_shape) and is_integer(first) == is_integer(second)
