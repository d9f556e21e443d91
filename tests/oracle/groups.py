"""The inputs of groups.R, and the results that it recorded in groups_answers.txt.

To record them again: python -m tests.oracle.groups RSCRIPT
"""

import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from mdalab import datasets

ANSWERS_PATH = Path(__file__).with_name("groups_answers.txt")
MASK_COUNT = 8
HIDDEN_PROPORTION = 0.15
LOIRE_SIZES = [5, 3, 10, 9]
PUPIL_COLUMNS = ["iqv", "iqp", "ses", "lpr", "lpo", "apr", "apo"]


class Case(NamedTuple):
    complete: np.ndarray
    incomplete: list[np.ndarray]  # MASK_COUNT copies, with different entries hidden
    codes: np.ndarray  # the group of each column for MFA, or of each row
    ranks: tuple[int, ...]  # (S,) or (n_between, n_within)

    def compute_errors(self, impute):
        """For each mask, the mean squared error on the hidden entries, in column variances."""
        completed = np.array([impute(X).completed for X in self.incomplete])
        errors = (completed - self.complete) / self.complete.std(axis=0, ddof=1)
        return np.mean(errors**2, axis=(1, 2), where=np.isnan(self.incomplete))


def get_answer(name):
    return _read_answers()[name]


def assert_matches_answer(actual, name, tolerance=1e-6):
    np.testing.assert_allclose(np.ravel(actual), get_answer(name), rtol=0, atol=tolerance)


def find_signs(scores, name):
    """The sign that turns each axis of `scores` into R's."""
    return np.sign(np.sum(np.asarray(scores) * get_answer(name).reshape(scores.shape), axis=0))


def make_groups(sizes, columns=None):
    """Consecutive groups of `columns`, or of column indices, with the given sizes."""
    labels = np.arange(sum(sizes)) if columns is None else np.asarray(columns)
    return {
        f"g{g}": each.tolist() for g, each in enumerate(np.split(labels, np.cumsum(sizes)[:-1]))
    }


@cache
def make_cases():
    rng = np.random.RandomState(1)  # NumPy never changes this generator's stream

    def simulate_signal(n, p, rank):
        return rng.normal(size=(n, rank)) @ rng.normal(size=(rank, p))

    def make_case(X, codes, ranks, hide_groups=False):
        X, codes = np.asarray(X, dtype=float), np.asarray(codes)
        masks = rng.random_sample((MASK_COUNT, *X.shape)) < HIDDEN_PROPORTION
        if hide_groups:  # about half of the rows lack one whole group
            masks = codes == rng.randint(2 * (codes.max() + 1), size=(MASK_COUNT, len(X), 1))
        return Case(X, list(np.where(masks, np.nan, X)), codes, ranks)

    def make_column_case(X, sizes, hide_groups=False):
        return make_case(X, np.repeat(np.arange(len(sizes)), sizes), (2,), hide_groups)

    def simulate_levels(group_count, row_count, p):
        codes = np.r_[np.arange(group_count).repeat(3), rng.randint(group_count, size=row_count)]
        n = len(codes)
        X = simulate_signal(group_count, p, 2)[codes] + simulate_signal(n, p, 2)
        return make_case(X + rng.normal(size=(n, p)), codes, (2, 2))

    loire, wine = datasets.load_loire_wines().iloc[:, 2:29], datasets.load_wine()
    pupils = datasets.load_pupils().query("sch <= 60").dropna(subset=PUPIL_COLUMNS)
    pupils = pupils[pupils.groupby("sch")["sch"].transform("size") > 1]
    tall = simulate_signal(150, 18, 2) + rng.normal(size=(150, 18))
    wide = simulate_signal(20, 60, 2) + rng.normal(size=(20, 60))
    return {
        "mfa/loire": make_column_case(loire, LOIRE_SIZES),
        "mfa/loire_whole_groups": make_column_case(loire, LOIRE_SIZES, hide_groups=True),
        "mfa/pupils": make_column_case(pupils[PUPIL_COLUMNS], [3, 2, 2]),
        "mfa/tall": make_column_case(tall, [3, 5, 10]),
        "mfa/tall_whole_groups": make_column_case(tall, [3, 5, 10], hide_groups=True),
        "mfa/wide": make_column_case(wide, [5, 15, 40]),
        "multilevel/pupils": make_case(pupils[PUPIL_COLUMNS], pupils["sch"], (2, 2)),
        "multilevel/wine": make_case(wine.iloc[:, :13], wine["cultivar"], (2, 2)),
        "multilevel/many_groups": simulate_levels(30, 200, 10),
        "multilevel/few_groups": simulate_levels(6, 100, 12),
    }


def record_answers(rscript):
    with tempfile.TemporaryDirectory() as directory:
        for name, case in make_cases().items():
            path = Path(directory, name)
            path.mkdir(parents=True)
            arrays = {"complete": case.complete, "codes": case.codes, "ranks": case.ranks}
            for key, values in (arrays | dict(enumerate(case.incomplete))).items():
                pd.DataFrame(values).to_csv(path / f"{key}.csv", index=False)
        script = Path(__file__).with_suffix(".R")
        subprocess.run([rscript, script, directory, str(MASK_COUNT), ANSWERS_PATH], check=True)


@cache
def _read_answers():
    lines = ANSWERS_PATH.read_text(encoding="utf-8").splitlines()[1:]
    return {name: np.array(values, dtype=float) for name, *values in map(str.split, lines)}


if __name__ == "__main__":
    record_answers(sys.argv[1])
