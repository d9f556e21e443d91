"""Time the imputations for groups beside missMDA's defaults, and mfa and famd beside prince.

python -m benchmarks.groups [--rscript PATH] [--rows N]
"""

import argparse
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import prince

import mdalab
from benchmarks.timing import print_table, time_functions

GROUP_SIZES = [5, 10, 15, 30]
COLUMN_CODES = np.repeat(np.arange(len(GROUP_SIZES)), GROUP_SIZES)
COLUMN_COUNT = sum(GROUP_SIZES)
GROUPS = {f"g{g}": np.flatnonzero(g == COLUMN_CODES).tolist() for g in range(len(GROUP_SIZES))}
CATEGORICAL_COUNT = 20  # of famd's columns, with 4 categories each
ROWS_PER_GROUP = 100
RANK = 5


def simulate_signal(rng, n):
    return rng.normal(size=(n, RANK)) @ rng.normal(size=(RANK, COLUMN_COUNT))


def simulate_matrix(rng, n):
    """Rank 5 plus unit noise."""
    return simulate_signal(rng, n) + rng.normal(size=(n, COLUMN_COUNT))


def run_missmda(rscript, job, X, codes):
    """missMDA's time, without R's start-up, and its completed matrix."""
    with tempfile.TemporaryDirectory() as directory:
        table_path, codes_path, output_path = (Path(directory, f"{k}.f64") for k in range(3))
        X.T.tofile(table_path)
        codes.astype(float).tofile(codes_path)
        script = Path(__file__).with_suffix(".R")
        arguments = [script, job, table_path, codes_path, len(X), RANK, output_path]
        subprocess.run([rscript, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
        numbers = np.fromfile(output_path)
    return numbers[0], numbers[1:].reshape(X.shape, order="F")


def format_times(reference_seconds, mdalab_seconds):
    times = f"{1000 * reference_seconds:,.1f}", f"{1000 * mdalab_seconds:,.1f}"
    return *times, f"{reference_seconds / mdalab_seconds:.1f}×"


def measure_imputation(rscript, job, impute, complete, codes):
    """Hide a tenth of the entries, and compare both the times and the errors on those entries."""
    hidden = np.random.default_rng(1).random(complete.shape) < 0.1
    X = np.where(hidden, np.nan, complete)
    timing = time_functions({job: lambda: impute(X).completed})[job]
    missmda_seconds, missmda_completed = run_missmda(rscript, job, X, codes)
    errors = [
        f"{np.mean(((each - complete) / complete.std(axis=0))[hidden] ** 2):.6f}"
        for each in (missmda_completed, timing.result)
    ]
    return f"impute_{job}", *format_times(missmda_seconds, timing.seconds), "20×", *errors


def measure_imputations(rscript, n):
    rng = np.random.default_rng(0)
    X, group_count = simulate_matrix(rng, n), n // ROWS_PER_GROUP
    yield measure_imputation(
        rscript, "mfa", lambda X: mdalab.impute_mfa(X, GROUPS, RANK), X, COLUMN_CODES
    )
    codes = rng.integers(group_count, size=n)
    X = X + simulate_signal(rng, group_count)[codes]
    yield measure_imputation(
        rscript, "multilevel", lambda X: mdalab.impute_multilevel(X, codes, RANK, RANK), X, codes
    )


def measure_analysis(name, fit_mdalab, fit_prince):
    """Time a fit with the scores of its rows, and compare the scores up to sign."""
    timings = time_functions({"prince": fit_prince, "mdalab": fit_mdalab}, pause_seconds=0.2)
    expected, actual = (np.asarray(timing.result) for timing in timings.values())
    signs = np.sign(np.sum(expected * actual, axis=0))
    times = format_times(timings["prince"].seconds, timings["mdalab"].seconds)
    return name, *times, "5×", f"{np.abs(expected - signs * actual).max():.0e}"


def measure_analyses(n):
    X = pd.DataFrame(simulate_matrix(np.random.default_rng(0), n)).add_prefix("x")
    groups = {name: X.columns[indices].tolist() for name, indices in GROUPS.items()}
    grouped = pd.concat({name: X[columns] for name, columns in groups.items()}, axis=1)
    yield measure_analysis(
        "mfa",
        lambda: mdalab.mfa(X, groups, RANK).scores,
        lambda: prince.MFA(n_components=RANK, random_state=0).fit_transform(
            grouped, groups=list(groups)
        ),
    )
    mixed = X.copy()
    for name in X.columns[:CATEGORICAL_COUNT]:
        mixed[name] = pd.qcut(X[name], 4, labels=list("abcd"))
    yield measure_analysis(
        "famd",
        lambda: mdalab.famd(mixed, RANK).scores,
        lambda: prince.FAMD(n_components=RANK, random_state=0).fit_transform(mixed),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript", help="an R that has missMDA")
    parser.add_argument("--rows", type=int, default=20_000, help="at least 1,000")
    arguments = parser.parse_args()
    if (rscript := shutil.which(arguments.rscript)) is None:
        parser.error("Rscript was not found. Install conda-forge's r-missmda, or give --rscript.")
    print(f"{arguments.rows:,} × {COLUMN_COUNT}, S = {RANK}\n")
    columns = ["mdalab, ms", "Ratio", "Target"]
    print_table(
        ["Job", "prince, ms", *columns, "Largest difference of scores"],
        measure_analyses(arguments.rows),
    )
    print_table(
        ["Job", "missMDA, ms", *columns, "missMDA's error", "mdalab's error"],
        measure_imputations(rscript, arguments.rows),
    )
    print("Error: the mean squared error on the hidden entries, in column variances.")


if __name__ == "__main__":
    main()
