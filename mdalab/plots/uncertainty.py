"""Where rows and variables could have been: confidence ellipses and clouds."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Ellipse

from mdalab.methods.placement import Alignment, Draws
from mdalab.plots.naming import label_points, name_axes
from mdalab.plots.style import BLUE, GREY, INK, VERMILION, class_style, get_or_create_axes

MAX_LABEL_COUNT = 30  # more row names than this would hide the ellipses


def confidence_ellipse(points: np.ndarray, level: float = 0.95) -> Ellipse:
    """The ellipse that holds a proportion `level` of a normal distribution fitted to `points`, (B, 2)."""
    if not 0 < level < 1:
        raise ValueError(f"level must be in (0, 1), such as 0.95, got {level!r}.")
    variances, directions = np.linalg.eigh(np.cov(points.T))
    radius_squared = -2 * np.log(1 - level)  # the quantile of χ² with 2 degrees of freedom
    minor, major = 2 * np.sqrt(radius_squared * variances.clip(0))
    angle = np.degrees(np.arctan2(directions[1, 1], directions[0, 1]))
    return Ellipse(points.mean(axis=0), major, minor, angle=angle, fill=False)


def row_ellipses(
    result: Draws,
    ax: Axes | None = None,
    *,
    method: Alignment | None = None,
    components: tuple[int, int] = (0, 1),
    level: float = 0.95,
    rows: Sequence[int] | None = None,
) -> Axes:
    """The rows on the reference axes, each with the ellipse of its positions over the draws.

    `result` comes from `multiple_impute` or a bootstrap, and `method` goes to its `place`.
    `rows` are the indices of the rows that get an ellipse: all of them by default.
    """
    placed = result.place(method)
    ax = get_or_create_axes(ax, (6.4, 5.0))
    pair = name_axes(ax, placed.explained_ratio, components)
    points = placed.scores[:, pair]
    chosen = np.arange(len(points)) if rows is None else np.asarray(rows)
    for row in chosen:
        ellipse = confidence_ellipse(placed.row_draws[:, row, pair], level)
        ellipse.set(edgecolor=VERMILION, linewidth=1, alpha=0.9 if len(chosen) < 30 else 0.5)
        ax.add_patch(ellipse)
    dots = ax.scatter(points[:, 0], points[:, 1], s=16, color=BLUE, zorder=3, label="row")
    ring = Line2D([], [], ls="", marker="o", ms=10, mfc="none", mec=VERMILION)
    ax.legend([dots, ring], ["row", f"{level:.0%} ellipse"])
    ax.set_aspect("equal", adjustable="datalim")
    ax.set_title(f"Rows over {len(placed.row_draws)} draws ({placed.method})")
    if len(chosen) <= MAX_LABEL_COUNT:
        label_points(ax, points[chosen], [placed.row_names[row] for row in chosen])
    return ax


def variable_clouds(
    result: Draws,
    ax: Axes | None = None,
    *,
    method: Alignment | None = None,
    components: tuple[int, int] = (0, 1),
) -> Axes:
    """The correlation circle, with each variable's position in every draw around its arrow."""
    placed = result.place(method)
    ax = get_or_create_axes(ax, (5.6, 5.2))
    pair = name_axes(ax, placed.explained_ratio, components)
    tips = placed.correlations[:, pair]
    ax.add_patch(Circle((0, 0), 1, fill=False, color=GREY, linewidth=0.8))
    for column, tip in enumerate(tips):
        style = class_style(column)
        x, y = placed.variable_draws[:, column, pair].T
        ax.scatter(x, y, s=9, color=style["color"], marker=style["marker"], alpha=0.45, lw=0)
        arrow = {"arrowstyle": "-|>", "color": INK, "lw": 0.8, "shrinkA": 0, "shrinkB": 0}
        ax.annotate("", tip, (0, 0), arrowprops=arrow)
    ax.set(xlim=(-1.45, 1.45), ylim=(-1.2, 1.2), aspect="equal")
    ax.set_title(f"Variables over {len(placed.row_draws)} draws ({placed.method})")
    label_points(ax, tips, placed.column_names)
    return ax
