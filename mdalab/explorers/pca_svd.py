"""The explorers of lab 02."""

from collections.abc import Callable, Sequence
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mdalab.explorers.explorer import Explorer, create_dropdown, create_slider, format_matrices
from mdalab.plots.plane import make_unit_vector, square
from mdalab.plots.style import BLUE, GREY, INK, VERMILION

FACTORS = {f"÷ {k}": 1 / k for k in (1000, 60, 10)} | {f"× {k}": k for k in (1, 10, 100, 1000)}


def _draw_arrow(ax: Axes, start: ArrayLike, step: ArrayLike, colour: str, *, filled: bool) -> None:
    shape = {"width": 0.035, "head_width": 0.14, "length_includes_head": True, "zorder": 4}
    face_colour = colour if filled else "white"
    ax.arrow(
        *np.asarray(start), *np.asarray(step), edgecolor=colour, facecolor=face_colour, **shape
    )


def walk_the_circle(covariance: ArrayLike) -> Explorer:
    """Move w around the unit circle, over the contours of wᵀΣw, and draw the gradient."""
    C = np.asarray(covariance, dtype=float)
    angles = np.arange(361)
    circle = make_unit_vector(angles)
    variances = (circle * (C @ circle)).sum(axis=0)

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.15])
        square(-1.9, 1.9, ("first entry of w", "second entry of w"), ax=left).grid(False)
        grid = np.array(np.meshgrid(*2 * [np.linspace(-1.9, 1.9, 90)]))
        quadratic_form = np.einsum("iab,ij,jab->ab", grid, C, grid)
        levels = np.linspace(0, 2, 5)[1:] * variances.max()
        contours = left.contour(*grid, quadratic_form, [variances.min(), *levels], colors=GREY)
        contours.set(linewidth=0.8, linestyle=":")
        left.clabel(contours, fmt="%.0f", fontsize=8)
        left.plot(*circle, color=INK, linewidth=1, label="wᵀw = 1")
        left.plot([], [], ":", color=GREY, label="contours of wᵀΣw")
        left.fill([], [], color=VERMILION, label="w")
        left.fill([], [], edgecolor=BLUE, facecolor="white", label="direction of the gradient, Σw")
        right.plot(angles[:181], variances[:181], color=INK)
        right.set(xlabel="angle of w (degrees)", ylabel="variance wᵀΣw")
        right.set(xlim=(0, 180), ylim=(0, 1.1 * variances.max()), xticks=range(0, 181, 30))
        figure.legend(loc="outside lower center", ncols=4, frameon=False)

    def draw_frame(left: Axes, right: Axes, angle: int) -> str:
        w = make_unit_vector(angle)
        gradient_direction = C @ w / np.linalg.norm(C @ w)
        _draw_arrow(left, [0, 0], w, VERMILION, filled=True)
        _draw_arrow(left, w, 0.7 * gradient_direction, BLUE, filled=False)
        right.plot(angle, variances[angle], "o", color=VERMILION)
        angle_between = np.degrees(np.arccos(min(1, w @ gradient_direction)))
        return (
            f"{format_matrices({'w': w, 'Σw': C @ w})}Variance <b>{variances[angle]:.2f}</b>. "
            f"The angle between the arrows is <b>{angle_between:.0f}°</b>."
        )

    return Explorer(
        draw_background, draw_frame, {"angle": create_slider("angle", 75, 0, 180)}, size=(8, 4)
    )


