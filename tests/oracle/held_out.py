"""The error of an imputer on hidden entries of held-out rows, for tests and benchmarks."""

import numpy as np
from sklearn import datasets

DATASETS = {
    "breast cancer": datasets.load_breast_cancer,
    "diabetes": datasets.load_diabetes,
    "wine": datasets.load_wine,
}


def split_rows(X, rate, seed):
    """Standardise, remove entries, and return the training rows, the test rows and their truth."""
    rng = np.random.default_rng(seed)
    complete = rng.permutation((X - X.mean(axis=0)) / X.std(axis=0))
    incomplete = np.where(rng.random(X.shape) < rate, np.nan, complete)
    train_count = 3 * len(X) // 4
    return incomplete[:train_count], incomplete[train_count:], complete[train_count:]


def measure_error(imputer, train, test, truth):
    """The root mean squared error on the missing entries of `test`."""
    return np.sqrt(np.mean((imputer.fit(train).transform(test) - truth)[np.isnan(test)] ** 2))
