"""The results that answers.R recorded, and their input tables."""

from pathlib import Path

import numpy as np
import pandas as pd

from mdalab import datasets

DIRECTORY = Path(__file__).parent
LINES = (DIRECTORY / "answers.txt").read_text(encoding="utf-8").splitlines()[1:]
R = {name: np.array(values, dtype=float) for name, *values in map(str.split, LINES)}

TABLES = {
    "orange": datasets.load_orange(),
    "ozone": datasets.load_ozone().iloc[:, :11],
    **{name: pd.read_csv(DIRECTORY / f"{name}.csv") for name in ("tall", "wide", "nearly")},
}


def get_missing_entries(values, missing):
    """The entries of `values` where `missing` is true, in R's column-major order."""
    return np.asarray(values).T[np.asarray(missing).T]
