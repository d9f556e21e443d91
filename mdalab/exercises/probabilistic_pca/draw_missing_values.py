"""Lab 11, exercise `draw_missing_values`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import add_missing_values, table
from mdalab.exercises.probabilistic_pca import lab
from mdalab.exercises.probabilistic_pca.condition_column import condition_column
from mdalab.exercises.probabilistic_pca.shared import (
    draw_normal,
    draw_positive_definite,
)


def draw_cases(rng: Generator) -> list[Case]:
    cases = []
    for n, p in [(3, 3), (4, 4), (7, 5)]:
        X = table(rng, n, p)
        missing_mask = np.isnan(add_missing_values(rng, X))
        missing_mask[missing_mask.any(axis=1).argmax(), :2] = True  # reveals the update order
        mu, P = X.mean(axis=0).round(1), draw_positive_definite(rng, p)
        cases.append((X, missing_mask, mu, P, draw_normal(rng, n, p)))
    return cases


@lab.exercise(
    draw_cases,
    hints=[
        "Copy `completed`, and loop over the columns of the copy. Pass the copy to "
        "condition_column.",
        "A draw is mean + √variance × noise. np.where(missing_mask[:, j], new, old) keeps the "
        "observed entries.",
    ],
)
def draw_missing_values(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> ndarray:
    """completed is (n, p), with no NaN. missing_mask is (n, p), True at the entries to redraw.
    mu is (p,), and P is the (p, p) precision. noise is (n, p), standard normal: entry (i, j) uses
    noise[i, j].

    Return a new (n, p) matrix. Redraw columns 0, 1, … in order, each given the newest values.
    """
    completed = completed.copy()
    for j in range(completed.shape[1]):
        means, variance = condition_column(completed, j, mu, P)
        draws = means + np.sqrt(variance) * noise[:, j]
        completed[:, j] = np.where(missing_mask[:, j], draws, completed[:, j])
    return completed


@draw_missing_values.alternative
def solve_alternatively(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    result = np.array(completed)
    for i, j in np.argwhere(missing_mask):
        result[i, j] += noise[i, j] / P[j, j] ** 0.5 - P[j] @ (result[i] - mu) / P[j, j]
    return result


@draw_missing_values.mistake("You filled in the conditional means. A draw adds √variance × noise.")
def omit_noise(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    return draw_missing_values(completed, missing_mask, mu, P, 0 * noise)


@draw_missing_values.mistake(
    "You multiplied the noise by the variance. Multiply it by the standard deviation."
)
def scale_by_variance(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    return draw_missing_values(completed, missing_mask, mu, P, noise / np.sqrt(np.diag(P)))


@draw_missing_values.mistake(
    "You added the noise unscaled. Multiply it by the conditional standard deviation."
)
def omit_scaling(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    return draw_missing_values(completed, missing_mask, mu, P, noise * np.sqrt(np.diag(P)))


@draw_missing_values.mistake(
    "You conditioned every column on the original matrix. Pass the updated copy, so that "
    "each column sees the draws before it."
)
def condition_on_old_values(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    means = completed - (completed - mu) @ P / np.diag(P)
    return np.where(missing_mask, means + noise / np.sqrt(np.diag(P)), completed)


@draw_missing_values.mistake(
    "You redrew the observed entries too. Change only those where missing_mask is True."
)
def redraw_observed_values(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    return draw_missing_values(completed, np.ones_like(missing_mask), mu, P, noise)


@draw_missing_values.mistake(
    "You redrew the observed entries and kept the missing ones. missing_mask is True at the "
    "entries to redraw."
)
def invert_mask(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    return draw_missing_values(completed, ~missing_mask, mu, P, noise)


@draw_missing_values.mistake(
    "Your result equals `completed`. That happens when the original is returned in place of the "
    "updated copy, or when an assignment such as Z[rows][:, j] = … writes to a temporary array: "
    "use Z[rows, j]."
)
def return_input(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    return completed.copy()


@draw_missing_values.mistake("You redrew column 0 only. Is your `return` inside the loop?")
def return_inside_loop(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    is_first_column = np.arange(len(mu)) == 0
    return draw_missing_values(completed, missing_mask & is_first_column, mu, P, noise)


@draw_missing_values.mistake(
    "You took the noise from the first rows of each column. Entry (i, j) uses noise[i, j]: select "
    "the same rows of both."
)
def use_first_noise_rows(
    completed: ndarray, missing_mask: ndarray, mu: ndarray, P: ndarray, noise: ndarray
) -> Any:
    row_indices = missing_mask.cumsum(axis=0) - 1
    return draw_missing_values(
        completed, missing_mask, mu, P, np.take_along_axis(noise, row_indices, axis=0)
    )
