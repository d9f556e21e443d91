"""Lab 04, exercise `nearest_name`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import labels
from mdalab.exercises.eigenfaces import lab
from mdalab.exercises.eigenfaces.distances import distances
from mdalab.exercises.eigenfaces.shared import DISTANCE_SCALE, draw_points


def draw_cases(rng: Generator) -> list[Case]:
    """Rows that are nearly as close to a second row of the gallery as to the first are left out."""
    cases = []
    for m, n, S in [(3, 4, 2), (10, 7, 3), (30, 12, 4)]:
        T, gallery = draw_points(rng, 3 * m, S), draw_points(rng, n, S)
        ranked = np.sort(distances(T, gallery), axis=1)
        names = 20 + rng.permutation(n) % (n - 1)
        cases.append((T[ranked[:, 1] - ranked[:, 0] > 0.01][:m], gallery, names))
    T, gallery, names = cases[1]
    return [*cases, (DISTANCE_SCALE * T, DISTANCE_SCALE * gallery, names)]


@lab.exercise(
    draw_cases,
    same=labels(),
    hints=[
        "Row i of distances(T, gallery) has the distances from T[i]. Where is its smallest entry?",
        "argmin(axis=1) gives indices into the gallery. Indexing `names` with them gives names.",
    ],
)
def nearest_name(T: ndarray, gallery: ndarray, names: ndarray) -> ndarray:
    """T is (m, S) and gallery is (n, S). names is (n,): names[j] is the person of gallery[j].

    Return (m,): for each row of T, the name of the nearest row of the gallery.
    """
    return names[distances(T, gallery).argmin(axis=1)]


@nearest_name.alternative
def solve_alternatively(T: ndarray, gallery: ndarray, names: ndarray) -> Any:
    import math

    distances = [[math.dist(t, image) for image in gallery] for t in T]
    indices = [row.index(min(row)) for row in distances]
    return [names[index] for index in indices]


@nearest_name.mistake("Those are indices into the gallery. Look each one up in `names`.")
def indices_returned(T: ndarray, gallery: ndarray, names: ndarray) -> ndarray:
    return distances(T, gallery).argmin(axis=1)


@nearest_name.mistake("You picked the farthest row of the gallery. Use argmin.")
def farthest(T: ndarray, gallery: ndarray, names: ndarray) -> ndarray:
    return names[distances(T, gallery).argmax(axis=1)]


@nearest_name.mistake(
    "You have one answer for each row of the gallery, but each row of T needs one. Take argmin "
    "along the axis that runs over the gallery: for distances(T, gallery), that is axis=1."
)
def down_the_columns(T: ndarray, gallery: ndarray, names: ndarray) -> ndarray:
    return names[distances(T, gallery).argmin(axis=0)]


@nearest_name.mistake(
    "Those are the smallest distances, not names. argmin gives the index of each: look it up in "
    "`names`."
)
def smallest_distances(T: ndarray, gallery: ndarray, names: ndarray) -> ndarray:
    return distances(T, gallery).min(axis=1)
