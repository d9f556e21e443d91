"""Identify a call by its arguments, ignoring their container types and rounding errors."""

import inspect
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import Any

import numpy as np

from mdalab.checks.exercise import Exercise

SIGNIFICANT_DIGITS = 9  # relative to the largest entry of each argument


def compute_call_key(
    exercise: Exercise, args: Sequence[Any], kwargs: Mapping[str, Any]
) -> bytes | None:
    """Return a digest of a call to `exercise`, or None unless all arguments are numbers or text."""
    try:
        arguments = inspect.signature(exercise.reference).bind_partial(*args, **kwargs).arguments
        parts = [(name, _round_argument(value)) for name, value in arguments.items()]
    except TypeError, ValueError:
        return None
    return sha256(repr((exercise.name, parts)).encode()).digest()


def _round_argument(value: Any) -> object:
    if isinstance(value, str):
        return str(value)
    array = np.asarray(value, dtype=float)
    scale = np.abs(array[np.isfinite(array)]).max(initial=0) or 1.0
    rounded = (array / scale).round(SIGNIFICANT_DIGITS) + 0.0  # the sum turns -0.0 into 0.0
    kind = np.asarray(value).dtype.kind  # a mask of floats is not a mask
    return kind, array.shape, f"{scale:.{SIGNIFICANT_DIGITS}g}", rounded.ravel().tolist()
