"""The explorers of lab 08, and the simulated matrix on which it tests its intervals."""

from collections.abc import Callable
from functools import cache
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mdalab.explorers.explorer import Explorer, create_slider
from mdalab.plots.plane import make_unit_vector, projections, square
from mdalab.plots.style import BLUE, GREY, INK, VERMILION, class_style

METHODS = ("single", "improper", "proper")


def simulated_table(rng: np.random.Generator, share: float = 0.7) -> np.ndarray:
    """100 × 6 with true means 0: two factors of variance 1, plus noise of standard deviation 0.75.

    Each column's loadings have length 1. `share` of the first column is missing, and 10% of the
    others. With one seed, a larger `share` gives a superset of the missing entries.
    """
    loadings = rng.normal(size=(2, 6))
    loadings /= np.linalg.norm(loadings, axis=0)
    X = rng.normal(size=(100, 2)) @ loadings + 0.75 * rng.normal(size=(100, 6))
    return np.where(rng.random(X.shape) < [share, *[0.1] * 5], np.nan, X)


def turn_a_map(T: ArrayLike, T_ref: ArrayLike) -> Explorer:
    """Rotate and reflect the scores `T`, (n, 2), and plot their squared distance from `T_ref`."""
    source, target = np.asarray(T, dtype=float), np.asarray(T_ref, dtype=float)

    def rotate_scores(degrees: float, mirror: bool) -> np.ndarray:
        cos, sin = make_unit_vector(degrees)
        return (source * [-1 if mirror else 1, 1]) @ np.array([[cos, sin], [-sin, cos]])

    def compute_squared_distance(scores: np.ndarray) -> float:
        return float(((scores - target) ** 2).sum())

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.15])
        axis_limit = 1.05 * np.linalg.norm(np.vstack([source, target]), axis=1).max()
        square(-axis_limit, axis_limit, ("axis 1", "axis 2"), ax=left)
        left.plot(*target.T, "o", color=BLUE, markersize=4, label="reference map")
        left.plot([], [], "s", color=VERMILION, markersize=4, label="bootstrap map")
        angles = range(-180, 181, 3)
        for mirror, line, label in [(False, "-", "rotated"), (True, "--", "mirrored and rotated")]:
            curve = [compute_squared_distance(rotate_scores(angle, mirror)) for angle in angles]
            right.plot(angles, curve, line, color=GREY, label=label)
        right.set(xlabel="angle (degrees)", ylabel="sum of squared distances")
        right.set(xlim=(-180, 180), ylim=(0, None), xticks=range(-180, 181, 90))
        figure.legend(loc="outside lower center", ncols=4, frameon=False)

    def draw_frame(left: Axes, right: Axes, angle: int, mirror: bool) -> str:
        scores = rotate_scores(angle, mirror)
        projections(target, scores, left)
        distance = compute_squared_distance(scores)
        right.plot(angle, distance, "s", color=VERMILION)
        return f"Sum of squared distances between the two maps: <b>{distance:.1f}</b>."

    controls = {
        "angle": create_slider("angle", 0, -180, 180),
        "mirror": widgets.Checkbox(description="mirror first", indent=False),
    }
    return Explorer(draw_background, draw_frame, controls, size=(8, 4.1))


def lose_more(
    fit: Callable[..., Any],
    improper_imputations: Callable[..., Any],
    proper_imputations: Callable[..., Any],
    mean_interval: Callable[..., Any],
) -> Explorer:
    """Three intervals for one mean, as more of its column goes missing."""

    @cache
    def compute_intervals(percent: int, sample: int) -> list[tuple[np.ndarray, Any]]:
        rng = np.random.default_rng(sample)
        X = simulated_table(rng, percent / 100)
        bootstrap_noise, imputation_noise = rng.normal(size=(2, 20, *X.shape))
        stacks = [
            [np.where(np.isnan(X), fit(X, 2), X)] * 2,
            improper_imputations(X, 2, fit, imputation_noise),
            proper_imputations(X, 2, fit, bootstrap_noise, imputation_noise),
        ]
        return [
            (stack[:, :, 0].mean(axis=1), mean_interval(stack, 0))
            for stack in map(np.asarray, stacks)
        ]

    def draw_background(figure: Figure) -> None:
        ax = figure.subplots()
        ax.axvline(0, color=INK, linestyle="--", linewidth=1, label="true mean")
        ax.plot([], [], color=GREY, linewidth=4, label="95% interval")
        ax.plot([], [], "o", color=GREY, markersize=4, label="mean of one completed matrix")
        ax.set(xlim=(-1.2, 1.2), ylim=(2.6, -0.6), yticks=range(3), yticklabels=METHODS)
        ax.set(xlabel="mean of the first column", ylabel="imputation")
        figure.legend(loc="outside lower center", ncols=3, frameon=False)

    def draw_frame(ax: Axes, percent: int, sample: int) -> str:
        lengths = []
        for row, (means, (low, high)) in enumerate(compute_intervals(percent, sample)):
            style: dict[str, Any] = class_style(row)
            ax.plot([low, high], [row + 0.12] * 2, color=style["color"], linewidth=4)
            ax.plot(means, [row - 0.15] * len(means), ls="", markersize=4, alpha=0.6, **style)
            lengths.append(f"{METHODS[row]} <b>{high - low:.2f}</b>")
        return f"Length of the interval: {', '.join(lengths)}."

    controls = {
        "percent": create_slider("% of the column missing", 0, 0, 80, 10),
        "sample": create_slider("sample", 1, 1, 20),
    }
    return Explorer(draw_background, draw_frame, controls, size=(8, 3))
