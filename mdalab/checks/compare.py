"""Comparers, which define when two results are equal.

A comparer takes the JSON values `actual` and `expected` and the `case`, and raises `Mismatch` if
the values differ. `expected` may be a known mistake's result, so a comparer must not recompute it
from `case`.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mdalab.checks.serialization import JsonValue

type Comparer = Callable[[JsonValue, JsonValue, tuple[Any, ...]], None]


class Mismatch(Exception):
    """How a value differs, as the end of a sentence: "has shape (3, 2), not (2, 3)".

    It is shown for by-hand answers too, so it must not contain an expected value.
    """

    part = ""  # which of several returned values differs


class Diagnosis(Mismatch):
    """A mismatch described in whole sentences, which are shown instead of the case's values."""


class Tolerance(NamedTuple):
    absolute: float
    relative: float  # to each entry
    overall: float  # to the largest entry, which sets the size of rounding errors


EXACT = Tolerance(absolute=1e-9, relative=1e-5, overall=1e-6)
ROUNDED = Tolerance(absolute=0.011, relative=0.005, overall=0.008)  # two decimals at each step
# Accepts a quantile with more digits than the statement's: 5.9915, 2.45², or 1.959964.
QUANTILE = Tolerance(absolute=1e-3, relative=1.2e-3, overall=0)


def to_float_array(value: JsonValue) -> np.ndarray:
    """Convert `value` to an array of floats, or raise `Mismatch`."""
    try:
        array = np.array(value)
    except ValueError:
        raise Mismatch("has parts of different lengths, where one array was expected") from None
    if array.dtype.kind not in "biuf":
        raise Mismatch("is not made of numbers")
    return array.astype(float)


def align_shapes(actual: JsonValue, expected: JsonValue) -> tuple[np.ndarray, np.ndarray]:
    """Return both values as arrays of one shape. A vector may be a row or as a column."""
    actual_array, expected_array = to_float_array(actual), to_float_array(expected)
    if actual_array.squeeze().shape != expected_array.squeeze().shape:
        raise Mismatch(
            f"is {_describe_shape(actual_array)}, but should be {_describe_shape(expected_array)}"
        )
    return actual_array.reshape(expected_array.shape), expected_array


def require_close(
    actual_array: np.ndarray, expected_array: np.ndarray, tolerance: Tolerance = EXACT
) -> None:
    """Raise a Mismatch that says where two arrays of one shape differ."""
    largest = np.abs(expected_array[np.isfinite(expected_array)]).max(initial=0)
    margin = tolerance.absolute + tolerance.overall * largest
    mismatch_mask = ~np.isclose(
        actual_array, expected_array, rtol=tolerance.relative, atol=margin, equal_nan=True
    )
    if not mismatch_mask.any():
        return
    if (np.isnan(actual_array) & mismatch_mask).any():
        raise Mismatch("contains NaN where a number was expected")
    if expected_array.size == 1:
        raise Mismatch(
            "is too large" if actual_array.item() > expected_array.item() else "is too small"
        )
    first_index = np.argwhere(mismatch_mask)[0].tolist()
    raise Mismatch(
        f"differs in {mismatch_mask.sum()} of its {expected_array.size} entries, first at index {first_index}"
    )


