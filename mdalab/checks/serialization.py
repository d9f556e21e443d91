"""Convert results to JSON values, the only data that pass from student code to evaluation."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

import numpy as np

# None, a bool, a number, a string, or lists and dicts of these.
JsonValue = Any

MAX_ENTRY_COUNT = 200_000  # far above any expected answer
MAX_DEPTH = 6


def to_json_value(value: Any, depth: int = 0) -> JsonValue:
    """Convert `value` so that an equal list, array and Series give the same result."""
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, str):
        return str(value)[:200]
    if depth > MAX_DEPTH:
        return f"<{type(value).__name__}>"
    if hasattr(value, "__array__"):
        return _convert_array(np.asarray(value), depth)
    if isinstance(value, Mapping):
        return {str(key): to_json_value(entry, depth + 1) for key, entry in value.items()}
    if isinstance(value, Iterable):
        entries = list(islice(value, MAX_ENTRY_COUNT + 1))
        if len(entries) > MAX_ENTRY_COUNT:
            return f"<more than {MAX_ENTRY_COUNT:,} entries>"
        return [to_json_value(entry, depth + 1) for entry in entries]
    if isinstance(value, int) and abs(value) < 2**63:
        return int(value)
    if isinstance(value, complex):
        return _convert_array(np.asarray(value), depth)
    try:
        return float(value)
    except TypeError, ValueError, OverflowError:
        return f"<{type(value).__name__}>"


def _convert_array(array: np.ndarray, depth: int) -> JsonValue:
    if array.size > MAX_ENTRY_COUNT:
        return f"<array of shape {array.shape}>"
    if array.dtype.kind == "c":
        # np.linalg.eig leaves rounding noise in the imaginary parts of a real answer.
        if np.abs(array.imag).max(initial=0) > 1e-7 * np.abs(array).max(initial=0):
            return "<complex numbers>"
        array = array.real
    if array.dtype.kind == "f":
        return array.astype(float).tolist()
    return array.tolist() if array.dtype.kind in "biu" else to_json_value(array.tolist(), depth + 1)


def convert_like(example: Any, value: Any) -> Any:
    """Convert a correct `value` to the types of `example`, which the lab's figures expect.

    A check accepts a list for an array, a column for a vector, and 2.0 for 2.
    """
    if isinstance(example, tuple):
        return tuple(map(convert_like, example, value, strict=False))
    if not isinstance(example, np.ndarray | np.number | int | float):
        return value
    example, array = (
        np.asarray(example),
        np.asarray(list(value) if isinstance(value, Iterator) else value),
    )
    if array.dtype.kind == "c":
        array = array.real
    if example.dtype.kind in "bi" and array.dtype.kind in "iuf" and not (array % 1).any():
        array = array.astype(example.dtype)
    return (array.squeeze() if array.ndim > example.ndim else array)[()]
