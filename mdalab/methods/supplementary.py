"""Describe fitted axes by variables that took no part in the fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mdalab.methods._encoding import EncodedTable, encode_table, validate_frame
from mdalab.methods._frames import to_pandas_series
from mdalab.methods._indicators import make_indicator_labels
from mdalab.methods._labels import validate_labels
from mdalab.methods._linalg import (
    center_columns,
    compute_correlations,
    safe_divide,
    sum_column_squares,
)
from mdalab.methods._summary import SummaryMixin
from mdalab.methods._validation import Array


def project_variables(
    table: Any, scores: Any, axis_names: pd.Index, category_scales: Array | float = 1.0
) -> SupplementaryVariables:
    """Relate each column of `table` to `scores`, (n, S), over the rows where it is observed.

    A numeric variable lies at its correlations with the scores. A category lies at the mean score
    of its rows, divided by `category_scales`, (S,).
    """
    encoded = _encode_variables(table, scores)
    T, is_numeric = np.asarray(scores), encoded.category_counts == 0
    correlations, means, ratios = [], list[Array](), []
    for column, category_count in zip(encoded.values.T, encoded.category_counts, strict=True):
        is_observed = ~np.isnan(column)
        x, observed_scores = column[is_observed], T[is_observed]
        if category_count == 0:
            correlations.append(compute_correlations(x[:, None], observed_scores)[0])
        else:
            category_means = pd.DataFrame(observed_scores).groupby(x).mean().to_numpy()
            means.extend(safe_divide(category_means, category_scales))
            ratios.append(_compute_variance_ratios(category_means[x.astype(int)], observed_scores))

    assert encoded.columns is not None
    return SupplementaryVariables(
        correlations=pd.DataFrame(correlations, encoded.columns[is_numeric], axis_names, float),
        categories=pd.DataFrame(means, make_indicator_labels(encoded), axis_names, float),
        correlation_ratios=pd.DataFrame(ratios, encoded.columns[~is_numeric], axis_names, float),
    )


@dataclass(frozen=True, repr=False, eq=False)
class SupplementaryVariables(SummaryMixin):
    """q numeric variables, and J categorical ones with K categories in all, on S fitted axes."""

    correlations: pd.DataFrame  #: (q, S)
    categories: pd.DataFrame  #: (K, S): coordinates, indexed by (variable, category)
    correlation_ratios: pd.DataFrame  #: (J, S): η², the proportion of variance between categories

    def summary(self) -> tuple[str, pd.DataFrame]:
        names = [f"{variable}={category}" for variable, category in self.categories.index]
        table = pd.concat([self.correlations, self.categories.set_axis(names)])
        return "Supplementary variables: correlations, and coordinates of categories", table


def _compute_variance_ratios(part: Array, total: Array) -> Array:
    """The variance of each column of `part` over that of `total`."""
    part_squares, total_squares = (sum_column_squares(center_columns(A)[0]) for A in (part, total))
    return safe_divide(part_squares, total_squares)


def _encode_variables(table: Any, scores: Any) -> EncodedTable:
    """Encode a table, or one column, that has the rows of `scores`."""
    table = to_pandas_series(table)
    frame = validate_frame(pd.DataFrame(table) if np.ndim(table) == 1 else table, "table")
    if len(frame) != len(scores):
        raise ValueError(f"table has {len(frame)} rows, but the fit has {len(scores)}.")
    if isinstance(table, pd.Series | pd.DataFrame):  # reject the same rows in another order
        validate_labels(frame.iloc[:, 0], getattr(scores, "index", None), "table")
    return encode_table(frame, "infer", "table")
