"""Lab 08, exercise `draw_gaps`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.uncertainty import lab
from mdalab.exercises.uncertainty.residual_tables import residual_tables
from mdalab.exercises.uncertainty.shared import draw_fits_and_noise, draw_normal


def draw_cases(rng: Generator) -> list[Case]:
    cases = draw_fits_and_noise(rng)
    X, X_hat, sigma2, noise = cases[-1]
    return [*cases, (X, X_hat + draw_normal(rng, *noise.shape), sigma2, noise)]


@lab.exercise(
    draw_cases,
    hints=[
        "X_hat + np.sqrt(sigma2) * noise is (B, n, p), whichever shape X_hat has.",
        "np.where(np.isnan(X), a, b) takes a in the missing entries and b elsewhere, in all B "
        "matrices at once.",
    ],
)
def draw_gaps(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    """X is (n, p), with NaN in its missing entries. X_hat is one fit, (n, p), or B fits, (B, n, p).

    noise is (B, n, p), standard normal. Return (B, n, p): B copies of X in which each missing entry
    holds its fitted value plus its own entry of noise, scaled to variance sigma2.
    """
    return np.where(np.isnan(X), X_hat + np.sqrt(sigma2) * noise, X)


@draw_gaps.alternative
def solve_alternatively(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> Any:
    matrices = X_hat + noise * sigma2**0.5
    for matrix in matrices:
        matrix[~np.isnan(X)] = X[~np.isnan(X)]
    return matrices


@draw_gaps.mistake(
    "You overwrote the observed entries. Only the missing entries are drawn: keep X elsewhere."
)
def observed_overwritten(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return X_hat + np.sqrt(sigma2) * noise


@draw_gaps.mistake("You multiplied the noise by σ². For a variance of σ², multiply it by σ.")
def drawn_times_variance(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return np.where(np.isnan(X), X_hat + sigma2 * noise, X)


@draw_gaps.mistake("You added noise to the observed entries too. They are known: leave them alone.")
def observed_disturbed(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return np.where(np.isnan(X), X_hat, X) + np.sqrt(sigma2) * noise


@draw_gaps.mistake(
    "The missing values are still NaN, and the observed entries were drawn. Turn your mask the "
    "other way round."
)
def missing_not_filled(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return residual_tables(X, X_hat, sigma2, noise)


@draw_gaps.mistake(
    "The imputed values are right, but the other entries hold the fit. Take those from X."
)
def observed_fitted(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return np.where(np.isnan(X), X_hat + np.sqrt(sigma2) * noise, X_hat)


@draw_gaps.mistake(
    "That works for one fit, but X_hat may also be a stack of B fits. Add the whole arrays first, "
    "X_hat + np.sqrt(sigma2) * noise, and pick out the missing values afterwards."
)
def one_fit_only(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    missing_mask, matrices = np.isnan(X), np.array([X] * len(noise))
    imputed = X_hat[missing_mask] + np.sqrt(sigma2) * noise[:, missing_mask]
    matrices[:, missing_mask] = imputed
    return matrices


@draw_gaps.mistake(
    "That works for a stack of fits, but X_hat may also be one fit, and then X_hat[b] is a row. "
    "Add the whole arrays: X_hat + np.sqrt(sigma2) * noise."
)
def stack_only(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> Any:
    drawn = [X_hat[b] + np.sqrt(sigma2) * noise[b] for b in range(len(noise))]
    return np.where(np.isnan(X), drawn, X)


@draw_gaps.mistake(
    "That works for one fit, but when X_hat is a stack, each noise matrix is added to all B fits. "
    "Add the whole arrays, with no loop: X_hat + np.sqrt(sigma2) * noise."
)
def whole_stack_each_time(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> Any:
    return np.array([np.where(np.isnan(X), X_hat + np.sqrt(sigma2) * e, X) for e in noise])
