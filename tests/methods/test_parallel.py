import time

import numpy as np
import pytest
from numpy.testing import assert_allclose
from threadpoolctl import threadpool_limits

from mdalab import fisher, pca
from mdalab.methods._parallel import get_thread_limit, map_parallel


def test_threads_change_neither_the_results_nor_the_errors():
    rng = np.random.default_rng(0)
    y = rng.integers(4, size=240_000)
    X = rng.normal(size=(len(y), 20)) + rng.normal(size=(4, 20))[y] + 1e6
    with threadpool_limits(1):
        serial = fisher(X, y)
    with threadpool_limits(2):
        assert_allclose(pca(X).eigenvalues, np.linalg.eigvalsh(np.cov(X.T))[::-1])
        assert_allclose(fisher(X, y).components, serial.components, atol=1e-8)
        X[41_234, 7] = np.inf
        with pytest.raises(ValueError, match="infinity in row 41234, column 7"):
            pca(X)


def test_interrupt_cancels_queued_tasks_and_restores_thread_limit():
    started = []

    def run_task(item):
        started.append(item)
        if item == 3:
            raise KeyboardInterrupt
        time.sleep(0.05)

    with threadpool_limits(2):
        before = get_thread_limit()
        with pytest.raises(KeyboardInterrupt):
            map_parallel(run_task, range(200), 2, "Waiting")
        assert get_thread_limit() == before
    assert len(started) < 100
