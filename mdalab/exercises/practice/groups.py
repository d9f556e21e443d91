"""Practice with the group weights of multiple factor analysis."""

import numpy as np
from numpy.random import Generator

from mdalab.exercises.practice.problem import Problem, format_latex


def draw_mfa_weights(rng: Generator) -> Problem:
    r, rho = rng.choice([-9, -8, -7, -6, -5, -4]) / 10, rng.integers(3, 9) / 10
    m = int(rng.integers(3, 9))
    sizes, eigenvalues = np.array([2, m]), np.array([1 - r, 1 + (m - 1) * rho])
    divisors, inertias = np.sqrt(eigenvalues), sizes / eigenvalues
    return Problem(
        f"An MFA has two groups of standardised columns. Group 1 has 2 columns, with correlation "
        f"${r}$. Group 2 has {m} columns, and every pair of them has correlation ${rho}$. Find, "
        "as three pairs: each group's first eigenvalue, the number that MFA divides its columns "
        "by, and its inertia (total variance) after that division.",
        {"eigenvalues": eigenvalues, "divisors": divisors, "inertias": inertias},
        [
            r"If $m$ columns have a common correlation $\rho$, their correlation matrix has the "
            r"eigenvalue $1 + (m - 1)\rho$ along $(1, \dots, 1)$, and $1 - \rho$ in every "
            "direction orthogonal to that.",
            f"Group 1 has the eigenvalues ${format_latex(1 + r)}$ and ${format_latex(1 - r)}$. "
            rf"The largest of group 2 is $1 + {m - 1} \times {rho}$. So the first eigenvalues are "
            f"${format_latex(eigenvalues)}$.",
            f"The divisors are their square roots: ${format_latex(divisors)}$.",
            r"Each column now has variance $1/\lambda_1$, so a group's inertia is its number of "
            rf"columns over $\lambda_1$: ${format_latex(inertias)}$.",
        ],
        {
            "Group 1's correlation r is negative, so its larger eigenvalue is 1 − r.": {
                "eigenvalues": [1 + r, eigenvalues[1]]
            },
            "A column of group 2 is correlated with the m − 1 others: λ₁ = 1 + (m − 1)ρ.": {
                "eigenvalues": [1 - r, 1 + m * rho]
            },
            "Those are the total variances. Only perfectly correlated columns have it all on "
            "their first axis.": {"eigenvalues": sizes},
            "The columns are divided by √λ₁, not by λ₁.": {"divisors": eigenvalues},
            "Those are the factors 1/√λ₁. Give the divisors, √λ₁.": {"divisors": 1 / divisors},
            "Dividing a column by √λ₁ divides its variance by λ₁, not by √λ₁.": {
                "inertias": sizes / divisors
            },
            "MFA makes each first eigenvalue 1. The inertia also counts the other eigenvalues.": {
                "inertias": [1, 1]
            },
        },
    )
