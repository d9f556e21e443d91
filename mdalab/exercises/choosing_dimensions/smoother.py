"""Lab 07, exercise `smoother`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation
from mdalab.exercises.choosing_dimensions import lab


def draw_cases(rng: Generator) -> list[Case]:
    def draw_projector(size: int, S: int) -> ndarray:
        axes = rotation(rng, size)[:S]
        return (axes.T @ axes).round(2)

    return [
        (draw_projector(n, S), draw_projector(p, S))
        for n, p, S in [(3, 2, 1), (3, 3, 1), (5, 4, 2)]
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "There are two identity matrices: np.eye(n) and np.eye(p), with n = len(H_U), p = len(H_K).",
        "In each np.kron the p × p matrix comes first, and the n × n matrix second.",
    ],
)
def smoother(H_U: ndarray, H_K: ndarray) -> ndarray:
    """H_U is (n, n) and H_K is (p, p). Return H, which is (n * p, n * p)."""
    n, p = len(H_U), len(H_K)
    return np.kron(H_K, np.eye(n)) + np.kron(np.eye(p), H_U) - np.kron(H_K, H_U)


@smoother.alternative
def solve_alternatively(H_U: ndarray, H_K: ndarray) -> Any:
    n, p = len(H_U), len(H_K)
    units = [index.reshape(n, p, order="F") for index in np.eye(n * p)]
    return np.transpose([(H_U @ X + X @ H_K - H_U @ X @ H_K).ravel(order="F") for X in units])


@smoother.mistake(
    "The factors of each product are swapped, which suits a vec that stacks rows. Ours stacks "
    "columns: the p × p matrix goes first."
)
def rows_stacked(H_U: ndarray, H_K: ndarray) -> ndarray:
    return np.kron(H_U, np.eye(len(H_K))) + np.kron(np.eye(len(H_U)) - H_U, H_K)


@smoother.mistake("The third term is missing. Subtract np.kron(H_K, H_U).")
def overlap_kept(H_U: ndarray, H_K: ndarray) -> ndarray:
    return np.kron(H_K, np.eye(len(H_U))) + np.kron(np.eye(len(H_K)), H_U)


@smoother.mistake("You added the third term. It is subtracted.")
def overlap_added(H_U: ndarray, H_K: ndarray) -> ndarray:
    return np.kron(H_K, np.eye(len(H_U))) + np.kron(np.eye(len(H_K)) + H_K, H_U)


@smoother.mistake("That is I − H, which gives the residuals. Subtract it from the identity.")
def residual_maker(H_U: ndarray, H_K: ndarray) -> ndarray:
    return np.kron(np.eye(len(H_K)) - H_K, np.eye(len(H_U)) - H_U)


@smoother.mistake(
    "Your two identities are swapped. H_K goes with np.eye(n), and H_U with np.eye(p)."
)
def identities_swapped(H_U: ndarray, H_K: ndarray) -> ndarray:
    return np.kron(H_K, np.eye(len(H_K))) + np.kron(np.eye(len(H_U)), H_U) - np.kron(H_K, H_U)
