"""Lab 01, by-hand exercise `chain_classes`."""

from typing import Any

import numpy as np
from numpy import ndarray

from mdalab.checks.compare import each, labels
from mdalab.exercises.kl_transform import lab
from mdalab.exercises.kl_transform.chain_axes import chain_axes
from mdalab.exercises.kl_transform.nearest_mean import nearest_mean

CLASS_MEANS = np.array([[2, 1, 0], [-2, -1, 0]])
VECTORS = np.array([[1, 1, 1], [-1, 0, 2], [2, -1, -2]])


def _classify_vectors(K: ndarray) -> Any:
    return [nearest_mean(VECTORS, CLASS_MEANS, K, S) + 1 for S in (1, 2)]


@lab.by_hand(
    variables=("classes_with_one", "classes_with_two"),
    same=each(classes_with_one=labels(), classes_with_two=labels()),
    hints=[
        "Transform the two class means and the three vectors with the first two rows of K.",
        "With S = 1, compare |y₁ − m₁| for the two class means m. With S = 2, compare "
        "(y₁ − m₁)² + (y₂ − m₂)².",
        "With the first entry of each row of K positive, class 1's mean becomes (1.71, 1.41).",
    ],
)
def chain_classes() -> Any:
    return _classify_vectors(chain_axes()[1])


@chain_classes.alternative
def solve_alternatively() -> Any:
    return (1, 1, 2), np.array([1.0, 2.0, 1.0])


@chain_classes.mistake(
    "Those classes come from the original coordinates, or from all three new ones. Transform with "
    "K first, then keep only the first S."
)
def classes_untransformed() -> Any:
    return _classify_vectors(np.eye(3))


@chain_classes.mistake(
    "With S = 1, one class is wrong. Check each y₁, and that you used the axis of the largest "
    "eigenvalue, not the smallest."
)
def classes_on_last_axes() -> Any:
    return _classify_vectors(chain_axes()[1][::-1])


@chain_classes.mistake("Every class is the other one: the smaller distance wins.")
def classes_farthest() -> Any:
    return 3 - np.array(chain_classes())


@chain_classes.mistake("Here the classes are called 1 and 2, not 0 and 1.")
def classes_from_zero() -> Any:
    return np.array(chain_classes()) - 1


@chain_classes.mistake(
    "S = 1 is right. With S = 2, the squared difference in y₂ is added to that in y₁, and it can "
    "change the class."
)
def second_coordinate_ignored() -> Any:
    return chain_classes()[0], chain_classes()[0]
