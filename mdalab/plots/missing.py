"""The missingness pattern, the prediction error against S, and the category map of an MCA."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from mdalab.methods._frames import to_pandas_frame
from mdalab.methods.dimensions import CRITERIA, Dimensions
from mdalab.methods.mca import MCA
from mdalab.plots.naming import label_points, name_axes
from mdalab.plots.style import GREY, INK, class_style, get_or_create_axes

OBSERVED_COLOR = "#D6E8F4"  # pale, so that a missing entry differs in lightness and not only in hue
MAX_LABELS = 40
MAX_BINS = 250


def gap_map(table: Any, ax: Axes | None = None, *, sort: bool = False) -> Axes:
    """The missingness pattern, dark where a value is missing. `sort` groups equal patterns."""
    missing = pd.DataFrame(to_pandas_frame(table)).isna()
    if missing.empty:
        raise ValueError(f"table is empty: its shape is {missing.shape}.")
    if sort:
        column_order = np.argsort(missing.sum().to_numpy(), kind="stable")
        missing = missing.iloc[np.lexsort(~missing.to_numpy().T[column_order])]
    n, p = missing.shape
    ax = get_or_create_axes(ax, (6.4, 4.6))
    # Where rows outnumber pixels, an intermediate shade shows the proportion missing.
    colormap = LinearSegmentedColormap.from_list("missing", [OBSERVED_COLOR, INK])
    missing_mask = missing.to_numpy()
    proportions = _bin_rows(_bin_rows(missing_mask).T).T
    extent = (-0.5, p - 0.5, n - 0.5, -0.5)
    ax.imshow(
        proportions, colormap, vmin=0, vmax=1, aspect="auto", interpolation="nearest", extent=extent
    )
    if p <= MAX_LABELS:
        names = [f"{name} ({rate:.0%})" for name, rate in missing.mean().items()]
        ax.set_xticks(
            range(p), names, rotation=45, ha="right", rotation_mode="anchor", parse_math=False
        )
        ax.vlines(np.arange(1, p) - 0.5, -0.5, n - 0.5, color="white", linewidth=1)
    if n <= MAX_LABELS // 2:
        ax.set_yticks(range(n), [str(name) for name in missing.index], parse_math=False)
    ax.set(
        xlabel="column (proportion missing)" if p <= MAX_LABELS else "column",
        ylabel="row, sorted by missingness pattern" if sort else "row",
        title=f"{int(missing.sum().sum()):,} of {n * p:,} values are missing ({missing_mask.mean():.0%})",
    )
    handles = [Patch(color=INK, label="missing"), Patch(color=OBSERVED_COLOR, label="observed")]
    ax.legend(handles=handles, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    return ax


def _bin_rows(missing_mask: np.ndarray) -> np.ndarray:
    """The means of at most MAX_BINS groups of consecutive rows, so that each gets a pixel."""
    bins = np.array_split(missing_mask, min(len(missing_mask), MAX_BINS))
    return np.array([rows.mean(axis=0) for rows in bins])


def criterion_curve(result: Dimensions, ax: Axes | None = None) -> Axes:
    """Prediction error against S, with the best S circled. Call it again on `ax` to compare."""
    ax = get_or_create_axes(ax)
    style = class_style(len(ax.get_lines()))
    errors = np.where(np.isfinite(result.criterion), result.criterion, np.nan)
    relation = "≥" if result.at_upper_bound else "="
    label = f"{CRITERIA[result.method]}: S {relation} {result.best}"
    ax.plot(errors, color=style["color"], marker=style["marker"], label=label)
    ax.scatter(result.best, errors[result.best], s=220, fc="none", ec=style["color"], lw=1.5)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="number of components S", ylabel="mean squared prediction error")
    ax.legend()
    return ax


def category_map(
    result: MCA, ax: Axes | None = None, *, components: tuple[int, int] = (0, 1), rows: bool = False
) -> Axes:
    """The categories on two axes of an MCA, with one marker and colour for each variable.

    `rows` draws the rows behind them. Of many categories, those that contribute most are labelled.
    """
    ax = get_or_create_axes(ax, (7.6, 6.0))
    pair = name_axes(ax, result.explained_ratio, components)
    if rows:
        x, y = result.scores.to_numpy()[:, pair].T
        ax.scatter(x, y, s=6, color=GREY, alpha=0.25, lw=0)
    points = result.categories.to_numpy()[:, pair]
    labels = result.categories.index
    variable_indices = pd.factorize(labels.get_level_values(0))[0]
    for j in range(variable_indices.max() + 1):
        style = class_style(j)
        x, y = points[variable_indices == j].T
        ax.scatter(x, y, s=30, color=style["color"], marker=style["marker"])
    ax.set_aspect("equal", adjustable="datalim")
    labelled = np.argsort(-result.contributions.to_numpy()[:, pair].sum(axis=1))[:MAX_LABELS]
    label_points(
        ax, points[labelled], [f"{name}={category}" for name, category in labels[labelled]]
    )
    return ax
