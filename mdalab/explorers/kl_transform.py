"""The explorers of lab 01."""

from collections.abc import Callable
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mdalab.explorers.explorer import Explorer, create_slider, format_matrices
from mdalab.explorers.point_pad import PointPad
from mdalab.plots.plane import (
    axes_through,
    cloud,
    make_unit_vector,
    plane_legend,
    projections,
    square,
)
from mdalab.plots.style import BLUE, GREY, VERMILION

KL_LIMITS = (8, 12, 18)  # the last exceeds the diagonal of the original space, 12√2


def turn_an_axis(points: ArrayLike) -> Explorer:
    """Rotate a line about the mean, against the curves of the error and of the variance kept."""
    X = np.asarray(points, dtype=float)
    mean = X.mean(axis=0)
    total_variance = X.var(axis=0, ddof=1).sum()

    def compute_variance(degrees: ArrayLike) -> np.ndarray:
        return (X @ make_unit_vector(degrees)).var(axis=0, ddof=1)

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.3])
        cloud(X, square(X.min() - 2, X.max() + 2, ax=left))
        plane_legend(left, second_axis=False)
        angles = np.arange(181)
        right.plot(
            angles,
            total_variance - compute_variance(angles),
            color=VERMILION,
            label="mean squared error",
        )
        right.plot(angles, compute_variance(angles), "--", color=BLUE, label="variance kept")
        right.set(xlabel="angle of the axis (degrees)", ylabel="squared units")
        right.set(xlim=(0, 180), ylim=(0, 1.15 * total_variance), xticks=range(0, 181, 30))
        right.legend(loc="upper center", ncols=2)

    def draw_frame(left: Axes, right: Axes, angle: int) -> str:
        k, variance = make_unit_vector(angle), compute_variance(angle)
        axes_through(mean, k, left)
        projections(X, mean + np.outer((X - mean) @ k, k), left)
        right.plot([angle, angle], [0, total_variance], color=GREY, linewidth=1)
        right.plot(angle, total_variance - variance, "s", color=VERMILION)
        right.plot(angle, variance, "o", color=BLUE)
        return (
            f"Direction ({k[0]:z.2f}, {k[1]:z.2f}): variance kept <b>{variance:.2f}</b>, "
            f"mean squared error <b>{total_variance - variance:.2f}</b>."
        )

    return Explorer(
        draw_background, draw_frame, {"angle": create_slider("angle", 30, 0, 180)}, size=(8, 3.8)
    )


def move_the_points(
    points: ArrayLike, covariance: Callable[..., Any], kl_axes: Callable[..., Any]
) -> Explorer:
    """Add, drag and remove points; the given functions find their KL axes."""
    initial_points = np.asarray(points, dtype=float).tolist()
    pad = PointPad(value=initial_points)
    reset_button = widgets.Button(description="Reset")
    reset_button.on_click(lambda _: setattr(pad, "value", initial_points))
    instructions = widgets.HTML(
        "<b>Click</b> to add a point, <b>drag</b> to move it, <b>double-click</b> to remove it."
    )

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        square(0, 12, ax=left).set_title("Original space")
        square(-KL_LIMITS[0], KL_LIMITS[0], ("y₁", "y₂"), ax=right).set_title("KL space")
        axes_through([0, 0], np.eye(2), right)
        plane_legend(left)

    def draw_frame(left: Axes, right: Axes, points: list[list[float]]) -> str:
        X = np.array(points, dtype=float).reshape(-1, 2)
        if len(X):
            cloud(X, left)
        if len(X) < 2:
            return "A covariance needs at least two points. Click to add one."
        mean, C = X.mean(axis=0), np.asarray(covariance(X))
        eigenvalues, K = map(np.real, kl_axes(C))
        # Eigenvector signs are arbitrary. Fix them, so that KL space does not flip between frames.
        first_axis = K[0] if K[0, 0] >= 0 else -K[0]
        K = np.array([first_axis, K[1] if np.linalg.det([first_axis, K[1]]) > 0 else -K[1]])
        Y = (X - mean) @ K.T
        extent = np.abs(Y).max() + 0.3  # includes the radius of a marker
        limit = next((limit for limit in KL_LIMITS if limit > extent), extent)
        right.set(xlim=(-limit, limit), ylim=(-limit, limit))
        axes_through(mean, K, left)
        projections(X, mean + Y[:, :1] @ K[:1], left)
        projections(Y, Y * [1, 0], cloud(Y, right))
        return format_matrices({"μ": mean, "Σ": C, "λ": eigenvalues, "K": K})

    panel = widgets.HBox([reset_button, instructions])
    explorer = Explorer(
        draw_background, draw_frame, {"points": pad}, size=(8, 4.6), panel=panel, image_widget=pad
    )
    pad.attach_to_axes(explorer.figure.axes[0])
    return explorer
