"""Label the axes of a factor map, and its points without overlaps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from matplotlib.transforms import Bbox

from mdalab.plots.style import GREY, INK

FONT_SIZE = 8
LABEL_OFFSETS = (
    4,
    14,
    26,
    40,
    56,
    74,
)  # from a point to its label, in typographic points
DIRECTIONS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])


def name_axes(ax: Axes, explained_ratio: Any, components: tuple[int, int]) -> list[int]:
    """Label the axes with their explained variance, draw them through 0, and return their indices."""
    ratios, pair = np.asarray(explained_ratio), list(components)
    if len(ratios) < 2:
        raise ValueError(
            "A factor map needs two components, but this result has one. Plot a histogram of its "
            "scores, or fit more components: fisher has at most one fewer than there are classes."
        )
    if len(pair) != 2 or not all(s in range(len(ratios)) for s in pair):
        raise ValueError(
            f"components must be two indices in [0, {len(ratios) - 1}], got {components!r}."
        )
    ax.set_xlabel(f"component {pair[0] + 1} ({ratios[pair[0]]:.1%})")
    ax.set_ylabel(f"component {pair[1] + 1} ({ratios[pair[1]]:.1%})")
    ax.axhline(0, color=GREY, linewidth=0.6, linestyle=":", zorder=0)
    ax.axvline(0, color=GREY, linewidth=0.6, linestyle=":", zorder=0)
    return pair


def label_points(ax: Axes, points: np.ndarray, names: Sequence[Any]) -> None:
    """Draw each name at the nearest free position, outwards if possible. Call it after all drawing."""
    ax.autoscale_view()
    ax.apply_aspect()
    to_points = 72 / ax.figure.dpi
    anchors = ax.transData.transform(points) * to_points
    axes_box = Bbox(ax.bbox.get_points() * to_points)
    occupied = [Bbox([anchor - 2.5, anchor + 2.5]) for anchor in anchors]
    unit_directions = DIRECTIONS / np.linalg.norm(DIRECTIONS, axis=1, keepdims=True)
    for point, anchor, name in zip(points, anchors, map(str, names), strict=True):
        half_size = np.array([0.31 * len(name), 0.6]) * FONT_SIZE
        candidates = []
        for offset in LABEL_OFFSETS:
            for direction in np.argsort(-unit_directions @ point):
                centre = (
                    anchor + offset * unit_directions[direction] + half_size * DIRECTIONS[direction]
                )
                box = Bbox([centre - half_size, centre + half_size])
                inside = axes_box.contains(*box.min) and axes_box.contains(*box.max)
                candidates.append(
                    (box.count_overlaps(occupied) + (not inside), offset, direction, box)
                )
            if any(candidate[0] == 0 for candidate in candidates):
                break
        _, offset, direction, box = min(candidates, key=lambda candidate: candidate[0])
        occupied.append(box)
        leader_line = {"arrowstyle": "-", "color": GREY, "lw": 0.5, "shrinkA": 0, "shrinkB": 2}
        ax.annotate(
            name,
            point,
            offset * unit_directions[direction],
            textcoords="offset points",
            ha=("center", "left", "right")[DIRECTIONS[direction, 0]],
            va=("center", "bottom", "top")[DIRECTIONS[direction, 1]],
            arrowprops=leader_line if offset > LABEL_OFFSETS[0] else None,
            color=INK,
            fontsize=FONT_SIZE,
            parse_math=False,
            path_effects=[withStroke(linewidth=2, foreground="white")],
            in_layout=False,
        )
