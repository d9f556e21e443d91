"""Lab 05, exercise `bayes_rule`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, directions, each, ignore_value
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.fisher_direction import fisher_direction
from mdalab.exercises.fisher.pooled_covariance import pooled_covariance
from mdalab.exercises.fisher.shared import draw_unequal_classes


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (X1, X2, prior)
        for (X1, X2), prior in zip(draw_unequal_classes(rng), (0.8, 0.5, 0.1), strict=True)
    ]


@lab.exercise(
    draw_cases,
    same=each(theta=close(), threshold=close()),
    hints=[
        "θ solves Σ θ = μ₁ − μ₂, with Σ from your pooled_covariance. Do not rescale it.",
        "The midpoint is theta @ (mean1 + mean2) / 2, and π₂ is 1 - prior1.",
        "Subtract np.log(prior1 / (1 - prior1)) from the midpoint.",
    ],
)
def bayes_rule(X1: ndarray, X2: ndarray, prior1: float) -> tuple[ndarray, float]:
    """X1 is (n1, p), X2 is (n2, p), and prior1, between 0 and 1, is the prior of class 1.

    Return (theta, threshold): theta is (p,), and x goes to class 1 if theta @ x > threshold.
    """
    mean1, mean2 = X1.mean(axis=0), X2.mean(axis=0)
    theta = np.linalg.solve(pooled_covariance(X1, X2), mean1 - mean2)
    return theta, theta @ (mean1 + mean2) / 2 - np.log(prior1 / (1 - prior1))


@bayes_rule.alternative
def solve_alternatively(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    inverse, m1, m2 = np.linalg.inv(pooled_covariance(X1, X2)), X1.mean(axis=0), X2.mean(axis=0)
    threshold = (m1 @ inverse @ m1 - m2 @ inverse @ m2) / 2 + np.log(1 - prior1) - np.log(prior1)
    return [list(inverse @ (m1 - m2)), threshold]


def _compute_theta_and_midpoint(X1: ndarray, X2: ndarray) -> tuple[ndarray, float]:
    mean1, mean2 = X1.mean(axis=0), X2.mean(axis=0)
    theta = np.linalg.solve(pooled_covariance(X1, X2), mean1 - mean2)
    return theta, theta @ (mean1 + mean2) / 2


@bayes_rule.mistake("Your threshold is the midpoint. Now move it by the logarithm of the priors.")
def priors_ignored(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    return _compute_theta_and_midpoint(X1, X2)


@bayes_rule.mistake(
    "The priors move your threshold the wrong way. A likelier class 1 should lower it: subtract "
    "ln(π₁/π₂)."
)
def priors_reversed(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta, midpoint = _compute_theta_and_midpoint(X1, X2)
    return theta, midpoint + np.log(prior1 / (1 - prior1))


@bayes_rule.mistake("You took the priors from the class sizes. Use prior1 and 1 - prior1.")
def priors_from_sizes(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta, midpoint = _compute_theta_and_midpoint(X1, X2)
    return theta, midpoint - np.log(len(X1) / len(X2))


@bayes_rule.mistake("You used ln π₁ alone. The threshold needs ln(π₁/π₂), with π₂ = 1 − π₁.")
def one_prior(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta, midpoint = _compute_theta_and_midpoint(X1, X2)
    return theta, midpoint - np.log(prior1)


@bayes_rule.mistake("You started from the mean of all the rows. The midpoint is (μ₁ + μ₂) / 2.")
def overall_mean(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta = _compute_theta_and_midpoint(X1, X2)[0]
    return theta, theta @ np.vstack([X1, X2]).mean(axis=0) - np.log(prior1 / (1 - prior1))


@bayes_rule.mistake(
    "You scaled θ to length 1. Keep it as Σ⁻¹(μ₁ − μ₂): the priors need that scale."
)
def theta_rescaled(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta, midpoint = _compute_theta_and_midpoint(X1, X2)
    length = np.linalg.norm(theta)
    return theta / length, midpoint / length - np.log(prior1 / (1 - prior1))


@bayes_rule.mistake(
    "Your θ comes from Σ₁ + Σ₂, as in fisher_direction. This rule needs the pooled covariance.",
    same=each(theta=directions(), threshold=ignore_value),
)
def not_pooled(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta = fisher_direction(X1, X2)
    return theta, theta @ (X1.mean(axis=0) + X2.mean(axis=0)) / 2 - np.log(prior1 / (1 - prior1))


@bayes_rule.mistake(
    "Your threshold uses μ₁ − μ₂. The midpoint is half the sum of the means, not half their "
    "difference."
)
def half_the_difference(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta = _compute_theta_and_midpoint(X1, X2)[0]
    return theta, theta @ (X1.mean(axis=0) - X2.mean(axis=0)) / 2 - np.log(prior1 / (1 - prior1))


@bayes_rule.mistake("Your threshold uses μ₁ + μ₂. The midpoint is half of that.")
def sum_not_halved(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta, midpoint = _compute_theta_and_midpoint(X1, X2)
    return theta, 2 * midpoint - np.log(prior1 / (1 - prior1))


@bayes_rule.mistake(
    "Your θ points from class 1 to class 2. Here its sign matters: use μ₁ − μ₂, in that order.",
    same=each(theta=close(), threshold=ignore_value),
)
def theta_reversed(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta, midpoint = _compute_theta_and_midpoint(X1, X2)
    return -theta, -midpoint - np.log(prior1 / (1 - prior1))


@bayes_rule.mistake(
    "Your logarithm of the priors has base 10. The formula's ln is the natural logarithm, np.log."
)
def base_ten(X1: ndarray, X2: ndarray, prior1: float) -> Any:
    theta, midpoint = _compute_theta_and_midpoint(X1, X2)
    return theta, midpoint - np.log10(prior1 / (1 - prior1))
