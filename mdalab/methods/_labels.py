"""Encode class labels of any type as the integers 0, 1, …"""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods._columns import MAX_CLASS_COUNT, reject_label_copy, reject_spelling_variants
from mdalab.methods._frames import to_pandas_frame, to_pandas_series
from mdalab.methods._validation import LabelledMatrix

MIN_ROWS_PER_FLOAT_CLASS = 4


def validate_classes(data: LabelledMatrix, y: Any) -> tuple[NDArray[np.intp], NDArray[Any]]:
    """Apply `encode_labels` to the training labels `y` of `data`, which need two classes or more."""
    labels = validate_labels(y, data.index)
    if len(labels) != len(data.values):
        raise ValueError(f"y has {len(labels)} labels, but X has {len(data.values)} rows.")
    codes, classes = encode_labels(labels)
    if len(classes) < 2:
        raise ValueError(f"y has only one class, {classes.tolist()[0]!r}. At least two are needed.")
    has_many_classes = len(classes) > max(MAX_CLASS_COUNT, len(codes) / MIN_ROWS_PER_FLOAT_CLASS)
    if classes.dtype.kind == "f" and has_many_classes and (np.diff(classes) != 1).any():
        raise ValueError(
            f"y has {len(classes):,} distinct values in {len(codes):,} rows, like a continuous "
            "variable. Bin it with pandas.cut, or convert it to text if these are classes."
        )
    reject_label_copy(data, codes, classes, labels.name)
    return codes, classes


def validate_labels(y: Any, index: pd.Index | None = None, name: str = "y") -> pd.Series:
    """Convert `y` to a Series. Reject a permutation of `index`: either alignment could be meant."""
    y = to_pandas_series(to_pandas_frame(y))
    if isinstance(y, np.ndarray | pd.DataFrame) and y.ndim == 2 and y.shape[1] == 1:
        y = y.iloc[:, 0] if isinstance(y, pd.DataFrame) else np.asarray(y)[:, 0]
    if not pd.api.types.is_list_like(y) or getattr(y, "ndim", 1) != 1:
        raise ValueError(f"{name} must be a list, vector or Series with one label per row.")
    is_reindexed = isinstance(y, pd.Series) and index is not None and not y.index.equals(index)
    if is_reindexed and index is not None and len(y) == len(index) and y.index.isin(index).all():
        raise ValueError(
            f"The index of {name} lists the same rows as the data, in another order. Pass "
            f"{name}.loc[X.index] to match them by label, or {name}.to_numpy() to match by position."
        )
    return pd.Series(y)


def encode_labels(labels: pd.Series, name: str = "y") -> tuple[NDArray[np.intp], NDArray[Any]]:
    """Return each label's code, and the classes that occur: sorted, if they are comparable."""
    codes, classes = pd.factorize(labels)
    blank_codes = [code for code, label in enumerate(classes) if not str(label).strip()]
    if (is_missing := np.isin(codes, [-1, *blank_codes])).any():
        row = labels.index[is_missing].tolist()[0]
        raise ValueError(f"{name} has no label in row {row!r}. Drop that row, or label it.")
    reject_spelling_variants(classes.tolist(), name)
    with suppress(TypeError):
        order = classes.argsort()
        codes, classes = np.argsort(order)[codes], classes[order]
    return codes, np.asarray(classes)


def group_rows(codes: NDArray[np.intp]) -> list[NDArray[np.intp]]:
    """Return the row indices of each class."""
    counts = np.bincount(codes)
    compact_codes = codes.astype(np.min_scalar_type(len(counts)))  # small types get a radix sort
    return np.split(np.argsort(compact_codes, kind="stable"), counts.cumsum()[:-1])


def make_class_index(classes: NDArray[Any]) -> pd.Index:
    """Return `classes` as a flat Index, even if they are tuples."""
    return pd.Index(classes, tupleize_cols=False)


def count_confusions(true: Any, predicted: Any) -> pd.DataFrame:
    """Return the confusion matrix, with true classes as rows and predicted classes as columns."""
    index = true.index if isinstance(true, pd.Series) else None
    true = validate_labels(true, name="true")
    predicted = validate_labels(predicted, index, "predicted")
    if len(true) != len(predicted) or true.empty:
        raise ValueError(f"true has {len(true)} labels and predicted has {len(predicted)}.")
    encode_labels(true, "true")  # reports a missing label under the name of its argument
    encode_labels(predicted, "predicted")
    combined = pd.Series(true.tolist() + predicted.tolist())
    codes, classes = encode_labels(combined, "The union of true and predicted")
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, tuple(codes.reshape(2, -1)), 1)
    names = make_class_index(classes)
    return pd.DataFrame(counts, names.rename("true"), names.rename("predicted"))
