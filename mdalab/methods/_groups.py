"""Validate groups of columns and groups of rows, and encode them as the integers 0, 1, …"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods._encoding import EncodedTable
from mdalab.methods._labels import encode_labels, validate_labels


def encode_column_groups(groups: Any, columns: pd.Index | None, p: int) -> NDArray[np.intp]:
    """Return each column's group, (p,), numbered in the order of `groups`.

    `groups` maps a name to column labels or, if `columns` is None, to column indices.
    """
    if not isinstance(groups, Mapping):
        raise ValueError(
            "groups must be a dict from each group's name to its columns, such as "
            f"{{'odour': ['fruity', 'spicy'], 'taste': ['acid']}}, got a {type(groups).__name__}."
        )
    labels = list(range(p)) if columns is None else columns.tolist()
    if columns is not None and columns.has_duplicates:
        duplicate = labels[columns.duplicated().argmax()]
        raise ValueError(f"Two columns are named {duplicate!r}: rename one of them.")

    indices = {label: index for index, label in enumerate(labels)}
    names, codes = list(groups), np.full(p, -1, dtype=np.intp)
    for code, (name, members) in enumerate(groups.items()):
        for label in _list_members(name, members):
            if label not in indices:
                expected = (
                    f"indices from 0 to {p - 1}" if columns is None else "labels in X.columns"
                )
                raise ValueError(
                    f"Group {name!r} lists {label!r}, which is not a column of X. Use {expected}."
                )
            if (previous := codes[indices[label]]) >= 0:
                raise ValueError(
                    f"Column {label!r} is listed in group {names[previous]!r} and again in group "
                    f"{name!r}. List each column once."
                )
            codes[indices[label]] = code
    if (codes < 0).any():
        raise ValueError(
            f"Column {labels[codes.argmin()]!r} is in no group. Add it to one, or drop it from X."
        )
    return codes


def encode_row_groups(row_groups: Any, table: EncodedTable) -> NDArray[np.intp]:
    """Return each row's group, (n,). There must be two groups or more, of two rows or more."""
    labels, n = validate_labels(row_groups, table.index, "row_groups"), len(table.values)
    if len(labels) != n:
        raise ValueError(f"row_groups has {len(labels)} labels, but X has {n} rows.")
    codes, names = encode_labels(labels, "row_groups")
    if len(names) < 2:
        raise ValueError(f"row_groups has only one group, {names.tolist()[0]!r}. Use impute_pca.")
    if (sizes := np.bincount(codes)).min() < 2:
        raise ValueError(
            f"Group {names.tolist()[sizes.argmin()]!r} of row_groups has one row, so it has no "
            "within-group part. Drop that row, or merge the group with another."
        )
    if names.dtype.kind in "iuf":
        is_copy = (table.values == names[codes, None]).all(axis=0)
        if is_copy.any():
            raise ValueError(
                f"Column {table.get_column_name(int(is_copy.argmax()))} of X is a copy of "
                "row_groups, and is not a variable. Drop it from X."
            )
    return codes


def _list_members(name: Any, members: Any) -> list[Any]:
    """The column labels of one group, as Python objects."""
    is_sequence = pd.api.types.is_list_like(members)
    labels = pd.Index(list(members), tupleize_cols=False).tolist() if is_sequence else [None]
    if not is_sequence or not all(map(pd.api.types.is_hashable, labels)):
        raise ValueError(f"Group {name!r} must be a list of columns, got {members!r}.")
    if not labels:
        raise ValueError(f"Group {name!r} is empty. List its columns, or remove it from groups.")
    return labels
