"""Show many versions of a table on one set of axes: by projection, or by Procrustes rotation."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from mdalab.methods._arguments import validate_choice
from mdalab.methods._encoding import factorize_column
from mdalab.methods._indicators import expand_indicators, make_indicator_labels
from mdalab.methods._linalg import compute_correlations
from mdalab.methods._progress import track_progress
from mdalab.methods._schema import TableSchema
from mdalab.methods._validation import Array
from mdalab.methods.famd import standardize_mixed
from mdalab.methods.pca import pca

type Alignment = Literal["supplementary", "procrustes"]


def procrustes(moving: Array, target: Array) -> Array:
    """The orthogonal R, (S, S), that minimises ‖moving @ R − target‖, both being (n, S).

    With movingᵀ target = U D Vᵀ, it is R = U Vᵀ. It may reflect as well as rotate.
    """
    U, _, Vt = np.linalg.svd(np.asarray(moving).mT @ np.asarray(target))
    return U @ Vt


@dataclass(frozen=True, repr=False, eq=False)
class Placement:
    """Rows and variables on the S reference axes, and their positions in each of B draws."""

    scores: Array  #: (n, S)
    correlations: Array  #: (p, S): of each variable with each component
    row_draws: Array  #: (B, n, S)
    variable_draws: Array  #: (B, p, S)
    explained_ratio: Array  #: (S,)
    row_names: list[str]  #: n labels
    column_names: list[str]  #: p labels
    method: str  #: "supplementary" or "procrustes"

    def __repr__(self) -> str:
        B, n, S = self.row_draws.shape
        return (
            f"Placement of {n} rows and {len(self.correlations)} variables on {S} axes, "
            f"in {B} draws ({self.method})\n  fields: {', '.join(self.__dataclass_fields__)}"
        )


@dataclass(frozen=True, repr=False, eq=False)
class Draws:
    """B versions of one table."""

    draws: Any  #: an array (B, n, p), or a list of B DataFrames if the input was one
    completed: Any  #: (n, p): the reference table
    n_components: int  #: S, the number of reference axes
    scale: bool  #: whether the columns are standardised
    method: str  #: how the draws were made

    alignment: ClassVar[Alignment] = "procrustes"  # what `place` does by default

    def __repr__(self) -> str:
        n, p = self.completed.shape
        fields = ", ".join(name for name in self.__dataclass_fields__ if name != "alignment")
        return (
            f"{self.method.capitalize()}: {len(self.draws)} draws of a table of {n:,} × {p:,}, "
            f"{self.describe_model()}\n  fields: {fields}"
        )

    def describe_model(self) -> str:
        return f"S = {self.n_components}"

    def get_row_indices(self, draw: int) -> Any:
        """Which rows of the reference table a draw holds."""
        return slice(None)

    def place(self, method: Alignment | None = None) -> Placement:
        """Put every draw on the axes of the reference table's PCA (two of them at least).

        "supplementary" projects each draw on those axes: it shows how the *points* move.
        "procrustes" makes a PCA of each draw, and rotates its scores onto the reference scores: it
        shows how the *axes* move too. A bootstrap of the rows changes no row's values, so there
        only Procrustes moves the rows. Each category of a categorical column is one variable.
        """
        method = method or self.alignment
        validate_choice(method, "method", ("supplementary", "procrustes"))
        frame = pd.DataFrame(self.completed)
        schema = _infer_schema(frame)
        X = _expand_table(frame, schema)
        scale, column_names = _choose_scale(frame, schema, self.scale)
        S = min(max(self.n_components, 2), len(X) - 1, X.shape[1])
        reference = pca(X, S, scale=scale)
        scores = reference.scores

        row_draws, variable_draws = [], []
        for b in track_progress(range(len(self.draws)), "Placing draws"):
            draw, rows = _expand_table(self.draws[b], schema), self.get_row_indices(b)
            all_rows = X.copy()  # with the rows that a bootstrap left out
            all_rows[rows] = draw
            if method == "supplementary":
                placed, axes = reference.transform(all_rows), scores
            else:
                draw_scores = pca(draw, S, scale=scale).transform(all_rows)
                rotation = procrustes(draw_scores - draw_scores.mean(axis=0), scores)
                placed = axes = draw_scores @ rotation
            row_draws.append(placed)
            variable_draws.append(compute_correlations(draw, axes[rows]))
        return Placement(
            scores=scores,
            correlations=compute_correlations(X, scores),
            row_draws=np.array(row_draws),
            variable_draws=np.array(variable_draws),
            explained_ratio=np.asarray(reference.explained_ratio),
            row_names=[str(name) for name in frame.index],
            column_names=[str(name) for name in column_names],
            method=method,
        )


def _infer_schema(frame: pd.DataFrame) -> TableSchema:
    """Unlike `encode_table`, this takes a boolean column for one numeric variable."""
    categories = [
        None if is_numeric_dtype(column) else factorize_column(name, column)[1]
        for name, column in frame.infer_objects().items()
    ]
    return TableSchema(frame.columns, categories)


def _expand_table(table: Any, schema: TableSchema) -> Array:
    """The numeric columns of a complete table, followed by the indicators of the others."""
    if schema.is_numeric:
        return np.asarray(table, dtype=float)
    return expand_indicators(schema.encode_rows(table).table)


def _choose_scale(frame: pd.DataFrame, schema: TableSchema, scale: bool) -> tuple[Any, Any]:
    """Return the `scale` of the PCA, and its column names. Mixed data are weighted as in `famd`."""
    if schema.is_numeric:
        return scale, frame.columns
    table = schema.encode_rows(frame).table
    data, _, _, divisors = standardize_mixed(table, make_indicator_labels(table))
    return divisors, data.columns
