"""Classify a row by the nearest class mean, or by its nearest neighbour."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods._columns import validate_variables
from mdalab.methods._labels import group_rows, make_class_index, validate_classes
from mdalab.methods._linalg import compute_squared_distances
from mdalab.methods._summary import SummaryMixin
from mdalab.methods._validation import Array, validate_new_rows, wrap_output, wrap_row_values

MAX_BATCH_DISTANCES = 2**21


def nearest_mean(X: Any, y: Any) -> NearestClassifier:
    """Fit the rule that assigns a row to the class with the nearest mean.

    `X` is an (n, p) array or data frame, and `y` contains its n class labels.
    """
    data = validate_variables(X)
    codes, classes = validate_classes(data, y)
    means = np.array([data.values[rows].mean(axis=0) for rows in group_rows(codes)])
    offsets = np.arange(len(classes))
    return NearestClassifier(
        "Nearest class mean", classes, np.bincount(codes), means, offsets, data.columns
    )


def nearest_neighbour(X: Any, y: Any) -> NearestClassifier:
    """Fit the rule that assigns a row to the class of the nearest row of `X`.

    `X` is an (n, p) array or data frame, and `y` contains its n class labels.
    """
    data = validate_variables(X)
    codes, classes = validate_classes(data, y)
    points = data.values[np.concatenate(group_rows(codes))]
    counts = np.bincount(codes)
    offsets = counts.cumsum() - counts
    return NearestClassifier("Nearest neighbour", classes, counts, points, offsets, data.columns)


@dataclass(frozen=True, repr=False, eq=False)
class NearestClassifier(SummaryMixin):
    """Labelled points. A new row takes the class of the nearest one, by Euclidean distance."""

    rule: str  #: the name of the rule
    classes: NDArray[Any]  #: (C,)
    counts: NDArray[np.intp]  #: (C,): the number of training rows in each class
    points: Array  #: the C class means, or all n rows, sorted by class
    _class_offsets: NDArray[np.intp]  # (C,): the index in `points` at which each class starts
    _columns: pd.Index | None

    def predict(self, X: Any) -> Any:
        """Return the class of each row."""
        rows, is_single_row = validate_new_rows(X, self._columns, self.points.shape[1])
        predicted = self.classes[self._compute_distances(rows.values).argmin(axis=1)]
        return wrap_row_values(predicted, rows, is_single_row, "class")

    def distances(self, X: Any) -> Any:
        """Return the distance from each row to the nearest point of each class, (m, C)."""
        rows, is_single_row = validate_new_rows(X, self._columns, self.points.shape[1])
        distances = self._compute_distances(rows.values)
        return wrap_output(distances, rows, is_single_row, make_class_index(self.classes))

    def summary(self) -> tuple[str, pd.DataFrame]:
        C, p = len(self.classes), self.points.shape[1]
        title = f"{self.rule} among {C} classes, in {p} dimensions"
        return title, pd.DataFrame({"rows": self.counts}, make_class_index(self.classes))

    def _compute_distances(self, X: Array) -> Array:
        batch_size = max(1, MAX_BATCH_DISTANCES // len(self.points))
        minima = []
        for start in range(0, len(X), batch_size):
            squared = compute_squared_distances(X[start : start + batch_size], self.points)
            minima.append(np.minimum.reduceat(squared, self._class_offsets, axis=1))
        return np.sqrt(np.vstack(minima))
