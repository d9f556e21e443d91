"""The explorers of lab 09."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mdalab.explorers.explorer import Explorer, create_slider
from mdalab.plots.plane import square
from mdalab.plots.style import BLUE, GREY, VERMILION

AXIS_COUNT = 5


def skip_questions(
    codes: ArrayLike,
    sizes: ArrayLike,
    indicator_table: Callable[..., Any],
    mca_axes: Callable[..., Any],
) -> Explorer:
    """Let random respondents skip the last questions, and encode "no answer" as a category."""
    answers, sizes = np.asarray(codes, dtype=float), np.asarray(sizes)
    n, J = answers.shape
    complete = np.asarray(indicator_table(answers, sizes), dtype=float)
    variable_index = np.repeat(np.arange(J), sizes)
    skip_order = np.random.default_rng(0).permutation(n)

    def draw_background(figure: Figure) -> None:
        left, right = figure.subplots(1, 2)
        square(-2, 6, ("axis 1", "axis 2"), ax=left)
        left.plot([], [], "o", color=BLUE, markersize=3, label="answered everything")
        left.plot([], [], "s", color=VERMILION, markersize=4, label="skipped")
        right.fill([], [], color=VERMILION, label="part due to “no answer”")
        right.set(xlim=(0.4, AXIS_COUNT + 0.6), ylim=(0, 0.5), xlabel="axis", ylabel="eigenvalue")
        figure.legend(loc="outside lower center", ncols=3, frameon=False)

    def draw_frame(left: Axes, right: Axes, questions: int, people: int) -> str:
        skipped_mask = skip_order < people
        answered_indicators = np.where(
            skipped_mask[:, None] & (variable_index >= J - questions), 0, complete
        )
        Z = np.column_stack([answered_indicators, *[skipped_mask] * questions])
        eigenvalues, axes = (np.real(part)[:AXIS_COUNT] for part in mca_axes(Z, J))
        p = Z.mean(axis=0)
        T = (Z - p) / np.sqrt(J * p) @ axes[:2].T
        T *= np.sign((T**3).sum(axis=0))  # fix the arbitrary signs, for a positive skew
        contributions = (axes[:, len(variable_index) :] ** 2).sum(axis=1)
        left.plot(*T[~skipped_mask].T, "o", color=BLUE, markersize=2)
        left.plot(*T[skipped_mask].T, "s", color=VERMILION, markersize=4)
        right.bar(range(1, AXIS_COUNT + 1), eigenvalues, color="0.8")
        right.bar(range(1, AXIS_COUNT + 1), eigenvalues * contributions, color=VERMILION)
        return (
            f"λ₁ = <b>{eigenvalues[0]:.3f}</b>. “No answer” contributes <b>{contributions[0]:.0%}</b> "
            f"of axis 1 and <b>{contributions[1]:.0%}</b> of axis 2."
        )

    controls = {
        "questions": create_slider("questions skipped", 1, 1, 6),
        "people": create_slider("people who skip them", 50, 10, 200, 10),
    }
    return Explorer(draw_background, draw_frame, controls, size=(8, 3.9))


def guess_the_answers(
    Z: ArrayLike,
    sizes: ArrayLike,
    impute_indicators: Callable[..., Any],
    likeliest: Callable[..., Any],
) -> Explorer:
    """Hide a tenth of the answers in an indicator matrix, and impute them by iterative MCA."""
    truth, sizes = np.asarray(Z, dtype=float), np.asarray(sizes)
    observed_mask = ~np.isnan(truth[:, np.cumsum(sizes) - 1])
    hidden_mask = observed_mask & (np.random.default_rng(0).random(observed_mask.shape) < 0.1)
    hidden_entries = np.repeat(hidden_mask, sizes, axis=1)
    Z_incomplete = np.where(hidden_entries, np.nan, truth)
    # Fill the missing values with the last category: any one-hot value avoids ties in `likeliest`.
    last_category_mask = np.isin(np.arange(truth.shape[1]), np.cumsum(sizes) - 1)
    true_codes = np.asarray(likeliest(np.where(np.isnan(truth), last_category_mask, truth), sizes))
    bin_edges = np.linspace(-0.3, 1.3, 17)

    @cache
    def impute_hidden(steps: int, S: int) -> tuple[np.ndarray, float]:
        completed = np.asarray(impute_indicators(Z_incomplete, len(sizes), S, steps))
        is_correct = np.asarray(likeliest(completed, sizes)) == true_codes
        return completed[hidden_entries & (truth == 1)], is_correct[hidden_mask].mean()

    def draw_background(figure: Figure) -> None:
        ax = figure.subplots()
        initial_counts = np.histogram(impute_hidden(0, 1)[0], bin_edges)[0]
        ax.stairs(initial_counts, bin_edges, fill=True, color="0.85", label="at the start")
        ax.plot([], [], color=VERMILION, linewidth=2, label="after these steps")
        ax.vlines([0, 1], 0, 1.15 * initial_counts.max(), color=GREY, linestyle=":", linewidth=1)
        ax.set(
            xlim=bin_edges[[0, -1]], ylim=(0, 1.15 * initial_counts.max()), ylabel="hidden answers"
        )
        ax.set_xlabel("membership given to the category that was really chosen")
        ax.legend(loc="upper left")

    def draw_frame(ax: Axes, steps: int, S: int) -> str:
        memberships, accuracy = impute_hidden(steps, S)
        ax.stairs(np.histogram(memberships, bin_edges)[0], bin_edges, color=VERMILION, linewidth=2)
        return (
            f"The likeliest category is right for <b>{accuracy:.1%}</b> of the "
            f"{hidden_mask.sum():,} hidden answers. "
            f"The true one gets a mean membership of <b>{memberships.mean():.3f}</b>."
        )

    controls = {"steps": create_slider("steps", 0, 0, 12), "S": create_slider("S", 4, 1, 8)}
    return Explorer(draw_background, draw_frame, controls, size=(8, 3.2))
