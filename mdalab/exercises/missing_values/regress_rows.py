"""Lab 06, exercise `regress_rows`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, rotation, table
from mdalab.exercises.missing_values import lab
from mdalab.exercises.missing_values.mean_impute import mean_impute


def draw_cases(rng: Generator) -> list[Case]:
    """K is not orthonormal, and has full rank on each row's observed columns."""
    cases = []
    for n, p, S in [(4, 3, 1), (5, 5, 2), (7, 6, 3), (4, 4, 2)]:
        X = add_missing_values(rng, table(rng, n, p))
        while True:
            K = (rotation(rng, p)[:S] * 2 + rng.normal(0, 0.3, (S, p))).round(1)
            if all(np.linalg.svd(K[:, ~np.isnan(x)])[1].min() > 0.3 for x in X):
                break
        cases.append((X, K))
    return cases


@lab.exercise(
    draw_cases,
    hints=[
        "Loop over the rows. For a row x, observed = ~np.isnan(x) selects the entries to use.",
        "You need t with t @ K[:, observed] close to x[observed]. Transposed, that is A t ≈ b "
        "with A = K[:, observed].T and b = x[observed].",
        "np.linalg.lstsq(A, b)[0] is one row of T. Collect the rows in a list, then an array.",
    ],
)
def regress_rows(X: ndarray, K: ndarray) -> ndarray:
    """X is (n, p), with at least S observed entries a row. K is (S, p), and need not be
    orthonormal.

    Return T, (n, S): T[i] @ K is the least-squares fit to the observed entries of X[i].
    """
    T = []
    for x in X:
        observed_mask = ~np.isnan(x)
        T.append(np.linalg.lstsq(K[:, observed_mask].T, x[observed_mask])[0])
    return np.array(T)


@regress_rows.alternative
def solve_alternatively(X: ndarray, K: ndarray) -> Any:
    W = 1 - np.isnan(X)
    return [np.linalg.solve(K * w @ K.T, K @ np.nan_to_num(x)) for x, w in zip(X, W, strict=True)]


@regress_rows.mistake(
    "You treated the missing values as zeros, so the fit tries to match them. Leave those entries "
    "out, and the same columns of K."
)
def zeros_are_fitted(X: ndarray, K: ndarray) -> ndarray:
    return np.linalg.lstsq(K.T, np.nan_to_num(X).T)[0].T


@regress_rows.mistake(
    "You took dot products with the axes. That is least squares only for orthonormal axes, which "
    "these are not, least of all with some columns left out. Use np.linalg.lstsq."
)
def dot_products(X: ndarray, K: ndarray) -> ndarray:
    return np.nan_to_num(X) @ K.T


@regress_rows.mistake(
    "You filled the missing values with the column means first. Fill nothing: fit the observed "
    "entries only."
)
def means_are_fitted(X: ndarray, K: ndarray) -> ndarray:
    return np.linalg.lstsq(K.T, mean_impute(X).T)[0].T


@regress_rows.mistake("You centred X. This function fits X as it is given.")
def centred_first(X: ndarray, K: ndarray) -> ndarray:
    rows = X - np.nanmean(X, axis=0)
    return np.array([np.linalg.lstsq(K[:, ~np.isnan(x)].T, x[~np.isnan(x)])[0] for x in rows])


@regress_rows.mistake(
    "Each row with a missing value has NaN scores. Give lstsq only the row's observed entries, "
    "and the same columns of K."
)
def nan_fitted(X: ndarray, K: ndarray) -> ndarray:
    return X @ np.linalg.pinv(K)


@regress_rows.mistake(
    "The shapes in your least-squares problem do not match. lstsq(A, b) needs one row of A for "
    "each entry of b: A = K[:, observed].T and b = x[observed]."
)
def axes_not_transposed(X: ndarray, K: ndarray) -> ndarray:
    return np.array([np.linalg.lstsq(K[:, ~np.isnan(x)], x[~np.isnan(x)])[0] for x in X])


@regress_rows.mistake(
    "You left out an observed 0. Zero is a value: the observed entries are ~np.isnan(x)."
)
def zeros_left_out(X: ndarray, K: ndarray) -> Any:
    return np.array([np.linalg.lstsq(K[:, x != 0].T, x[x != 0])[0] for x in np.nan_to_num(X)])
