"""The Gaussian distribution of each row's missing entries given its observed ones, for all rows.

Each row needs the solution of its own system P_mm x = b. LAPACK spends most of its time on call
overhead for such small systems, so Gaussian elimination runs here on all rows at once.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._validation import Array

BLOCK_ENTRY_COUNT = 500_000  # entries of the matrices P_mm that one block of rows holds


class RowBlock(NamedTuple):
    """Rows in descending order of their number of missing entries.

    Item t of each list describes missing entry number t, in the n_t first rows, which have one.
    """

    entry_indices: list[NDArray[np.intp]]  # (n_t,): into the flattened data matrix
    precision_indices: list[NDArray[np.intp]]  # (t + 1, n_t): row t of P_mm, up to the diagonal


class ConditionalGaussian:
    """Completes `Z`, (n, p), with NaN for missing values, under any mean and precision."""

    def __init__(self, Z: Array) -> None:
        missing_mask = np.isnan(Z)
        self._observed = np.where(missing_mask, 0, Z)
        self._weights = 1.0 - missing_mask
        counts = missing_mask.sum(axis=1)
        rows = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        block_numbers = np.cumsum(counts[rows] ** 2) // BLOCK_ENTRY_COUNT
        blocks = np.split(rows, np.flatnonzero(np.diff(block_numbers)) + 1)
        self._blocks = [index_block(missing_mask, block) for block in blocks if len(block)]

    def complete(self, mean: Array, precision: Array, rng: np.random.Generator) -> Array:
        """Draw C completed matrices, (C, n, p), for `mean`, (C, p), and `precision`, (C, p, p)."""
        count, p = mean.shape
        deviations = self._observed - self._weights * mean[:, None]
        gradients = (deviations @ precision).reshape(count, -1)
        completed = np.tile(self._observed.ravel(), (count, 1))
        flat_precision = np.ascontiguousarray(precision.reshape(count, -1).T)
        for block in self._blocks:
            entries = np.concatenate(block.entry_indices)
            systems = [flat_precision.take(indices, axis=0) for indices in block.precision_indices]
            solution = draw_solutions(systems, -gradients.take(entries, axis=1).T, rng)
            completed[:, entries] = mean.take(entries % p, axis=1) + solution.T
        return completed.reshape(count, -1, p)


def index_block(missing_mask: NDArray[np.bool_], rows: NDArray[np.intp]) -> RowBlock:
    p = missing_mask.shape[1]
    counts = missing_mask[rows].sum(axis=1)
    columns = np.argsort(~missing_mask[rows], axis=1, kind="stable").T  # missing columns first
    sizes = [np.count_nonzero(counts > t) for t in range(counts[0])]
    return RowBlock(
        [rows[:size] * p + columns[t, :size] for t, size in enumerate(sizes)],
        [columns[t, :size] * p + columns[: t + 1, :size] for t, size in enumerate(sizes)],
    )


def draw_solutions(systems: list[Array], right_sides: Array, rng: np.random.Generator) -> Array:
    """Draw each row's x ~ N(A⁻¹ b, A⁻¹). Overwrites `systems`.

    `systems[t]`, (t + 1, n_t, C), is row t of the symmetric matrices A, up to the diagonal.
    `right_sides` and the result are (Σ n_t, C), ordered by t.
    """
    sizes = np.array([system.shape[1] for system in systems])
    is_present = np.arange(sizes[0]) < sizes[:, None]
    x = np.zeros((*is_present.shape, right_sides.shape[1]))
    x[is_present] = right_sides

    # Eliminating entry t marginalises it, which leaves the precision of the entries before it.
    for t in reversed(range(1, len(systems))):
        row, size = systems[t], sizes[t]
        multipliers = row[:t] / row[t]
        x[:t, :size] -= multipliers * x[t, :size]
        for s in range(t):
            systems[s][:, :size] -= multipliers[s] * row[: s + 1]

    # Given the entries before it, entry t has precision row[t].
    for t, (row, size) in enumerate(zip(systems, sizes, strict=True)):
        entry = x[t, :size]
        entry -= np.einsum("sic,sic->ic", row[:t], x[:t, :size])
        entry += np.sqrt(row[t]) * rng.standard_normal(entry.shape)
        entry /= row[t]
    return x[is_present]
