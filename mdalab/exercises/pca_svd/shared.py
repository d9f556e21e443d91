"""Constants, case generators and computations that several exercises of lab 02 use."""

import numpy as np
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation, table

# n, p and S. A square case lets a missing transpose run, so it can be diagnosed.
SHAPES = [(2, 3, 2), (3, 3, 3), (5, 4, 1), (6, 5, 3)]


def draw_rows_and_axes(rng: Generator) -> list[Case]:
    """Rows that are already standardised, but on another matrix: their own means are not 0."""
    shapes = [*SHAPES, (2, 4, 2), (4, 4, 2)]
    return [(rng.normal(0.3, 1.2, (n, p)).round(2), rotation(rng, p)[:S]) for n, p, S in shapes]


def draw_collinear_cases(rng: Generator) -> list[Case]:
    """One column is a combination of the others, plus a constant that only centring removes."""
    cases = []
    for n, p in [(5, 2), (7, 3), (10, 4)]:
        X = table(rng, n, p)
        derived = X @ rng.choice([-3, -2, 1, 2, 4], size=p) + rng.integers(20, 40)
        cases.append((np.insert(X, rng.integers(p + 1), derived.round(1), axis=1),))
    # As in the decathlon: the constant is 0, some columns take no part, and one hardly varies.
    X = table(rng, 10, 4)
    X[:, 3] /= 100
    return [*cases, (np.insert(X, 3, (X[:, 1] + X[:, 2]).round(1), axis=1),)]
