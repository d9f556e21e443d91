"""Lab 08, exercise `proper_imputations`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.iterative_fit import iterative_fit
from mdalab.exercises.uncertainty import lab
from mdalab.exercises.uncertainty.draw_gaps import draw_gaps
from mdalab.exercises.uncertainty.improper_imputations import improper_imputations
from mdalab.exercises.uncertainty.noise_variance import noise_variance
from mdalab.exercises.uncertainty.residual_tables import residual_tables
from mdalab.exercises.uncertainty.shared import Fit, draw_imputation_cases


def draw_cases(rng: Generator) -> list[Case]:
    return draw_imputation_cases(rng, noise_count=2)


@lab.exercise(
    draw_cases,
    allows=[iterative_fit.__module__],
    hints=[
        "Start as before, with X_hat and σ². Then one line for each of steps 2, 3 and 4.",
        "residual_tables(X, X_hat, sigma2, table_noise) is a stack, and fit takes all of it at once.",
        "Finish with draw_gaps on X itself, with the stack of refits in place of X_hat.",
    ],
)
def proper_imputations(
    X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray
) -> ndarray:
    """X is (n, p), with NaN in its missing entries. fit(X, S) takes one matrix or a stack.

    table_noise, for step 2, and gap_noise, for step 4, are (B, n, p), standard normal.
    Return (B, n, p): B completed matrices, each with the observed entries of X.
    """
    X_hat = fit(X, S)
    sigma2 = noise_variance(X, X_hat, S)
    refits = fit(residual_tables(X, X_hat, sigma2, table_noise), S)
    return draw_gaps(X, refits, sigma2, gap_noise)


@proper_imputations.alternative
def solve_alternatively(
    X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray
) -> Any:
    X_hat = fit(X, S)
    sigma2 = noise_variance(X, X_hat, S)
    refits = [fit(matrix, S) for matrix in residual_tables(X, X_hat, sigma2, table_noise)]
    return draw_gaps(X, np.array(refits), sigma2, gap_noise)


def _refit_bootstrap(X: ndarray, S: int, fit: Fit, noise: ndarray) -> tuple[ndarray, float]:
    X_hat = fit(X, S)
    sigma2 = noise_variance(X, X_hat, S)
    return fit(residual_tables(X, X_hat, sigma2, noise), S), sigma2


@proper_imputations.mistake(
    "Every matrix is still drawn around the first fit, which is improper. Draw around the refits."
)
def no_refit(X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray) -> ndarray:
    return improper_imputations(X, S, fit, gap_noise)


@proper_imputations.mistake(
    "You refitted matrices without missing values, so the refits knew too much. Keep the missing "
    "values of X in them."
)
def refitted_without_missing(
    X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray
) -> ndarray:
    X_hat = fit(X, S)
    sigma2 = noise_variance(X, X_hat, S)
    return draw_gaps(X, fit(X_hat + np.sqrt(sigma2) * table_noise, S), sigma2, gap_noise)


@proper_imputations.mistake(
    "You filled the missing values of the bootstrap matrices. Those serve only to get the refits: "
    "the completed matrices keep the observed entries of X."
)
def bootstrap_completed(
    X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray
) -> ndarray:
    X_hat = fit(X, S)
    sigma2 = noise_variance(X, X_hat, S)
    matrices = residual_tables(X, X_hat, sigma2, table_noise)
    return draw_gaps(matrices, fit(matrices, S), sigma2, gap_noise)


@proper_imputations.mistake(
    "The imputed values hold the refits exactly. Add step 4's noise: use draw_gaps."
)
def no_last_draw(X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray) -> ndarray:
    return np.where(np.isnan(X), _refit_bootstrap(X, S, fit, table_noise)[0], X)


@proper_imputations.mistake(
    "You used table_noise twice. The missing values are drawn with gap_noise."
)
def noise_reused(X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray) -> ndarray:
    return proper_imputations(X, S, fit, table_noise, table_noise)


@proper_imputations.mistake(
    "You estimated σ² afresh for each refit. Use the σ² of step 1 throughout."
)
def noise_re_estimated(
    X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray
) -> ndarray:
    X_hat = fit(X, S)
    matrices = residual_tables(X, X_hat, noise_variance(X, X_hat, S), table_noise)
    refits = fit(matrices, S)
    variances = [noise_variance(matrices[b], refits[b], S) for b in range(len(matrices))]
    return np.array([draw_gaps(X, refits[b], s2, gap_noise[b]) for b, s2 in enumerate(variances)])


@proper_imputations.mistake(
    "In step 2 you drew the missing values and kept the observed entries. A bootstrap matrix is "
    "the other way round: use residual_tables."
)
def imputations_refitted(
    X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray
) -> ndarray:
    refits = fit(improper_imputations(X, S, fit, table_noise), S)
    return draw_gaps(X, refits, noise_variance(X, fit(X, S), S), gap_noise)


@proper_imputations.mistake(
    "The missing values are still NaN. That happens when they are drawn around the bootstrap "
    "matrices, which have missing values too. Draw around the refits of step 3."
)
def drawn_around_samples(
    X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray
) -> ndarray:
    X_hat = fit(X, S)
    sigma2 = noise_variance(X, X_hat, S)
    return draw_gaps(X, residual_tables(X, X_hat, sigma2, table_noise), sigma2, gap_noise)


@proper_imputations.mistake(
    "Your noise has variance σ, not σ². residual_tables and draw_gaps take the variance, and find "
    "the root themselves."
)
def sigma_passed(X: ndarray, S: int, fit: Fit, table_noise: ndarray, gap_noise: ndarray) -> Any:
    X_hat = fit(X, S)
    sigma = np.sqrt(noise_variance(X, X_hat, S))
    return draw_gaps(X, fit(residual_tables(X, X_hat, sigma, table_noise), S), sigma, gap_noise)
