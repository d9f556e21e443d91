"""Find the columns that other columns determine almost exactly, such as a total and its terms."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._validation import Array

MAX_RESIDUAL_VARIANCE = 0.02  # of a related column, as a proportion of its variance
MIN_RESIDUAL_VARIANCE = 1e-10
MIN_RESIDUAL_DOF = 8  # complete rows that a regression needs beyond its parameters
MAX_REGRESSION_ROWS = 1000
MIN_EIGENVALUE = 0.02  # a matrix of pairwise correlations need not be positive definite


class LinearRelations(NamedTuple):
    """The relations, and a Gaussian distribution that satisfies them, for a chain's start."""

    is_related: NDArray[np.bool_]  # (p,)
    residual_variances: Array  # (p,): of each related column given the others
    mean: Array  # (p,)
    precision: Array  # (p, p)


def find_linear_relations(Z: Array) -> LinearRelations:
    """Regress each column of the standardised `Z`, (n, p), on others, over the complete rows.

    Few rows are complete in all columns, so each regression takes the columns of largest partial
    correlation, as many as leave it enough complete rows.
    """
    p = Z.shape[1]
    observed_mask = ~np.isnan(Z)
    partial_precision = estimate_pairwise_precision(Z)
    strengths = np.abs(partial_precision) / np.sqrt(np.diag(partial_precision))
    is_related, residual_variances = np.zeros(p, dtype=bool), np.ones(p)
    precision, weighted_mean = np.eye(p), np.zeros(p)
    for j in range(p):
        strengths[j, j] = np.inf
        columns = np.argsort(-strengths[j])
        is_complete = np.logical_and.accumulate(observed_mask[:, columns], axis=1)
        size = np.count_nonzero(is_complete.sum(axis=0) >= np.arange(1, p + 1) + MIN_RESIDUAL_DOF)
        if size < 2:
            continue
        rows = np.flatnonzero(is_complete[:, size - 1])[:MAX_REGRESSION_ROWS]
        subset = Z[np.ix_(rows, columns[:size])]
        subset_mean = subset.mean(axis=0)
        subset -= subset_mean
        slopes = np.linalg.lstsq(subset[:, 1:], subset[:, 0], rcond=1e-4)[0]
        weights = np.r_[1, -slopes]
        variance = np.sum((subset @ weights) ** 2) / (len(rows) - size) + MIN_RESIDUAL_VARIANCE
        if variance < MAX_RESIDUAL_VARIANCE * min(subset[:, 0].var(), 1):
            is_related[j], residual_variances[j] = True, variance
            precision[np.ix_(columns[:size], columns[:size])] += (
                np.outer(weights, weights) / variance
            )
            weighted_mean[columns[:size]] += weights * (weights @ subset_mean) / variance
    mean = np.linalg.solve(precision, weighted_mean)
    return LinearRelations(is_related, residual_variances, mean, precision)


def estimate_pairwise_precision(Z: Array) -> Array:
    """Invert the covariances that each pair of columns has over its own complete rows."""
    weights, observed = 1.0 - np.isnan(Z), np.nan_to_num(Z)
    squares = (observed**2).T @ weights
    eigenvalues, vectors = np.linalg.eigh(
        observed.T @ observed / np.sqrt(squares * squares.T + 1e-12)
    )
    return vectors / eigenvalues.clip(MIN_EIGENVALUE) @ vectors.T
