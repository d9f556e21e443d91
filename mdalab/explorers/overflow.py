"""Keep a point visible when it falls outside an explorer's fixed axis limits."""

from collections.abc import Iterable

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

OVERFLOW_NOTE = "A hollow triangle at the edge points to a value beyond the axis."


def draw_overflow_markers(ax: Axes, artists: Iterable[Artist]) -> bool:
    """Add a triangle at the edge of `ax` for each marker outside it. Return whether any is."""
    lower, upper = np.sort([ax.get_xlim(), ax.get_ylim()], axis=1).T
    has_overflow = False
    for line in artists:
        if not isinstance(line, Line2D) or line.get_marker() in ("None", ""):
            continue
        points = np.asarray(line.get_xydata())
        for point in points[((points < lower) | (points > upper)).any(axis=1)]:
            edge_point = point.clip(lower, upper)
            x, y = ax.transData.transform(point) - ax.transData.transform(edge_point)
            marker = (">" if x > 0 else "<") if abs(x) > abs(y) else ("^" if y > 0 else "v")
            colour = line.get_markeredgecolor()
            ax.plot(*edge_point, marker, color=colour, mfc="white", clip_on=False, zorder=5)
            has_overflow = True
    return has_overflow
