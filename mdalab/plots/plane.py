"""Points in the plane, axes through them, and projections onto an axis."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from mdalab.plots.style import BLUE, GREEN, GREY, INK, VERMILION, get_or_create_axes

type LineStyle = dict[str, Any]  # keyword arguments of Line2D

_POINT: LineStyle = {"marker": "o", "linestyle": "", "color": BLUE, "zorder": 3}
_MEAN: LineStyle = {"marker": "+", "linestyle": "", "color": INK, "markersize": 12, "zorder": 4}
_PROJECTION: LineStyle = {
    "marker": "s",
    "linestyle": "",
    "color": VERMILION,
    "markersize": 4,
    "zorder": 3,
}
_ERROR: LineStyle = {"linestyle": ":", "color": GREY, "linewidth": 1.3}
_AXES: tuple[LineStyle, LineStyle] = (
    {"linestyle": "-", "color": VERMILION},
    {"linestyle": "--", "color": GREEN},
)


def make_unit_vector(degrees: ArrayLike) -> np.ndarray:
    """Return the unit vector at `degrees` from the first axis: one column for each angle."""
    angle = np.radians(np.asarray(degrees, dtype=float))
    return np.array([np.cos(angle), np.sin(angle)])


def square(
    low: float, high: float, names: tuple[str, str] = ("x₁", "x₂"), ax: Axes | None = None
) -> Axes:
    """Set up an empty square Axes from `low` to `high`, with an equal aspect ratio."""
    ax = get_or_create_axes(ax, (4.4, 4.2))
    ax.set(xlim=(low, high), ylim=(low, high), xlabel=names[0], ylabel=names[1], aspect="equal")
    ax.grid(color="0.92")
    return ax


def cloud(points: ArrayLike, ax: Axes, *, size: float = 6) -> Axes:
    """Draw the rows of an n × 2 matrix, and their mean."""
    points = np.asarray(points, dtype=float)
    ax.plot(*points.T, markersize=size, **_POINT)
    ax.plot(*points.mean(axis=0), **_MEAN)
    return ax


def axes_through(origin: ArrayLike, directions: ArrayLike, ax: Axes) -> Axes:
    """Draw a line through `origin` along each row of `directions`: solid, then dashed."""
    half_length = 3 * np.ptp(ax.get_xlim())
    for direction, style in zip(np.atleast_2d(directions), _AXES, strict=False):
        ends = np.asarray(origin) + np.outer([-half_length, half_length], direction)
        ax.plot(*ends.T, scalex=False, scaley=False, **style)
    return ax


def projections(points: ArrayLike, reconstructed: ArrayLike, ax: Axes, *, size: float = 4) -> Axes:
    """Draw the reconstruction of each point, and the residual segment between the two."""
    points, reconstructed = np.asarray(points, dtype=float), np.asarray(reconstructed, dtype=float)
    # NaN breaks a line, so one Line2D draws every segment.
    segments = np.stack([points, reconstructed, np.full_like(points, np.nan)], axis=1).reshape(
        -1, 2
    )
    ax.plot(*segments.T, **_ERROR)
    ax.plot(*reconstructed.T, **{**_PROJECTION, "markersize": size})
    return ax


def plane_legend(ax: Axes, *, second_axis: bool = True) -> None:
    """Add a legend for the styles of this module, below the figure."""
    styles = {"point": _POINT, "mean": _MEAN, "first axis": _AXES[0]}
    styles |= {"second axis": _AXES[1]} if second_axis else {}
    styles |= {"projection": _PROJECTION, "error": _ERROR}
    handles = [Line2D([], [], label=label, **style) for label, style in styles.items()]
    ax.figure.legend(handles=handles, loc="outside lower center", ncols=6, frameon=False)
