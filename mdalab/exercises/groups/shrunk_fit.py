"""Lab 10, exercise `shrunk_fit`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation, table
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.principal_axes import principal_axes
from mdalab.exercises.groups.shared import (
    centre_columns,
)


def draw_cases(rng: Generator) -> list[Case]:
    """With S = p − 1 the cap λ_(S+1) applies. The last three cases have p > n."""
    shapes = [(6, 3, 1), (6, 4, 3), (30, 6, 1), (6, 9, 1), (8, 10, 2)]
    return [(centre_columns(table(rng, n, p)), S) for n, p, S in shapes] + [
        (_draw_wide_matrix(rng), 1)
    ]


def _draw_wide_matrix(rng: Generator) -> ndarray:
    """Draw a 12 × 14 matrix whose second eigenvalue is far above the noise estimate for S = 1."""
    return centre_columns(table(rng, 12, 2) @ rotation(rng, 14)[:2] + rng.normal(0, 0.3, (12, 14)))


@lab.exercise(
    draw_cases,
    hints=[
        "principal_axes(A, p) gives all the eigenvalues and axes.",
        "Indices count from 0, so r is eigenvalues[S:].sum(), and λ_(S+1) is eigenvalues[S].",
        "The scores A @ axes[:S].T are (n, S). Multiply them by the S factors, then @ axes[:S].",
    ],
)
def shrunk_fit(A: ndarray, S: int) -> ndarray:
    """A is (n, p), already centred and weighted. S is at least 1, and below both p and n - 1.

    Return A_hat, (n, p): A reconstructed from its first S components, each shrunk.
    """
    n, p = A.shape
    eigenvalues, axes = principal_axes(A, p)
    estimate = n * p * eigenvalues[S:].sum() / (min(p, n - 1) * (n - 1 - S) * (p - S))
    sigma2 = min(eigenvalues[S], estimate)
    return (A @ axes[:S].T * (1 - sigma2 / eigenvalues[:S])) @ axes[:S]


@shrunk_fit.alternative
def solve_alternatively(A: ndarray, S: int) -> Any:
    U, d, Vt = np.linalg.svd(A)
    n, p = A.shape
    noise = min(d[S] ** 2, n * p * (d[S:] @ d[S:]) / min(p, n - 1) / (n - 1 - S) / (p - S))
    return sum((d[s] - noise / d[s]) * np.outer(U[:, s], Vt[s]) for s in range(S))


def _shrink_components(A: ndarray, S: int, divisor: float, *, capped: bool) -> ndarray:
    """Return the fit for σ² = r / `divisor`, which is at most λ_(S+1) if `capped`."""
    eigenvalues, axes = principal_axes(A, A.shape[1])
    sigma2 = min(eigenvalues[S:].sum() / divisor, eigenvalues[S] if capped else np.inf)
    return (A @ axes[:S].T * (1 - sigma2 / eigenvalues[:S])) @ axes[:S]


@shrunk_fit.mistake("That is the plain reconstruction. Multiply component s by (λ_s − σ²) / λ_s.")
def not_shrunk(A: ndarray, S: int) -> Any:
    return _shrink_components(A, S, np.inf, capped=False)


@shrunk_fit.mistake(
    "Your σ² is the mean of the discarded eigenvalues, as in lab 09. Use the formula of this lab."
)
def mean_of_discarded(A: ndarray, S: int) -> Any:
    return _shrink_components(A, S, A.shape[1] - S, capped=False)


@shrunk_fit.mistake(
    "Your σ² can exceed λ_(S+1), which is eigenvalues[S]. Take the smaller of the two."
)
def cap_omitted(A: ndarray, S: int) -> Any:
    n, p = A.shape
    return _shrink_components(A, S, min(p, n - 1) * (n - 1 - S) * (p - S) / (n * p), capped=False)


@shrunk_fit.mistake(
    "You multiplied by σ² / λ_s, the proportion that is noise. Keep the rest: 1 − σ² / λ_s."
)
def noise_kept(A: ndarray, S: int) -> Any:
    return _shrink_components(A, S, np.inf, capped=False) - shrunk_fit(A, S)


@shrunk_fit.mistake("Your r is the mean of the discarded eigenvalues. It is their sum.")
def discarded_averaged(A: ndarray, S: int) -> Any:
    n, p = A.shape
    return _shrink_components(
        A, S, min(p, n - 1) * (n - 1 - S) * (p - S) ** 2 / (n * p), capped=True
    )


@shrunk_fit.mistake(
    "Your denominator has p for min(p, n − 1). They differ when A has more columns than rows."
)
def rank_taken_as_p(A: ndarray, S: int) -> Any:
    n, p = A.shape
    return _shrink_components(A, S, p * (n - 1 - S) * (p - S) / (n * p), capped=True)


@shrunk_fit.mistake(
    "Your denominator has min(p, n). Centring uses one degree of freedom: min(p, n − 1)."
)
def rank_ignores_centring(A: ndarray, S: int) -> Any:
    n, p = A.shape
    return _shrink_components(A, S, min(p, n) * (n - 1 - S) * (p - S) / (n * p), capped=True)


@shrunk_fit.mistake("Your denominator has n − S. Centring uses one degree of freedom: n − 1 − S.")
def residual_ignores_centring(A: ndarray, S: int) -> Any:
    n, p = A.shape
    return _shrink_components(A, S, min(p, n - 1) * (n - S) * (p - S) / (n * p), capped=True)


@shrunk_fit.mistake("Your r omits λ_(S+1). Indices count from 0, so r is eigenvalues[S:].sum().")
def first_discarded_omitted(A: ndarray, S: int) -> Any:
    n, p = A.shape
    eigenvalues, _ = principal_axes(A, p)
    proportion = eigenvalues[S + 1 :].sum() / eigenvalues[S:].sum()
    divisor = min(p, n - 1) * (n - 1 - S) * (p - S) / (n * p)
    return _shrink_components(A, S, divisor / proportion if proportion else np.inf, capped=True)


@shrunk_fit.mistake(
    "Your r is λ_(S+1) alone. Add all the discarded eigenvalues: principal_axes(A, p) gives them."
)
def only_next_eigenvalue(A: ndarray, S: int) -> Any:
    n, p = A.shape
    eigenvalues, _ = principal_axes(A, p)
    divisor = min(p, n - 1) * (n - 1 - S) * (p - S) / (n * p)
    return _shrink_components(A, S, divisor * eigenvalues[S:].sum() / eigenvalues[S], capped=True)
