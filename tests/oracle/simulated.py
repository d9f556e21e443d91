"""Seeded synthetic tables."""

import numpy as np
import pandas as pd


def simulate_low_rank(n, p, seed, rank=2, noise=0.5):
    """Unit-variance factors with unit-norm loadings for each column, plus noise."""
    rng = np.random.default_rng(seed)
    loadings = rng.normal(size=(rank, p))
    loadings /= np.linalg.norm(loadings, axis=0)
    return rng.normal(size=(n, rank)) @ loadings + noise * rng.normal(size=(n, p))


def remove_entries(X, probability, seed):
    """A copy with entries missing at `probability`, a scalar or (p,). Two rows stay complete."""
    missing_mask = np.random.default_rng([seed, 1]).random(X.shape) < probability
    missing_mask[:2] = False
    return np.where(missing_mask, np.nan, X)


def simulate_growth(seed, n=300):
    """A growth study whose measures of puberty are recorded only for some children over 8."""
    rng = np.random.default_rng(seed)
    age = rng.uniform(0, 21, n)
    maturity = age + rng.normal(0, 1, n)
    table = pd.DataFrame(
        {
            "age": age,
            "height": 50 + 30 * np.sqrt(age) + rng.normal(0, 5, n),
            "weight": (4 + 3 * age) * rng.lognormal(0, 0.1, n),
            "volume": (2 * maturity - 18).clip(1, 25),
            "stage": pd.cut(maturity, [-np.inf, 11, 13, 14, 16, np.inf], labels=list("ABCDE")),
        }
    )
    table.loc[(age < 8) | (rng.random(n) < 0.4), ["volume", "stage"]] = np.nan
    return table
