"""Monotone data augmentation (Rubin and Schafer, 1990), for columns that are mostly missing.

A Gaussian is a chain of regressions, each column on those before it. A row that lacks all columns
from j on holds no information on their regressions. Its imputed values would only tie each draw of
the parameters to the last, so the row is left out, and the chain mixes much faster.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._validation import Array

MAX_ROW_PROPORTION = 0.6  # a new block must leave out enough rows to repay its cost


class MonotoneBlock(NamedTuple):
    """Consecutive columns, and the rows that inform their regressions."""

    rows: NDArray[np.intp] | slice
    columns: slice


def find_monotone_blocks(Z: Array) -> list[MonotoneBlock]:
    """Partition the columns of `Z`, (n, p), which are in ascending order of missing values."""
    n, p = Z.shape
    is_informative = np.logical_or.accumulate(~np.isnan(Z[:, ::-1]), axis=1)[:, ::-1]
    blocks, row_count = [MonotoneBlock(slice(None), slice(0, p))], n
    for j, count in enumerate(is_informative.sum(axis=0)):
        if j > 0 and count < MAX_ROW_PROPORTION * row_count:
            blocks[-1] = blocks[-1]._replace(columns=slice(blocks[-1].columns.start, j))
            blocks.append(MonotoneBlock(np.flatnonzero(is_informative[:, j]), slice(j, p)))
            row_count = count
    return blocks


def join_blocks(
    blocks: list[MonotoneBlock], draws: list[tuple[Array, Array]]
) -> tuple[Array, Array]:
    """Return μ and P, with each block's regressions taken from its own draw of (μ, U).

    P = U Uᵀ, and column j of the upper triangular U is the regression of column j, scaled to a
    unit residual. A block's draw covers its columns and all those before them.
    """
    mean, root = draws[-1]
    if len(blocks) > 1:
        root, intercepts = np.zeros_like(root), np.empty_like(mean)
        for (_, columns), (block_mean, block_root) in zip(blocks, draws, strict=True):
            root[:, : columns.stop, columns] = block_root[:, :, columns]
            intercepts[:, columns] = np.vecmat(block_mean, block_root[:, :, columns])
        mean = np.linalg.solve(root.mT, intercepts[..., None])[..., 0]
    return mean, root @ root.mT
