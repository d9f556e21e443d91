"""The colours and markers of every figure in the course.

The palette is Okabe and Ito's, chosen to stay distinct without colour vision. Colour never
carries a meaning alone: pair it with a marker, a line style or a label.
"""

from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.axes import Axes

BLUE = "#0072B2"  # data, observed values
VERMILION = "#D55E00"  # the first axis, fitted or imputed values
GREEN = "#009E73"  # the second axis
PURPLE = "#CC79A7"
ORANGE = "#E69F00"
SKY = "#56B4E9"
GREY = "#767676"  # residuals, guides
INK = "#222222"  # means, true values, text

COLOURS = (BLUE, VERMILION, GREEN, PURPLE, ORANGE, SKY, INK)
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*")

STYLE: dict[Any, Any] = {
    # An opaque background keeps dark labels legible in JupyterLab's dark theme.
    "figure.facecolor": "white",
    "axes.facecolor": "white",
    "savefig.facecolor": "white",
    "figure.figsize": (6.4, 4.0),
    "figure.dpi": 96,
    "figure.constrained_layout.use": True,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.titlesize": 11,
    "font.size": 10,
    "legend.fontsize": 9,
    "legend.framealpha": 0.9,
    "image.cmap": "cividis",
}


def use_style() -> None:
    """Apply the style of the course to every later figure."""
    mpl.rcParams.update(STYLE)


def class_style(index: int) -> dict[str, Any]:
    """Return the colour and marker of the class with this `index`."""
    return {"color": COLOURS[index % len(COLOURS)], "marker": MARKERS[index % len(MARKERS)]}


def get_or_create_axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    """Return `ax`, or for None the Axes of a new figure."""
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=size)[1]
