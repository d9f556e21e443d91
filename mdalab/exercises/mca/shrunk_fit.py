"""Lab 09, exercise `shrunk_fit`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.mca import lab
from mdalab.exercises.mca.shared import compute_covariance, draw_complete_surveys
from mdalab.exercises.mca.weighted_table import weighted_table
from mdalab.exercises.steps import compute_eigenpairs


def draw_cases(rng: Generator) -> list[Case]:
    """The first has full rank. The others, like a weighted matrix, have zero eigenvalues."""
    full = table(rng, 5, 3)
    cases: list[Case] = [(full - full.mean(axis=0), 1, 3)]
    for (Z, J), S in zip(draw_complete_surveys(rng), (1, 2, 3), strict=True):
        cases.append((weighted_table(Z, J), S, Z.shape[1] - J))
    return cases


@lab.exercise(
    draw_cases,
    hints=[
        "Find the eigenvalues and axes of A.T @ A / n, largest first, as in mca_axes.",
        "σ² is eigenvalues[S:rank].mean(), and the S factors are 1 - σ² / eigenvalues[:S].",
        "The scores A @ axes[:S].T are (n, S). Multiply them by the factors, then @ axes[:S].",
    ],
)
def shrunk_fit(A: ndarray, S: int, rank: int) -> ndarray:
    """A is (n, K), already centred and weighted. S is at least 1, and less than rank.

    Return A_hat, (n, K): A reconstructed from the first S axes of A.T @ A / n, each shrunk.
    """
    eigenvalues, columns = np.linalg.eigh(A.T @ A / len(A))
    eigenvalues, axes = eigenvalues[::-1], columns.T[::-1][:S]
    sigma2 = eigenvalues[S:rank].mean()
    return (A @ axes.T * (1 - sigma2 / eigenvalues[:S])) @ axes


@shrunk_fit.alternative
def solve_alternatively(A: ndarray, S: int, rank: int) -> Any:
    U, d, Vt = np.linalg.svd(A)
    noise = (d[S:] ** 2).sum() / (rank - S)
    return sum((d[s] - noise / d[s]) * np.outer(U[:, s], Vt[s]) for s in range(S))


def _reconstruct_scaled(A: ndarray, axes: ndarray, factors: Any) -> ndarray:
    return (A @ axes.T * factors) @ axes


@shrunk_fit.mistake("That is the plain fit. Multiply component s by (λ_s − σ²) / λ_s.")
def not_shrunk(A: ndarray, S: int, rank: int) -> ndarray:
    return _reconstruct_scaled(A, compute_eigenpairs(compute_covariance(A), S)[1], 1)


@shrunk_fit.mistake(
    "Your σ² averages in the trivial eigenvalues, which are zero, so it is too small. Stop at "
    "`rank`: eigenvalues[S:rank]."
)
def zeros_averaged(A: ndarray, S: int, rank: int) -> ndarray:
    return shrunk_fit(A, S, A.shape[1])


@shrunk_fit.mistake("Your σ² is the sum of the discarded eigenvalues. It should be their mean.")
def noise_summed(A: ndarray, S: int, rank: int) -> ndarray:
    eigenvalues, axes = compute_eigenpairs(compute_covariance(A), rank)
    return _reconstruct_scaled(A, axes[:S], 1 - eigenvalues[S:].sum() / eigenvalues[:S])


@shrunk_fit.mistake(
    "You shrank with the singular values d. The factors use the eigenvalues, λ = d² / n."
)
def shrunk_by_singular_values(A: ndarray, S: int, rank: int) -> ndarray:
    _, d, axes = np.linalg.svd(A, full_matrices=False)
    return _reconstruct_scaled(A, axes[:S], 1 - d[S:rank].mean() / d[:S])


@shrunk_fit.mistake("You multiplied component s by λ_s − σ². Divide that by λ_s as well.")
def factor_undivided(A: ndarray, S: int, rank: int) -> ndarray:
    eigenvalues, axes = compute_eigenpairs(compute_covariance(A), rank)
    return _reconstruct_scaled(A, axes[:S], eigenvalues[:S] - eigenvalues[S:].mean())


@shrunk_fit.mistake(
    "Your σ² skips the first discarded eigenvalue. Python counts from 0, so λ_(S+1) is "
    "eigenvalues[S]."
)
def one_eigenvalue_skipped(A: ndarray, S: int, rank: int) -> ndarray:
    eigenvalues, axes = compute_eigenpairs(compute_covariance(A), rank)
    return _reconstruct_scaled(A, axes[:S], 1 - eigenvalues[S + 1 :].mean() / eigenvalues[:S])


@shrunk_fit.mistake(
    "Your fit uses the axes of the smallest eigenvalues, with the factors of the largest. Put the "
    "eigenvectors in the same order as the eigenvalues: for eigh's columns, that is [:, ::-1]."
)
def axes_not_reversed(A: ndarray, S: int, rank: int) -> ndarray:
    eigenvalues, axes = compute_eigenpairs(compute_covariance(A), A.shape[1])
    return _reconstruct_scaled(A, axes[::-1][:S], 1 - eigenvalues[S:rank].mean() / eigenvalues[:S])
