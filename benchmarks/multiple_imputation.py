"""Measure the coverage and the speed of multiple_impute beside mice's defaults.

python -m benchmarks.multiple_imputation {gaussian,real,speed} [--rscript PATH] [--cache DIR]
"""

import argparse
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import numpy as np

import mdalab
from benchmarks.mice import load_r_dataset, run_mice
from benchmarks.timing import print_table, time_functions
from tests.oracle import coverage
from tests.oracle.coverage import ESTIMANDS, Scenario, encode_population, make_mar, make_mcar

GAUSSIAN_STUDY_COUNT, WIDE_STUDY_COUNT, GAUSSIAN_DRAW_COUNT = 1000, 300, 20
REAL_STUDY_COUNT, REAL_DRAW_COUNT = 300, 10  # mice takes up to a second a study


def list_gaussian_scenarios():
    low_rank, ar1 = coverage.simulate_low_rank, coverage.simulate_ar1
    yield "rank 2 plus noise, 100 × 8, 20% MCAR", Scenario(low_rank(8, 2), 100, make_mcar(0.2))
    yield "rank 4 plus noise, 200 × 10, 40% MAR", Scenario(low_rank(10, 4), 200, make_mar(0.4))
    yield "AR(1), 200 × 6, 30% MCAR", Scenario(ar1(6), 200, make_mcar(0.3))
    yield "AR(1), 1,000 × 6, 30% MCAR", Scenario(ar1(6), 1000, make_mcar(0.3))
    yield "AR(1), 200 × 6, 30% MAR", Scenario(ar1(6), 200, make_mar(0.3))
    yield "rank 3 plus noise, 30 × 40, 20% MCAR", Scenario(low_rank(40, 3), 30, make_mcar(0.2))


def list_real_scenarios(rscript):
    survey, boys, births = (
        load_r_dataset(rscript, name) for name in ("MASS::survey", "mice::boys", "MASS::birthwt")
    )
    lognormal = coverage.simulate_lognormal(5)
    hands = encode_population(survey[["Wr.Hnd", "NW.Hnd", "Height", "Pulse", "Age"]])
    growth = encode_population(boys[["wgt", "hgt", "age", "hc", "bmi"]])
    students = encode_population(survey[["Height", "Sex", "Wr.Hnd", "Age", "Exer"]])
    weights = encode_population(
        births[["bwt", "smoke", "lwt", "ptl", "race"]].astype({"race": str})
    )
    mcar, mar = make_mcar(0.3), make_mar(0.3)
    yield "log-normal, MCAR", Scenario(lognormal, 200, mcar)
    yield "log-normal, MAR", Scenario(lognormal, 200, mar)
    yield "counts, codes and categories, MAR", Scenario(coverage.simulate_mixed(), 200, mar, (4,))
    yield "survey, numeric, MCAR", Scenario(hands, 200, mcar)
    yield "survey, mixed, MCAR", Scenario(students, 200, mcar, (1, 4))
    yield "boys, numeric, MAR", Scenario(growth, 200, mar)
    yield "birthwt, mixed, MAR", Scenario(weights, 200, mar, (1, 4))


def format_coverage(covered):
    return " / ".join(f"{100 * value:.1f}" for value in covered.mean(axis=0))


def measure_coverage(scenario, study_count, **options):
    samples = (scenario.draw_sample(seed)[1] for seed in range(study_count))
    return scenario.measure_coverage(
        scenario.impute(X, seed, **options) for seed, X in enumerate(samples)
    )


def compare_methods(name, scenario):
    is_wide = scenario.population.shape[1] > scenario.row_count  # the chains then mix slowly
    study_count = WIDE_STUDY_COUNT if is_wide else GAUSSIAN_STUDY_COUNT
    measure = partial(measure_coverage, scenario, study_count, n_draws=GAUSSIAN_DRAW_COUNT)
    return name, study_count, *(format_coverage(measure(method=each)) for each in ("bayes", "pca"))


