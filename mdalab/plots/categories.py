"""Plot an MCA that the student computed, from plain arrays."""

from collections.abc import Iterable

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from mdalab.plots.naming import label_points
from mdalab.plots.style import GREY, class_style

MAX_LABELS = 14


def survey_map(
    scores: ArrayLike,
    points: ArrayLike,
    variables: Iterable[str],
    category_counts: Iterable[int],
    observed_counts: Iterable[int],
    title: str,
) -> Figure:
    """Row scores, (n, 2), beside category coordinates, (K, 2), with the outermost labelled.

    Variable j has category_counts[j] categories. One beyond observed_counts[j] is "no answer".
    """
    scores, points = np.asarray(scores, dtype=float), np.asarray(points, dtype=float)
    categories = [
        (variable, str(code + 1) if code < observed_count else "none")
        for variable, count, observed_count in zip(
            variables, category_counts, observed_counts, strict=True
        )
        for code in range(count)
    ]
    answers = np.array([answer for _, answer in categories])

    figure, (left, right) = plt.subplots(1, 2, figsize=(8.6, 4.8), width_ratios=[1, 1.7])
    left.scatter(*scores.T, s=7, color=GREY, alpha=0.5, linewidth=0)
    for index, answer in enumerate(np.unique(answers)):
        label = "no answer" if answer == "none" else f"answer {answer}"
        style = class_style(index)
        x, y = points[answers == answer].T
        right.scatter(x, y, s=26, label=label, color=style["color"], marker=style["marker"])
    for ax, name in [(left, "People"), (right, "Categories")]:
        ax.axhline(0, color="0.85", linewidth=0.8, zorder=0)
        ax.axvline(0, color="0.85", linewidth=0.8, zorder=0)
        ax.set(xlabel="axis 1", ylabel="axis 2", title=name)
        ax.set_aspect("equal", adjustable="datalim")
    figure.suptitle(title)
    figure.legend(loc="outside lower center", ncols=4, frameon=False)
    outermost = np.argsort(-np.linalg.norm(points, axis=1))[:MAX_LABELS]
    label_points(right, points[outermost], ["=".join(categories[k]) for k in outermost])
    return figure
