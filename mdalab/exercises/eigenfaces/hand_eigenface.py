"""Lab 04, by-hand exercise `hand_eigenface`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import ROUNDED, close, directions, each, ignore_value, rows_up_to_sign
from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.eigenfaces import eigenfaces
from mdalab.exercises.eigenfaces.gram_eigenpairs import gram_eigenpairs

TINY = np.array([[4.0, 3.0, 1.0, 1.0], [0.0, -2.0, 2.0, 0.0], [-4.0, -1.0, -3.0, -1.0]])


@lab.by_hand(
    variables=("hand_G", "hand_eigenvalue", "hand_k"),
    same=each(
        hand_G=close(ROUNDED), hand_eigenvalue=close(ROUNDED), hand_k=rows_up_to_sign(ROUNDED)
    ),
    hints=[
        "Entry (i, j) of G is the dot product of rows i and j, divided by n − 1 = 2.",
        "Multiply G by u = (1, 0, −1). The result is u times the eigenvalue.",
        "Xcᵀu is the first row of Xc minus the third. Divide it by its length.",
    ],
)
def hand_eigenface() -> Any:
    return TINY @ TINY.T / 2, gram_eigenpairs(TINY)[0][0], eigenfaces(TINY, 1)[0]


@hand_eigenface.alternative
def solve_alternatively() -> Any:
    return np.array([[27, -4, -23], [-4, 8, -4], [-23, -4, 27]]) / 2, 25, [-0.8, -0.4, -0.4, -0.2]


@hand_eigenface.mistake("Your G holds the plain dot products. Divide them by n − 1 = 2.")
def hand_undivided() -> Any:
    G, eigenvalue, k = hand_eigenface()
    return 2 * G, 2 * eigenvalue, k


@hand_eigenface.mistake("You divided G by 3. There are n = 3 images, so the divisor is n − 1 = 2.")
def hand_over_n() -> Any:
    G, eigenvalue, k = hand_eigenface()
    return G * 2 / 3, eigenvalue * 2 / 3, k


@hand_eigenface.mistake(
    "G is right, but your eigenvalue is twice too large. Gu is λ times u: compare their first "
    "entries. (uᵀGu is λ only when u has length 1.)",
    same=each(G=close(ROUNDED), eigenvalue=close(ROUNDED), k=ignore_value),
)
def hand_eigenvalue_doubled() -> Any:
    G, eigenvalue, k = hand_eigenface()
    return G, 2 * eigenvalue, k


@hand_eigenface.mistake(
    "G and the eigenvalue are right, and k points the right way. Now divide k by its length.",
    same=each(G=close(ROUNDED), eigenvalue=close(ROUNDED), k=directions(ROUNDED)),
)
def hand_not_unit() -> Any:
    G, eigenvalue, k = hand_eigenface()
    return G, eigenvalue, 10 * k


@hand_eigenface.mistake(
    "Your k is u at length 1: a weight for each image. The eigenface is Xcᵀu, which has an entry "
    "for each of the four pixels."
)
def hand_weights_returned() -> Any:
    G, eigenvalue, _ = hand_eigenface()
    return G, eigenvalue, np.array([1, 0, -1]) / np.sqrt(2)
