"""Lab 09, exercise `mixed_divisors`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import draw_mixed_matrix


def draw_cases(rng: Generator) -> list[Case]:
    """The last case is as imputation may leave it, with fractions and a membership below 0."""
    cases = [
        (draw_mixed_matrix(rng, n, q, sizes), q) for n, q, sizes in [(5, 1, (3,)), (12, 3, (3, 2))]
    ]
    return [
        *cases,
        (np.vstack([draw_mixed_matrix(rng, 8, 2, (2, 3)), [4, 6, 0.4, 0.6, -0.2, 0.7, 0.5]]), 2),
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "M[:, :q] holds the numeric columns, and M[:, q:] the indicators.",
        "Take the standard deviations of the first part and the square roots of the means of the "
        "second, then join them with np.concatenate.",
    ],
)
def mixed_divisors(M: ndarray, q: int) -> ndarray:
    """M is (n, q + K), with no missing values: q numeric columns, then K indicators, which may hold
    fractions.

    Return (q + K,): what each centred column is divided by. Standard deviations have divisor n.
    """
    return np.concatenate([M[:, :q].std(axis=0), np.sqrt(M[:, q:].mean(axis=0))])


@mixed_divisors.alternative
def solve_alternatively(M: ndarray, q: int) -> Any:
    return [(column.var() if j < q else column.mean()) ** 0.5 for j, column in enumerate(M.T)]


@mixed_divisors.mistake("Your standard deviations divide by n − 1; this lab divides by n.")
def deviations_over_n_less_one(M: ndarray, q: int) -> ndarray:
    return np.concatenate([M[:, :q].std(axis=0, ddof=1), np.sqrt(M[:, q:].mean(axis=0))])


@mixed_divisors.mistake("You standardised the indicators too. Their divisor is √p.")
def all_standardised(M: ndarray, q: int) -> ndarray:
    return M.std(axis=0)


@mixed_divisors.mistake("Your indicators are divided by p. Take its square root.")
def proportions_not_rooted(M: ndarray, q: int) -> ndarray:
    return np.concatenate([M[:, :q].std(axis=0), M[:, q:].mean(axis=0)])


@mixed_divisors.mistake("Your numeric columns are divided by their variances. Use np.std.")
def variances(M: ndarray, q: int) -> ndarray:
    return np.concatenate([M[:, :q].var(axis=0), np.sqrt(M[:, q:].mean(axis=0))])


@mixed_divisors.mistake(
    "You counted the ones, but imputed indicators hold fractions. A proportion is the column's "
    "mean."
)
def ones_counted(M: ndarray, q: int) -> Any:
    return np.concatenate([M[:, :q].std(axis=0), np.sqrt((M[:, q:] == 1).mean(axis=0))])


@mixed_divisors.mistake(
    "You counted every entry above 0 as a whole person, but imputed indicators hold fractions. A "
    "proportion is the column's mean."
)
def non_zeros_counted(M: ndarray, q: int) -> Any:
    return np.concatenate([M[:, :q].std(axis=0), np.sqrt((M[:, q:] > 0).mean(axis=0))])


@mixed_divisors.mistake(
    "You identified the indicators by their zeros and ones, but imputed ones hold fractions. They are "
    "the columns from q on."
)
def column_type_inferred(M: ndarray, q: int) -> Any:
    return np.array([np.sqrt(c.mean()) if set(c) <= {0, 1} else c.std() for c in M.T])
