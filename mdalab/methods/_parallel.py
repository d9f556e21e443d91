"""Run independent NumPy computations on several threads."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from contextvars import copy_context
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from mdalab.methods._progress import inside_tracked_loop, track_progress
from mdalab.methods._validation import Array

MIN_PARALLEL_ENTRIES = 1_000_000  # below this, starting threads costs more than it saves
MAX_QUEUED_TASKS = 256


def map_parallel[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], thread_count: int, label: str
) -> list[Result]:
    """Return `function(item)` for each item, in order, with a progress bar if that is slow."""
    if min(thread_count, len(items)) < 2:
        return [function(item) for item in track_progress(items, label)]
    context = copy_context()  # passes the caller's np.errstate to the worker threads
    context.run(inside_tracked_loop.set, True)
    with limit_blas_threads(), ThreadPoolExecutor(thread_count) as executor:
        results = executor.map(
            lambda item: context.copy().run(function, item), items, buffersize=MAX_QUEUED_TASKS
        )
        try:
            return [next(results) for _ in track_progress(items, label)]
        finally:
            executor.shutdown(cancel_futures=True)  # an interrupt must not wait for the queue


def map_row_chunks[Result](
    function: Callable[[slice], Result], X: Array, group_count: int | None = None
) -> list[Result]:
    """Return `function(rows)` for slices that partition the rows of `X`, one slice per thread.

    With `group_count`, the slices partition that many groups of rows instead.
    NumPy runs sums and subtractions on one thread, and BLAS parallelises ZᵀZ poorly for small p.
    """
    thread_count = get_thread_limit() if X.size >= MIN_PARALLEL_ENTRIES else 1
    if thread_count == 1:
        return [function(slice(None))]
    length = group_count or len(X)
    chunk_size = int(np.ceil(length / thread_count))
    chunks = [slice(start, start + chunk_size) for start in range(0, length, chunk_size)]
    return map_parallel(function, chunks, thread_count, "Processing rows")


def limit_blas_threads() -> AbstractContextManager[object]:
    """Return a context manager inside which BLAS uses one thread."""
    return _get_blas_controller().limit(limits=1)


def get_thread_limit() -> int:
    """Return the BLAS thread limit, so that one setting limits both NumPy and this module."""
    return int(min((pool["num_threads"] for pool in _get_blas_controller().info()), default=1))


@cache
def _get_blas_controller() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
