"""Time competing functions in one run, and print Markdown tables."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from statistics import median
from typing import Any, NamedTuple


class Timing(NamedTuple):
    seconds: float  # the minimum
    median: float
    result: Any


def time_functions(
    functions: Mapping[str, Callable[[], Any]], repeats: int = 3, pause_seconds: float = 0
) -> dict[str, Timing]:
    """Time each function. Calls are interleaved, so that a load spike affects all of them.

    After a call, OpenBLAS's threads busy-wait and slow the next. `pause_seconds` avoids that.
    """
    times: dict[str, list[float]] = {name: [] for name in functions}
    results = {}
    for _ in range(repeats):
        for name, function in functions.items():
            time.sleep(pause_seconds)
            start = time.perf_counter()
            result = function()
            times[name].append(time.perf_counter() - start)
            results[name] = result
    return {
        name: Timing(min(samples), median(samples), results[name])
        for name, samples in times.items()
    }


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Print each row as soon as it is ready."""
    print(f"| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
    print()
