"""The scree plot, the score plot, the correlation circle, the biplot and MFA's partial points."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patches import Circle
from matplotlib.ticker import MaxNLocator, PercentFormatter

from mdalab.methods._labels import encode_labels, validate_labels
from mdalab.methods._linalg import safe_divide
from mdalab.methods._validation import Array
from mdalab.methods.mfa import MFA
from mdalab.methods.pca import PCA
from mdalab.plots.naming import label_points, name_axes
from mdalab.plots.style import BLUE, GREY, INK, VERMILION, class_style, get_or_create_axes

MAX_ROW_LABELS = 50
MAX_ARROWS = 30
MAX_PARTIAL_ROWS = 6
MAX_LEGEND_ENTRIES = 14


def scree(result: Any, ax: Axes | None = None, *, energy: float | None = None) -> Axes:
    """Draw the explained variance ratios and their cumulative sum. `energy` adds a target line."""
    ratios = np.asarray(result.explained_ratio)
    numbers = np.arange(1, len(ratios) + 1)
    ax = get_or_create_axes(ax)
    has_few_bars = len(ratios) <= 30
    ax.bar(numbers, ratios, width=0.8 if has_few_bars else 1, color=BLUE, label="each component")
    marker = "o" if has_few_bars else ""
    ax.plot(numbers, ratios.cumsum(), color=VERMILION, marker=marker, ms=4, label="cumulative")
    if energy is not None:
        ax.axhline(energy, color=GREY, linestyle="--", linewidth=1, label=f"{energy:.0%}")
    ax.xaxis.set_major_locator(MaxNLocator(nbins=14, integer=True, min_n_ticks=1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="component", ylabel="explained variance")
    ax.set(xlim=(0.4, len(ratios) + 0.6), ylim=(0, 1.03))
    ax.legend(loc="best")
    return ax


def scores(
    result: Any,
    ax: Axes | None = None,
    *,
    groups: Any = None,
    components: tuple[int, int] = (0, 1),
    names: bool | None = None,
) -> Axes:
    """Draw the rows on two axes of any fit, with one marker for each of `groups`.

    `names` labels each row: by default, for a data frame of at most MAX_ROW_LABELS rows.
    """
    n, index = len(result.scores), getattr(result.scores, "index", None)
    labels = validate_labels([0] * n if groups is None else groups, index, "groups")
    codes, classes = encode_labels(labels, "groups")
    if len(codes) != n:
        raise ValueError(f"groups has {len(codes)} labels, but the result has {n} rows.")
    ax = get_or_create_axes(ax, (6.8, 5.2))
    pair = name_axes(ax, result.explained_ratio, components)
    points = np.asarray(result.scores)[:, pair]
    handles = []
    for c in range(len(classes)):
        style = class_style(c)
        x, y = points[codes == c].T
        size = 24 if n < 1000 else 4
        handles.append(ax.scatter(x, y, size, color=style["color"], marker=style["marker"], lw=0))
    ax.set_aspect("equal", adjustable="datalim")
    if groups is not None and len(classes) <= MAX_LEGEND_ENTRIES:
        _add_legend(ax, handles, classes, labels.name)
    if _should_label_rows(names, index):
        ax.margins(0.12)
        label_points(ax, points, range(n) if index is None else index)
    return ax


def correlation_circle(
    result: PCA, ax: Axes | None = None, *, components: tuple[int, int] = (0, 1)
) -> Axes:
    """Draw each column's correlations with two components as an arrow: the MAX_ARROWS longest."""
    ax = get_or_create_axes(ax, (6.0, 5.0))
    pair = name_axes(ax, result.explained_ratio, components)
    loadings = result.loadings
    endpoints = np.asarray(loadings)[:, pair]
    ax.add_patch(Circle((0, 0), 1, fill=False, color=GREY, linewidth=0.8))
    ax.set(xlim=(-1.45, 1.45), ylim=(-1.15, 1.15), aspect="equal")
    label_points(ax, *_draw_arrows(ax, endpoints, getattr(loadings, "index", None), BLUE))
    return ax


