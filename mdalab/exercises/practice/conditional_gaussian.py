"""The practice problem of lab 11: one entry of a Gaussian vector, given the other entries."""

import numpy as np
from numpy.random import Generator

from mdalab.exercises.practice.problem import Problem, format_latex


def draw_conditional_gaussian(rng: Generator) -> Problem:
    P = np.triu(rng.choice([-2, -1, 1], size=(3, 3)), k=1)
    P = P + P.T + np.diag(rng.choice([5, 8, 10], size=3))  # diagonally dominant: positive definite
    j, mu = int(rng.integers(3)), rng.integers(1, 10, size=3)
    others = np.delete(np.arange(3), j)
    deviations = rng.choice([-4, -3, -2, 2, 3, 4], size=2)
    weighted_sum, precision = P[j, others] @ deviations, P[j, j]
    mean = mu[j] - weighted_sum / precision
    observed = " and ".join(
        f"$x_{k + 1} = {mu[k] + deviation}$"
        for k, deviation in zip(others, deviations, strict=True)
    )
    return Problem(
        rf"A Gaussian vector has mean $\mu = {format_latex(mu)}$ and precision matrix "
        f"$P = {format_latex(P)}$. You observe {observed}. Find the conditional mean and variance "
        f"of $x_{j + 1}$.",
        {"mean": mean, "variance": 1 / precision},
        [
            f"The observed entries deviate from their means by ${format_latex(deviations)}$.",
            f"Their weights in row {j + 1} of $P$ are ${format_latex(P[j, others])}$, so the "
            f"weighted sum is ${weighted_sum}$.",
            f"The mean is ${mu[j]} - ({weighted_sum}) / {precision} = {format_latex(mean)}$.",
            f"The variance is $1 / {precision} = {format_latex(1 / precision)}$.",
        ],
        {
            "Check the sign: the weighted sum is subtracted from μ_j.": {
                "mean": mu[j] + weighted_sum / precision
            },
            "Divide the weighted sum by P_jj.": {"mean": mu[j] - weighted_sum},
            "That is the deviation from μ_j. Add μ_j.": {"mean": mean - mu[j]},
            "P_jj is a precision. The variance is its reciprocal.": {"variance": precision},
            "That is the standard deviation. Give its square.": {"variance": precision**-0.5},
        },
    )