def change_the_units(
    table: ArrayLike, names: Sequence[str], principal_axes: Callable[..., Any]
) -> Explorer:
    """Multiply one column by a factor; the given function finds the principal axes."""
    X = np.asarray(table, dtype=float)
    positions = np.arange(len(names))
    factor = widgets.SelectionSlider(
        options=list(FACTORS.items()), value=1, description="its numbers", layout={"width": "380px"}
    )
    column = create_dropdown("event", list(zip(names, positions.tolist(), strict=True)))
    column.index = len(names) - 1

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.set_yticks(positions, names)
        left.set(xlim=(0, 1), ylim=(len(names) - 0.4, -0.6), xlabel="weight, without its sign")
        left.set_title("The first axis")
        right.set(xlim=(0.4, len(names) + 0.6), ylim=(0, 1), xticks=positions + 1)
        right.set(xlabel="component", ylabel="proportion of the variance", title="The eigenvalues")

    def draw_frame(left: Axes, right: Axes, column: int, factor: float) -> str:
        X_rescaled = X * np.where(positions == column, factor, 1)
        eigenvalues, K = map(np.real, principal_axes(X_rescaled))
        weights, explained_ratios = np.abs(K[0]), eigenvalues / eigenvalues.sum()
        left.hlines(positions, 0, weights, color=VERMILION, linewidth=13)
        right.vlines(positions + 1, 0, explained_ratios, color=BLUE, linewidth=16)
        return (
            f"{names[column]} now has standard deviation "
            f"{X_rescaled[:, column].std(ddof=1):,.5g}. "
            f"The first component holds <b>{explained_ratios[0]:.1%}</b> of the variance, "
            f"and its largest weight is on <b>{names[weights.argmax()]}</b>."
        )

    return Explorer(
        draw_background, draw_frame, {"column": column, "factor": factor}, size=(8, 3.4)
    )


def spoil_a_result(
    table: ArrayLike,
    athletes: Sequence[str],
    events: Sequence[str],
    eigenvalues: ArrayLike,
    axes: ArrayLike,
    t2_and_q: Callable[..., Any],
) -> Explorer:
    """Add an error to one result, and plot that row's T² and Q on the given axes."""
    X, K, kept_eigenvalues = (
        np.asarray(values, dtype=float) for values in (table, axes, eigenvalues)
    )
    standard_deviations = X.std(axis=0, ddof=1)
    Z = (X - X.mean(axis=0)) / standard_deviations
    t2, q = map(np.ravel, t2_and_q(Z, kept_eigenvalues, K))
    positions = np.arange(len(events))
    controls = {
        "row": create_dropdown("athlete", [(name, row) for row, name in enumerate(athletes)]),
        "column": create_dropdown("event", [(name, column) for column, name in enumerate(events)]),
        "error": create_slider("error (standard deviations)", 0.0, -4.0, 4.0, 0.25),
    }
    controls["row"].value = int(np.argmax(np.abs(Z @ K[0])))

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        left.set_yticks(positions, events)
        left.set(xlim=(-7.5, 7.5), ylim=(len(events) - 0.4, -0.6), xlabel="standardised result")
        left.axvline(0, color=GREY, linewidth=0.6)
        right.plot(t2, q, ".", color=GREY, label="the real rows")
        max_outline = [0, t2.max(), t2.max()], [q.max(), q.max(), 0]
        right.plot(*max_outline, "--", color=GREY, linewidth=1, label="their largest T² and Q")
        right.plot([], [], "*", color=INK, markersize=10, label="this row")
        right.set(xlim=(0, 45), ylim=(0, 30), xlabel="T²", ylabel="Q")
        right.legend(loc="upper right")
        left.plot([], [], "o", color=BLUE, label="as typed")
        left.plot([], [], "s", color=VERMILION, markersize=4, label="reconstructed")
        left.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)

    def draw_frame(left: Axes, right: Axes, row: int, column: int, error: float) -> str:
        z = Z[row] + error * (positions == column)
        reconstruction = z @ K.T @ K
        new_t2, new_q = np.ravel(t2_and_q(z[None], kept_eigenvalues, K))
        left.hlines(positions, z, reconstruction, color=GREY, linewidth=1)
        left.plot(z, positions, "o", color=BLUE)
        left.plot(reconstruction, positions, "s", color=VERMILION, markersize=4)
        right.plot([t2[row], new_t2], [q[row], new_q], ":", color=INK)
        right.plot(new_t2, new_q, "*", color=INK, markersize=13)
        values = X[:, column]
        return (
            f"{events[column]}: {values[row]:.2f} typed as "
            f"<b>{values[row] + error * standard_deviations[column]:.2f}</b> (the real results run from "
            f"{values.min():.2f} to {values.max():.2f}). "
            f"T² = <b>{new_t2:.1f}</b>, Q = <b>{new_q:.1f}</b>."
        )

    return Explorer(draw_background, draw_frame, controls, size=(8, 3.7))
