"""Lab 02, by-hand exercise `hand_variance`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, Tolerance, close, each
from mdalab.exercises.pca_svd import lab

SIGMA = np.array([[3.0, 2.0], [2.0, 6.0]])
W = np.array([0.8, 0.6])
# Accepts the variance along an eigenvector rounded to two decimals (6.96), but not along Σw (6.9).
EIGENVALUE_TOLERANCE = Tolerance(absolute=0.05, relative=0, overall=0)


@lab.by_hand(
    variables=("sigma_w", "variance_along_w", "largest_variance"),
    same=each(
        sigma_w=close(ROUNDED),
        variance_along_w=close(ROUNDED),
        largest_variance=close(EIGENVALUE_TOLERANCE),
    ),
    hints=[
        "Each entry of Σw is the dot product of a row of Σ with w.",
        "The variance along w is the dot product of w with the Σw that you have just found.",
        "The largest variance is the larger root of λ² − (trace Σ) λ + det Σ = 0.",
    ],
)
def hand_variance() -> Any:
    return SIGMA @ W, W @ SIGMA @ W, np.linalg.eigvalsh(SIGMA)[-1]


@hand_variance.alternative
def solve_alternatively() -> Any:
    return [[3.6], [5.2]], 6, 7.0


@hand_variance.mistake(
    "Σw is right, but the variance has lost the covariances. Take the dot product of w with Σw."
)
def covariance_left_out() -> Any:
    return SIGMA @ W, W**2 @ np.diag(SIGMA), hand_variance()[2]


@hand_variance.mistake(
    "Σw is right, but you gave its length as the variance. Take its dot product with w."
)
def length_for_variance() -> Any:
    return SIGMA @ W, np.linalg.norm(SIGMA @ W), hand_variance()[2]


@hand_variance.mistake(
    "The first two are right. But a mixture of the variables can vary more than either alone: "
    "the largest variance is an eigenvalue of Σ, not an entry."
)
def largest_entry() -> Any:
    return *hand_variance()[:2], SIGMA.max()


@hand_variance.mistake(
    "The first two are right. The last is the trace, the variance of both components together. "
    "One direction gets at most the larger eigenvalue."
)
def whole_trace() -> Any:
    return *hand_variance()[:2], np.trace(SIGMA)


@hand_variance.mistake("The first two are right. The last is the smaller root: take the larger.")
def smaller_root() -> Any:
    return *hand_variance()[:2], np.linalg.eigvalsh(SIGMA)[0]


@hand_variance.mistake(
    "The first two are right. The last is the variance along Σw, which is larger than along w but "
    "not yet the maximum. The largest variance is an eigenvalue of Σ."
)
def variance_along_gradient() -> Any:
    gradient = SIGMA @ W
    return *hand_variance()[:2], gradient @ SIGMA @ gradient / (gradient @ gradient)
