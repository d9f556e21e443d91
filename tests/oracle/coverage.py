"""Simulated studies that measure the coverage of pooled intervals, for tests and benchmarks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit
from scipy.stats import rankdata

import mdalab

ESTIMANDS = ["mean", "correlation", "slope", "proportion"]
POPULATION_SIZE = 400_000


@dataclass(frozen=True)
class Scenario:
    """Samples of `row_count` rows from a finite population, with entries removed.

    The estimands are the mean of x₁, corr(x₁, x₂), the slope of x₂ in x₁ ~ x₂ + x₃ and, if the
    last column is categorical, the proportion of its category 0. Categories are coded 0, 1, ….
    """

    population: np.ndarray
    row_count: int
    remove_entries: Callable
    categorical: tuple[int, ...] = ()

    @property
    def is_categorical(self):
        return [column in self.categorical for column in range(self.population.shape[1])]

    def draw_sample(self, seed):
        """Return the complete sample and the sample with missing values."""
        rng = np.random.default_rng(seed)
        complete = self.population[rng.integers(len(self.population), size=self.row_count)]
        return complete, np.where(self.remove_entries(complete, rng), np.nan, complete)

    def make_frame(self, X):
        return pd.DataFrame(X).astype(dict.fromkeys(self.categorical, "category"))

    def impute(self, X, seed, **options):
        """Return mdalab's draws as an array, (B, n, p)."""
        result = mdalab.multiple_impute(
            self.make_frame(X) if self.categorical else X, seed=[1, seed], **options
        )
        return np.array([np.asarray(draw, dtype=float) for draw in result.draws])

    def measure_coverage(self, draws_by_study):
        """Return whether each study's pooled 95% intervals cover the truth, (R, estimands)."""
        count = 3 + self.is_categorical[-1]
        truth = analyse_draws(self.population[None])[0][0, :count]
        covered = []
        for draws in draws_by_study:
            estimates, variances = analyse_draws(draws)
            pooled = mdalab.pool(estimates[:, :count], variances[:, :count], dof=self.row_count - 3)
            covered.append((pooled.interval[0] <= truth) & (truth <= pooled.interval[1]))
        return np.array(covered)


def analyse_draws(draws):
    """Return the textbook estimates and variances, each (B, 4). The correlation is Fisher's z."""
    B, n, _ = draws.shape
    means = draws[:, :, :3].mean(axis=1)
    centred = draws[:, :, :3] - means[:, None]
    S = centred.mT @ centred
    inverse = np.linalg.inv(S[:, 1:, 1:])
    slopes = np.matvec(inverse, S[:, 0, 1:])
    residual_variance = (S[:, 0, 0] - np.vecdot(slopes, S[:, 0, 1:])) / (n - 3)
    z = np.arctanh(S[:, 0, 1] / np.sqrt(S[:, 0, 0] * S[:, 1, 1]))
    proportion = (draws[:, :, -1] == 0).mean(axis=1)
    variances = [
        S[:, 0, 0] / (n * (n - 1)),
        np.full(B, 1 / (n - 3)),
        residual_variance * inverse[:, 0, 0],
        proportion * (1 - proportion) / (n - 1),
    ]
    return np.transpose([means[:, 0], z, slopes[:, 0], proportion]), np.transpose(variances)


def make_mcar(rate):
    """Remove each entry with probability `rate`."""
    return lambda X, rng: rng.random(X.shape) < rate


def make_mar(rate):
    """Keep x₃, and remove the other entries with a probability that rises with the rank of x₃."""

    def remove_entries(X, rng):
        probability = 2 * rate * rankdata(X[:, 2]) / (len(X) + 1)
        return (rng.random(X.shape) < probability[:, None]) & (np.arange(X.shape[1]) != 2)

    return remove_entries


def simulate_low_rank(p, rank):
    rng = np.random.default_rng(0)
    loadings = rng.normal(size=(rank, p))
    loadings /= np.linalg.norm(loadings, axis=0)
    scores = rng.normal(size=(POPULATION_SIZE, rank))
    return scores @ loadings + 0.5 * rng.normal(size=(POPULATION_SIZE, p))


def simulate_ar1(p, rho=0.7):
    covariance = rho ** np.abs(np.subtract.outer(range(p), range(p)))
    return np.random.default_rng(0).multivariate_normal(np.zeros(p), covariance, POPULATION_SIZE)


def simulate_lognormal(p):
    return np.exp(0.75 * simulate_ar1(p))


def simulate_mixed():
    """A count with excess zeros, a 1/2 code, a Gaussian, a log-normal, and three categories."""
    rng, Z = np.random.default_rng(1), simulate_ar1(5)
    count = rng.poisson(np.exp(0.8 + 0.5 * Z[:, 0])) * (rng.random(len(Z)) < 0.75)
    code = 1 + (rng.random(len(Z)) < expit(2.5 * Z[:, 1] - 1))
    logits = np.c_[Z[:, 2] - 1, Z[:, 4], np.zeros(len(Z))]
    category = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    return np.c_[count, code, Z[:, 2], np.exp(0.75 * Z[:, 3]), category]


def encode_population(frame):
    """Return the complete rows of `frame` as floats, with codes for its non-numeric columns."""
    frame = frame.dropna()
    text_columns = frame.select_dtypes(exclude="number")
    codes = {name: pd.factorize(column, sort=True)[0] for name, column in text_columns.items()}
    return frame.assign(**codes).to_numpy(float)
