"""The explorers of lab 06."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from numpy.typing import ArrayLike

from mdalab.explorers.explorer import Explorer, create_dropdown, create_slider
from mdalab.plots.plane import LineStyle, axes_through, square
from mdalab.plots.style import BLUE, GREY, INK, VERMILION

OBSERVED: LineStyle = {"marker": "o", "linestyle": "", "color": BLUE, "zorder": 3}
IMPUTED: LineStyle = {"marker": "s", "linestyle": "", "color": VERMILION, "zorder": 4}
MISSING: LineStyle = {"marker": "x", "linestyle": "", "color": GREY}
MAX_STEPS = 30


def _add_legend(figure: Figure, styles: dict[str, LineStyle]) -> None:
    handles = [Line2D([], [], label=label, **style) for label, style in styles.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(styles), frameon=False)


def lose_values(seed: int = 0) -> Explorer:
    """Remove values of y under MCAR, MAR or MNAR, and compare two estimates of its mean."""
    n = 1000
    x, noise, random_score = np.random.default_rng(seed).normal(size=(3, n))
    y = 0.6 * x + 0.8 * noise
    y -= y.mean()
    missingness_scores = {
        "MCAR: by pure chance": random_score,
        "MAR: when x is large": x + 0.7 * random_score,
        "MNAR: when y is large": y + 0.7 * random_score,
    }
    x_limits = np.array([-4, 4])
    true_style: LineStyle = {"color": INK, "linestyle": "--", "zorder": 5}
    fitted_style: LineStyle = {"color": VERMILION, "linewidth": 2, "zorder": 5}

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[1.1, 1])
        square(-4, 4, ("x (always known)", "y"), ax=left)
        right.set(xlim=(-0.5, 1.5), ylim=(-1.3, 0.4), ylabel="estimate of the mean of y")
        right.set_xticks([0, 1], ["observed\nvalues alone", "imputed\nfrom the line"])
        right.set_xlabel("how the mean is estimated")
        right.axhline(0, **true_style)
        lines = {"from all the points": true_style, "line of the observed points": fitted_style}
        _add_legend(figure, {"observed": OBSERVED, "y is missing": MISSING, **lines})

    def draw_frame(left: Axes, right: Axes, percent: int, mechanism: str) -> str:
        missing_mask = np.argsort(np.argsort(-missingness_scores[mechanism])) < n * percent // 100
        line = np.polyfit(x[~missing_mask], y[~missing_mask], 1)
        left.plot(x[missing_mask], y[missing_mask], markersize=3, markeredgewidth=0.5, **MISSING)
        left.plot(x[~missing_mask], y[~missing_mask], markersize=2, **OBSERVED)
        left.plot(x_limits, np.polyval(np.polyfit(x, y, 1), x_limits), **true_style)
        left.plot(x_limits, np.polyval(line, x_limits), **fitted_style)
        observed_mean, imputed_mean = (
            y[~missing_mask].mean(),
            np.where(missing_mask, np.polyval(line, x), y).mean(),
        )
        right.plot(
            [0, 0, np.nan, 1, 1], [0, observed_mean, np.nan, 0, imputed_mean], ":", color=GREY
        )
        right.plot(0, observed_mean, markersize=9, **OBSERVED)
        right.plot(1, imputed_mean, markersize=9, **IMPUTED)
        return (
            f"The true mean of y is 0. The observed values alone give <b>{observed_mean:z.2f}</b>; "
            f"with values imputed from the line, <b>{imputed_mean:z.2f}</b>."
        )

    controls = {
        "percent": create_slider("% of y missing", 50, 0, 80, 5),
        "mechanism": create_dropdown("y goes missing", list(missingness_scores)),
    }
    return Explorer(draw_background, draw_frame, controls, size=(8, 4))


def step_by_step(table: ArrayLike, pca_fit: Callable[..., Any]) -> Explorer:
    """Iterative PCA with S = 1 on two columns with one missing value in the second, step by step."""
    X = np.asarray(table, dtype=float)
    (row,) = np.flatnonzero(np.isnan(X[:, 1]))
    iterates_by_start: dict[float, tuple[list[np.ndarray], list[np.ndarray]]] = {}

    def compute_iterates(start: float) -> tuple[list[np.ndarray], list[np.ndarray]]:
        """The completed matrix after 0, 1, 2, … steps, and the fit of each."""
        if start not in iterates_by_start:
            iterates, fits = [np.where(np.isnan(X), start, X)], []
            for _ in range(MAX_STEPS + 1):
                fits.append(np.asarray(pca_fit(iterates[-1].copy(), 1), dtype=float))
                iterates.append(np.where(np.isnan(X), fits[-1], X))
            iterates_by_start[start] = iterates, fits
        return iterates_by_start[start]

    projection_style = {**IMPUTED, "markerfacecolor": "white", "markersize": 5}

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2, width_ratios=[1, 1.1])
        square(-3, 3, ax=left).plot(*X.T, **OBSERVED)
        right.set(xlim=(-1, MAX_STEPS + 1), ylim=(-3, 3))
        right.set(xlabel="steps taken", ylabel="imputed value")
        right.grid(color="0.92")
        styles = {"complete row": OBSERVED, "incomplete row": IMPUTED}
        _add_legend(
            figure,
            {**styles, "its projection": projection_style, "first axis": {"color": VERMILION}},
        )

    def draw_frame(left: Axes, right: Axes, step: int, start: float) -> str:
        iterates, fits = compute_iterates(start)
        current, fit = iterates[step], fits[step]
        imputed_values = [completed[row, 1] for completed in iterates]
        direction = fit[-1] - fit[0]
        axes_through(current.mean(axis=0), direction / np.linalg.norm(direction), left)
        left.plot(*np.array([current[row], fit[row], iterates[step + 1][row]]).T, ":", color=INK)
        left.plot(*current[row], markersize=8, **IMPUTED)
        left.plot(*fit[row], **projection_style)
        right.plot(imputed_values[: step + 1], ".-", color=VERMILION, linewidth=1)
        right.plot(step, imputed_values[step], markersize=8, **IMPUTED)
        return (
            f"After step {step} the imputed value is <b>{imputed_values[step]:z.4f}</b>. "
            f"Its row projects to ({fit[row, 0]:z.2f}, {fit[row, 1]:z.2f}), "
            f"so the next step puts in {imputed_values[step + 1]:z.4f}."
        )

    controls = {
        "step": create_slider("steps taken", 0, 0, MAX_STEPS),
        "start": create_slider("starting value", 0.0, -2.5, 2.5, 0.25),
    }
    return Explorer(draw_background, draw_frame, controls, size=(8, 4))
