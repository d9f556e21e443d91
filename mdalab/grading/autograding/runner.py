"""Grade a stream of notebooks in parallel."""

import os
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from pathlib import Path
from typing import Self

from mdalab.grading.autograding.results import Job, Result
from mdalab.grading.execution.launcher import Launcher
from mdalab.grading.execution.limits import Limits
from mdalab.paths import SOLUTIONS

SWITCH_INTERVAL_SECONDS = 0.0002  # a child is idle while its thread here waits for the GIL


class Runner:
    """A context manager. Entering starts the worker in the background, and exiting stops it.

    Parameters
    ----------
    secret_seed
        The seed of the graded cases. With None, only the public cases are used.
    hidden
        Directories that stay unreadable even if they are inside a library directory.
    run_everything
        Also execute the cells tagged "illustration".
    figures
        Execute the cells tagged "discussed", which draw the figures for the written answers.
    workers
        The number of notebooks to execute at once; by default, one for each core.
    """

    def __init__(
        self,
        secret_seed: int | None = None,
        limits: Limits = Limits(),  # noqa: B008 (it is frozen)
        *,
        sandbox: bool = True,
        hidden: Iterable[Path] = (),
        run_everything: bool = False,
        figures: bool = True,
        workers: int | None = None,
    ) -> None:
        self._secret_seed = secret_seed
        self._run_everything, self._figures = run_everything, figures
        self._worker_count = workers or os.process_cpu_count() or 1
        self._launcher = Launcher(limits, sandbox, [SOLUTIONS, *hidden])
        self._pool = ThreadPoolExecutor(self._worker_count)

    def __enter__(self) -> Self:
        self._launcher.start()
        self._previous_switch_interval = sys.getswitchinterval()
        sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
        return self

    def __exit__(self, *exception: object) -> None:
        self._launcher.cancelled.set()
        self._pool.shutdown(cancel_futures=True)
        self._launcher.close()
        sys.setswitchinterval(self._previous_switch_interval)

    def run(self, jobs: Iterable[Job]) -> Iterator[Result]:
        """Yield a result for each job, in order of completion. `jobs` is consumed lazily."""
        # Imported here so that NumPy loads while the worker starts.
        from mdalab.grading.autograding.autograder import Autograder
        from mdalab.grading.autograding.planning import get_optional_tags, plan_steps

        autograder = Autograder(self._launcher, self._secret_seed)
        optional_tags = get_optional_tags(self._run_everything, self._figures)
        pending: set[Future[Result]] = set()
        for job in jobs:
            steps = plan_steps(job.repaired.notebook, job.master, optional_tags)
            pending.add(self._pool.submit(autograder.grade_job, job, steps))
            while len(pending) >= 2 * self._worker_count:
                yield from _pop_completed(pending)
        while pending:
            yield from _pop_completed(pending)


def _pop_completed(pending: set[Future[Result]]) -> Iterator[Result]:
    # Without a timeout, Windows would not deliver Ctrl+C.
    for future in wait(pending, timeout=1, return_when=FIRST_COMPLETED).done:
        pending.remove(future)
        yield future.result()
