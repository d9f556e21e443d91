"""The explorers of lab 11, and the random inputs of its sampler."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy import ndarray
from numpy.random import Generator

from mdalab.explorers.explorer import Explorer, create_slider
from mdalab.methods.pca import pca
from mdalab.plots.style import BLUE, GREY, INK, VERMILION

ITERATION_COUNT = 150


def draw_chain_noise(rng: Generator, T: int, n: int, p: int) -> list[ndarray]:
    """Draw the four noise arrays that `augment_data` needs for T iterations on an (n, p) matrix."""
    return [rng.standard_normal((T, *shape)) for shape in [(n + p, p), (p,), (p + 2, p), (n, p)]]


def compare_denoisers(denoise_matrix: Callable[[ndarray, int], Any]) -> Explorer:
    """Plot the errors of truncation and of `denoise_matrix` against S, for a rank-3 signal."""
    rng, ranks = np.random.default_rng(0), range(1, 10)
    signal = rng.normal(size=(60, 3)) @ rng.normal(size=(3, 12))
    signal /= signal.std()
    noise = rng.normal(size=signal.shape)
    truncation_style: dict[str, Any] = {"color": BLUE, "marker": "o"}
    shrinkage_style: dict[str, Any] = {"color": VERMILION, "marker": "s"}

    def draw_background(figure: Figure) -> None:
        ax = figure.subplots()
        ax.set(xlim=(0.7, 9.3), ylim=(0, 1.25), xlabel="components kept, S")
        ax.set(ylabel="squared error / that of the noisy matrix", title="Distance from the signal")
        ax.axhline(1, color=GREY, linestyle=":", label="no denoising")
        ax.plot([], [], label="truncation", **truncation_style)
        ax.plot([], [], label="shrinkage", **shrinkage_style)
        figure.legend(loc="outside right center")

    def draw_frame(ax: Axes, sigma: float) -> str:
        X = signal + sigma * noise
        fit = pca(X)
        estimates = [[fit.truncated(S).reconstruct(), denoise_matrix(X, S)] for S in ranks]
        squared_errors = (np.array(estimates) - signal) ** 2
        truncated, shrunk = squared_errors.sum(axis=(2, 3)).T / np.sum((X - signal) ** 2)
        ax.plot(ranks, truncated, **truncation_style)
        ax.plot(ranks, shrunk, **shrinkage_style)
        return (
            f"At the true rank, S = 3, the relative error is <b>{truncated[2]:.2f}</b> for "
            f"truncation and <b>{shrunk[2]:.2f}</b> for shrinkage."
        )

    return Explorer(
        draw_background, draw_frame, {"sigma": create_slider("noise σ", 1.0, 0.2, 3.0, 0.2)}
    )


def trace_chain(pairs: ndarray, augment_data: Callable[..., Any]) -> Explorer:
    """Hide ozone values in `pairs`, (n, 2): standardised temperature and ozone. Impute them."""
    rng, n = np.random.default_rng(3), len(pairs)
    hiding_order, noise = rng.permutation(n), draw_chain_noise(rng, ITERATION_COUNT, n, 2)

    @cache
    def run_chain(percent: int) -> tuple[ndarray, ndarray, ndarray]:
        hidden_mask = hiding_order < n * percent / 100
        X = pairs.copy()
        X[hidden_mask, 1] = np.nan
        initial = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
        chain = np.array([initial, *augment_data(X, *noise)])
        return hidden_mask, chain, np.array([np.corrcoef(state.T)[0, 1] for state in chain])

    def draw_background(figure: Figure) -> None:
        scatter_ax, trace_ax = figure.subplots(1, 2, width_ratios=[1, 1.4])
        scatter_ax.set(xlim=(-3, 3.5), ylim=(-4, 4.5), title="Completed data, standardised")
        scatter_ax.set(xlabel="noon temperature", ylabel="ozone")
        scatter_ax.plot([], [], "o", color=BLUE, markersize=4, label="observed")
        scatter_ax.plot([], [], "x", color=VERMILION, label="imputed")
        scatter_ax.legend(loc="upper left")
        trace_ax.set(xlim=(-3, ITERATION_COUNT + 3), ylim=(-0.8, 1), title="Trace plot")
        trace_ax.set(xlabel="iteration", ylabel="correlation")
        trace_ax.axhline(np.corrcoef(pairs.T)[0, 1], color=GREY, ls=":", label="nothing hidden")
        trace_ax.legend(loc="lower right")

    def draw_frame(scatter_ax: Axes, trace_ax: Axes, iteration: int, percent: int) -> str:
        hidden_mask, chain, trace = run_chain(percent)
        scatter_ax.plot(*pairs[~hidden_mask].T, "o", color=BLUE, markersize=4)
        scatter_ax.plot(*chain[iteration, hidden_mask].T, "x", color=VERMILION)
        trace_ax.plot(trace, color=VERMILION, linewidth=1)
        trace_ax.plot(iteration, trace[iteration], "o", color=INK)
        autocorrelation = np.corrcoef(trace[30:-1], trace[31:])[0, 1]
        return (
            f"The correlation at this iteration is <b>{trace[iteration]:.2f}</b>. From iteration "
            f"30 on, the trace has lag-1 autocorrelation <b>{autocorrelation:z.2f}</b>."
        )

    controls = {
        "iteration": create_slider("iteration", 0, 0, ITERATION_COUNT),
        "percent": create_slider("% of ozone hidden", 50, 10, 90, 10),
    }
    return Explorer(draw_background, draw_frame, controls)
