"""A progress bar that appears only when a loop is slow."""

from collections.abc import Iterator, Sequence
from contextvars import ContextVar
from time import monotonic

DISPLAY_DELAY_SECONDS = 2.0

inside_tracked_loop = ContextVar("inside_tracked_loop", default=False)


def track_progress[Step](
    steps: Sequence[Step], label: str, *, open_ended: bool = False
) -> Iterator[Step]:
    """Yield `steps`. Of nested loops, only the outermost shows a bar.

    An `open_ended` loop may stop early, so its bar has no total.
    """
    if inside_tracked_loop.get():
        yield from steps
        return
    inside_tracked_loop.set(True)
    try:
        start_time = monotonic()
        for index, step in enumerate(steps):
            if monotonic() - start_time > DISPLAY_DELAY_SECONDS:
                from tqdm.auto import tqdm  # imported late: most loops finish before the delay

                total = None if open_ended else len(steps)
                with tqdm(desc=label, total=total, initial=index, leave=False, unit="step") as bar:
                    for remaining_step in steps[index:]:
                        yield remaining_step
                        bar.update()
                return
            yield step
    finally:
        inside_tracked_loop.set(False)
