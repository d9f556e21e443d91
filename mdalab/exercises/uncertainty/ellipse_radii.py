"""Lab 08, exercise `ellipse_radii`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import QUANTILE, close
from mdalab.exercises.cases import table
from mdalab.exercises.uncertainty import lab


def draw_cases(rng: Generator) -> list[Case]:
    return [(table(rng, B, 2),) for B in (4, 6, 20)]


@lab.exercise(
    draw_cases,
    same=close(QUANTILE),
    hints=[
        "This is lab 01 on a cloud in the plane: find the eigenvalues of its 2 × 2 covariance.",
        "Each radius is the square root of 5.99 times an eigenvalue. The larger goes first.",
    ],
)
def ellipse_radii(points: ndarray) -> ndarray:
    """points is (B, 2). Return (2,): the radii of its 95% ellipse, the longer first.

    The covariance matrix has divisor B - 1.
    """
    eigenvalues = np.linalg.eigvalsh(np.cov(points, rowvar=False))
    return np.sqrt(5.99 * eigenvalues[::-1].clip(0))  # rounding can turn a 0 negative


@ellipse_radii.alternative
def solve_alternatively(points: ndarray) -> Any:
    d = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return tuple(d * np.sqrt(-2 * np.log(0.05) / (len(points) - 1)))


@ellipse_radii.mistake("The shorter radius is first. eigvalsh sorts upwards, so reverse it.")
def shorter_first(points: ndarray) -> ndarray:
    return np.sqrt(5.99 * np.linalg.eigvalsh(np.cov(points.T)))


@ellipse_radii.mistake("Those are the squared radii. Take the square root of 5.99 λ.")
def radii_squared(points: ndarray) -> ndarray:
    return 5.99 * np.linalg.eigvalsh(np.cov(points.T))[::-1]


@ellipse_radii.mistake(
    "Your radii are 5.99 √λ. The 5.99 belongs under the square root, with the eigenvalue."
)
def quantile_outside(points: ndarray) -> ndarray:
    return 5.99 * np.sqrt(np.linalg.eigvalsh(np.cov(points.T))[::-1])


@ellipse_radii.mistake(
    "You used the variances along the map's own axes. The ellipse may be tilted: use the "
    "eigenvalues of the covariance matrix."
)
def never_tilted(points: ndarray) -> ndarray:
    return np.sqrt(5.99 * np.sort(points.var(axis=0, ddof=1))[::-1])


@ellipse_radii.mistake("You divided by B; this exercise asks for B − 1.")
def radii_over_b(points: ndarray) -> ndarray:
    return np.sqrt(5.99 * np.linalg.eigvalsh(np.cov(points.T, ddof=0))[::-1])


@ellipse_radii.mistake(
    "The longer radius is not always first. np.linalg.eig, for one, gives the eigenvalues in no "
    "set order: sort them, largest first."
)
def radii_unsorted(points: ndarray) -> ndarray:
    return np.sqrt(5.99 * np.linalg.eig(np.cov(points.T))[0])


@ellipse_radii.mistake(
    "You used the variances of the two columns. The ellipse may be tilted, so its radii come from "
    "the eigenvalues of the covariance matrix."
)
def column_variances(points: ndarray) -> Any:
    return np.sqrt(5.99 * points.var(axis=0, ddof=1))


@ellipse_radii.mistake(
    "Your covariance matrix takes each point as a variable, but the variables are the two "
    "columns. np.cov does that unless you give it rowvar=False."
)
def points_as_variables(points: ndarray) -> Any:
    return np.sqrt(5.99 * np.linalg.eigvalsh(np.cov(points))[::-1][:2].clip(0))
