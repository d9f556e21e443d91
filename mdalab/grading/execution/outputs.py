"""Validate a cell's outputs and limit their size. The child does this, and the grader repeats it."""

from collections.abc import Sequence
from typing import Any

from mdalab.notebooks.reading import join_text

type Output = dict[str, Any]

MIME_TYPES = (
    *("text/plain", "text/html", "text/markdown", "text/latex"),
    *("image/png", "image/jpeg", "image/gif", "image/svg+xml"),
)
MAX_ERROR_CHARACTERS = 2000
MAX_TRACEBACK_LINES = 60
MAX_ERRORS = 3
OUTPUT_OVERHEAD = 100  # the characters charged for an output in addition to its content
TRUNCATION_MARKER = "\n[The rest of this cell's output was over the limit, and is left out.]\n"


def build_error_output(name: str, value: str, traceback: Sequence[str] = ()) -> Output:
    lines = list(traceback) or value.split("\n")
    return {"output_type": "error", "ename": name, "evalue": value, "traceback": lines}


def build_stream_output(name: str, text: str) -> Output:
    return {"output_type": "stream", "name": name, "text": text}


class OutputBuffer:
    """Collects up to `capacity` characters of output. Errors are kept even when it is full."""

    def __init__(self, capacity: int) -> None:
        self.remaining = capacity
        self._outputs: list[Output] = []
        self._error_count = 0
        self._is_truncated = False

    def write_stream(self, name: str, text: str) -> None:
        if self.remaining <= 0:
            self._is_truncated = True
            return
        if not self._outputs or self._outputs[-1].get("name") != name:
            self._outputs.append({"output_type": "stream", "name": name, "text": []})
            self.remaining -= OUTPUT_OVERHEAD
        self._outputs[-1]["text"].append(text[: max(self.remaining, 0)])
        self.remaining -= len(text)
        self._is_truncated |= self.remaining < 0

    def add_output(self, output: Any) -> None:
        """Keep the well-formed part of `output`, which may be any value."""
        match output:
            case {"output_type": "stream", "name": "stdout" | "stderr" as name, "text": str(text)}:
                self.write_stream(name, text)
            case {"output_type": "error", "ename": name, "evalue": value, "traceback": [*lines]}:
                self._add_error(name, value, lines)
            case {"output_type": "display_data" | "execute_result" as kind, "data": dict(data)}:
                self._add_display(kind, data)

    def get_outputs(self) -> list[Output]:
        outputs = [
            {**output, "text": join_text(output["text"])} if "text" in output else output
            for output in self._outputs
        ]
        if self._is_truncated:
            outputs.append(build_stream_output("stdout", TRUNCATION_MARKER))
        return outputs

    def _add_error(self, name: Any, value: Any, lines: list[Any]) -> None:
        self._error_count += 1
        if self._error_count <= MAX_ERRORS:
            traceback = [_truncate_text(line) for line in lines[-MAX_TRACEBACK_LINES:]]
            self._outputs.append(
                build_error_output(_truncate_text(name), _truncate_text(value), traceback)
            )
            self.remaining -= sum(map(len, traceback))

    def _add_display(self, output_type: str, data: dict[str, Any]) -> None:
        bundle = {key: join_text(data[key]) for key in MIME_TYPES if key in data}
        size = OUTPUT_OVERHEAD + sum(map(len, bundle.values()))
        if size > self.remaining:
            self._is_truncated = True
        elif bundle:
            self.remaining -= size
            output: Output = {"output_type": output_type, "data": bundle, "metadata": {}}
            if output_type == "execute_result":
                output["execution_count"] = None
            self._outputs.append(output)


def _truncate_text(text: Any) -> str:
    return join_text(text)[:MAX_ERROR_CHARACTERS]
