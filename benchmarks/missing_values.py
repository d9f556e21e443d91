"""Time the missing-values library beside missMDA's defaults, and measure its memory.

python -m benchmarks.missing_values [--rscript PATH]
"""

import argparse
import shutil
import subprocess
import tempfile
import tracemalloc
import warnings
from pathlib import Path
from unittest.mock import patch

import numpy as np

import mdalab
from benchmarks.timing import print_table, time_functions
from mdalab import datasets
from mdalab.methods import _cross_validation

REFERENCE_TOLERANCE = 1e-8


def simulate_matrix(n, p):
    """Rank 5 plus unit noise, with a tenth of the entries missing."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(n, 5)) @ rng.normal(size=(5, p)) + rng.normal(size=(n, p))
    X[rng.random((n, p)) < 0.1] = np.nan
    return X


def run_missmda(rscript, job, X, S, repeats):
    """missMDA's best time, without R's start-up, and its result in column-major order."""
    with tempfile.TemporaryDirectory() as directory:
        input_path, output_path = Path(directory, "table.f64"), Path(directory, "out.f64")
        np.asarray(X, dtype=float).T.tofile(input_path)
        arguments = [
            Path(__file__).with_suffix(".R"),
            job,
            input_path,
            len(X),
            S,
            repeats,
            output_path,
        ]
        subprocess.run([rscript, *map(str, arguments)], check=True, stdout=subprocess.DEVNULL)
        numbers = np.fromfile(output_path)
    return numbers[0], numbers[1:]


# Each job returns the function to time, its result, the fixed point, and the unit of distance.
def prepare_impute(X, S):
    def run(**options):
        return mdalab.impute_pca(X, S, **options).completed

    return run, run(), run(tolerance=REFERENCE_TOLERANCE), np.nanstd(X, axis=0)


def prepare_survey(X, S):
    def run(**options):
        return mdalab.impute_mca(X, S, **options).memberships

    return run, run(), run(tolerance=REFERENCE_TOLERANCE), 1


def prepare_loo(X, S):
    def run():
        return mdalab.choose_dimensions(X, S, method="loo").criterion

    with patch.object(_cross_validation, "TOLERANCE", 1e-6):
        exact = run()
    return run, run(), exact, exact


def prepare_draws(X, S):
    """The draws are random, so compare the single imputation, which stops by the same rule."""
    return lambda: mdalab.multiple_impute(X, S, method="pca", seed=0), *prepare_impute(X, S)[1:]


def measure_speed(rscript):
    orange, ozone = datasets.load_orange(), datasets.load_ozone().iloc[:, :11]

    def standardize(X):  # missMDA measures prediction errors in raw units
        return (X - X.mean()) / X.std()

    jobs = [
        ("impute orange", prepare_impute, orange, 2, 200, 5),
        ("impute 20,000 × 100", prepare_impute, simulate_matrix(20_000, 100), 5, 1, 20),
        ("impute 200 × 2,576", prepare_impute, simulate_matrix(200, 2576), 5, 2, 20),
        # S = 5 has more parameters than orange has entries, so neither side fits it.
        ("leave-one-out, orange", prepare_loo, standardize(orange), 4, 1, 20),
        ("leave-one-out, ozone", prepare_loo, standardize(ozone), 5, 1, 20),
        ("100 imputations, orange", prepare_draws, orange, 2, 3, 10),
        ("100 imputations, ozone", prepare_draws, ozone, 2, 3, 10),
        ("impute the survey", prepare_survey, datasets.load_vnf(), 4, 5, 10),
    ]
    for name, job, X, S, repeats, target in jobs:
        run, result, exact, unit = job(X, S)
        mdalab_seconds = time_functions({"mdalab": run}, repeats=max(repeats, 3))["mdalab"].seconds
        missmda_seconds, missmda_result = run_missmda(
            rscript, job.__name__.removeprefix("prepare_"), X, S, repeats
        )
        exact = np.asarray(exact)
        distances = [
            f"{np.abs((np.asarray(each) - exact) / np.asarray(unit)).max():.0e}"
            for each in (missmda_result.reshape(exact.shape, order="F"), result)
        ]
        times = f"{1000 * missmda_seconds:,.1f}", f"{1000 * mdalab_seconds:,.1f}"
        yield name, S, *times, f"{missmda_seconds / mdalab_seconds:.1f}×", f"{target}×", *distances


def measure_memory():
    large, long = simulate_matrix(200_000, 100), simulate_matrix(400, 10)
    jobs = [
        ("impute 200,000 × 100", large, lambda: mdalab.impute_pca(large, 5)),
        ("leave-one-out, 400 × 10", long, lambda: mdalab.choose_dimensions(long, 2, method="loo")),
    ]
    for name, X, run in jobs:
        tracemalloc.start()
        seconds = time_functions({name: run}, repeats=1)[name].seconds
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        yield name, f"{seconds:.1f}", f"{X.nbytes / 1e6:.2f}", f"{peak / 1e6:.0f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default="Rscript", help="an R that has missMDA")
    rscript = shutil.which(parser.parse_args().rscript)
    if rscript is None:
        parser.error("Rscript was not found. Install conda-forge's r-missmda, or give --rscript.")
    warnings.simplefilter("ignore", UserWarning)
    header = ["Job", "S", "missMDA, ms", "mdalab, ms", "Ratio", "Target"]
    print_table([*header, "missMDA's distance", "mdalab's distance"], measure_speed(rscript))
    print(
        "Distance: the largest difference from the fixed point, in column standard deviations; for the"
    )
    print("survey in memberships; for leave-one-out relative to the criterion.\n")
    print_table(["Job", "Seconds", "Table, MB", "Peak beyond it, MB"], measure_memory())


if __name__ == "__main__":
    main()
