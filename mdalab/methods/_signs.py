"""The sign convention for axes: an eigenvector is defined only up to its sign."""

import numpy as np

from mdalab.methods._validation import Array

TIE_TOLERANCE = 1e-8


def fix_signs(axes: Array) -> Array:
    """Flip each row of `axes`, (..., S, p), so that its entry of largest magnitude is positive.

    Among tied entries the first decides, so that rounding error cannot flip (1, −1)/√2.
    """
    magnitudes = np.abs(axes)
    is_largest = magnitudes >= (1 - TIE_TOLERANCE) * magnitudes.max(axis=-1, keepdims=True)
    largest = np.take_along_axis(axes, is_largest.argmax(axis=-1, keepdims=True), axis=-1)
    return axes * np.where(largest < 0, -1.0, 1.0)
