"""Compare PCAImputer with scikit-learn's IterativeImputer on held-out rows.

python -m benchmarks.imputer
"""

import warnings
from functools import partial

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import IterativeImputer

from benchmarks.timing import print_table, time_functions
from mdalab.estimators import PCAImputer
from tests.oracle.held_out import DATASETS, measure_error, split_rows

MISSING_RATES = (0.1, 0.2, 0.3)


def compare_imputers(name, X, seed_count):
    """One row of the table: mean errors and times over the missing rates and the seeds."""
    measurements = []
    for rate in MISSING_RATES:
        for seed in range(10, 10 + seed_count):
            split = split_rows(X, rate, seed)
            imputers = {"mdalab": PCAImputer(), "peer": IterativeImputer()}
            jobs = {key: partial(measure_error, each, *split) for key, each in imputers.items()}
            measurements.append(
                [(each.result, each.median) for each in time_functions(jobs, 1).values()]
            )
    (error, seconds), (peer_error, peer_seconds) = np.mean(measurements, axis=0)
    errors = f"{error:.3f}", f"{peer_error:.3f}"
    times = f"{1000 * seconds:,.0f}", f"{1000 * peer_seconds:,.0f}"
    return name, *errors, *times, f"{peer_seconds / seconds:.1f}×"


def main():
    warnings.simplefilter("ignore", ConvergenceWarning)
    rng = np.random.default_rng(0)
    large = rng.normal(size=(20_000, 8)) @ rng.normal(size=(8, 30)) + rng.normal(size=(20_000, 30))
    jobs = [(name, load().data, 5) for name, load in DATASETS.items()]
    jobs.append(("simulated, 20,000 × 30", large, 1))
    header = ["Data", "Error", "IterativeImputer's", "ms", "IterativeImputer's", "Ratio"]
    print_table(header, (compare_imputers(*job) for job in jobs))


if __name__ == "__main__":
    main()
