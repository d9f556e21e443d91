"""Lab 02, exercise `to_scores`."""

from typing import Any

from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation, table
from mdalab.exercises.pca_svd import lab
from mdalab.exercises.pca_svd.shared import SHAPES
from mdalab.exercises.pca_svd.standardise import standardise


def draw_cases(rng: Generator) -> list[Case]:
    return [
        (
            table(rng, n, p),
            table(rng, 2, p)[0],
            rng.uniform(1.5, 6, p).round(1),
            rotation(rng, p)[:S],
        )
        for n, p, S in SHAPES
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "First make Z from X, with the means and standard deviations that you are given.",
        "T = ZP, and P is K.T. The shapes are (n, p) times (p, S).",
    ],
)
def to_scores(X: ndarray, means: ndarray, sds: ndarray, K: ndarray) -> ndarray:
    """X is (n, p), in raw units. means and sds are (p,), from the data matrix that gave the axes.

    K is (S, p), one axis a row. Return the scores T, (n, S).
    """
    return (X - means) / sds @ K.T


@to_scores.alternative
def solve_alternatively(X: ndarray, means: ndarray, sds: ndarray, K: ndarray) -> Any:
    return [[k.dot((x - means) / sds) for k in K] for x in X]


@to_scores.mistake(
    "You standardised X on itself. These rows may be new: use the `means` and `sds` given, which "
    "belong to the data matrix that the axes came from."
)
def standardised_on_itself(X: ndarray, means: ndarray, sds: ndarray, K: ndarray) -> ndarray:
    return standardise(X) @ K.T


@to_scores.mistake("The rows are centred but not scaled. Divide by `sds` before you project.")
def not_scaled(X: ndarray, means: ndarray, sds: ndarray, K: ndarray) -> ndarray:
    return (X - means) @ K.T


@to_scores.mistake("The rows are scaled but not centred. Subtract `means` first.")
def not_centred(X: ndarray, means: ndarray, sds: ndarray, K: ndarray) -> ndarray:
    return X / sds @ K.T


@to_scores.mistake(
    "You projected X − (means / sds): only the means are divided. Subtract first, then divide the "
    "difference."
)
def means_divided(X: ndarray, means: ndarray, sds: ndarray, K: ndarray) -> ndarray:
    return (X - means / sds) @ K.T


@to_scores.mistake("You projected the raw rows. Subtract `means` and divide by `sds` first.")
def raw_rows(X: ndarray, means: ndarray, sds: ndarray, K: ndarray) -> ndarray:
    return X @ K.T


@to_scores.mistake(
    "Your scores are along the columns of K, but the axes are its rows. With observations in rows "
    "too, multiply by K.T."
)
def k_for_p(X: ndarray, means: ndarray, sds: ndarray, K: ndarray) -> ndarray:
    return (X - means) / sds @ K


@to_scores.mistake("Your observations came out as columns. Transpose the result: one a row.")
def scores_transposed(X: ndarray, means: ndarray, sds: ndarray, K: ndarray) -> ndarray:
    return K @ ((X - means) / sds).T
