"""An interactive figure that is redrawn by blitting when a control changes.

Most of a matplotlib figure's time goes into its axes, ticks and layout. An explorer draws those
once, and for each change of a control draws only the new artists on top. The image widget is
updated in place, so it does not flicker.
"""

import html
import io
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from PIL import Image

from mdalab.explorers.overflow import OVERFLOW_NOTE, draw_overflow_markers
from mdalab.methods._parallel import limit_blas_threads
from mdalab.plots.style import STYLE


class Explorer(widgets.VBox):
    """Controls, an image and a caption.

    Parameters
    ----------
    background
        Takes the Figure and draws what never changes: axes, fixed limits, labels and legends.
    frame
        Takes the figure's Axes in order, then each control's value by name. It adds what changes,
        with explicit colours, and returns the caption as HTML. Text is slow to draw, so numbers
        belong in the caption. If it changes an axis limit, the background is drawn again, which
        is slow. A marker beyond the limits is shown as a triangle at the edge.
    controls
        The widgets whose values `frame` takes.
    panel
        How the controls are laid out, if not in one wrapping row.
    image_widget
        A widget with a `png` trait to show the frames, if not a plain image.
    """

    def __init__(
        self,
        background: Callable[[Figure], None],
        frame: Callable[..., str],
        controls: Mapping[str, widgets.Widget],
        *,
        size: tuple[float, float] = (8.0, 3.6),
        panel: widgets.Widget | None = None,
        image_widget: widgets.Widget | None = None,
    ) -> None:
        self.background, self.frame, self.controls = background, frame, dict(controls)
        with style.context(STYLE):
            self.figure = Figure(figsize=size)
            self._canvas = FigureCanvasAgg(self.figure)
            background(self.figure)
        self._draw_background()
        self.figure.set_layout_engine("none")  # the Axes must stay in position if a limit changes
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)

        self._image_trait = "png" if image_widget else "value"
        self.image_widget = image_widget or widgets.Image(format="png")
        self.image_widget.layout = widgets.Layout(
            width=f"{self.figure.bbox.width:.0f}px", max_width="100%"
        )
        self.caption = widgets.HTML().add_class("mdalab-caption")
        panel = panel or widgets.HBox(list(controls.values()), layout={"flex_flow": "row wrap"})
        super().__init__([panel, self.image_widget, self.caption])
        self.add_class("mdalab-explorer")

        self._is_batching = False
        for control in controls.values():
            control.observe(self.redraw, "value")
        self.redraw()

    @property
    def png(self) -> bytes:
        """The current frame, encoded as PNG."""
        return bytes(getattr(self.image_widget, self._image_trait))

    @contextmanager
    def batch_updates(self) -> Iterator[None]:
        """Suspend redrawing inside the block, and redraw once at its end."""
        self._is_batching = True
        try:
            yield
        finally:
            self._is_batching = False
            self.redraw()

    def _get_limits(self) -> list[tuple[float, ...]]:
        return [(*ax.get_xlim(), *ax.get_ylim()) for ax in self.figure.axes]

    def _draw_background(self) -> None:
        with style.context(STYLE):
            self._canvas.draw()
        self._background_pixels = self._canvas.copy_from_bbox(self.figure.bbox)
        self._background_limits = self._get_limits()

    def redraw(self, change: object = None) -> None:
        if self._is_batching:
            return
        axes = self.figure.axes
        background_artists = {artist for ax in axes for artist in ax.get_children()}
        control_values = {name: control.value for name, control in self.controls.items()}
        try:
            with limit_blas_threads():  # idle BLAS threads busy-wait, which slows the browser
                caption = self.frame(*axes, **control_values)
        except Exception as error:  # Jupyter only logs an exception from a widget callback
            caption = f"<b>This setting cannot be drawn:</b> {html.escape(repr(error))}"

        def list_frame_artists(ax: Axes) -> list[Artist]:
            return [artist for artist in ax.get_children() if artist not in background_artists]

        overflows = [draw_overflow_markers(ax, list_frame_artists(ax)) for ax in axes]
        if any(overflows):
            caption += f"<div>{OVERFLOW_NOTE}</div>"
        if self._get_limits() != self._background_limits:
            for artist in chain.from_iterable(map(list_frame_artists, axes)):
                artist.set_animated(True)  # excludes it from the background
            self._draw_background()
        self._canvas.restore_region(self._background_pixels)
        for ax in axes:
            for artist in sorted(list_frame_artists(ax), key=lambda artist: artist.zorder):
                ax.draw_artist(artist)
                artist.remove()
            ax.containers.clear()
        png_buffer = io.BytesIO()
        pixels = Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB")
        pixels.save(png_buffer, "png", compress_level=1)
        setattr(self.image_widget, self._image_trait, png_buffer.getvalue())
        self.caption.value = f'<div style="line-height: 1.5">{caption}</div>'

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        # The static image is for readers without a kernel, such as a grader.
        static_outputs = {
            "text/plain": "An explorer: run this cell to use it.",
            "image/png": self.png,
        }
        return {**super()._repr_mimebundle_(**kwargs), **static_outputs}


def create_slider(
    label: str, value: float, minimum: float, maximum: float, step: float = 1
) -> widgets.Widget:
    """A slider whose label is never truncated. Its values are integers if `step` is an `int`."""
    slider_class = widgets.IntSlider if isinstance(step, int) else widgets.FloatSlider
    return slider_class(
        value=value,
        min=minimum,
        max=maximum,
        step=step,
        description=label,
        style={"description_width": "initial"},
        layout={"width": "380px"},
    )


def create_dropdown(label: str, options: Any) -> widgets.Widget:
    """A drop-down list whose label is never truncated."""
    return widgets.Dropdown(
        options=options,
        description=label,
        style={"description_width": "initial"},
        layout={"width": "max-content"},
    )


def format_matrices(matrices_by_name: Mapping[str, ArrayLike], decimals: int = 2) -> str:
    """Vectors and matrices side by side, as HTML for a caption."""

    def format_matrix(name: str, values: ArrayLike) -> str:
        cell_template = '<td style="padding: 0 6px; text-align: right">{:z.{}f}</td>'
        rows = "".join(
            f"<tr>{''.join(cell_template.format(value, decimals) for value in row)}</tr>"
            for row in np.atleast_2d(values)
        )
        bracket_style = "border: solid; border-width: 0 1px; border-radius: 6px; margin-right: 18px"
        table_style = f"{bracket_style}; display: inline-table; vertical-align: middle"
        table = f'<table style="{table_style}">{rows}</table>'
        return f'<span style="white-space: nowrap">{html.escape(name)} = {table}</span>'

    row_style = "display: flex; flex-wrap: wrap; gap: 4px 10px; align-items: center"
    content = "".join(format_matrix(name, values) for name, values in matrices_by_name.items())
    return f'<div style="{row_style}">{content}</div>'
