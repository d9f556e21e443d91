"""Reject a non-face whose distance from face space is small.

A screenshot or a blank wall has little contrast, and so little that eigenfaces could fail to
explain. These measures do not depend on exposure. Their limits come from the training images.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._linalg import safe_divide
from mdalab.methods._validation import Array

BLOCKS_PER_ROW = 23  # a block is about as wide as an eye's pupil
# Of the training median. Every ORL face has over 0.5 of its shading and 0.7 of its smoothness.
MIN_TEXTURE_RATIOS = (0.4, 0.6)


class FaceLikeness:
    """Whether an image has the layout and the texture of the training `images`."""

    def __init__(self, images: NDArray[np.uint8], mean_face: Array) -> None:
        self._mean_face = mean_face
        # Barely above 0, because an off-centre face also correlates weakly with the mean face.
        self._min_correlation = np.quantile(_correlate_detrended(images, mean_face), 0.02) / 16
        textures = np.array([_measure_texture(image) for image in images])
        typical_texture = np.median(textures, axis=0)
        self._min_texture = np.minimum(typical_texture * MIN_TEXTURE_RATIOS, textures.min(axis=0))

    def accepts(self, image: NDArray[np.uint8]) -> bool:
        is_correlated = (
            _correlate_detrended(image[None], self._mean_face)[0] >= self._min_correlation
        )
        return bool(is_correlated and (_measure_texture(image) >= self._min_texture).all())


def _measure_texture(image: NDArray[np.uint8]) -> Array:
    """Return the shading and the smoothness of the centre of `image`, from its block means.

    Shading is the median difference of adjacent blocks, over the brightest pixel: low for a page
    or a drawing. Smoothness is the proportion of variance between blocks: low for text.
    """
    top, left = image.shape[0] // 5, image.shape[1] // 5
    centre = image[top : image.shape[0] - top, left : image.shape[1] - left]
    side = min(max(image.shape[1] // BLOCKS_PER_ROW, 1), len(centre))
    row_count, column_count = centre.shape[0] // side, centre.shape[1] // side
    centre = centre[: row_count * side, : column_count * side]
    blocks = centre.reshape(row_count, side, column_count, side).mean(axis=(1, 3))
    differences = np.abs(np.diff(blocks, axis=1)) if column_count > 1 else np.zeros(1)
    numerators = np.array([np.median(differences), blocks.var()])
    return safe_divide(numerators, np.array([image.max(), centre.var()]))


def _correlate_detrended(images: NDArray[Any], pattern: Array) -> Array:
    """Correlate each image with `pattern`, after removing a linear brightness trend from both."""
    rows = np.vstack([images.reshape(len(images), -1), pattern.ravel()])
    trend_basis = np.linalg.qr(
        np.vstack([np.ones(pattern.size), *np.indices(pattern.shape).reshape(2, -1)]).T
    )[0]
    rows -= rows @ trend_basis @ trend_basis.T
    rows, pattern = rows[:-1].round(6), rows[-1]
    return safe_divide(rows @ pattern, np.linalg.norm(rows, axis=1) * np.linalg.norm(pattern))
