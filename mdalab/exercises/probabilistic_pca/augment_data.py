"""Lab 11, exercise `augment_data`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, table
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.draw_covariance import draw_covariance
from mdalab.exercises.probabilistic_pca.draw_mean import draw_mean
from mdalab.exercises.probabilistic_pca.draw_missing_values import draw_missing_values
from mdalab.exercises.probabilistic_pca.draw_prior_scales import draw_prior_scales
from mdalab.exercises.probabilistic_pca.shared import draw_normal


def draw_cases(rng: Generator) -> list[Case]:
    cases = []
    for n, p, T in [(5, 2, 2), (6, 3, 3), (10, 4, 4)]:
        X = table(rng, n, p)
        X = add_missing_values(rng, ((X - X.mean(axis=0)) / X.std(axis=0)).round(1))
        shapes = [(n + p, p), (p,), (p + 2, p), (n, p)]
        cases.append((X, *(draw_normal(rng, T, *shape) for shape in shapes)))
    return cases


@lab.exercise(
    draw_cases,
    hints=[
        "Before the loop: missing_mask = np.isnan(X), the matrix filled with np.nanmean(X, "
        "axis=0), and psi = np.ones(p).",
        "draw_mean takes Σ. draw_prior_scales and draw_missing_values take its inverse P.",
        "Assign the new ψ and the new completed matrix to the variables that the next iteration"
        " reads.",
    ],
)
def augment_data(
    X: ndarray,
    covariance_noise: ndarray,
    mean_noise: ndarray,
    psi_noise: ndarray,
    entry_noise: ndarray,
) -> ndarray:
    """X is (n, p), standardised, with NaN in the missing entries. Do not standardise it again.
    The noise arrays are (T, n + p, p), (T, p), (T, p + 2, p) and (T, n, p). Iteration t uses
    index t of each.

    Return (T, n, p): the completed matrix at the end of each of the T iterations.
    """
    missing_mask = np.isnan(X)
    completed = np.where(missing_mask, np.nanmean(X, axis=0), X)
    psi = np.ones(X.shape[1])
    chain = []
    for t in range(len(entry_noise)):
        Sigma = draw_covariance(completed, psi, covariance_noise[t])
        P = np.linalg.inv(Sigma)
        mu = draw_mean(completed, Sigma, mean_noise[t])
        psi = draw_prior_scales(P, psi_noise[t])
        completed = draw_missing_values(completed, missing_mask, mu, P, entry_noise[t])
        chain.append(completed)
    return np.array(chain)


@augment_data.alternative
def solve_alternatively(
    X: ndarray,
    covariance_noise: ndarray,
    mean_noise: ndarray,
    psi_noise: ndarray,
    entry_noise: ndarray,
) -> Any:
    state, psi = X.copy(), np.full(X.shape[1], 1.0)
    for column in state.T:
        column[np.isnan(column)] = np.nanmean(column)
    chain = np.empty(entry_noise.shape)
    for t, G in enumerate(covariance_noise):
        Sigma = draw_covariance(state, psi, G)
        mu, P = draw_mean(state, Sigma, mean_noise[t]), np.linalg.pinv(Sigma)
        state = chain[t] = draw_missing_values(state, np.isnan(X), mu, P, entry_noise[t])
        psi = draw_prior_scales(P, psi_noise[t])
    return list(chain)


def run_faulty_chain(X: ndarray, noise: tuple[ndarray, ...], fault: str) -> ndarray:
    """Run the sampler with the one mistake that `fault` names."""
    initial = np.where(np.isnan(X), 0 if fault == "zero start" else np.nanmean(X, axis=0), X)
    chain, psi = [initial], np.ones(X.shape[1])
    for G, mean_noise, psi_noise, entry_noise in zip(*noise, strict=True):
        completed = initial if fault == "restart" else chain[-1]
        Sigma = draw_covariance(completed, psi, G)
        P = 1 / Sigma if fault == "reciprocal" else np.linalg.inv(Sigma)
        mu = draw_mean(completed, P if fault == "P for mean" else Sigma, mean_noise)
        if fault != "constant psi":
            psi = draw_prior_scales(
                Sigma if fault in ("no inverse", "Sigma for psi") else P, psi_noise
            )
        if fault in ("no inverse", "Sigma for entries"):
            P = Sigma
        chain.append(draw_missing_values(completed, np.isnan(X), mu, P, entry_noise))
    return np.array(chain[1:])


@augment_data.mistake(
    "ψ stays at 1 in your chain. Each iteration's new ψ must reach the next call of "
    "draw_covariance: check that it is drawn, stored, and not reset."
)
def keep_initial_psi(X: ndarray, *noise: ndarray) -> Any:
    return run_faulty_chain(X, noise, "constant psi")


@augment_data.mistake(
    "Each of your iterations starts from the mean-imputed matrix. Start from the previous "
    "iteration's completed matrix."
)
def restart_each_iteration(X: ndarray, *noise: ndarray) -> Any:
    return run_faulty_chain(X, noise, "restart")


@augment_data.mistake(
    "You passed Σ to draw_prior_scales and draw_missing_values. They take the precision, P = Σ⁻¹."
)
def pass_covariance_as_precision(X: ndarray, *noise: ndarray) -> Any:
    return run_faulty_chain(X, noise, "no inverse")


@augment_data.mistake(
    "You started the missing entries at 0. Start them at the means of the observed entries,"
    " np.nanmean(X, axis=0)."
)
def start_at_zero(X: ndarray, *noise: ndarray) -> Any:
    return run_faulty_chain(X, noise, "zero start")


@augment_data.mistake(
    "You used the column means as μ. Draw μ with draw_mean, or its uncertainty is lost."
)
def use_sample_mean(X: ndarray, *noise: ndarray) -> Any:
    covariance_noise, mean_noise, psi_noise, entry_noise = noise
    return augment_data(X, covariance_noise, 0 * mean_noise, psi_noise, entry_noise)


@augment_data.mistake("You returned the last completed matrix only. Return all T of them.")
def return_last_matrix(X: ndarray, *noise: ndarray) -> Any:
    return augment_data(X, *noise)[-1]


@augment_data.mistake("You passed P to draw_mean. It takes the covariance Σ.")
def pass_precision_to_draw_mean(X: ndarray, *noise: ndarray) -> Any:
    return run_faulty_chain(X, noise, "P for mean")


@augment_data.mistake("You passed Σ to draw_prior_scales. It takes the precision P.")
def pass_covariance_to_draw_prior_scales(X: ndarray, *noise: ndarray) -> Any:
    return run_faulty_chain(X, noise, "Sigma for psi")


@augment_data.mistake("You passed Σ to draw_missing_values. It takes the precision P.")
def pass_covariance_to_draw_missing_values(X: ndarray, *noise: ndarray) -> Any:
    return run_faulty_chain(X, noise, "Sigma for entries")


@augment_data.mistake(
    "You took the reciprocal of each entry of Σ. P is the matrix inverse, np.linalg.inv(Sigma)."
)
def invert_elementwise(X: ndarray, *noise: ndarray) -> Any:
    return run_faulty_chain(X, noise, "reciprocal")


@augment_data.mistake(
    "All your T matrices equal the last one. That happens when one array is recorded and then "
    "overwritten: record a copy."
)
def record_same_array(X: ndarray, *noise: ndarray) -> Any:
    return [augment_data(X, *noise)[-1]] * len(noise[0])


@augment_data.mistake(
    "Your chain includes the mean-imputed start. Record only the T matrices that the iterations "
    "produce."
)
def record_initial_matrix(X: ndarray, *noise: ndarray) -> Any:
    initial = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    return [initial, *augment_data(X, *noise)]


@augment_data.mistake(
    "You record each matrix before you redraw its missing values. Record it afterwards."
)
def record_before_drawing(X: ndarray, *noise: ndarray) -> Any:
    initial = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    return [initial, *augment_data(X, *noise)[:-1]]


@augment_data.mistake(
    "The missing entries never leave their starting values. That happens when the mask is "
    "computed after they are filled, or when the result of draw_missing_values is not stored."
)
def keep_initial_values(X: ndarray, *noise: ndarray) -> Any:
    initial = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    return [initial] * len(noise[0])


@augment_data.mistake(
    "You standardised X again, which changes its observed entries. Use X as it is."
)
def standardise_again(X: ndarray, *noise: ndarray) -> Any:
    return augment_data((X - np.nanmean(X, axis=0)) / np.nanstd(X, axis=0), *noise)
