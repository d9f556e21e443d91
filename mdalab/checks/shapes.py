"""Detect an answer that builds a matrix which would be too large on the lab's real data.

Such an answer passes on small cases, and then takes minutes on the face images. A shape test is
deterministic, whereas a timeout would depend on the machine.
"""

from collections.abc import Callable
from types import FrameType
from typing import Any

import numpy as np

type Shape = tuple[int, int]
type Tracer = Callable[[FrameType, str, Any], Any]


def create_shape_tracer(shape: Shape) -> Tracer:
    """Return a tracer that raises in any function that holds or returns a matrix of `shape`."""

    def check_frame(frame: FrameType, event: str, returned: Any) -> Tracer | None:
        frame.f_trace_lines = False  # call and return events suffice
        variables = frame.f_locals
        if variables is frame.f_globals:  # an import, or the notebook's globals
            return None
        for value in (*variables.values(), *(returned if type(returned) is tuple else [returned])):
            if issubclass(type(value), np.ndarray) and value.shape[-2:] == shape:
                rows, columns = value.shape[-2:]
                raise ValueError(f"a {rows} × {columns} matrix, which this exercise must avoid")
        return check_frame

    return check_frame
