"""A widget that identifies the person in an image, given by upload or by path."""

import html
import io
from typing import Any

import ipywidgets as widgets
from matplotlib import style
from matplotlib.figure import Figure

from mdalab.explorers.upload_button import MAX_MEGABYTES, UploadButton
from mdalab.methods.eigenfaces import Recogniser
from mdalab.plots.faces import identification
from mdalab.plots.style import STYLE


class WhoIsIt(widgets.VBox):
    """An upload button and a path input, above the query image and its identification."""

    def __init__(self, recogniser: Recogniser) -> None:
        self.recogniser = recogniser
        self.upload = UploadButton("image/*,.pgm,.heic", self._on_upload, self._show_status)
        self.path_input = widgets.Text(placeholder="or type the path of an image, and press Enter")
        self.path_input.continuous_update = False
        self.path_input.layout.width = "420px"
        self.image_widget = widgets.Image(
            format="png", layout={"max_width": "100%", "display": "none"}
        )
        self.caption = widgets.HTML(f"No image yet. You can upload up to {MAX_MEGABYTES} MB.")
        self.caption.add_class("mdalab-caption")
        super().__init__(
            [widgets.HBox([self.upload, self.path_input]), self.image_widget, self.caption]
        )
        self.add_class("mdalab-identify")
        self.path_input.observe(self._on_path_change, "value")

    def _on_upload(self, name: str, content: bytes) -> None:
        self._show_identification(content, name)
        self.path_input.value = ""  # so that entering the same path again fires a change event

    def _on_path_change(self, change: Any) -> None:
        path = change.new.strip().strip("\"'")  # Windows quotes a copied path
        if path:
            self._show_identification(path, path)

    def _show_status(self, name: str, text: str) -> None:
        """Replace the previous verdict and its image."""
        self.image_widget.layout.display = "none"
        self.caption.value = f"<b>{html.escape(name)}</b>: {html.escape(text)}"

    def _show_identification(self, source: Any, name: str) -> None:
        self._show_status(name, "Reading…")
        try:
            result = self.recogniser.identify(source)
        except (ValueError, OSError) as error:  # Jupyter only logs a callback's exception
            self._show_status(name, str(error))
            return
        png_buffer = io.BytesIO()
        with style.context(STYLE):
            figure = Figure(figsize=(8, 2.3))
            identification(self.recogniser, result, figure.subplots())
            figure.savefig(png_buffer, format="png")
        self.image_widget.value = png_buffer.getvalue()
        self.image_widget.layout.display = None
        self.image_widget.layout.width = f"{figure.bbox.width:.0f}px"
        self.caption.value = f"<b>{html.escape(name)}</b>: {html.escape(repr(result))}."

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        static_outputs = {"text/plain": "An upload button: run this cell to use it."}
        return {**super()._repr_mimebundle_(**kwargs), **static_outputs}
