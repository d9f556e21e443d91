"""Lab 02, exercise `factor_loadings`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import table
from mdalab.exercises.pca_svd import lab
from mdalab.exercises.pca_svd.principal_axes import principal_axes
from mdalab.exercises.pca_svd.shared import SHAPES


def draw_cases(rng: Generator) -> list[Case]:
    """Unscaled matrices, so that the standard deviations matter."""
    cases = []
    for _, p, S in SHAPES:
        X = table(rng, 8, p)
        eigenvalues, K = principal_axes(X)
        cases.append((eigenvalues[:S], K[:S], X.std(axis=0, ddof=1)))
    return cases


@lab.exercise(
    draw_cases,
    hints=[
        "K.T is (p, S), the shape of the answer. Multiply its column s by √λ_s.",
        "Then divide row j by sds[j]. To act on rows, sds must be a column: sds[:, None].",
    ],
)
def factor_loadings(eigenvalues: ndarray, K: ndarray, sds: ndarray) -> ndarray:
    """eigenvalues is (S,). K is (S, p), one axis a row. sds is (p,), the σ of each variable.

    Return (p, S): entry [j, s] is the correlation of variable j with component s.
    """
    return K.T * np.sqrt(eigenvalues) / sds[:, None]


@factor_loadings.alternative
def solve_alternatively(eigenvalues: ndarray, K: ndarray, sds: ndarray) -> Any:
    return [
        [value**0.5 * k[j] / sd for value, k in zip(eigenvalues, K, strict=True)]
        for j, sd in enumerate(sds)
    ]


@factor_loadings.mistake("You multiplied by λ. A score's standard deviation is its root, √λ.")
def no_root(eigenvalues: ndarray, K: ndarray, sds: ndarray) -> ndarray:
    return (K / sds).T * eigenvalues


@factor_loadings.mistake(
    "You did not divide by `sds`. They are all 1 only when the data matrix was standardised."
)
def deviations_left_out(eigenvalues: ndarray, K: ndarray, sds: ndarray) -> ndarray:
    return K.T * np.sqrt(eigenvalues)


@factor_loadings.mistake("Your variables are columns. Transpose the result: one variable a row.")
def loadings_transposed(eigenvalues: ndarray, K: ndarray, sds: ndarray) -> ndarray:
    return K / sds * np.sqrt(eigenvalues)[:, None]


@factor_loadings.mistake(
    "Your standard deviations are lined up with the components, not with the variables. With one "
    "variable a row, divide by sds[:, None]."
)
def deviations_across(eigenvalues: ndarray, K: ndarray, sds: ndarray) -> ndarray:
    return K.T * np.sqrt(eigenvalues) / sds


@factor_loadings.mistake(
    "You divided by the square roots of `sds`. They are standard deviations already: divide by "
    "them as they are."
)
def root_of_deviations(eigenvalues: ndarray, K: ndarray, sds: ndarray) -> ndarray:
    return (K / np.sqrt(sds)).T * np.sqrt(eigenvalues)