def close(tolerance: Tolerance = EXACT) -> Comparer:
    """The same numbers."""

    def compare(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
        require_close(*align_shapes(actual, expected), tolerance)

    return compare


def rows_up_to_sign(tolerance: Tolerance = EXACT) -> Comparer:
    """The same rows, each possibly negated: axes, one a row, or a single axis."""

    def compare(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
        actual_array, expected_array = align_shapes(actual, expected)
        require_close(
            _align_signs(actual_array, expected_array, axis=-1), expected_array, tolerance
        )

    return compare


def columns_up_to_sign(tolerance: Tolerance = EXACT) -> Comparer:
    """The same columns, each possibly negated: scores or loadings."""

    def compare(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
        actual_array, expected_array = align_shapes(actual, expected)
        require_close(_align_signs(actual_array, expected_array, axis=0), expected_array, tolerance)

    return compare


def magnitudes(tolerance: Tolerance = EXACT) -> Comparer:
    """The same numbers, up to sign. Too loose for a reference: use it for mistakes only."""

    def compare(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
        actual_array, expected_array = align_shapes(actual, expected)
        require_close(np.abs(actual_array), np.abs(expected_array), tolerance)

    return compare


def directions(tolerance: Tolerance = EXACT) -> Comparer:
    """The same direction, or the same directions one a row, at any length and sign."""

    def compare(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
        actual_array, expected_array = align_shapes(actual, expected)
        if not np.linalg.norm(actual_array, axis=-1).all():
            raise Mismatch("has length zero, so it points nowhere")
        actual_array, expected_array = (
            rows / np.linalg.norm(rows, axis=-1, keepdims=True)
            for rows in (actual_array, expected_array)
        )
        try:
            require_close(
                _align_signs(actual_array, expected_array, axis=-1), expected_array, tolerance
            )
        except Mismatch:
            raise Mismatch("points in another direction (length and sign are free)") from None

    return compare


def eigenpairs(tolerance: Tolerance = EXACT) -> Comparer:
    """The same (eigenvalues, unit eigenvectors as rows), up to a basis of each eigenspace."""
    compare_eigenvalues = each(eigenvalues=close(tolerance), axes=_compare_shapes)

    def compare(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
        compare_eigenvalues(actual, expected, case)
        values = to_float_array(expected[0]).ravel()
        actual_array, expected_array = map(np.atleast_2d, align_shapes(actual[1], expected[1]))
        is_distinct = np.abs(np.diff(values)) > 1e-8 * np.abs(values).max()
        for tied in np.split(np.arange(len(values)), np.flatnonzero(is_distinct) + 1):
            # The orthogonal matrix that best maps the expected rows onto the actual ones.
            left, _, right = np.linalg.svd(
                np.nan_to_num(actual_array[tied] @ expected_array[tied].T)
            )
            try:
                require_close(actual_array[tied], left @ right @ expected_array[tied], tolerance)
            except Mismatch:
                detail = (
                    f"axis {tied[0] + 1} (counting from 1) is not the unit eigenvector that "
                    "belongs there. Its sign is free"
                    if len(tied) == 1
                    else f"axes {tied[0] + 1} to {tied[-1] + 1} (counting from 1), whose "
                    "eigenvalues tie, are not perpendicular unit eigenvectors"
                )
                raise Mismatch(f"has the right eigenvalues, but {detail}") from None

    return compare


def labels() -> Comparer:
    """The same class labels, indices or counts, exactly."""

    def compare(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
        actual_array, expected_array = (
            np.array(actual, dtype=object),
            np.array(expected, dtype=object),
        )
        if actual_array.squeeze().shape != expected_array.squeeze().shape:
            raise Mismatch(
                f"is {_describe_shape(actual_array)}, but should be {_describe_shape(expected_array)}"
            )
        mismatch_mask = actual_array.ravel() != expected_array.ravel()
        if mismatch_mask.any():
            summary = f"differs in {mismatch_mask.sum()} of its {expected_array.size} entries"
            raise Mismatch(summary if expected_array.size > 1 else "is not the expected value")

    return compare


def each(**parts: Comparer) -> Comparer:
    """Several values returned together, each with a name and a comparer."""

    def compare(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
        if not isinstance(actual, list) or len(actual) != len(parts):
            raise Mismatch(f"should be {len(parts)} values, in this order: {', '.join(parts)}")
        for (name, same), actual_array, expected_array in zip(
            parts.items(), actual, expected, strict=True
        ):
            try:
                same(actual_array, expected_array, case)
            except Mismatch as mismatch:
                mismatch.part = name
                raise

    return compare


def ignore_value(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
    """Accept any value. Use it in `each` for a part that does not identify a mistake."""


def _compare_shapes(actual: JsonValue, expected: JsonValue, case: tuple[Any, ...]) -> None:
    align_shapes(actual, expected)


def _align_signs(actual_array: np.ndarray, expected_array: np.ndarray, axis: int) -> np.ndarray:
    return np.where(
        np.nansum(actual_array * expected_array, axis=axis, keepdims=True) < 0,
        -actual_array,
        actual_array,
    )


def _describe_shape(array: np.ndarray) -> str:
    return f"of shape {array.shape}" if array.ndim else "a single value"
