"""Lab 11, exercise `condition_column`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each
from mdalab.exercises.cases import table
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.shared import draw_positive_definite


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (table(rng, n, p), j, table(rng, 2, p)[0], draw_positive_definite(rng, p))
        for n, p, j in [(2, 3, 0), (4, 4, 3), (6, 5, 2)]
    ]


@lab.exercise(
    draw_cases,
    same=each(means=close(), variance=close()),
    hints=[
        "(X - mu) @ weights gives the weighted sum of every row at once.",
        "To leave out k = j, set weight j to 0. Do that in a new array, such as P[j] / P[j, j]:"
        " P[j] alone is a view of P.",
    ],
)
def condition_column(X: ndarray, j: int, mu: ndarray, P: ndarray) -> tuple[ndarray, float]:
    """X is (n, p), with no NaN, and j is a column index. mu is (p,), and P is the (p, p) precision.

    Return (means, variance). means is (n,): for each row, the conditional mean of entry j given
    the row's other entries. variance is one number, the conditional variance.
    """
    weights = P[j] / P[j, j]
    weights[j] = 0
    return mu[j] - (X - mu) @ weights, 1 / P[j, j]


@condition_column.alternative
def solve_alternatively(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    others = [k for k in range(len(mu)) if k != j]
    Sigma = np.linalg.inv(P)
    slopes = np.linalg.solve(Sigma[np.ix_(others, others)], Sigma[others, j])
    return [mu[j] + slopes @ (x - mu)[others] for x in X], Sigma[j, j] - slopes @ Sigma[others, j]


@condition_column.mistake(
    "Your sum includes k = j, so the mean depends on the entry that it should predict. "
    "Leave that term out."
)
def include_column_j(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    return mu[j] - (X - mu) @ P[j] / P[j, j], 1 / P[j, j]


@condition_column.mistake("You added the weighted sum to μ_j. Subtract it.")
def add_weighted_sum(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    means, variance = condition_column(X, j, mu, P)
    return 2 * mu[j] - means, variance


@condition_column.mistake("You weighted the entries x_k. Weight their deviations, x_k − μ_k.")
def omit_centring(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    return condition_column(X + mu, j, mu, P)


@condition_column.mistake("Your means are deviations from μ_j. Add μ_j.")
def omit_mean(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    means, variance = condition_column(X, j, mu, P)
    return means - mu[j], variance


@condition_column.mistake("Your weighted sum is P_jj times too large. Divide it by P_jj.")
def omit_division(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    means, variance = condition_column(X, j, mu, P)
    return mu[j] + (means - mu[j]) * P[j, j], variance


@condition_column.mistake("P_jj is a precision. The conditional variance is its reciprocal.")
def return_precision(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    return condition_column(X, j, mu, P)[0], P[j, j]


@condition_column.mistake(
    "Your variance is Σ_jj, which ignores the other entries. The conditional variance is 1/P_jj."
)
def return_marginal_variance(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    return condition_column(X, j, mu, P)[0], np.linalg.inv(P)[j, j]


@condition_column.mistake(
    "Your second result is the standard deviation. Return the variance, 1/P_jj."
)
def return_standard_deviation(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    return condition_column(X, j, mu, P)[0], P[j, j] ** -0.5


@condition_column.mistake("You subtracted μ_j from every column. Column k needs μ_k: use X - mu.")
def subtract_one_mean(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    return condition_column(X + mu - mu[j], j, mu, P)


@condition_column.mistake("You subtracted the column means of X. Subtract the argument mu.")
def centre_on_sample_means(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    return condition_column(X - X.mean(axis=0) + mu, j, mu, P)


@condition_column.mistake("You inverted P. It is already the precision matrix: use it as it is.")
def invert_precision(X: ndarray, j: int, mu: ndarray, P: ndarray) -> Any:
    return condition_column(X, j, mu, np.linalg.inv(P))
