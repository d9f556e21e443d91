"""Lab 08, exercise `residual_tables`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.exercises.uncertainty import lab
from mdalab.exercises.uncertainty.shared import draw_fits_and_noise


@lab.exercise(
    draw_fits_and_noise,
    hints=[
        "Multiplying a standard normal draw by σ gives a draw of variance σ².",
        "X_hat is (n, p) and noise is (B, n, p): NumPy adds X_hat to each of the B matrices.",
        "np.where(np.isnan(X), np.nan, matrices) puts the missing values of X into every matrix.",
    ],
)
def residual_tables(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    """X is (n, p), with NaN in any missing entries, and X_hat is its fit. sigma2 is the variance
    σ².

    noise is (B, n, p), standard normal. Return (B, n, p): the B new matrices, with the missing
    values of X.
    """
    return np.where(np.isnan(X), np.nan, X_hat + np.sqrt(sigma2) * noise)


@residual_tables.alternative
def solve_alternatively(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> Any:
    return [X_hat + sigma2**0.5 * draw + 0 * X for draw in noise]


@residual_tables.mistake("You multiplied the noise by σ². For a variance of σ², multiply it by σ.")
def times_variance(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return np.where(np.isnan(X), np.nan, X_hat + sigma2 * noise)


@residual_tables.mistake(
    "You added the noise to X, which has noise in it already. Add it to the fit, X_hat."
)
def noise_twice(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return X + np.sqrt(sigma2) * noise


@residual_tables.mistake(
    "Your matrices have no missing values. Each needs NaN wherever X has NaN. Find those entries "
    "with np.isnan(X): X == np.nan is never true."
)
def missing_not_restored(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return X_hat + np.sqrt(sigma2) * noise


@residual_tables.mistake("Your mask is the wrong way round: NaN belongs where X has NaN.")
def mask_inverted(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return np.where(np.isnan(X), X_hat + np.sqrt(sigma2) * noise, np.nan)


@residual_tables.mistake("The noise still has variance 1. Multiply it by σ = np.sqrt(sigma2).")
def noise_unscaled(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    return np.where(np.isnan(X), np.nan, X_hat + noise)


@residual_tables.mistake(
    "An index does not fit the stack, which is (B, n, p). An (n, p) mask such as np.isnan(X) "
    "belongs on the last two axes: index with [:, mask], not [mask]."
)
def mask_on_first_axis(X: ndarray, X_hat: ndarray, sigma2: float, noise: ndarray) -> ndarray:
    matrices = X_hat + np.sqrt(sigma2) * noise
    matrices[np.isnan(X)] = np.nan
    return matrices
