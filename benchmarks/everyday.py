"""Time imports, commands, checks, notebooks, and each public function.

python -m benchmarks.everyday [commands] [labs] [functions]
"""

import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from nbclient import NotebookClient

import mdalab
from benchmarks.timing import print_table, time_functions
from mdalab.authoring.synthetic import format_answer_source, load_exercises, read_lab
from mdalab.checks import remember
from mdalab.checks.evaluation import get_public_suite
from mdalab.checks.substitutes import evaluate_answer
from tests.labs.course import LAB_NAMES, build_alternative_namespace, build_namespace


def measure_seconds(run: Callable[[], Any], repeats: int = 3) -> float:
    return time_functions({"": run}, repeats)[""].seconds


def benchmark_commands() -> Iterator[list[str]]:
    command_arguments = {
        "import mdalab": ["-c", "import mdalab"],
        "from mdalab import pca": ["-c", "from mdalab import pca"],
        "mdalab --help": ["-m", "mdalab", "--help"],
        "mdalab start --no-open": ["-m", "mdalab", "start", "--no-open"],
        "mdalab check": ["-m", "mdalab", "check"],
        "nbgrader --help": ["-m", "nbgrader", "--help"],
    }
    with tempfile.TemporaryDirectory() as directory:
        for name, arguments in command_arguments.items():
            command = [sys.executable, *arguments]
            elapsed = measure_seconds(
                lambda c=command: subprocess.run(c, cwd=directory, capture_output=True)
            )
            yield [f"`{name}`", f"{elapsed:.2f}"]


def measure_slowest_check(name: str) -> float:
    """The maximum over both solutions and every known mistake, each with empty caches."""
    times = []
    gc.freeze()  # exclude a full garbage collection of the loaded modules from the timings
    for exercise in load_exercises(name).exercises.values():
        replacements = [
            {exercise.name: format_answer_source(exercise, mistake.solution)}
            for mistake in exercise.mistakes
        ]
        for namespace in [
            build_alternative_namespace(name),
            *(build_namespace(name, **replacement) for replacement in [{}, *replacements]),
        ]:
            answers = [namespace[variable] for variable in exercise.variables or [exercise.name]]
            get_public_suite.cache_clear()
            remember.RESULTS.clear()
            start = time.perf_counter()
            evaluate_answer(exercise, answers, namespace)
            times.append(time.perf_counter() - start)
    return max(times)


def benchmark_labs() -> Iterator[list[str]]:
    for name in LAB_NAMES:
        with tempfile.TemporaryDirectory() as directory:
            client = NotebookClient(
                read_lab(name, solved=True), resources={"metadata": {"path": directory}}
            )
            yield [
                name,
                f"{measure_seconds(client.execute, 1):.1f}",
                f"{1000 * measure_slowest_check(name):.0f}",
            ]


def build_calls(n: int, p: int) -> dict[str, Callable[[], Any]]:
    """Each function on a rank-3 matrix with noise, with 12% missing values for the imputers."""
    rng = np.random.default_rng(n)
    X = rng.normal(size=(n, 3)) @ rng.normal(size=(3, p)) + rng.normal(size=(n, p))
    y, missing_mask = np.digitize(X[:, 0], [-1, 1]), rng.random(X.shape) < 0.12
    X_incomplete, categorical = (
        np.where(missing_mask, np.nan, X),
        pd.DataFrame(np.digitize(X, [-1, 1])).astype("category"),
    )
    mixed = pd.concat(
        [pd.DataFrame(X_incomplete).iloc[:, 4:], categorical.mask(missing_mask).iloc[:, :4]], axis=1
    )
    return {
        "pca": lambda: mdalab.pca(X).scores,
        "fisher": lambda: mdalab.fisher(X, y).predict(X),
        "nearest_mean": lambda: mdalab.nearest_mean(X, y).predict(X),
        "nearest_neighbour, 100 queries": lambda: mdalab.nearest_neighbour(X, y).predict(X[:100]),
        "impute_pca": lambda: mdalab.impute_pca(X_incomplete, 3),
        "choose_dimensions, GCV": lambda: mdalab.choose_dimensions(X_incomplete),
        "choose_dimensions, k-fold": lambda: mdalab.choose_dimensions(
            X_incomplete, method="kfold", seed=0
        ),
        "multiple_impute, 20 draws": lambda: mdalab.multiple_impute(
            X_incomplete, 3, n_draws=20, seed=0
        ),
        "bootstrap_rows, 20 draws": lambda: mdalab.bootstrap_rows(X, n_draws=20, seed=0).place(),
        "bootstrap_residuals, 20 draws": lambda: mdalab.bootstrap_residuals(
            X, n_draws=20, seed=0
        ).place(),
        "pool": lambda: mdalab.pool(X, X**2),
        "mca": lambda: mdalab.mca(categorical),
        "impute_mca": lambda: mdalab.impute_mca(categorical.mask(missing_mask), 3),
        "impute_mixed": lambda: mdalab.impute_mixed(mixed, 3),
    }


SIZES = [(60, 8), (3_000, 30), (30_000, 30)]


def benchmark_functions() -> Iterator[list[str]]:
    calls_by_size = [build_calls(n, p) for n, p in SIZES]
    for name in calls_by_size[0]:
        yield [name, *(f"{1000 * measure_seconds(each[name], 2):,.1f}" for each in calls_by_size)]


TABLES = {
    "commands": (["Command", "Seconds"], benchmark_commands),
    "labs": (["Lab", "Solution notebook, s", "Slowest check, ms"], benchmark_labs),
    "functions": (["Function", *(f"{n:,} × {p}, ms" for n, p in SIZES)], benchmark_functions),
}

if __name__ == "__main__":
    for table_name in sys.argv[1:] or TABLES:
        header, rows = TABLES[table_name]
        print_table(header, rows())
