"""Index bookkeeping for many refits at once: batches of bounded size that shrink as they converge."""

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._validation import Array

BATCH_ENTRIES = 2**17  # 1 MB: bounds the memory, and fits in the processor's cache


def split_batches(count: int, entry_count: int) -> list[slice]:
    """Split `count` matrices, of `entry_count` entries each, into batches."""
    size = max(1, BATCH_ENTRIES // max(entry_count, 1))
    return [slice(start, min(start + size, count)) for start in range(0, count, size)]


class MatrixBatch:
    """B matrices whose m missing entries are being imputed. A converged matrix is dropped."""

    def __init__(
        self, matrices: Array, missing_indices: NDArray[np.intp], deviations: Array
    ) -> None:
        count, _, p = matrices.shape
        self.matrices = np.ascontiguousarray(matrices)
        self.buffer = np.empty_like(self.matrices)
        self.missing_indices = np.atleast_2d(missing_indices)
        if len(self.missing_indices) < count:
            self.missing_indices = self.missing_indices.repeat(count, axis=0)
        self.missing_columns = self.missing_indices % p
        self.inverse_deviations = (1 / deviations)[self.missing_columns]
        self.active_indices = np.arange(count)
        self._update_flat_indices()
        self.imputed = self.matrices.take(self.flat_indices)
        self.results = np.empty_like(self.imputed)
        self.converged = np.zeros(count, dtype=bool)

    def _update_flat_indices(self) -> None:
        """Convert indices within one matrix to indices within the flattened batch."""
        count, n, p = self.matrices.shape
        self.flat_indices, self.flat_columns = self.missing_indices, self.missing_columns
        if count > 1:
            matrix_indices = np.arange(count)[:, None]
            self.flat_indices = self.missing_indices + matrix_indices * (n * p)
            self.flat_columns = self.missing_columns + matrix_indices * p

    def evaluate_at_missing(self, left: Array, right: Array, offset: Array) -> Array:
        """The values of left @ right + offset at the missing entries, (B, m)."""
        product = np.matmul(left, right, out=self.buffer[: len(left)])
        return product.take(self.flat_indices) + offset.take(self.flat_columns)

    def compute_max_change(self, change: Array) -> Array:
        """Each matrix's largest change, in column standard deviations, (B,)."""
        return np.abs(change * self.inverse_deviations).max(axis=1, initial=0)

    def set_imputed(self, imputed: Array) -> None:
        """Write new values, (B, m), to the missing entries."""
        self.imputed = imputed
        self.matrices.reshape(-1)[self.flat_indices] = imputed

    def drop_converged(self, converged: NDArray[np.bool_]) -> None:
        """Record the matrices that have converged, and keep the others."""
        self.results[self.active_indices[converged]] = self.imputed[converged]
        self.converged[self.active_indices[converged]] = True
        active = ~converged
        self.active_indices, self.matrices = self.active_indices[active], self.matrices[active]
        self.missing_indices = self.missing_indices[active]
        self.missing_columns = self.missing_columns[active]
        self.imputed = self.imputed[active]
        self.inverse_deviations = self.inverse_deviations[active]
        self._update_flat_indices()

    def get_results(self) -> tuple[Array, NDArray[np.bool_]]:
        """The imputed values, (B, m), and the convergence flags, (B,), in the original order."""
        self.results[self.active_indices] = self.imputed
        return self.results, self.converged
