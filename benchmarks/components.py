"""`pca` and `fisher` beside scikit-learn. Run: python -m benchmarks.components"""

import tracemalloc
from collections.abc import Callable, Iterator
from unittest.mock import patch

import numpy as np
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA

from benchmarks.timing import Timing, print_table, time_functions
from mdalab import fisher, pca
from mdalab.datasets import load_orl
from mdalab.methods import _parallel

REPEATS, PAUSE_SECONDS = 15, 0.25


def format_row(job: str, target: str, timing: Timing, baseline: Timing, accuracy: str) -> list[str]:
    times = [f"{measured.median * 1000:.0f} ms" for measured in (timing, baseline)]
    ratios = [
        f"{baseline.median / timing.median:.1f}×",
        f"{baseline.seconds / timing.seconds:.1f}×",
    ]
    return [job, *times, *ratios, target, accuracy]


def benchmark_pca(job: str, target: str, X: np.ndarray, S: int | None) -> Iterator[list[str]]:
    centred = X - X[0]
    centred -= centred.mean(axis=0)
    exact = np.linalg.svd(centred, compute_uv=False)[:S] ** 2 / (len(X) - 1)
    del centred
    times = time_functions(
        {
            "mdalab": lambda: pca(X, S).eigenvalues,
            "sklearn": lambda: PCA(S, random_state=0).fit(X).explained_variance_,
            "mdalab scores": lambda: pca(X, S).scores.shape,
            "sklearn scores": lambda: PCA(S, random_state=0).fit_transform(X).shape,
        },
        repeats=REPEATS,
        pause_seconds=PAUSE_SECONDS,
    )
    error, sklearn_error = (
        np.abs(times[name].result / exact - 1).max() for name in ("mdalab", "sklearn")
    )
    accuracy = f"eigenvalue error {error:.0e} against {sklearn_error:.0e}"
    yield format_row(f"`pca`, {job}", target, times["mdalab"], times["sklearn"], accuracy)
    yield format_row(
        "the same, with scores", target, times["mdalab scores"], times["sklearn scores"], ""
    )


def benchmark_exact_solver(X: np.ndarray, S: int) -> list[str]:
    """scikit-learn's default solver is approximate on a wide matrix. Time its exact one."""
    times = time_functions(
        {
            "mdalab": lambda: pca(X, S).eigenvalues,
            "sklearn": lambda: PCA(S, svd_solver="full").fit(X).explained_variance_,
        },
        repeats=REPEATS,
        pause_seconds=PAUSE_SECONDS,
    )
    timing, baseline = times.values()
    accuracy = f"eigenvalues agree to {np.abs(timing.result / baseline.result - 1).max():.0e}"
    return format_row("the faces, against its exact solver", "", timing, baseline, accuracy)


def benchmark_fisher(X: np.ndarray, y: np.ndarray) -> list[str]:
    solvers = {name: lambda name=name: LDA(solver=name).fit(X, y) for name in ("lsqr", "eigen")}
    times = time_functions(
        {"mdalab": lambda: fisher(X, y), **solvers}, repeats=REPEATS, pause_seconds=PAUSE_SECONDS
    )
    times |= time_functions({"svd": lambda: LDA(solver="svd").fit(X, y)}, repeats=1)
    timing = times.pop("mdalab")
    fastest = min(times, key=lambda name: times[name].median)
    agreement = np.mean(timing.result.predict(X) == times[fastest].result.predict(X))
    job = f"`fisher`, 200,000 × 100, 10 classes (against {fastest})"
    return format_row(job, "3×", timing, times[fastest], f"{agreement:.3%} of predictions agree")


def benchmark_fisherfaces() -> list[str]:
    train, test = load_orl().split()
    X, y = train.X, train.person
    times = time_functions({"mdalab": lambda: fisher(X, y), "sklearn": lambda: LDA().fit(X, y)})
    correct, sklearn_correct = (
        np.mean(measured.result.predict(test.X) == test.person) for measured in times.values()
    )
    tracemalloc.start()
    fisher(X, y)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    accuracy = f"{correct:.1%} of test images against {sklearn_correct:.1%}, in {peak:.0f} MB"
    return format_row(
        "`fisher`, ORL pixels", "90%, 1 GB", times["mdalab"], times["sklearn"], accuracy
    )


def benchmark_row_threads(job: str, function: Callable[[], object]) -> list[str]:
    """Time `function` with `map_row_chunks` threaded, and with only the threads of BLAS."""

    def run_serially() -> None:
        with patch.object(_parallel, "MIN_PARALLEL_ENTRIES", np.inf):
            function()

    times = time_functions({"threaded": function, "serial": run_serially}, REPEATS, PAUSE_SECONDS)
    threaded, serial = (timing.median for timing in times.values())
    return [
        job,
        f"{threaded * 1000:.0f} ms",
        f"{serial * 1000:.0f} ms",
        f"{serial / threaded:.2f}×",
    ]


def run_thread_benchmarks() -> Iterator[list[str]]:
    rng = np.random.default_rng(0)
    X, y, faces = rng.normal(size=(200_000, 100)), rng.integers(10, size=200_000), load_orl().X
    yield benchmark_row_threads("`pca`, 200,000 × 100", lambda: pca(X).eigenvalues)
    yield benchmark_row_threads("`pca`, 400 × 10,304", lambda: pca(faces, 50).eigenvalues)
    yield benchmark_row_threads("`fisher`, 200,000 × 100", lambda: fisher(X, y).eigenvalues)


def run_benchmarks() -> Iterator[list[str]]:
    faces = load_orl().X
    yield from benchmark_pca("400 × 10,304, 50 components", "5×", faces, 50)
    yield benchmark_exact_solver(faces, 50)
    yield from benchmark_pca("the faces ÷ 255, 50 components", "5×", faces / 255, 50)
    noise = np.random.default_rng(1).normal(size=faces.shape)
    yield from benchmark_pca("normal noise of that shape", "5×", noise, 50)
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200_000, 100)) * np.linspace(1, 10, 100)
    yield from benchmark_pca("200,000 × 100", "1×", X, None)
    yield from benchmark_pca("200,000 × 100, offset 10⁸", "1×", X + 1e8, None)
    y = rng.integers(10, size=len(X))
    X += 0.5 * rng.normal(size=(10, 100))[y]
    yield benchmark_fisher(X, y)
    yield benchmark_fisherfaces()


if __name__ == "__main__":
    print_table(
        [
            "Job",
            "mdalab",
            "scikit-learn",
            "Ratio of medians",
            "Of best times",
            "Target",
            "Accuracy",
        ],
        run_benchmarks(),
    )
    print_table(["Job", "Row threads", "BLAS threads only", "Gain"], run_thread_benchmarks())
