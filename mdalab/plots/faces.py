"""Draw faces and eigenfaces."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mdalab.methods._validation import Array
from mdalab.methods.eigenfaces import Identification, Recogniser
from mdalab.plots.style import get_or_create_axes

ORL_SHAPE = (112, 92)


def face(image: Any, ax: Axes | None = None, *, title: str | None = None) -> Axes:
    """Draw one image, or one row of ORL's 10,304 pixels. In an eigenface, 0 is mid-grey."""
    ax = get_or_create_axes(ax, (2.2, 2.8))
    ax.imshow(_normalize_intensities(image), cmap="gray", vmin=0, vmax=1)
    ax.set_axis_off()
    if title is not None:
        ax.set_title(title, parse_math=False)
    return ax


def face_grid(
    images: Any, ax: Axes | None = None, *, titles: Sequence[Any] | None = None, columns: int = 10
) -> Axes:
    """Draw `images` of one shape as a grid on one Axes, each under its title."""
    tiles = [_normalize_intensities(image) for image in images]
    if not tiles or columns < 1:
        raise ValueError("face_grid needs at least one image and one column.")
    if titles is not None and len(titles) != len(tiles):
        raise ValueError(f"There are {len(titles)} titles for {len(tiles)} images.")
    height, width = tiles[0].shape
    columns = min(columns, len(tiles))
    row_count = -(-len(tiles) // columns)
    title_height = height // (25 if titles is None else 5)
    cell_height, cell_width = height + title_height, width + width // 20
    mosaic = np.ones((row_count * cell_height, columns * cell_width))
    inches = min(1.4 * columns, 9)
    ax = get_or_create_axes(ax, (inches, inches * mosaic.shape[0] / mosaic.shape[1] + 0.4))
    for index, tile in enumerate(tiles):
        top, left = index // columns * cell_height + title_height, index % columns * cell_width
        mosaic[top : top + height, left : left + width] = tile
        if titles is not None:
            text = str(list(titles)[index])
            ax.text(
                left + width / 2, top - 2, text, ha="center", va="bottom", size=9, parse_math=False
            )
    return face(mosaic, ax)


def identification(model: Recogniser, answer: Identification, ax: Axes | None = None) -> Axes:
    """Draw the query image beside the training images of the nearest person."""
    matches = [] if answer.verdict == "no face" else list(model.get_images(answer.nearest)[:9])
    name = str(answer.nearest) if answer.verdict == "known" else f"nearest: {answer.nearest}"
    ax = get_or_create_axes(ax, (max(1.4 * (1 + len(matches)), 5), 2.4))
    face_grid([answer.image, *matches], ax, titles=["your image"] + [name] * len(matches))
    ax.set_title(repr(answer), parse_math=False)
    return ax


def _normalize_intensities(image: Any) -> Array:
    """Rescale `image` to intensities from 0 (black) to 1 (white)."""
    pixels = np.asarray(image, dtype=float)
    if pixels.shape == (np.prod(ORL_SHAPE),):
        pixels = pixels.reshape(ORL_SHAPE)
    if pixels.ndim != 2:
        raise ValueError(f"An image must have shape (height, width), got {pixels.shape}.")
    low, high = pixels.min(), pixels.max()
    max_magnitude = max(high, -low)
    # A reconstruction may be slightly negative. An eigenface or a difference is far more so.
    if low < 0 and (max_magnitude <= 1 or -low > high / 3):
        return 0.5 + pixels / (2 * max_magnitude)
    return (pixels / (1 if high <= 1 else 255)).clip(0, 1)
