"""Call an answer on cases and return JSON values. This runs in the student's process."""

import builtins
import inspect
import io
import linecache
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from functools import lru_cache
from itertools import chain, repeat
from typing import Any, TypedDict

import numpy as np

from mdalab.checks.exercise import Case, Exercise, Solution, UnsolvedExerciseError
from mdalab.checks.serialization import JsonValue, to_json_value
from mdalab.checks.watch import DelegationError, trace_calls, use_tracer

type Namespace = dict[str, Any]
MAX_TEXT_CHARACTERS = 300  # of a call's printed output or error message


class Outcome(TypedDict, total=False):
    """The JSON-serialisable record of one call."""

    value: JsonValue
    unanswered: bool
    error: str  # "ValueError: ..."
    line: str  # the student's line that raised it
    printed: str
    changed: int  # index of an argument that the call modified
    delegated: str  # the library module that the answer called
    waiting_for: str  # in a handout, an unsolved earlier exercise that the answer called
    substituted_names: list[str]  # notebook names that were replaced during the call


def run_answer(
    exercise: Exercise,
    answers: Sequence[Any],
    cases: Sequence[Case],
    namespace: Namespace,
    *,
    reference_dependencies: bool,
) -> list[Outcome]:
    """Call the answer on each of `cases`, and return one outcome for each.

    `answers` is what the test cell passes: one function, or the by-hand values. `namespace` holds
    the notebook's variables. With `reference_dependencies`, the references temporarily replace the
    student's earlier functions, and shadowed built-ins and `np` are restored.
    """
    if exercise.by_hand:
        if any(_is_blank(answer) for answer in answers):
            return [{"unanswered": True}]
        return [{"value": to_json_value(answers[0] if len(answers) == 1 else list(answers))}]

    substituted_names: set[str] = set()
    replacements = (
        build_replacements(exercise, namespace, substituted_names) if reference_dependencies else {}
    )
    with override_names(namespace, replacements):
        outcomes = [_run_case(answers[0], case, exercise, namespace) for case in cases]
    for outcome in outcomes:
        outcome["substituted_names"] = sorted(substituted_names)
    return outcomes


def build_replacements(exercise: Exercise, namespace: Namespace, used_names: set[str]) -> Namespace:
    """Return the references and the originals of shadowed names, adding to `used_names` on use."""
    replacements = find_shadowed_names(namespace)
    used_names.update(replacements)
    for name, reference in exercise.reference_dependencies.items():
        replacements[name] = _wrap_reference(reference, name, used_names)
    return replacements


def find_shadowed_names(namespace: Namespace) -> Namespace:
    """Return the originals of `np` and built-ins that were rebound, as by ``max = X.max()``."""
    originals = {
        name: builtin
        for name, builtin in vars(builtins).items()
        if callable(builtin) and name in namespace and not callable(namespace[name])
    }
    return originals if namespace.get("np") is np else {**originals, "np": np}


@contextmanager
def override_names(namespace: Namespace, replacements: Namespace) -> Iterator[None]:
    """Apply `replacements` to `namespace` for the duration of the `with` block."""
    before = {name: namespace[name] for name in replacements if name in namespace}
    namespace.update(replacements)
    try:
        yield
    finally:
        for name in replacements:
            namespace.pop(name, None)
        namespace.update(before)


def _wrap_reference(reference: Solution, name: str, called_names: set[str]) -> Solution:
    def call_reference(*args: Any, **kwargs: Any) -> Any:
        called_names.add(name)
        with use_tracer(None):  # tracing would only slow the reference
            return _call_with_arrays(reference, args, kwargs)

    return call_reference


def _call_with_arrays(reference: Solution, args: Sequence[Any], kwargs: Namespace) -> Any:
    """Call `reference`, converting each argument that it annotates as `ndarray` to an array.

    A reference is written for arrays, but a correct answer may pass it a list or a data frame.
    """
    annotations = _get_annotations(reference)

    def convert_argument(name: str, value: Any) -> Any:
        return np.asarray(value) if annotations.get(name) is np.ndarray else value

    # Surplus arguments are passed on, so that the call raises Python's own TypeError.
    names = chain(annotations, repeat(""))
    return reference(
        *map(convert_argument, names, args, strict=False),
        **{name: convert_argument(name, value) for name, value in kwargs.items()},
    )


@lru_cache(maxsize=512)
def _get_annotations(function: Solution) -> dict[str, Any]:
    parameters = inspect.signature(function).parameters
    return {name: parameter.annotation for name, parameter in parameters.items()}


class TruncatingBuffer(io.StringIO):
    def write(self, text: str) -> int:
        super().write(text[: max(0, MAX_TEXT_CHARACTERS - self.tell())])
        return len(text)


def _run_case(answer: Any, case: Case, exercise: Exercise, namespace: Namespace) -> Outcome:
    arguments = deepcopy(case)
    outcome: Outcome = {}
    delegated_modules: list[str] = []
    printed = TruncatingBuffer()
    try:
        # nbgrader gives no points to a test cell that writes to stderr, even a warning.
        with redirect_stdout(printed), redirect_stderr(printed), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            with trace_calls(exercise.allows, delegated_modules, exercise.create_tracer(case)):
                outcome["value"] = to_json_value(answer(*arguments))
    except (Exception, SystemExit, DelegationError) as error:
        outcome.update(_describe_error(error, answer, namespace))
    if delegated_modules:
        return {"delegated": delegated_modules[0]}
    if printed.getvalue():
        outcome["printed"] = printed.getvalue()
    for index, (before, after) in enumerate(zip(case, arguments, strict=True)):
        if _is_modified(before, after):
            outcome.setdefault("changed", index)
    return outcome


def format_error(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:MAX_TEXT_CHARACTERS].rstrip(": ")


def _describe_error(error: BaseException, answer: Any, namespace: Namespace) -> Outcome:
    if isinstance(error, UnsolvedExerciseError):
        return {"waiting_for": error.name}
    student_frames = [
        (frame.f_code, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is namespace
    ]
    outcome: Outcome = {"error": format_error(error)}
    if student_frames:
        code, line = student_frames[-1]
        if type(error) is NotImplementedError and code is getattr(answer, "__code__", None):
            return {"unanswered": True}
        outcome["line"] = linecache.getline(code.co_filename, line).strip()[:MAX_TEXT_CHARACTERS]
    return outcome


def _is_blank(answer: Any) -> bool:
    if isinstance(answer, list | tuple):
        return any(_is_blank(entry) for entry in answer)
    return answer is ...


def _is_modified(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray) and before.dtype.kind in "biuf":
        return not np.array_equal(before, after, equal_nan=True)
    # repr makes NaN equal to itself. A random generator serialises to its type, so it may advance.
    return repr(to_json_value(before)) != repr(to_json_value(after))
