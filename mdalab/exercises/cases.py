"""Inputs that distinguish answers: few rows, non-zero means, unequal scales and class sizes."""

import numpy as np
from numpy.random import Generator


def rotation(rng: Generator, p: int) -> np.ndarray:
    """Draw a p × p orthogonal matrix, far enough from symmetric to reveal a transpose."""
    while True:
        axes = np.linalg.qr(rng.normal(size=(p, p)))[0] * rng.choice([-1, 1], size=p)
        if p < 3 or np.abs(np.abs(axes) - np.abs(axes.T)).max() > 0.2:
            return axes


def spectrum(rng: Generator, p: int) -> np.ndarray:
    """Draw p well-separated eigenvalues, largest first, rounded to one decimal."""
    return np.cumsum(rng.uniform(0.4, 1.2, size=p) * 1.6 ** np.arange(p))[::-1].round(1)


def table(rng: Generator, n: int, p: int) -> np.ndarray:
    """Draw an n × p data matrix with correlated columns and well-separated eigenvalues."""
    rank = min(n - 1, p)
    scores = rng.normal(size=(n, rank))
    scores = np.linalg.qr(scores - scores.mean(axis=0))[0] * np.sqrt(n - 1)
    centred = scores * 2 * np.sqrt(spectrum(rng, rank)) @ rotation(rng, p)[:rank]
    means = rng.uniform(3, 12, size=p) * rng.choice([-1, 1, 1], size=p)
    return (centred + means).round(1)


def tables(rng: Generator) -> list[tuple[np.ndarray]]:
    """Draw four cases of one data matrix. On the square one, a wrong `axis` does not raise."""
    return [(table(rng, n, p),) for n, p in [(4, 3), (4, 4), (7, 3), (9, 5)]]


def classes(rng: Generator, sizes: tuple[int, ...], p: int) -> tuple[np.ndarray, np.ndarray]:
    """Draw shuffled rows from classes of the given `sizes`, and their labels 0, 1, …"""
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    centres = rng.normal(scale=3, size=(len(sizes), p))
    return (table(rng, len(y), p) + centres[y]).round(1), y


def add_missing_values(rng: Generator, X: np.ndarray, row_count: int | None = None) -> np.ndarray:
    """Return a copy of `X` with NaN in `row_count` rows, by default half, cycling over the columns.

    If p ≥ 4, one of those rows also has a second NaN and an observed 0, as real data do.
    """
    n, p = X.shape
    rows = rng.choice(n, (n + 1) // 2 if row_count is None else row_count, replace=False)
    columns = np.resize(rng.permutation(p), len(rows))
    incomplete = X.copy()
    incomplete[rows, columns] = np.nan
    if p >= 4 and len(rows):
        incomplete[rows[0], [columns[0] - 1, columns[0] - 2]] = np.nan, 0
    return incomplete
