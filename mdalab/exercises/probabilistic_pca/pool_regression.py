"""Lab 11, exercise `pool_regression`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, each, ignore_value
from mdalab.exercises.cases import table
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.fit_regression import fit_regression
from mdalab.exercises.probabilistic_pca.shared import draw_normal


def draw_cases(rng: Generator) -> list[Case]:
    return [
        ((table(rng, n, k) + 2 * draw_normal(rng, B, n, k)).round(1),)
        for B, n, k in [(3, 5, 2), (3, 7, 3), (5, 10, 4)]
    ]


@lab.exercise(
    draw_cases,
    same=each(estimates=close(), totals=close()),
    hints=[
        "Call fit_regression on each matrix, and collect the results in two (B, k) arrays.",
        "Take means and variances along axis=0. np.var needs ddof=1.",
    ],
)
def pool_regression(imputations: ndarray) -> tuple[ndarray, ndarray]:
    """imputations is (B, n, k): B completed matrices, each with the response in column 0.

    Return (estimates, totals), both (k,), with the intercept first: the pooled coefficients and
    their total variances. The between variance has divisor B - 1.
    """
    fits = [fit_regression(X) for X in imputations]
    coefficients = np.array([fit[0] for fit in fits])
    within = np.mean([fit[1] for fit in fits], axis=0)
    between = coefficients.var(axis=0, ddof=1)
    return coefficients.mean(axis=0), within + (1 + 1 / len(fits)) * between


@pool_regression.alternative
def solve_alternatively(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    B = len(imputations)
    return sum(coefficients) / B, (sum(variances) + (B + 1) * np.diag(np.cov(coefficients.T))) / B


@pool_regression.mistake(
    "You averaged the matrices and fitted once, which is single imputation again. Fit each "
    "matrix, then pool.",
    same=each(estimates=close(), totals=ignore_value),
)
def average_matrices(imputations: ndarray) -> Any:
    return fit_regression(imputations.mean(axis=0))


@pool_regression.mistake("Your totals are the within variances alone. Add (1 + 1/B) × between.")
def omit_between_variance(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    return coefficients.mean(axis=0), variances.mean(axis=0)


@pool_regression.mistake("Your totals are within + between. Multiply `between` by 1 + 1/B first.")
def omit_factor(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    return coefficients.mean(axis=0), variances.mean(axis=0) + coefficients.var(axis=0, ddof=1)


@pool_regression.mistake(
    "Your between variance divides by B, not B − 1. np.var does that unless you give it ddof=1."
)
def divide_between_by_b(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    between = (1 + 1 / len(imputations)) * coefficients.var(axis=0)
    return coefficients.mean(axis=0), variances.mean(axis=0) + between


@pool_regression.mistake("Your totals have no within variance. Add the mean of the B variances.")
def omit_within_variance(imputations: ndarray) -> Any:
    coefficients = np.array([fit_regression(X)[0] for X in imputations])
    between = coefficients.var(axis=0, ddof=1)
    return coefficients.mean(axis=0), (1 + 1 / len(imputations)) * between


@pool_regression.mistake("Your `within` is the sum of the B variances. Take their mean.")
def sum_within_variances(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    between = coefficients.var(axis=0, ddof=1)
    return coefficients.mean(axis=0), variances.sum(axis=0) + (1 + 1 / len(imputations)) * between


@pool_regression.mistake(
    "Your within variance averages the squares of the variances. fit_regression already returns "
    "variances: average them as they are."
)
def square_variances(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    between = coefficients.var(axis=0, ddof=1)
    return coefficients.mean(axis=0), (variances**2).mean(axis=0) + (
        1 + 1 / len(imputations)
    ) * between


@pool_regression.mistake(
    "Your `within` is one mean over all the coefficients. Take it along axis=0."
)
def average_within_over_coefficients(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    between = coefficients.var(axis=0, ddof=1)
    return coefficients.mean(axis=0), variances.mean() + (1 + 1 / len(imputations)) * between


@pool_regression.mistake(
    "Your `between` is one variance over all the coefficients. Take it along axis=0."
)
def compute_between_over_coefficients(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    between = coefficients.var(ddof=1)
    return coefficients.mean(axis=0), variances.mean(axis=0) + (1 + 1 / len(imputations)) * between


@pool_regression.mistake("Your `between` is a standard deviation. Use the variance.")
def use_between_standard_deviation(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    between = coefficients.std(axis=0, ddof=1)
    return coefficients.mean(axis=0), variances.mean(axis=0) + (1 + 1 / len(imputations)) * between


@pool_regression.mistake(
    "Your `between` is the variance of the B variances. Take that of the B coefficients."
)
def use_variance_of_variances(imputations: ndarray) -> Any:
    coefficients, variances = np.stack([fit_regression(X) for X in imputations], axis=1)
    between = variances.var(axis=0, ddof=1)
    return coefficients.mean(axis=0), variances.mean(axis=0) + (1 + 1 / len(imputations)) * between


@pool_regression.mistake(
    "Those are standard errors. Return the total variances, with no square root."
)
def return_standard_errors(imputations: ndarray) -> Any:
    estimates, totals = pool_regression(imputations)
    return estimates, np.sqrt(totals)
