"""Lab 05, exercise `fisher_axes`."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.checks.compare import close, directions, each, ignore_value
from mdalab.exercises.cases import rotation, spectrum
from mdalab.exercises.fisher import lab
from mdalab.exercises.fisher.shared import compute_whitening
from mdalab.exercises.steps import compute_eigenpairs

VALUES_ONLY = each(eigenvalues=close(), K=ignore_value)


def draw_cases(rng: Generator) -> list[Case]:
    """S_b has rank S, and its eigenvalues against S_w are well apart. The last case keeps a zero."""
    cases = []
    for p, S in [(3, 2), (3, 1), (4, 3), (6, 3)]:
        root = rotation(rng, p) * np.sqrt(spectrum(rng, p)) @ rotation(rng, p)
        cases.append((root[:S].T * spectrum(rng, S) @ root[:S], root.T @ root, S))
    Sb, Sw, _ = cases[0]
    return [*cases, (Sb, Sw, 3)]


@lab.exercise(
    draw_cases,
    same=each(eigenvalues=close(), K=directions()),
    hints=[
        "With d, Q = np.linalg.eigh(Sw), the whitening matrix is W = Q / np.sqrt(d).",
        "W.T @ Sb @ W is symmetric, so eigh applies again. Its eigenvalues are the ones to return, "
        "but it lists the smallest first.",
        "If V holds those eigenvectors as columns, the axes are the columns of W @ V. Transpose, "
        "reverse, and keep S rows.",
    ],
)
def fisher_axes(Sb: ndarray, Sw: ndarray, S: int) -> tuple[ndarray, ndarray]:
    """Sb and Sw are (p, p), and Sw has an inverse. S is the number of axes to keep.

    Return (eigenvalues, K). eigenvalues is (S,): the S largest, largest first.
    K is (S, p): row s is the axis of eigenvalues[s], of any length and sign.
    """
    d, Q = np.linalg.eigh(Sw)
    W = Q / np.sqrt(d)
    eigenvalues, V = np.linalg.eigh(W.T @ Sb @ W)
    return eigenvalues[::-1][:S], (W @ V).T[::-1][:S]


@fisher_axes.alternative
def solve_alternatively(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    values, columns = np.linalg.eig(np.linalg.inv(Sw) @ Sb)
    order = np.argsort(-values.real)[:S]
    return values[order], -3 * columns[:, order].T


@fisher_axes.mistake(
    "Your eigenpairs come from one triangle of S_w⁻¹S_b, which is not symmetric. np.linalg.eigh "
    "assumes symmetry without checking: whiten first, and give it Wᵀ S_b W.",
    same=VALUES_ONLY,
)
def eigh_on_the_product(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    return compute_eigenpairs(np.linalg.solve(Sw, Sb), S)


@fisher_axes.mistake("Those are the axes of S_b alone. Whiten with S_w first.", same=VALUES_ONLY)
def sb_alone(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    return compute_eigenpairs(Sb, S)


@fisher_axes.mistake(
    "The eigenvalues are right, but your axes are still in whitened space. Bring them back: θ = Wv."
)
def left_whitened(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    return compute_eigenpairs(compute_whitening(Sw).T @ Sb @ compute_whitening(Sw), S)


@fisher_axes.mistake(
    "You kept the smallest eigenvalues, not the largest. eigh lists the smallest first: reverse "
    "the order once, before you keep S.",
    same=VALUES_ONLY,
)
def smallest_first(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    eigenvalues, columns = np.linalg.eigh(compute_whitening(Sw).T @ Sb @ compute_whitening(Sw))
    return eigenvalues[:S], (compute_whitening(Sw) @ columns).T[:S]


@fisher_axes.mistake(
    "You whitened by dividing by d. Those are sums of squares: divide by their square roots.",
    same=VALUES_ONLY,
)
def no_square_root(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    d, Q = np.linalg.eigh(Sw)
    eigenvalues, rows = compute_eigenpairs((Q / d).T @ Sb @ (Q / d), S)
    return eigenvalues, rows @ (Q / d).T


@fisher_axes.mistake(
    "Your whitening matrix is transposed. That happens when the rows of Q are scaled, or the "
    "product is W S_b Wᵀ. Use W = Q / np.sqrt(d) and W.T @ Sb @ W.",
    same=VALUES_ONLY,
)
def whitened_by_rows(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    W = compute_whitening(Sw).T
    eigenvalues, rows = compute_eigenpairs(W.T @ Sb @ W, S)
    return eigenvalues, rows @ W.T


@fisher_axes.mistake(
    "Your axes are columns. Transpose K: one a row.",
    same=each(
        eigenvalues=close(),
        K=lambda actual, expected, case: directions()(
            np.transpose(actual), np.transpose(expected), case
        ),
    ),
)
def axes_in_columns(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    eigenvalues, K = fisher_axes(Sb, Sw, S)
    return eigenvalues, K.T


@fisher_axes.mistake(
    "You returned all p eigenvalues. Keep the first S of them, and of the axes.", same=VALUES_ONLY
)
def all_the_axes(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    return compute_eigenpairs(compute_whitening(Sw).T @ Sb @ compute_whitening(Sw), len(Sw))


@fisher_axes.mistake(
    "You dropped the eigenvalues that are 0. Return the S largest, whatever their size."
)
def zeros_dropped(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    eigenvalues, K = fisher_axes(Sb, Sw, S)
    return eigenvalues[eigenvalues > 1e-9], K[eigenvalues > 1e-9]


@fisher_axes.mistake(
    "The eigenvalues are right, but not the axes. Check two things. The axes are the columns of W "
    "@ V, with W itself, not Q or Wᵀ. And they come smallest eigenvalue first: transpose, reverse "
    "the rows, then keep S.",
    same=VALUES_ONLY,
)
def axes_not_reversed(Sb: ndarray, Sw: ndarray, S: int) -> Any:
    eigenvalues, columns = np.linalg.eigh(compute_whitening(Sw).T @ Sb @ compute_whitening(Sw))
    return eigenvalues[::-1][:S], (compute_whitening(Sw) @ columns).T[:S]
