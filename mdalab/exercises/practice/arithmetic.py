"""Practice that takes a few lines of arithmetic: energy, Fisher's direction and Rubin's rules."""

import numpy as np
from numpy.random import Generator

from mdalab.checks.compare import ROUNDED, Tolerance, close, directions, labels
from mdalab.exercises.practice.problem import Problem, format_latex

# These answers need no intermediate rounding, and a wrong proportion may be only 0.02 off.
TWO_DECIMALS = close(Tolerance(absolute=0.006, relative=0, overall=0))


def draw_energy(rng: Generator) -> Problem:
    total, S = rng.choice([20, 25, 50]), rng.integers(2, 4)
    cuts = np.sort(rng.choice(np.arange(1, total), size=4, replace=False))
    eigenvalues = np.sort(np.diff([0, *cuts, total]))[::-1]
    kept = np.cumsum(eigenvalues)
    target = rng.choice([75, 85, 93])
    needed = int(np.argmax(100 * kept >= target * total)) + 1
    return Problem(
        f"A covariance matrix has the eigenvalues ${format_latex(eigenvalues)}$. With $S = "
        f"{S}$, what "
        "proportion of the energy (between 0 and 1) is kept, and what is the mean squared "
        "error? How many "
        f"components are needed to keep at least {target}% of the energy?",
        {"share": kept[S - 1] / total, "error": total - kept[S - 1], "needed": needed},
        [
            f"The running totals are ${format_latex(kept)}$. Over {total}, they are "
            f"${format_latex(kept / total)}$.",
            f"With $S = {S}$ the proportion kept is ${format_latex(kept[S - 1] / total)}$.",
            f"The error is what was dropped: ${total} - {kept[S - 1]} = {total - kept[S - 1]}$.",
            f"The first proportion to reach {target / 100} is number {needed}.",
        ],
        {
            "That proportion is one component's. Add up the first S.": {
                "share": eigenvalues[S - 1] / total
            },
            "That is the proportion that is lost. Give the proportion that is kept.": {
                "share": 1 - kept[S - 1] / total
            },
            "Give the proportion between 0 and 1, not in per cent.": {
                "share": 100 * kept[S - 1] / total
            },
            "The error is the sum of the dropped eigenvalues, not their proportion.": {
                "error": 1 - kept[S - 1] / total
            },
            "The error is the sum of all the dropped eigenvalues, not only the first of them.": {
                "error": eigenvalues[S]
            },
            "The error is the sum of the dropped eigenvalues, not their mean.": {
                "error": eigenvalues[S:].mean()
            },
            "Fewer components than that are enough.": {"needed": needed + 1},
            "That many components fall just short: you need one more.": {"needed": needed - 1},
        },
        {"share": TWO_DECIMALS, "error": TWO_DECIMALS, "needed": labels()},
    )


def draw_fisher(rng: Generator) -> Problem:
    means = rng.integers(0, 7, size=(2, 2))
    (a, d), b = rng.integers(3, 8, size=2), rng.choice([-2, -1, 1, 2])
    S_w, adjugate = np.array([[a, b], [b, d]]), np.array([[d, -b], [-b, a]])
    difference = means[0] - means[1]
    return Problem(
        rf"Two classes have the means $\mu_1 = {format_latex(means[0])}$ and $\mu_2 = "
        rf"{format_latex(means[1])}$, and "
        f"their within-class scatter is $S_w = {format_latex(S_w)}$. Find Fisher's direction, "
        f"at any length.",
        {"direction": adjugate @ difference},
        [
            rf"The means differ by $\mu_1 - \mu_2 = {format_latex(difference)}$.",
            "To invert a 2 × 2 matrix, swap its diagonal, negate the rest and divide by the "
            rf"determinant: $S_w^{{-1}} = \frac{{1}}{{{a * d - b * b}}} {format_latex(adjugate)}$.",
            rf"The length is free, so drop the fraction: $\theta \propto S_w^{{-1}}(\mu_1 - \mu_2) "
            rf"\propto {format_latex(adjugate @ difference)}$.",
        ],
        {
            "That is the difference of the means. Multiply it by the inverse of S_w.": {
                "direction": difference
            },
            "You multiplied by S_w. It takes the inverse.": {"direction": S_w @ difference},
            "In the inverse, the entries off the diagonal change sign.": {
                "direction": np.array([[d, b], [b, a]]) @ difference
            },
            "In the inverse, the two entries on the diagonal change places.": {
                "direction": np.array([[a, -b], [-b, d]]) @ difference
            },
        },
        {"direction": directions(ROUNDED)},
    )


def draw_rubin(rng: Generator) -> Problem:
    B = 5
    deviations = rng.integers(-2, 3, size=B)
    deviations[-1] -= deviations.sum()
    estimates, variances = rng.integers(8, 30) + deviations, rng.integers(1, 7, size=B)
    within, between = variances.mean(), estimates.var(ddof=1)
    total = within + (1 + 1 / B) * between
    return Problem(
        f"$B = {B}$ imputed matrices give the estimates ${format_latex(estimates)}$, with the "
        f"variances "
        f"${format_latex(variances)}$. Pool them by Rubin's rules: find the estimate and its "
        f"total variance.",
        {"estimate": estimates.mean(), "variance": total},
        [
            f"The pooled estimate is the mean of the five: ${format_latex(estimates.mean())}$.",
            f"The within-imputation variance is the mean of the variances: "
            f"${format_latex(within)}$.",
            f"The estimates deviate from their mean by ${format_latex(deviations)}$, so the "
            f"between-imputation "
            f"variance is ${deviations @ deviations} / (B - 1) = {format_latex(between)}$.",
            rf"Total: ${format_latex(within)} + (1 + 1/{B}) \times {format_latex(between)} = "
            rf"{format_latex(total)}$.",
        ],
        {
            "That is the within-imputation variance alone. Add the spread between the estimates.": {
                "variance": within
            },
            "The between-imputation variance is multiplied by 1 + 1/B.": {
                "variance": within + between
            },
            "The between-imputation variance has divisor B − 1, not B.": {
                "variance": within + (1 + 1 / B) * estimates.var()
            },
            "That is the between-imputation variance alone. Multiply it by 1 + 1/B, and add the "
            "mean of the variances.": {"variance": between},
            "That is the standard error. Give its square, the variance.": {"variance": total**0.5},
            "The factor is 1 + 1/B, not 1/B.": {"variance": within + between / B},
        },
        {"estimate": TWO_DECIMALS, "variance": TWO_DECIMALS},
    )
