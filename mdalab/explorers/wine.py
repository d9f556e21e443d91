"""The explorer of lab 03."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from mdalab.explorers.explorer import Explorer, create_dropdown, create_slider, format_matrices
from mdalab.plots.style import GREY, INK, class_style

PRESET_ROWS = (0, 1, 67, 68, 136, 137)
SCORE_LIMIT = 1.3  # of the score plot, in each direction
MAX_DISTANCE = 3.0
QUERY_STYLE: dict[str, Any] = {
    "marker": "*",
    "linestyle": "",
    "color": "white",
    "markeredgecolor": INK,
    "markersize": 16,
}


def _create_form(
    X: np.ndarray, y: np.ndarray, names: Sequence[str]
) -> tuple[widgets.Widget, dict[str, widgets.Widget]]:
    """A list of preset wines, and one input for each measurement, filled with the first preset."""
    presets = [(f"row {row} (cultivar {y[row] + 1})", row) for row in PRESET_ROWS]
    inputs = {
        name: widgets.FloatText(
            value,
            description=name,
            step=None,
            style={"description_width": "160px"},
            layout={"width": "245px"},
        )
        for name, value in zip(names, X[PRESET_ROWS[0]], strict=True)
    }
    return create_dropdown("preset", [*presets, ("your own values", -1)]), inputs


def name_that_wine(
    table: ArrayLike,
    labels: ArrayLike,
    names: Sequence[str],
    min_max: Callable[..., Any],
    pca_scores: Callable[..., Any],
    class_means: Callable[..., Any],
    distances: Callable[..., Any],
) -> Explorer:
    """Classify a wine from typed measurements, with the given functions.

    `labels` count from 0. They are shown as the cultivars of `load_wine`, which count from 1.
    """
    X, y = np.asarray(table, dtype=float), np.asarray(labels)
    n, p = X.shape
    Z = np.asarray(min_max(X, X))
    T = np.real(pca_scores(Z, Z, p))
    means = np.asarray(class_means(T, y))
    classes, component_counts = range(len(means)), range(1, p + 1)
    correct_counts = [
        np.sum(np.argmin(distances(T[:, :S], means[:, :S]), axis=1) == y) for S in component_counts
    ]

    def draw_background(figure: Figure) -> None:
        plane, bars, curve = figure.subplots(1, 3, width_ratios=[1.5, 1, 1.2])
        for c in classes:
            style: dict[str, Any] = {**class_style(c), "linestyle": ""}
            plane.plot(*T[y == c, :2].T, markersize=3, label=f"cultivar {c + 1}", **style)
            plane.plot(*means[c, :2], markersize=10, markeredgecolor=INK, zorder=3, **style)
        plane.plot([], [], "o", color="0.8", markeredgecolor=INK, ms=10, label="class mean")
        plane.plot([], [], label="this wine", **QUERY_STYLE)
        plane.set(
            xlim=(-SCORE_LIMIT, SCORE_LIMIT), ylim=(-SCORE_LIMIT, SCORE_LIMIT), aspect="equal"
        )
        plane.set(xlabel="score 1", ylabel="score 2", title="The first two scores")
        bars.set(xlim=(-0.6, len(means) - 0.4), ylim=(0, MAX_DISTANCE))
        bars.set_xticks(classes, [str(c + 1) for c in classes])
        bars.set(xlabel="cultivar", ylabel="distance, using S scores", title="Nearest mean wins")
        curve.plot(component_counts, np.divide(correct_counts, n), ".-", color=GREY)
        curve.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        curve.set(xlabel="S", xticks=component_counts[::2], ylabel=f"right, of these {n} wines")
        curve.set(ylim=(0.75, 1), title="Recognition rate")
        figure.legend(loc="outside lower center", ncols=5, frameon=False)

    def draw_frame(plane: Axes, bars: Axes, curve: Axes, S: int, **measurements: float) -> str:
        z = np.reshape(min_max(X, np.array([list(measurements.values())])), (1, p))
        t = np.real(pca_scores(Z, z, p)).reshape(1, p)
        class_distances = np.ravel(distances(t[:, :S], means[:, :S]))
        overshoot = np.abs(t[0, :2]).max() / (0.95 * SCORE_LIMIT)
        plane.plot(*t[0, :2] / max(1, overshoot), zorder=4, **QUERY_STYLE)
        bars.bar(classes, class_distances, color=[class_style(c)["color"] for c in classes])
        curve.plot(S, correct_counts[S - 1] / n, "o", color=INK)
        caption = (
            f"The classifier predicts <b>cultivar {class_distances.argmin() + 1}</b>. "
            f"Distances to the class means: {', '.join(f'{distance:.2f}' for distance in class_distances)}. "
        )
        if overshoot > 1:
            caption += "This wine is <b>off the map</b>; its star is held at the edge. "
        if class_distances.max() > MAX_DISTANCE:
            caption += "The chart cuts long bars short. "
        correct_count = correct_counts[S - 1]
        return (
            f"{caption}With S = {S}, <b>{correct_count} of {n}</b> wines are right "
            f"({correct_count / n:.1%})."
            + format_matrices({"scores of this wine": t[:, :S]})
            + format_matrices({"class means": means[:, :S]})
        )

    preset, inputs = _create_form(X, y, names)
    S_slider = create_slider("S", 2, 1, p)
    rows = ([preset, S_slider], list(inputs.values()))
    panel = widgets.VBox([widgets.HBox(row, layout={"flex_flow": "row wrap"}) for row in rows])
    explorer = Explorer(
        draw_background, draw_frame, {"S": S_slider, **inputs}, size=(8, 3.5), panel=panel
    )

    def apply_preset(change: object) -> None:
        if preset.value >= 0:
            with explorer.batch_updates():
                for text_input, value in zip(inputs.values(), X[preset.value], strict=True):
                    text_input.unobserve(clear_preset, "value")
                    text_input.value = value
                    text_input.observe(clear_preset, "value")

    def clear_preset(change: object) -> None:
        preset.value = -1

    preset.observe(apply_preset, "value")
    for text_input in inputs.values():
        text_input.observe(clear_preset, "value")
    return explorer
