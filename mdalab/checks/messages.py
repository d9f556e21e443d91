"""The messages of check results, written for students."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np

from mdalab.checks.collect import Outcome
from mdalab.checks.compare import Diagnosis, Mismatch, to_float_array
from mdalab.checks.data import CheckData
from mdalab.checks.exercise import Exercise, Lab, Mistake
from mdalab.checks.serialization import JsonValue

# Patterns of common error messages, and their explanations.
ERROR_EXPLANATIONS = {
    r"matmul: .*size (\d+) is different from (\d+)": "a matrix product `A @ B` that does not fit: "
    r"A has \2 column(s), but B has \1 row(s).",
    r"broadcast together with shapes (\(.*?\)) (\(.*?\))": r"arrays of shapes \1 and \2, which cannot "
    "be combined entry by entry.",
    r"cannot access local variable '(\w+)'": r"`\1`, which the function reads before it assigns it. "
    "A name that is assigned anywhere in a function hides any outer one of that name.",
    r"bitwise_xor|for \^": "a `^`, which is not a power in Python. Write `**`.",
    r"truth value of an array": "an `if`, `and` or `or` on a whole array. Combine masks with `&`, "
    "`|` and `~`, or reduce one with `.any()` or `.all()`. Python's `max` and `min` do this "
    "too: use np.maximum between two arrays, and `A.max(axis=...)` within one.",
    r"(SVD|Eigenvalues) did not converge": "a decomposition that failed, which nearly always means "
    "a NaN in the matrix. Is a missing value still unfilled, or was something divided by 0?",
    r"inhomogeneous shape": "arrays of different shapes where one array was needed. If a function "
    "returns several results, unpack them: `a, b = f(...)`.",
    r"has no observed value": "a matrix in which a whole column is NaN, so nothing can fill it. "
    "Your code hid too many entries: check each mask, and start each time from a fresh copy.",
}


def describe_success(exercise: Exercise) -> str:
    return f"{exercise.name} is right."


def describe_unanswered(exercise: Exercise) -> str:
    if exercise.by_hand:
        return f"{exercise.name} is not answered yet: put your result in place of each `...`."
    return (
        f"{exercise.name} is not answered yet: "
        "put your code in place of `raise NotImplementedError()`."
    )


def describe_unsolved_dependency(exercise: Exercise, dependency_name: str) -> str:
    return (
        f"{exercise.name} cannot be checked yet: it needs your {dependency_name}, which is not "
        f"solved. Solve {dependency_name} first. When your work is graded, the course's version "
        "replaces it here, so one mistake costs one exercise."
    )


def describe_incomplete_run(exercise: Exercise) -> str:
    return f"{exercise.name} did not finish on every input."


def describe_interruption(exercise: Exercise) -> str:
    return (
        f"{exercise.name} was interrupted. The inputs are small, so an answer that takes more than "
        "a moment probably has a loop that never ends."
    )


def describe_stuck_loop(exercise: Exercise) -> str:
    return f"{exercise.name} is not right yet. It enters a loop that never ends."


def describe_unquoted_name(lab: Lab) -> str:
    example = next(iter(lab.exercises))
    return f'Give the exercise\'s name in quotes, as its check does: for example, "{example}".'


def split_message(message: str) -> tuple[str, str]:
    """Split `message` before the values of the failed case, which may be absent."""
    match = re.search(r"\n(Given|It was given)\n|\Z", message)
    assert match is not None
    return message[: match.start()], message[match.start() :]


def insert_fault_text(message: str, fault_text: str) -> str:
    summary, values = split_message(message)
    return f"{summary}\n{fault_text}{values}" if fault_text else message


def describe_known_mistake(exercise: Exercise, mistake: Mistake) -> str:
    return f"{exercise.name} is not right yet. {mistake.message}"


def describe_delegation(exercise: Exercise, public_outcomes: Sequence[Outcome]) -> str:
    module = next(
        (str(outcome["delegated"]) for outcome in public_outcomes if "delegated" in outcome), ""
    )
    if module in ("mdalab.checks.notebook", "mdalab.checks.substitutes"):
        return (
            f"{exercise.name} calls `my` or `check`, which belong to the lab's own cells. "
            "Inside an answer, call your earlier functions by their plain names."
        )
    library = (
        "scikit-learn" if module.startswith("sklearn") else "mdalab" if module else "a library"
    )
    return (
        f"{exercise.name} delegates its work to {library}. The exercise is to build this step: "
        "use NumPy and your own earlier functions."
    )


def describe_modified_argument(exercise: Exercise, name: str) -> str:
    return (
        f"{exercise.name} returns the right values, but it also changes its argument `{name}`, "
        f"so the caller's data are damaged. `{name} -= ...`, `{name}[...] = ...` and "
        f"`inplace=True` write into them, even through a slice: start with "
        f"`{name} = {name}.copy()`, or build a new array."
    )


def describe_constant_result(exercise: Exercise, data: CheckData) -> str:
    return (
        f"{exercise.name} returns the same result on every test input. The result must depend on "
        f"the values of its arguments ({', '.join(data.parameter_names)})."
    )


def describe_secret_case_failure(exercise: Exercise) -> str:
    return (
        f"{exercise.name} is right on the notebook's inputs but not on fresh inputs of the same "
        "kind. It must compute its result from its arguments, for any input the statement allows."
    )


def describe_failure(
    exercise: Exercise, data: CheckData, outcomes: Sequence[Outcome], index: int, mismatch: Mismatch
) -> str:
    """Show the arguments and the actual and expected values of case `index`."""
    opening = f"{exercise.name} is not right yet."
    if isinstance(mismatch, Diagnosis):
        return f"{opening} {mismatch}"
    if exercise.by_hand:
        # The expected value of a by-hand exercise is its whole answer, so it is not shown.
        return f"{opening} {f'`{mismatch.part}`' if mismatch.part else 'Your answer'} {mismatch}."

    outcome, expected = outcomes[index], data.expected[index]
    arguments = zip(data.parameter_names, data.cases[index], strict=False)
    argument_lines = [_format_labelled(f"{name} =", value) for name, value in arguments]
    actual = outcome.get("value")
    if "error" in outcome:
        lines = [f"{opening} It stopped with {_explain_error(outcome['error'])}"]
        lines += [f"The line was:  {outcome['line']}"] if outcome.get("line") else []
        lines += ["It was given", *argument_lines]
    elif actual is None and any(other.get("value") is not None for other in outcomes):
        lines = [f"{opening} On this input it reaches no `return`. Is that inside a loop or `if`?"]
        lines += ["Given", *argument_lines, _format_labelled("it should return", expected, "")]
    elif actual is None:
        advice = " Printing a result does not return it." if "printed" in outcome else ""
        return f"{opening} It returns None: it reaches no `return` with a result.{advice}"
    elif isinstance(actual, str) and actual.startswith(
        ("<builtin_function", "<function", "<method")
    ):
        return f"{opening} It returns a function, not a result: are the brackets `()` missing?"
    else:
        subject = f"In your result, `{mismatch.part}`" if mismatch.part else "Your result"
        lines = [
            f"{opening} {subject} {mismatch}.{_describe_resemblance(actual, expected)}",
            "Given",
            *argument_lines,
        ]
        lines += [
            _format_labelled("it returned", actual, ""),
            _format_labelled("instead of ", expected, ""),
        ]
    if "printed" in outcome:
        lines += ["It printed", textwrap.indent(str(outcome["printed"]).rstrip(), "  ")]
    return "\n".join(lines)


def _explain_error(error: str) -> str:
    for pattern, explanation in ERROR_EXPLANATIONS.items():
        if match := re.search(pattern, error):
            return match.expand(explanation)
    return error


def _describe_resemblance(actual: JsonValue, expected: JsonValue) -> str:
    """Return a sentence if `actual` is `expected` transposed or rescaled, else no text."""
    try:
        actual_array, expected_array = to_float_array(actual), to_float_array(expected)
    except Mismatch:
        return ""
    if (
        actual_array.ndim == 2
        and actual_array.T.shape == expected_array.shape
        and np.allclose(actual_array.T, expected_array)
    ):
        return " It is the transpose of the expected result."
    finite = np.isfinite(actual_array).all() and np.isfinite(expected_array).all()
    if (
        actual_array.shape == expected_array.shape
        and np.count_nonzero(expected_array) > 1
        and finite
    ):
        factor = np.vdot(actual_array, expected_array) / np.vdot(expected_array, expected_array)
        if factor and np.allclose(actual_array, factor * expected_array, atol=1e-9 * abs(factor)):
            return f" Every entry is {factor:.4g} times what it should be."
    return ""


def _format_labelled(label: str, value: Any, indent: str = "  ") -> str:
    first, *rest = _format_value(value).split("\n")
    margin = " " * (len(indent) + len(label) + 1)
    return "\n".join([f"{indent}{label} {first}", *(margin + line for line in rest)])


def _format_value(value: Any) -> str:
    if isinstance(value, np.random.Generator):
        return "a random generator"
    if hasattr(value, "to_string"):
        return str(value.to_string(max_rows=8))
    try:
        array = np.asarray(value)
    except ValueError:  # several results of different shapes
        return ",\n".join(_format_value(part) for part in value[:4])
    if array.dtype == object:
        return textwrap.shorten(repr(value), 200)
    text = np.array2string(
        array,
        precision=4,
        suppress_small=True,
        threshold=100 if array.ndim == 1 else 60,
        edgeitems=3,
        separator=", ",
    )
    return f"{text[:900]}  ({array.dtype})" if array.dtype == np.uint8 else text[:900]
