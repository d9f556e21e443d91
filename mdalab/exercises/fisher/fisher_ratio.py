"""Lab 05, exercise `fisher_ratio`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.shared import draw_equal_class_cases


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (X1, X2, rng.uniform(0.5, 2, X1.shape[1]).round(1))
        for X1, X2 in draw_equal_class_cases(rng)
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "X1 @ theta has one projection for each row of class 1. Do the same for class 2.",
        "You need the mean and the variance of each list. NumPy's var() divides by the class size.",
    ],
)
def fisher_ratio(X1: ndarray, X2: ndarray, theta: ndarray) -> Any:
    """X1 is (n1, p), X2 is (n2, p), and theta is (p,), of any length.

    Return J, one number. Each class's variance divides by the size of that class.
    """
    z1, z2 = X1 @ theta, X2 @ theta
    return (z1.mean() - z2.mean()) ** 2 / (z1.var() + z2.var())


@fisher_ratio.alternative
def solve_alternatively(X1: ndarray, X2: ndarray, theta: ndarray) -> Any:
    difference = X1.mean(axis=0) - X2.mean(axis=0)
    Sw = np.cov(X1, rowvar=False, bias=True) + np.cov(X2, rowvar=False, bias=True)
    return theta @ np.outer(difference, difference) @ theta / (theta @ Sw @ theta)


@fisher_ratio.mistake("Your variances divide by n_c − 1. This exercise asks for n_c: ddof=0.")
def ratio_unbiased(X1: ndarray, X2: ndarray, theta: ndarray) -> Any:
    z1, z2 = X1 @ theta, X2 @ theta
    return (z1.mean() - z2.mean()) ** 2 / (z1.var(ddof=1) + z2.var(ddof=1))


@fisher_ratio.mistake("You added standard deviations. The denominator adds variances.")
def ratio_of_deviations(X1: ndarray, X2: ndarray, theta: ndarray) -> Any:
    z1, z2 = X1 @ theta, X2 @ theta
    return (z1.mean() - z2.mean()) ** 2 / (z1.std() + z2.std())


@fisher_ratio.mistake("You squared the variances. s² is the variance itself.")
def variances_squared(X1: ndarray, X2: ndarray, theta: ndarray) -> Any:
    z1, z2 = X1 @ theta, X2 @ theta
    return (z1.mean() - z2.mean()) ** 2 / (z1.var() ** 2 + z2.var() ** 2)


@fisher_ratio.mistake("The difference of the means is not squared.")
def difference_not_squared(X1: ndarray, X2: ndarray, theta: ndarray) -> Any:
    z1, z2 = X1 @ theta, X2 @ theta
    return (z1.mean() - z2.mean()) / (z1.var() + z2.var())


@fisher_ratio.mistake(
    "Only the first variance is in your denominator, and the second is added afterwards. Divide "
    "by their sum: check the brackets."
)
def no_brackets(X1: ndarray, X2: ndarray, theta: ndarray) -> Any:
    z1, z2 = X1 @ theta, X2 @ theta
    return (z1.mean() - z2.mean()) ** 2 / z1.var() + z2.var()


@fisher_ratio.mistake(
    "You dropped the signs of the two means. Subtract them as they are, then square."
)
def signs_dropped(X1: ndarray, X2: ndarray, theta: ndarray) -> Any:
    z1, z2 = X1 @ theta, X2 @ theta
    return (abs(z1.mean()) - abs(z2.mean())) ** 2 / (z1.var() + z2.var())
