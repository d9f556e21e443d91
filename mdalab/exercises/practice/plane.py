"""Practice on four points in the plane, chosen so that the eigenvalues are integers."""

from typing import Any

import numpy as np
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import ROUNDED, Mismatch, magnitudes, rows_up_to_sign, to_float_array
from mdalab.exercises.practice.problem import Problem, format_latex


def draw_kl_transform(rng: Generator) -> Problem:
    centred, mean = _draw_centred_points(rng), rng.integers(2, 9, size=2)
    points, C = centred + mean, centred.T @ centred // 3
    eigenvalues, integer_axes = _compute_eigenpairs(C)
    K = integer_axes / np.linalg.norm(integer_axes, axis=1, keepdims=True)
    y = K @ centred[0]
    return Problem(
        f"Four points: ${_format_rows(points)}$. Find their covariance matrix (divisor $n - "
        f"1$), its "
        "eigenvalues (the larger first), $K$ (one unit eigenvector a row), and the KL coordinates "
        "$y$ of the first point.",
        {"covariance": C, "eigenvalues": eigenvalues, "K": K, "y": y},
        [
            f"The mean is ${format_latex(mean)}$, so the centred points are "
            f"${_format_rows(centred)}$.",
            rf"Sum their products and divide by 3: $\Sigma = {format_latex(C)}$.",
            *_format_eigen_steps(C),
            f"Scale each to length 1: $K = {format_latex(K)}$. The sign of each row is free.",
            rf"$y = K\,{format_latex(centred[0])}^\top = {format_latex(y)}$.",
        ],
        {
            "You divided by n; divide by n − 1.": {"covariance": C * 0.75},
            "Those are the sums of products. Now divide them by n − 1.": {"covariance": C * 3},
            "Subtract the mean from the points before you sum their products.": {
                "covariance": points.T @ points / 3
            },
            "The larger eigenvalue comes first.": {"eigenvalues": eigenvalues[::-1]},
            "Scale each row of K to length 1.": {"K": integer_axes},
            "The sizes in K are right, but not the signs within a row. Are the eigenvectors its "
            "rows, with that of the larger eigenvalue first?": {"K": K * [1, -1]},
            "Subtract the mean from the point before you multiply by K.": {"y": K @ points[0]},
        },
        {"K": rows_up_to_sign(ROUNDED), "y": magnitudes(ROUNDED)},
        joint_comparer=_compare_signs,
    )


def _compare_signs(actual: Any, expected: Any, case: Case) -> None:
    """Require each coordinate in `y` to change sign together with its row of `K`."""
    flips = np.sign((to_float_array(actual[2]) * expected[2]).sum(axis=1))
    if (to_float_array(actual[3]).ravel() * flips * expected[3] < -0.01).any():
        raise Mismatch("has a sign in y that does not follow from your K")


def draw_iterative_pca(rng: Generator) -> Problem:
    centred, mean = _draw_centred_points(rng, last_at_mean=True), rng.integers(2, 9, size=2)
    points, C = centred + mean, centred.T @ centred // 3
    first, second = _compute_eigenpairs(C)[1]
    u = centred[-1, 0]

    def compute_fit(axis: np.ndarray) -> float:
        return u * axis[0] * axis[1] / (axis @ axis)

    return Problem(
        f"A data matrix has the rows ${_format_rows(points[:-1])}$ and $({points[-1, 0]}, ?)$. "
        f"Start the "
        "missing value at its column's mean, and take one step of iterative PCA with $S = 1$, "
        "without scaling or "
        "shrinkage. What is the imputed value?",
        {"gap": mean[1] + compute_fit(first)},
        [
            f"The observed second entries average {mean[1]}, so the last row starts as "
            f"${format_latex(points[-1])}$.",
            f"The means are ${format_latex(mean)}$, and the centred rows are "
            f"${_format_rows(centred)}$.",
            rf"With divisor 3 (any divisor gives the same axis), $\Sigma = {format_latex(C)}$.",
            *_format_eigen_steps(C),
            f"Project the last centred row on the first: ${format_latex(centred[-1])}$ becomes "
            rf"$\frac{{{u * first[0]}}}{{{first @ first}}}\,{format_latex(first)}$, whose "
            rf"second entry is "
            f"${format_latex(compute_fit(first))}$.",
            f"Add the column's mean back: the imputed value is "
            f"${format_latex(mean[1] + compute_fit(first))}$.",
        ],
        {
            "That is the starting value. Now fit the first axis and refill the missing value.": {
                "gap": mean[1]
            },
            "That is the centred fit. Add the column's mean back.": {"gap": compute_fit(first)},
            "You projected on the axis of the smaller eigenvalue.": {
                "gap": mean[1] + compute_fit(second)
            },
            "That is the row's score along the axis, plus the mean. Multiply the score by the "
            "axis's second entry first.": {"gap": mean[1] + u * first[0] / np.linalg.norm(first)},
            "The axis must have length 1 when you project.": {
                "gap": mean[1] + u * first[0] * first[1]
            },
        },
    )


def _draw_centred_points(rng: Generator, *, last_at_mean: bool = False) -> np.ndarray:
    """Draw integer points with an integer covariance and eigenvalues, by rejection sampling."""
    while True:
        points = rng.integers(-4, 5, size=(4, 2))
        if last_at_mean:
            points[-1, 1] = 0
        points[0] = -points[1:].sum(axis=0)
        (a, b), (_, d) = scatter = points.T @ points
        root = np.hypot(a - d, 2 * b)
        if (
            b
            and a * d > b * b
            and not (scatter % 3).any()
            and root == round(root)
            and points[-1, 0]
        ):
            return points


def _compute_eigenpairs(C: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the eigenvalues, largest first, and their eigenvectors as coprime integers."""
    eigenvalues = np.linalg.eigvalsh(C)[::-1].round().astype(int)
    integer_axes = np.array([[C[0, 1], value - C[0, 0]] for value in eigenvalues]) * np.sign(
        C[0, 1]
    )
    return eigenvalues, integer_axes // np.gcd(*integer_axes.T)[:, None]


def _format_eigen_steps(C: np.ndarray) -> list[str]:
    (large, small), integer_axes = _compute_eigenpairs(C)
    return [
        rf"$\det(\Sigma - \lambda I) = \lambda^2 - {large + small}\lambda + {large * small}$, "
        f"whose roots are {large} and {small}.",
        rf"Solving $(\Sigma - \lambda I)k = 0$ for each gives the directions "
        rf"${_format_rows(integer_axes)}$.",
    ]


def _format_rows(rows: np.ndarray) -> str:
    return r",\ ".join(map(format_latex, rows))
