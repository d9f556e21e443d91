"""The explorers of lab 10."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mdalab.explorers.explorer import Explorer, create_slider
from mdalab.plots.plane import square
from mdalab.plots.style import INK, VERMILION, class_style

AXIS_COUNT = 5
MAX_ADDED_COLUMNS = 40
SCHOOL_COUNT, SCHOOL_SIZE = 6, 20
BETWEEN_CORRELATION = 0.9


def add_a_group(
    Z: ArrayLike,
    groups: ArrayLike,
    principal_axes: Callable[..., Any],
    mfa_axes: Callable[..., Any],
) -> Explorer:
    """Append a synthetic group to the standardised matrix `Z`, and compare PCA with MFA."""
    scores, labels = np.asarray(Z, dtype=float), np.asarray(groups)
    n, p = scores.shape
    draws = np.random.default_rng(0).normal(size=(n, 1 + MAX_ADDED_COLUMNS))
    # With few rows, chance correlations are large: remove those with the leading components.
    leading = np.linalg.svd(scores, full_matrices=False).U[:, :AXIS_COUNT]
    draws = _standardise_columns(draws - leading @ (leading.T @ draws))
    axis_numbers = np.arange(1, AXIS_COUNT + 1)

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        for ax, title, limit in [(left, "One PCA of all columns", 42), (right, "MFA", 4)]:
            ax.set(xlim=(0.4, AXIS_COUNT + 0.6), ylim=(0, limit), title=title)
            ax.set(xlabel="axis", ylabel="eigenvalue")
        left.fill([], [], color="0.8", label="part due to the tasters")
        left.fill([], [], color=VERMILION, label="part due to the added group")
        figure.legend(loc="outside lower center", ncols=2, frameon=False)

    def draw_frame(left: Axes, right: Axes, column_count: int, correlation: float) -> str:
        common, noise = draws[:, :1], draws[:, 1 : 1 + column_count]
        added = _standardise_columns(correlation**0.5 * common + (1 - correlation) ** 0.5 * noise)
        X = np.hstack([scores, added])
        all_labels = np.append(labels, np.full(column_count, labels.max() + 1))
        first_contributions = []
        for ax, fit in [
            (left, principal_axes(X, AXIS_COUNT)),
            (right, mfa_axes(X, all_labels, AXIS_COUNT)),
        ]:
            eigenvalues, axes = (np.real(part) for part in fit)
            contributions = (axes[:, p:] ** 2).sum(axis=1)
            ax.bar(axis_numbers, eigenvalues, color="0.8")
            ax.bar(axis_numbers, eigenvalues * contributions, color=VERMILION)
            first_contributions.append(contributions[0])
        return (
            f"By itself, the added group has λ₁ = <b>{np.linalg.norm(added, 2) ** 2 / n:.1f}</b>. "
            f"It contributes <b>{first_contributions[0]:.0%}</b> of the PCA's first axis, "
            f"and <b>{first_contributions[1]:.0%}</b> of the MFA's."
        )

    controls = {
        "column_count": create_slider("columns added", 5, 1, MAX_ADDED_COLUMNS),
        "correlation": create_slider("their correlation", 0.9, 0, 1, 0.1),
    }
    return Explorer(draw_background, draw_frame, controls, size=(8, 3.5))


def mix_the_levels(level_correlations: Callable[..., Any]) -> Explorer:
    """Show synthetic schools whose between and within correlations differ."""
    rng = np.random.default_rng(3)
    labels = np.repeat(np.arange(SCHOOL_COUNT), SCHOOL_SIZE)
    school_draws = np.column_stack([np.arange(SCHOOL_COUNT), rng.normal(size=SCHOOL_COUNT)])
    between = _impose_correlation(school_draws, BETWEEN_CORRELATION)[labels]
    draws = rng.normal(size=(SCHOOL_COUNT, SCHOOL_SIZE, 2))
    pupil_draws = (draws - draws.mean(axis=1, keepdims=True)).reshape(-1, 2)

    def draw_background(figure: Figure) -> None:
        titles = ["All pupils", "= between schools", "+ within schools"]
        for ax, title in zip(figure.subplots(1, 3), titles, strict=True):
            square(-3.8, 3.8, ("x", "y"), ax=ax)
            ax.set_title(title)
        figure.axes[0].plot([], [], color=INK, label="first principal axis")
        figure.legend(loc="outside lower center", frameon=False)

    def draw_frame(*axes: Axes, between_proportion: float, within_correlation: float) -> str:
        B = between_proportion**0.5 * between
        W = (1 - between_proportion) ** 0.5 * _impose_correlation(pupil_draws, within_correlation)
        for ax, part, size in zip(axes, (B + W, B, W), (3, 7, 3), strict=True):
            for label in range(SCHOOL_COUNT):
                points = part[labels == label]
                ax.plot(*points.T, linestyle="", markersize=size, **class_style(label))
            eigenvalues, vectors = np.linalg.eigh(part.T @ part)
            if not np.isclose(*eigenvalues):  # equal eigenvalues define no first axis
                ax.plot(*np.outer(vectors[:, -1], [-4, 4]), color=INK, linewidth=1)
        total, r_between, r_within = level_correlations(*(B + W).T, labels)
        return (
            f"Correlation over all pupils: <b>{total:z.2f}</b>. "
            f"Between schools: <b>{r_between:z.2f}</b>. Within schools: <b>{r_within:z.2f}</b>."
        )

    controls = {
        "between_proportion": create_slider("variance between schools", 0.8, 0.05, 0.95, 0.05),
        "within_correlation": create_slider("correlation within", -0.6, -0.9, 0.9, 0.1),
    }
    return Explorer(draw_background, draw_frame, controls, size=(8, 3.3))


def _standardise_columns(X: np.ndarray) -> np.ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def _impose_correlation(X: np.ndarray, correlation: float) -> np.ndarray:
    """Transform the two columns of `X` to mean 0, variance 1 and exactly this `correlation`."""
    uncorrelated = np.linalg.qr(X - X.mean(axis=0)).Q * np.sqrt(len(X))
    return uncorrelated @ np.array([[1, correlation], [0, np.sqrt(1 - correlation**2)]])
