"""Data augmentation: a Gibbs sampler for the missing entries of Gaussian data and for (μ, Σ).

The prior is Huang and Wand's (2013), on standardised columns: μ is flat,
Σ ~ inverse Wishart(p + 1, diag ψ) and ψ_j ~ Gamma(½, rate ½). It has no rank to choose.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mdalab.methods._conditional_gaussian import ConditionalGaussian
from mdalab.methods._linear_relations import LinearRelations
from mdalab.methods._monotone import find_monotone_blocks, join_blocks
from mdalab.methods._validation import Array

RIDGE = 1e-11  # added to each variance, so that exactly collinear columns keep Σ invertible


class ChainState(NamedTuple):
    """One iteration of C parallel chains."""

    completed: Array  # (C, n, p)
    mean: Array  # (C, p)
    precision: Array  # (C, p, p): P = Σ⁻¹


def iterate_chains(
    Z: Array, relations: LinearRelations, chain_count: int, rng: np.random.Generator
) -> Iterator[ChainState]:
    """Alternate the missing entries of `Z`, (n, p), given (μ, Σ), and (μ, Σ) given the entries.

    `Z` is standardised, with NaN for missing values. The prior would blur a linear relation
    between many columns, so the columns in `relations` keep ψ_j at their residual variance.
    """
    p = Z.shape[1]
    conditional = ConditionalGaussian(Z)
    blocks = find_monotone_blocks(Z)  # one block, unless some columns are mostly missing
    mean = np.tile(relations.mean, (chain_count, 1))
    precision = np.tile(relations.precision, (chain_count, 1, 1))
    while True:
        completed = conditional.complete(mean, precision, rng)
        yield ChainState(completed, mean, precision)
        psi = rng.gamma((p + 2) / 2, 2 / (np.linalg.diagonal(precision) + 1))
        psi = np.where(relations.is_related, relations.residual_variances, psi)
        draws = [
            draw_parameters(completed[:, rows, : columns.stop], psi[:, : columns.stop], rng)
            for rows, columns in blocks
        ]
        mean, precision = join_blocks(blocks, draws)


def draw_parameters(completed: Array, psi: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Draw Σ ~ inverse Wishart(n + p, scatter + diag ψ) and μ ~ N(x̄, Σ / n).

    `completed` is (C, n, p) and `psi` is (C, p). Returns μ and the upper triangular U of P = U Uᵀ.
    """
    chain_count, n, p = completed.shape
    sample_mean = np.ones(n) @ completed / n
    centred = completed - sample_mean[:, None]
    scatter = centred.mT @ centred + np.eye(p) * (psi + n * RIDGE)[:, None]

    # Bartlett's decomposition: A Aᵀ ~ Wishart(n + p, I). With scatter = L Lᵀ, U = L⁻ᵀ A.
    A = rng.standard_normal((chain_count, p, p)) * np.tri(p, k=-1).T
    A += np.eye(p) * np.sqrt(rng.chisquare(n + 1 + np.arange(p), (chain_count, 1, p)))
    root = np.linalg.solve(np.linalg.cholesky(scatter).mT, A)
    error = np.linalg.solve(root.mT, rng.standard_normal((chain_count, p, 1)))[..., 0]
    return sample_mean + error / np.sqrt(n), root


def compute_conditional(row: Array, mean: Array, precision: Array) -> tuple[Array, Array]:
    """The mean and covariance of the missing entries m of one `row`, given its observed entries o.

    They are μ_m − P_mm⁻¹ P_mo (x_o − μ_o) and P_mm⁻¹. `ConditionalGaussian` is the batched form.
    """
    m = np.isnan(row)
    covariance = np.linalg.inv(precision[np.ix_(m, m)])
    return mean[m] - covariance @ precision[np.ix_(m, ~m)] @ (row - mean)[~m], covariance
