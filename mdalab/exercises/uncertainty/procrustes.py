"""Lab 08, exercise `procrustes`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.cases import rotation, table
from mdalab.exercises.uncertainty import lab
from mdalab.exercises.uncertainty.shared import draw_normal


def draw_cases(rng: Generator) -> list[Case]:
    """The first `T` is rotated, the second is also reflected, and the third has three axes."""
    angle = rng.uniform(0.4, 1.2)
    rotation_matrix = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    cases = []
    for n, R in [(4, rotation_matrix), (5, rotation_matrix * [1, -1]), (8, rotation(rng, 3))]:
        T_ref = table(rng, n, len(R))
        T = T_ref @ R + 0.2 * draw_normal(rng, n, len(R))
        cases.append(tuple((scores - scores.mean(axis=0)).round(2) for scores in (T, T_ref)))
    return cases


@lab.exercise(
    draw_cases,
    hints=[
        "Take the SVD of the small S × S matrix T.T @ T_ref.",
        "np.linalg.svd returns U, the singular values, and V already transposed.",
        "With U, _, Vt = np.linalg.svd(T.T @ T_ref), the best R is U @ Vt. Apply it to T.",
    ],
)
def procrustes(T: ndarray, T_ref: ndarray) -> ndarray:
    """T and T_ref are (n, S), and already centred.

    Return (n, S): T rotated, and reflected if need be, to lie as near as possible to T_ref.
    """
    U, _, Vt = np.linalg.svd(T.T @ T_ref)
    return T @ U @ Vt


@procrustes.alternative
def solve_alternatively(T: ndarray, T_ref: ndarray) -> Any:
    M = T.T @ T_ref
    values, vectors = np.linalg.eigh(M.T @ M)
    return T @ M @ (vectors / np.sqrt(values)) @ vectors.T


@procrustes.mistake(
    "You rotated T the opposite way, by Rᵀ. R is U Vᵀ from the SVD of T.T @ T_ref: swapping those "
    "two, or transposing R, reverses the rotation."
)
def rotated_backwards(T: ndarray, T_ref: ndarray) -> ndarray:
    U, _, Vt = np.linalg.svd(T_ref.T @ T)
    return T @ U @ Vt


@procrustes.mistake("That is R. Return the rotated scores, T @ R.")
def rotation_only(T: ndarray, T_ref: ndarray) -> ndarray:
    U, _, Vt = np.linalg.svd(T.T @ T_ref)
    return U @ Vt


@procrustes.mistake(
    "Your rotation is U V, not U Vᵀ. np.linalg.svd's third result is Vᵀ already: use it with no "
    "transpose."
)
def transposed_again(T: ndarray, T_ref: ndarray) -> ndarray:
    U, _, V = np.linalg.svd(T.T @ T_ref)
    return T @ U @ V.T


@procrustes.mistake(
    "That is the least-squares fit, which may stretch the map and so hide real differences. "
    "R must be orthogonal: R = U Vᵀ."
)
def stretched(T: ndarray, T_ref: ndarray) -> ndarray:
    return T @ np.linalg.lstsq(T, T_ref)[0]


@procrustes.mistake("You only corrected the signs. The axes also rotate, so you need all of R.")
def signs_only(T: ndarray, T_ref: ndarray) -> ndarray:
    return T * np.sign((T * T_ref).sum(axis=0))


@procrustes.mistake("You moved the reference onto T. It is T that moves; T_ref stays still.")
def reference_moved(T: ndarray, T_ref: ndarray) -> ndarray:
    U, _, Vt = np.linalg.svd(T_ref.T @ T)
    return T_ref @ U @ Vt


@procrustes.mistake(
    "Your R multiplies U and Vᵀ entry by entry, as * does. The matrix product is U @ Vt."
)
def entry_by_entry(T: ndarray, T_ref: ndarray) -> ndarray:
    U, _, Vt = np.linalg.svd(T.T @ T_ref)
    return T @ (U * Vt)
