"""An image on which points are added, dragged and removed with the mouse."""

from pathlib import Path

import anywidget
import traitlets
from matplotlib.axes import Axes


class PointPad(anywidget.AnyWidget):
    """`value` is the list of points, in the data coordinates of one Axes of the image."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    value = traitlets.List[list[float]]().tag(sync=True)
    png = traitlets.Bytes().tag(sync=True)
    axes_bounds = traitlets.Dict().tag(sync=True)

    def attach_to_axes(self, ax: Axes) -> None:
        """Handle pointer events over `ax`, which must have been drawn."""
        box = ax.get_position()
        self.axes_bounds = {
            "left": box.x0,
            "bottom": box.y0,
            "width": box.width,
            "height": box.height,
            "x": list(ax.get_xlim()),
            "y": list(ax.get_ylim()),
        }
