"""Measure how close a wrong result is, to choose which edit to follow with a second one."""

import traceback
from typing import NamedTuple

import numpy as np

from mdalab.checks.compare import Mismatch, to_float_array
from mdalab.checks.faults.trials import TRIAL_FILE_NAME
from mdalab.checks.serialization import JsonValue


class Progress(NamedTuple):
    """A later field matters only where the earlier ones are equal."""

    # Below 0 for a crash, and higher if it is later. Up to 1 for the shape, and 3 for the entries.
    stage: float
    closeness: float  # of the magnitudes, since signs are often arbitrary


def measure_crash(error: BaseException) -> Progress:
    frames = traceback.walk_tb(error.__traceback__)
    lines = (line for frame, line in frames if frame.f_code.co_filename == TRIAL_FILE_NAME)
    return Progress(-1 / (1 + (next(lines, 0) or 0)), 0)


class ProgressMeter:
    """Compares results with `expected`, which is a list of parts if `has_parts`."""

    def __init__(self, expected: JsonValue, has_parts: bool) -> None:
        self._has_parts = has_parts
        self._expected = [_get_magnitudes(part) for part in (expected if has_parts else [expected])]

    def measure_value(self, value: JsonValue) -> Progress:
        parts = value if self._has_parts else [value]
        if not isinstance(parts, list) or len(parts) != len(self._expected):
            return Progress(0, 0)
        stages, closenesses = zip(
            *map(_compare_magnitudes, map(_get_magnitudes, parts), self._expected, strict=True),
            strict=True,
        )
        return Progress(sum(stages) / len(parts), round(sum(closenesses), 8))


def _get_magnitudes(value: JsonValue) -> np.ndarray | None:
    try:
        magnitudes = np.abs(to_float_array(value).squeeze())
    except Mismatch:
        return None
    return np.where(np.isfinite(magnitudes), magnitudes, np.pi)  # any unlikely value would do


def _compare_magnitudes(actual: np.ndarray | None, expected: np.ndarray | None) -> Progress:
    if actual is None or expected is None:
        return Progress(0, 0)
    if actual.shape != expected.shape:
        equal_count = sum(map(int.__eq__, actual.shape, expected.shape, strict=False))
        total = float(actual.sum())
        return Progress(equal_count / 4 * (actual.ndim == expected.ndim), -total / (1 + total))
    if actual.size == 0:
        return Progress(3, 0)
    actual, expected = actual.ravel(), expected.ravel()
    errors = np.abs(actual - expected) / (actual + expected + 1e-12)
    # Entries that are equal, or all proportional, do not arise by chance.
    equal_proportion = np.count_nonzero(errors < 1e-7) / actual.size
    is_proportional = (actual @ expected) ** 2 > (1 - 1e-12) * (actual @ actual) * (
        expected @ expected
    )
    stage = 1 + equal_proportion + bool(is_proportional and (actual.size > 1 or equal_proportion))
    return Progress(stage, -float(errors.sum()) / actual.size)
