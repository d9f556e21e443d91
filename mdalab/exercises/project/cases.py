"""The project's cases: training schools, held-out schools and the held-out scores.

Every real score can be read in data/pupils.csv, and added noise would not stop a nearest-row
match. So an answer must also pass on a simulated year, whose scores are in no file.
"""

from typing import TYPE_CHECKING

import numpy as np
from numpy.random import Generator

from mdalab.checks import LabelledCase

if TYPE_CHECKING:
    from pandas import DataFrame

TARGET = "lpo"
HELD_OUT_SCHOOL_COUNT = 80
MEASUREMENTS = ["iqv", "iqp", "sex", "ses", "min", "rpg", "lpr", "apr", "ssi"]


def draw_cases(rng: Generator) -> list[LabelledCase]:
    """Return one split of the real year, then one of a simulated year."""
    from mdalab.datasets import load_pupils

    pupils = load_pupils().drop(columns=["pup", "apo"])
    return [split_schools(pupils, rng), split_schools(simulate_year(pupils, rng), rng)]


def split_schools(pupils: DataFrame, rng: Generator) -> LabelledCase:
    """Hold out whole schools. Training rows may lack the target; held-out rows all have one."""
    schools = rng.choice(pupils["sch"].unique(), HELD_OUT_SCHOOL_COUNT, replace=False)
    is_held_out = pupils["sch"].isin(schools)
    train = pupils[~is_held_out].reset_index(drop=True)
    new = pupils[is_held_out].dropna(subset=TARGET).reset_index(drop=True)
    return LabelledCase((train, new.drop(columns=TARGET)), new[TARGET].to_numpy())


def simulate_year(pupils: DataFrame, rng: Generator) -> DataFrame:
    """Replace each score by its linear fit plus a resampled residual, on a random scale.

    The fit keeps the real relations, so a pipeline tuned on the real year stays sound. A pupil's
    real residual says nothing about the new one, and only the training rows reveal the scale.
    """
    X = pupils[MEASUREMENTS]
    design = np.c_[np.ones(len(X)), X.fillna(X.mean())]
    scores = pupils[TARGET].to_numpy(copy=True)
    observed_mask = ~np.isnan(scores)
    design, observed = design[observed_mask], scores[observed_mask]
    fitted = design @ np.linalg.lstsq(design, observed)[0]
    simulated = fitted + rng.permutation(observed - fitted)
    scores[observed_mask] = np.round(rng.uniform(1.2, 1.6) * simulated + rng.uniform(0, 10))
    return pupils.assign(**{TARGET: scores})
