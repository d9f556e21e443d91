"""The project's exercise `predict_scores`. The reference is one sound pipeline among many."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.checks.compare import close
from mdalab.exercises.project import lab
from mdalab.exercises.project.cases import draw_cases
from mdalab.exercises.project.scoring import compare_with_baselines


@lab.exercise(
    draw_cases,
    same=compare_with_baselines,
    allows=["mdalab.methods", "mdalab.estimators", "sklearn"],
    hints=[
        "Start from the pre-test baseline, change one thing at a time, and keep a change only if "
        "cross_validate says that it helps.",
        "A pipeline has four steps: drop the training rows without a target, choose columns, "
        "handle their missing values, and fit. Take every mean and scale from train.",
        "Filling with the training means, then least squares on several columns, is enough to "
        "pass. np.linalg.lstsq needs a column of ones for the intercept.",
    ],
)
def predict_scores(train: Any, new: Any) -> ndarray:
    """train is a data frame with the target lpo. new has m rows, and the same columns without lpo.

    Both have missing values. Return (m,): the predicted lpo of each row of new, in its order.
    """
    # The conditional mean of a Gaussian: regress on whichever predictors a pupil has.
    predictors = np.array(["lpr", "apr", "iqv", "iqp", "ses", "sex", "min", "rpg", "ssi"])
    mean, covariance = train.mean(), train.cov()  # each entry from the rows that have it
    patterns, pattern_indices = np.unique(new[predictors].notna(), axis=0, return_inverse=True)
    predicted = np.empty(len(new))
    for index, pattern in enumerate(patterns):
        rows, observed = pattern_indices == index, predictors[pattern]
        slopes = np.linalg.solve(
            covariance.loc[observed, observed], covariance.loc[observed, "lpo"]
        )
        predicted[rows] = mean["lpo"] + (new.loc[rows, observed] - mean[observed]) @ slopes
    return predicted


@predict_scores.alternative
def solve_alternatively(train: Any, new: Any) -> Any:
    import mdalab

    train = train.dropna(subset="lpo")
    means = train.drop(columns=["sch", "den", "lpo"]).mean()
    model = mdalab.pca(train[means.index].fillna(means), n_components=5, scale=True)
    slopes = np.linalg.lstsq(model.scores, train["lpo"] - train["lpo"].mean())[0]
    return list(model.transform(new[means.index].fillna(means)) @ slopes + train["lpo"].mean())


@predict_scores.mistake(
    "That is the mean baseline, which ignores the pupil. Use the columns of `new`.", same=close()
)
def mean_baseline(train: Any, new: Any) -> Any:
    return np.full(len(new), train["lpo"].mean())


@predict_scores.mistake(
    "That is the pre-test baseline itself. To beat it, combine `lpr` with other columns.",
    same=close(),
)
def pretest_baseline(train: Any, new: Any) -> Any:
    complete = train[["lpr", "lpo"]].dropna()
    slope, intercept = np.polyfit(complete["lpr"], complete["lpo"], 1)
    return (intercept + slope * new["lpr"]).fillna(train["lpo"].mean())


@predict_scores.mistake(
    "It uses `apo`, the arithmetic post-test. That is measured at the same time as the target, so "
    "neither `train` nor `new` has it: using it would be target leakage.",
    same=close(),
)
def target_leakage(train: Any, new: Any) -> Any:
    return new["apo"]


@predict_scores.mistake(
    "Its list of columns includes `apo`. Remove it: the arithmetic post-test would be target "
    "leakage, so neither `train` nor `new` has it.",
    same=close(),
)
def target_leakage_in_column_list(train: Any, new: Any) -> Any:
    return new[["lpr", "apo"]].mean(axis=1)
