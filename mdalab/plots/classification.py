"""The confusion matrix of a classifier."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mdalab.methods._labels import count_confusions
from mdalab.plots.style import INK, get_or_create_axes

MAX_ANNOTATED_CLASSES = 15  # with more classes a count no longer fits in its cell
MAX_LABELLED_CLASSES = 45


def confusion_matrix(true: Any, predicted: Any, ax: Axes | None = None) -> Axes:
    """Draw the counts of each `true` class (rows) against each `predicted` class (columns)."""
    table = count_confusions(true, predicted)
    counts, C = table.to_numpy(), len(table)
    is_annotated = C <= MAX_ANNOTATED_CLASSES
    ax = get_or_create_axes(ax, (4.2, 4.0) if C <= 8 else (7.0, 6.2))
    image = ax.imshow(counts, cmap="Blues", vmin=0)
    if is_annotated:
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if count > 0.6 * counts.max() else INK
            ax.text(column, row, str(count), ha="center", va="center", color=colour)
    else:
        ax.figure.colorbar(image, ax=ax, label="rows", shrink=0.7)
    if C <= MAX_LABELLED_CLASSES:
        names = [str(label) for label in table.index]
        size, rotation = 10 if is_annotated else 7, 90 if sum(map(len, names)) > 30 else 0
        ax.set_xticks(range(C), names, fontsize=size, rotation=rotation, parse_math=False)
        ax.set_yticks(range(C), names, fontsize=size, parse_math=False)
    correct_count, n = counts.trace(), counts.sum()
    ax.set(xlabel="predicted class", ylabel="true class")
    ax.set_title(f"{correct_count:,} of {n:,} correct ({correct_count / n:.1%})")
    return ax