def biplot(
    result: Any,
    ax: Axes | None = None,
    *,
    groups: Any = None,
    components: tuple[int, int] = (0, 1),
    names: bool | None = None,
) -> Axes:
    """Draw the rows as `scores` does, and each column as an arrow: the MAX_ARROWS longest.

    The arrows are the columns of `result.components`, all multiplied by one factor. So the inner
    product of a row and an arrow is proportional to that entry of the rank-2 fit.
    """
    ax = scores(result, ax, groups=groups, components=components, names=False)
    points = np.asarray(result.scores)[:, list(components)]
    axes = np.asarray(result.components).T[:, list(components)]
    factor = safe_divide(np.abs(points).max(), np.abs(axes).max())
    columns = getattr(result.components, "columns", None)
    endpoints, column_names = _draw_arrows(ax, factor * axes, columns, INK)
    ax.update_datalim(endpoints)
    ax.margins(0.18)
    index = getattr(result.scores, "index", None)
    if _should_label_rows(names, index):
        row_names = range(len(points)) if index is None else index
        label_points(ax, np.vstack([endpoints, points]), [*column_names, *row_names])
        for text in ax.texts[-len(points) :]:
            text.set_color(GREY)
    else:
        label_points(ax, endpoints, column_names)
    return ax


def partial_points(
    result: MFA, ax: Axes | None = None, *, rows: Any = None, components: tuple[int, int] = (0, 1)
) -> Axes:
    """Draw the rows of an MFA, and join some to their partial points, with one marker per group.

    `rows` lists labels, or indices if X was an array. By default they are the MAX_PARTIAL_ROWS
    rows whose partial points are the most dispersed.
    """
    if not isinstance(result, MFA):
        raise ValueError(f"result must be the result of mfa, got a {type(result).__name__}.")
    table, partial_scores = pd.DataFrame(result.scores), result.partial_scores
    ax = get_or_create_axes(ax, (7.4, 5.2))
    pair = name_axes(ax, result.explained_ratio, components)
    points = table.to_numpy()[:, pair]
    partials = np.array([np.asarray(each)[:, pair] for each in partial_scores.values()])
    if rows is None:
        dispersion = np.square(partials - points).sum(axis=(0, 2))
        selected = np.argsort(-dispersion)[:MAX_PARTIAL_ROWS]
    else:
        selected = _find_rows(rows, table.index)

    ax.scatter(
        points[:, 0], points[:, 1], s=12 if len(points) < 1000 else 3, color=GREY, alpha=0.5, lw=0
    )
    handles = []
    for g, endpoints in enumerate(partials[:, selected]):
        style = class_style(g)
        segments = list(np.stack([points[selected], endpoints], axis=1))
        ax.add_collection(LineCollection(segments, colors=style["color"], linewidths=0.8))
        handles.append(
            ax.scatter(
                endpoints[:, 0], endpoints[:, 1], s=24, color=style["color"], marker=style["marker"]
            )
        )
    ax.scatter(
        points[selected, 0], points[selected, 1], s=40, color="white", edgecolor=INK, zorder=3
    )
    ax.set_aspect("equal", adjustable="datalim")
    _add_legend(ax, handles, partial_scores, "group")
    label_points(ax, points[selected], table.index[selected].tolist())
    return ax


def _find_rows(rows: Any, index: pd.Index) -> Any:
    """The indices of the labels `rows`, which may be one label."""
    labels = list(rows) if pd.api.types.is_list_like(rows) else [rows]
    if unknown := [label for label in labels if label not in index]:
        raise ValueError(f"rows contains {unknown[0]!r}, which is not a row label of the fit.")
    return np.flatnonzero(index.isin(labels))


def _should_label_rows(names: bool | None, index: pd.Index | None) -> bool:
    return bool(names or (names is None and index is not None and len(index) <= MAX_ROW_LABELS))


def _draw_arrows(ax: Axes, endpoints: Array, columns: Any, color: str) -> tuple[Array, list[str]]:
    """Draw the MAX_ARROWS longest arrows from the origin, and return their endpoints and names."""
    selected = np.argsort(-np.square(endpoints).sum(axis=1))[:MAX_ARROWS]
    origins = np.zeros((2, len(selected)))
    ax.quiver(
        *origins,
        *endpoints[selected].T,
        angles="xy",
        scale_units="xy",
        scale=1,
        color=color,
        width=0.004,
    )
    if len(selected) < len(endpoints):
        ax.set_title(f"The {len(selected)} best represented of {len(endpoints):,} columns")
    labels = [f"x{j + 1}" if columns is None else columns[j] for j in selected]
    names = ["=".join(map(str, each)) if isinstance(each, tuple) else str(each) for each in labels]
    return endpoints[selected], names


def _add_legend(ax: Axes, handles: list[Any], labels: Iterable[Any], title: Any) -> None:
    """Add a legend to the right of `ax`, in which no label is parsed as a formula."""
    position: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    legend = ax.legend(handles, map(str, labels), title=title, frameon=False, **position)
    for text in (*legend.get_texts(), legend.get_title()):
        text.set_parse_math(False)
