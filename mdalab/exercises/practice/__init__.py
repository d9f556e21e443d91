"""By-hand problems without end: fresh, friendly numbers, a check and a worked solution."""

import secrets

import numpy as np

from mdalab.exercises.practice import plane, small
from mdalab.exercises.practice.problem import Problem

KINDS = {
    "kl_transform": plane.kl_transform,
    "energy": small.energy,
    "fisher": small.fisher,
    "iterative_pca": plane.iterative_pca,
    "rubin": small.rubin,
}


def practice(kind: str, number: int | None = None) -> Problem:
    """A new problem of one of the `KINDS`. The same `number` gives the same problem again."""
    if kind not in KINDS:
        raise ValueError(f"There is no practice called {kind!r}. Choose from {', '.join(KINDS)}.")
    number = secrets.randbelow(100_000) if number is None else number
    rng = np.random.default_rng(number)
    while not (problem := KINDS[kind](rng)).tells_mistakes_apart():
        pass
    problem.title = f'practice("{kind}", {number})'
    return problem