def compare_coverage(name, scenario, rscript, cache):
    """Coverage on the same samples, and the worst paired difference in standard errors."""
    samples = np.array([scenario.draw_sample(seed) for seed in range(REAL_STUDY_COUNT)])
    path = cache / f"{name}.npy" if cache else None
    if path and path.exists():
        mice_draws = np.load(path)
    else:
        mice_draws = run_mice(rscript, samples[:, 1], scenario.is_categorical, REAL_DRAW_COUNT)[1]
        if path:
            np.save(path, mice_draws)
    complete = scenario.measure_coverage(np.stack([X, X]) for X in samples[:, 0])
    mice = scenario.measure_coverage(mice_draws)
    bayes = measure_coverage(scenario, REAL_STUDY_COUNT, n_draws=REAL_DRAW_COUNT)
    differences = 1.0 * bayes - mice
    z = differences.mean(axis=0) / differences.std(axis=0) * np.sqrt(REAL_STUDY_COUNT)
    return name, *map(format_coverage, (bayes, mice, complete)), f"{z.min():+.1f}"


def compare_speed(name, scenario, draw_count, rscript):
    X = scenario.draw_sample(1000)[1]
    job = partial(mdalab.multiple_impute, scenario.make_frame(X), n_draws=draw_count, seed=0)
    seconds = time_functions({name: job}, 3)[name].median
    mice_seconds = run_mice(rscript, X[None], scenario.is_categorical, draw_count)[0]
    times = f"{1000 * seconds:,.0f}", f"{1000 * mice_seconds:,.0f}"
    return name, draw_count, *times, f"{mice_seconds / seconds:.0f}×"


def measure_size(n, p):
    X = Scenario(coverage.simulate_ar1(p), n, make_mcar(0.2)).draw_sample(0)[1]
    tracemalloc.start()
    seconds = time_functions({"": partial(mdalab.multiple_impute, X, n_draws=20, seed=0)}, 1)[
        ""
    ].median
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{n:,} × {p}", f"{seconds:.1f}", f"{20 * X.nbytes / 1e6:.0f}", f"{peak / 1e6:.0f}"


def print_speed(rscript):
    mcar, mixed = make_mcar(0.2), coverage.simulate_mixed()
    small = Scenario(coverage.simulate_ar1(8), 200, mcar)
    jobs = [
        ("Gaussian, 200 × 8", small, 20),
        ("Gaussian, 200 × 8", small, 100),
        ("log-normal, 200 × 8", Scenario(coverage.simulate_lognormal(8), 200, mcar), 20),
        ("Gaussian, 5,000 × 20", Scenario(coverage.simulate_ar1(20), 5000, mcar), 20),
        ("mixed, 200 × 5", Scenario(mixed, 200, mcar, (1, 4)), 20),
        ("mixed, 5,000 × 5", Scenario(mixed, 5000, mcar, (1, 4)), 20),
    ]
    header = ["Data", "Draws", "mdalab, ms", "mice, ms", "Ratio"]
    print_table(header, (compare_speed(*job, rscript) for job in jobs))
    sizes = [(5000, 20), (50_000, 20), (500, 100)]
    print_table(["Data", "Seconds", "20 draws, MB", "Peak, MB"], (measure_size(*s) for s in sizes))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["gaussian", "real", "speed"])
    parser.add_argument("--rscript", default="Rscript", help="an R that has mice and MASS")
    parser.add_argument("--cache", type=Path, help="a directory that keeps mice's draws for `real`")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", mdalab.ConvergenceWarning)
    if arguments.study == "gaussian":
        rows = (compare_methods(*each) for each in list_gaussian_scenarios())
        print_table([" / ".join(ESTIMANDS[:3]), "Studies", "bayes", "pca, S = 2"], rows)
    elif arguments.study == "speed":
        print_speed(arguments.rscript)
    else:
        rows = (
            compare_coverage(*each, arguments.rscript, arguments.cache)
            for each in list_real_scenarios(arguments.rscript)
        )
        print_table([" / ".join(ESTIMANDS), "mdalab", "mice", "Complete data", "Lowest z"], rows)


if __name__ == "__main__":
    main()
