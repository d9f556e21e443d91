"""The explorers of lab 07."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from mdalab.explorers.explorer import Explorer, create_dropdown, create_slider
from mdalab.plots.style import BLUE, GREEN, GREY, INK, VERMILION

TRUE_S, COLUMN_COUNT, MAX_S = 3, 10, 7


def pull_on_a_line(loo_residuals: Callable[..., Any]) -> Explorer:
    """Move one point, and compare its residuals from the lines fitted with it and without it."""
    x = np.arange(1.0, 8.0)
    y = np.array([2.4, 2.1, 3.2, 2.6, 3.5, 3.1, 4.1])
    x_limits = np.array([0, 20])
    line_without_point = np.polyfit(x, y, 1)

    def draw_background(figure: Figure) -> None:
        ax = figure.subplots()
        ax.set(xlim=x_limits, ylim=(0, 13), xlabel="x", ylabel="y")
        ax.plot(x, y, "o", color=BLUE, label="the other points")
        ax.plot([], [], "D", color=INK, label="the point")
        ax.plot([], [], color=VERMILION, label="line fitted with it")
        ax.plot(
            x_limits,
            np.polyval(line_without_point, x_limits),
            "--",
            color=GREEN,
            label="line fitted without it",
        )
        ax.legend(loc="upper left")

    def draw_frame(ax: Axes, position: float, height: float) -> str:
        predicted = np.polyval(line_without_point, position)
        A = np.column_stack([np.ones(8), np.append(x, position)])
        values = np.append(y, predicted + height)
        intercept, slope = np.linalg.pinv(A) @ values
        residual = values[-1] - intercept - slope * position
        leverage = (A @ np.linalg.pinv(A))[-1, -1]
        ax.plot(x_limits, intercept + slope * x_limits, color=VERMILION)
        ax.plot([position, position], [predicted, values[-1]], ":", color=GREY)
        ax.plot(position, values[-1], "D", color=INK)
        return (
            f"Leverage <b>{leverage:.2f}</b>, ordinary residual <b>{residual:z.2f}</b>. "
            f"loo_residuals gives <b>{np.ravel(loo_residuals(A, values))[-1]:z.2f}</b>."
        )

    controls = {
        "position": create_slider("x of the point", 4.0, 0.5, 19.5, 0.5),
        "height": create_slider("height above the dashed line", 3.0, -1.5, 5.0, 0.5),
    }
    return Explorer(draw_background, draw_frame, controls, size=(7, 3.6))


def simulate_rank_three(n: int, noise: float, seed: int) -> np.ndarray:
    """A synthetic matrix of three components with decreasing variance, plus Gaussian noise."""
    draws = np.random.default_rng(seed).normal(size=(n, TRUE_S + COLUMN_COUNT))
    # Cosine waves are orthogonal axes with a non-zero weight on every column.
    axes = np.cos(np.outer(np.arange(TRUE_S), np.arange(COLUMN_COUNT) + 0.5) * np.pi / COLUMN_COUNT)
    return draws[:, :TRUE_S] * [1.0, 0.9, 0.5] @ axes + noise * draws[:, TRUE_S:]


def find_the_rank(
    residuals: Callable[..., Any],
    acv: Callable[..., Any],
    gcv: Callable[..., Any],
    first_minimum: Callable[..., Any],
) -> Explorer:
    """Plot the fit error, ACV and GCV against S for synthetic matrices of rank three plus noise."""
    line_styles = {"fit error": (GREY, "^:"), "ACV": (BLUE, "o-"), "GCV": (VERMILION, "s--")}

    def draw_background(figure: Figure) -> None:
        ax = figure.subplots()
        ax.set(xlim=(-0.3, MAX_S + 0.3), ylim=(0, 1.6))
        ax.set(xlabel="number of components S", ylabel="mean squared error (standardised)")
        ax.axvline(TRUE_S, color=INK, linewidth=1, label="true S")
        for name, (colour, line_format) in line_styles.items():
            ax.plot([], [], line_format, color=colour, label=name)
        figure.legend(loc="outside right upper", frameon=False)

    def draw_frame(ax: Axes, noise: float, n: int, seed: int) -> str:
        X = simulate_rank_three(n, noise, seed=seed)
        Z = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
        residual_matrices = [np.asarray(residuals(Z, S)) for S in range(MAX_S + 1)]
        curves = {
            "fit error": [np.mean(E**2) for E in residual_matrices],
            "ACV": [acv(Z, S) for S in range(MAX_S + 1)],
            "GCV": [gcv(E, S) for S, E in enumerate(residual_matrices)],
        }
        for name, (colour, line_format) in line_styles.items():
            ax.plot(curves[name], line_format, color=colour, markersize=5)
        selected = {name: int(first_minimum(np.ravel(curves[name]))) for name in ("ACV", "GCV")}
        for name, S in selected.items():
            ax.plot(S, curves[name][S], "o", markersize=15, color=line_styles[name][0], mfc="none")
        return " ".join(f"{name} chooses <b>S = {S}</b>." for name, S in selected.items())

    controls = {
        "noise": create_slider("standard deviation of the noise", 0.5, 0.1, 3.0, 0.1),
        "n": create_dropdown("rows", [15, 40, 200]),
        "seed": create_slider("matrix number", 1, 1, 20),
    }
    controls["n"].value = 40
    return Explorer(draw_background, draw_frame, controls, size=(7.5, 3.8))
