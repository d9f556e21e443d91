"""The explorers of lab 05."""

from collections.abc import Callable
from functools import cache
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from mdalab.explorers.explorer import Explorer, create_dropdown, create_slider
from mdalab.plots.plane import make_unit_vector, square
from mdalab.plots.style import BLUE, GREEN, GREY, INK, ORANGE, PURPLE, VERMILION, class_style

STANDARD_DEVIATIONS = {"stretched": (2.2, 0.5), "round": (1.0, 1.0)}
DIRECTION_STYLES: dict[str, dict[str, Any]] = {
    "difference of the means": {"color": ORANGE, "linestyle": "--", "marker": "D"},
    "first principal axis": {"color": PURPLE, "linestyle": ":", "marker": "^"},
    "Fisher's direction": {"color": GREEN, "linestyle": "-.", "marker": "*", "markersize": 11},
}
ALPHAS = (0, 0.0001, 0.001, 0.01, 0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


def made_up_classes(shape: str) -> tuple[np.ndarray, np.ndarray]:
    """Two classes of 60 points with exactly the same covariance, "stretched" or "round"."""
    noise = np.random.default_rng(5).normal(size=(2, 60, 2))
    whitened = np.linalg.qr(noise - noise.mean(axis=1, keepdims=True))[0] * np.sqrt(60)
    first, second = (
        whitened * STANDARD_DEVIATIONS[shape] @ [make_unit_vector(40), make_unit_vector(130)]
    )
    return first + 1.8 * make_unit_vector(70), second - 1.8 * make_unit_vector(70)


def turn_the_line(
    fisher_ratio: Callable[..., Any], fisher_direction: Callable[..., Any]
) -> Explorer:
    """Rotate the line that two classes are projected on, beside their histograms and the ratio."""
    angles, bins = np.arange(181), np.linspace(-7, 7, 36)

    @cache
    def compute_shape_data(
        shape: str,
    ) -> tuple[tuple[np.ndarray, np.ndarray], np.ndarray, list[int]]:
        X1, X2 = made_up_classes(shape)
        ratios = np.ravel([fisher_ratio(X1, X2, make_unit_vector(angle)) for angle in angles])
        principal = np.linalg.eigh(np.cov(np.vstack([X1, X2]).T))[1][:, -1]
        directions = [
            X1.mean(axis=0) - X2.mean(axis=0),
            principal,
            np.ravel(fisher_direction(X1, X2)),
        ]
        candidate_angles = [round(np.degrees(np.arctan2(y, x))) % 180 for x, y in directions]
        return (X1, X2), ratios, candidate_angles

    def draw_background(figure: Figure) -> None:
        plane, histogram, curve = figure.subplots(1, 3, width_ratios=[1.3, 1, 1])
        square(-7, 7, ax=plane)
        histogram.set(xlim=(-7, 7), ylim=(0, 27), xlabel="position on your line", ylabel="points")
        curve.set(xlim=(0, 180), ylim=(0, 8), xticks=range(0, 181, 45))
        curve.set(xlabel="angle of the line (degrees)", ylabel="Fisher's ratio J")
        class_styles = {f"class {c + 1}": {**class_style(c), "linestyle": ""} for c in (0, 1)}
        legend_styles: dict[str, Any] = {
            **class_styles,
            "your line": {"color": INK},
            **DIRECTION_STYLES,
        }
        handles = [Line2D([], [], label=label, **style) for label, style in legend_styles.items()]
        figure.legend(handles=handles, loc="outside lower center", ncols=6, columnspacing=1)

    def draw_frame(plane: Axes, histogram: Axes, curve: Axes, angle: int, shape: str) -> str:
        classes, ratios, candidate_angles = compute_shape_data(shape)
        for c, X in enumerate(classes):
            style: dict[str, Any] = class_style(c)
            plane.plot(*X.T, linestyle="", markersize=3, **style)
            heights = np.histogram(X @ make_unit_vector(angle), bins)[0]
            outline = np.repeat(bins, 2), np.pad(np.repeat(heights, 2), 1)
            if c == 0:
                histogram.fill(*outline, color=style["color"], alpha=0.5)
            else:
                histogram.plot(*outline, color=style["color"])
        plane.plot(*np.outer(make_unit_vector(angle), [-10, 10]), color=INK)
        curve.plot(angles, ratios, color=GREY)
        curve.plot([angle, angle], [0, 8], color=INK)
        for candidate_angle, length, style in zip(
            candidate_angles, (6.5, 5.5, 4.5), DIRECTION_STYLES.values(), strict=True
        ):
            plane.plot(
                *np.outer(make_unit_vector(candidate_angle), [0, length]), markevery=[1], **style
            )
            curve.plot(candidate_angle, ratios[candidate_angle], **style)
        comparison = "; ".join(
            f"{name} {candidate_angle}°, J = {ratios[candidate_angle]:.2f}"
            for name, candidate_angle in zip(DIRECTION_STYLES, candidate_angles, strict=True)
        )
        return f"Your line: <b>J = {ratios[angle]:.2f}</b>.<br>To compare: {comparison}."

    controls = {
        "angle": create_slider("angle", 20, 0, 180),
        "shape": create_dropdown("classes", list(STANDARD_DEVIATIONS)),
    }
    return Explorer(draw_background, draw_frame, controls, size=(8.6, 3.5))


def repair_fisherfaces(
    T_train: ArrayLike,
    y_train: np.ndarray,
    T_test: ArrayLike,
    y_test: np.ndarray,
    discriminate: Callable[..., Any],
    within_scatter: Callable[..., Any],
    shrink: Callable[..., Any],
) -> Explorer:
    """Choose how many principal components Fisher is given, and how far S_w is shrunk."""
    train_scores, all_scores = np.asarray(T_train), np.vstack([T_train, T_test])
    max_components = len(train_scores) - len(np.unique(y_train))  # with more, S_w is singular
    accuracy_history: dict[tuple[int, float], tuple[float, float]] = {}

    @cache
    def compute_spectrum(S: int, alpha: float) -> np.ndarray:
        return np.linalg.eigvalsh(shrink(within_scatter(train_scores[:, :S], y_train), alpha))[::-1]

    def compute_accuracies(S: int, alpha: float) -> tuple[float, float]:
        if (S, alpha) not in accuracy_history:
            predicted = np.ravel(
                discriminate(train_scores[:, :S], y_train, all_scores[:, :S], alpha)
            )
            is_correct = predicted == np.concatenate([y_train, y_test])
            train_correct, test_correct = np.split(is_correct, [len(train_scores)])
            accuracy_history[S, alpha] = 100 * np.mean(train_correct), 100 * np.mean(test_correct)
        return accuracy_history[S, alpha]

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.set(xlim=(35, max_components + 5), ylim=(30, 103))
        left.set(xlabel="principal components kept, S", ylabel="images recognised (%)")
        left.plot([], [], "o", color=BLUE, label="training images")
        left.plot([], [], "s", color=VERMILION, label="test images")
        left.plot([], [], "x", color=GREY, label="test images, earlier tries")
        left.legend(loc="lower left")
        right.set(xlim=(0, max_components + 5), ylim=(10, 1e9), yscale="log")
        right.set(xlabel="position, largest first", ylabel="eigenvalue of the shrunk $S_w$")

    def draw_frame(left: Axes, right: Axes, S: int, alpha: float) -> str:
        train_accuracy, test_accuracy = compute_accuracies(S, alpha)
        history = [(key[0], accuracies[1]) for key, accuracies in accuracy_history.items()]
        left.plot(*np.transpose(history), "x", color=GREY)
        left.plot(S, train_accuracy, "o", color=BLUE)
        left.plot(S, test_accuracy, "s", color=VERMILION, markersize=8)
        values = compute_spectrum(S, alpha)
        right.plot(np.arange(1, S + 1), values, ".", color=INK, markersize=4)
        return (
            f"Recognised: {train_accuracy:.1f}% of the training images and "
            f"<b>{test_accuracy:.1f}%</b> of the test images. "
            f"The largest eigenvalue is {values[0] / values[-1]:,.0f} times the smallest."
        )

    shrinkage = widgets.SelectionSlider(
        options=ALPHAS,
        description="shrinkage α",
        style={"description_width": "initial"},
        layout={"width": "380px"},
    )
    return Explorer(
        draw_background,
        draw_frame,
        {"S": create_slider("S", max_components, 40, max_components, 5), "alpha": shrinkage},
    )
