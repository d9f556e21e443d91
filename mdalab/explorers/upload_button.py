"""An upload button for files above the 10 MB that ipywidgets' FileUpload can send."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

MAX_MEGABYTES = 100


class UploadButton(anywidget.AnyWidget):
    """Calls `on_status(name, text)` when an upload starts or fails, then `on_file(name, content)`."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")

    accept = traitlets.Unicode().tag(sync=True)
    max_bytes = traitlets.Int(MAX_MEGABYTES * 10**6).tag(sync=True)

    def __init__(
        self,
        accept: str,
        on_file: Callable[[str, bytes], None],
        on_status: Callable[[str, str], None],
    ) -> None:
        super().__init__(accept=accept)
        self._on_file, self._on_status = on_file, on_status
        self._chunks: list[memoryview] = []
        self.on_msg(self._handle_message)

    def _handle_message(self, _: Any, message: dict[str, Any], buffers: list[memoryview]) -> None:
        match message:
            case {"event": "start", "name": name, "size": size} if size > self.max_bytes:
                self._on_status(name, f"The file is over {MAX_MEGABYTES} MB. Save a smaller copy.")
            case {"event": "start", "name": name}:
                self._chunks = []
                self._on_status(name, "Uploading…")
            case {"event": "chunk"}:
                self._chunks += buffers
            case {"event": "end", "name": name}:
                content, self._chunks = b"".join(self._chunks), []
                self._on_file(name, content)
            case {"event": "error", "name": name, "message": reason}:
                self._on_status(name, f"The browser cannot read the file. {reason}")
