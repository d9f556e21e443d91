"""Multiple correspondence analysis: the PCA of a weighted indicator matrix."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from mdalab.methods._encoding import encode_table
from mdalab.methods._indicators import expand_indicators, make_indicator_labels
from mdalab.methods._linalg import safe_divide
from mdalab.methods._schema import TableSchema, reject_missing_values
from mdalab.methods._summary import SummaryMixin, make_variance_table
from mdalab.methods._validation import Array, make_axis_names, validate_component_count
from mdalab.methods.impute_categories import CategoryImputation
from mdalab.methods.pca import pca
from mdalab.methods.supplementary import SupplementaryVariables, project_variables

MISSING_VALUE_ADVICE = "Impute it first, as in mca(impute_mca(table))."


def mca(table: Any, n_components: int | None = None) -> MCA:
    """The PCA, with divisor n, of (z_ik − p_k) / √(J·p_k), where Z is the indicator matrix, (n, K).

    `table` has J categorical variables and no missing values. For an incomplete table, pass the
    result of `impute_mca`, whose memberships replace Z. By default all min(K − J, n − 1) axes are
    kept.
    """
    indicators, schema = _read_indicators(table)
    Z, labels = indicators.to_numpy(), indicators.columns
    (n, K), J = Z.shape, len(schema.categories)
    S = _validate_axis_count(n_components, n, K, J)

    p = Z.mean(axis=0)
    weighted = _weight_indicators(Z, p)
    fit = pca(weighted, S, ddof=0)
    eigenvalues, V = np.asarray(fit.eigenvalues), np.asarray(fit.components).T
    inertia = np.mean(weighted**2, axis=0)[:, None]

    axes = make_axis_names(S, "Dim")
    return MCA(
        eigenvalues=eigenvalues,
        explained_ratio=np.asarray(fit.explained_ratio),
        components=pd.DataFrame(V.T, axes, labels),
        scores=pd.DataFrame(fit.scores, indicators.index, axes),
        categories=pd.DataFrame(V * np.sqrt(eigenvalues * J / p[:, None]), labels, axes),
        contributions=pd.DataFrame(V**2, labels, axes),
        cos2=pd.DataFrame(safe_divide(V**2 * eigenvalues, inertia), labels, axes),
        proportions=pd.Series(p, labels),
        schema=schema,
    )


@dataclass(frozen=True, repr=False, eq=False)
class MCA(SummaryMixin):
    """S axes of n rows and J categorical variables with K categories in all."""

    eigenvalues: Array  #: (S,), divisor n. All K − J of them sum to (K − J) / J.
    explained_ratio: Array  #: (S,): proportions of that sum
    components: pd.DataFrame  #: (S, K): the unit axes v, one a row
    scores: pd.DataFrame  #: (n, S): the coordinates of the rows
    #: (K, S): v_ks·√(λ_s·J / p_k), which is the mean score of a category's rows, over √λ_s
    categories: pd.DataFrame
    contributions: pd.DataFrame  #: (K, S): v_ks², the proportion of an axis due to each category
    cos2: pd.DataFrame  #: (K, S): the proportion of a category's inertia on each axis
    proportions: pd.Series  #: (K,): p_k
    schema: TableSchema

    def transform(self, table: Any) -> pd.DataFrame:
        """The scores, (m, S), of new rows with the same variables."""
        new_rows = self.schema.encode_rows(table, "table")
        new_rows.warn_about_unused_columns()
        rows = new_rows.table
        reject_missing_values(rows, MISSING_VALUE_ADVICE)
        weighted = _weight_indicators(expand_indicators(rows), self.proportions.to_numpy())
        scores = weighted @ self.components.to_numpy().T
        return pd.DataFrame(scores, rows.index, self.scores.columns)

    def inverse_transform(self, scores: Any) -> pd.DataFrame:
        """The memberships, (m, K), reconstructed from scores, (m, S)."""
        F, p = np.asarray(scores, dtype=float), self.proportions.to_numpy()
        if F.ndim != 2 or F.shape[1] != len(self.eigenvalues) or not np.isfinite(F).all():
            raise ValueError(f"scores must be finite, with {len(self.eigenvalues)} columns.")
        Z = p + F @ self.components.to_numpy() * np.sqrt(p.sum() * p)
        index = scores.index if isinstance(scores, pd.DataFrame) else None
        return pd.DataFrame(Z, index, self.proportions.index)

    def supplementary(self, table: Any) -> SupplementaryVariables:
        """Project other variables of the fitted rows on the axes, on the scale of `categories`."""
        return project_variables(table, self.scores, self.scores.columns, np.sqrt(self.eigenvalues))

    def summary(self) -> tuple[str, pd.DataFrame]:
        K, J = len(self.proportions), len(self.schema.categories)
        title = f"MCA of {len(self.scores):,} rows, {J} variables and {K} categories"
        return title, make_variance_table(
            self.eigenvalues, self.explained_ratio, self.scores.columns
        )


def _weight_indicators(Z: Array, p: Array) -> Array:
    return (Z - p) / np.sqrt(p.sum() * p)  # the proportions sum to J


def _read_indicators(table: Any) -> tuple[pd.DataFrame, TableSchema]:
    """The labelled indicator matrix of a complete table, or the memberships of an imputation."""
    if isinstance(table, CategoryImputation):
        _validate_imputation(table)
        return table.memberships, table.schema
    encoded = encode_table(table, "categorical", "table")
    reject_missing_values(encoded, MISSING_VALUE_ADVICE)
    indicators = pd.DataFrame(
        expand_indicators(encoded), encoded.index, make_indicator_labels(encoded), copy=False
    )
    return indicators, TableSchema(encoded.columns, encoded.categories)


def _validate_imputation(imputation: CategoryImputation) -> None:
    is_numeric = [categories is None for categories in imputation.schema.categories]
    if any(is_numeric):
        raise ValueError(
            f"Column {imputation.completed.columns[is_numeric].tolist()[0]!r} is numeric, but mca "
            "takes only categorical variables. Pass the categorical columns of .completed, or bin "
            "the numeric ones with pandas.qcut."
        )
    totals = imputation.memberships.to_numpy().sum(axis=0)
    if (totals <= 0).any():
        raise ValueError(
            f"The memberships of {imputation.memberships.columns[totals.argmin()]} sum to zero or "
            "less. Merge this rare category with another, or impute with fewer components."
        )


def _validate_axis_count(n_components: int | None, n: int, K: int, J: int) -> int:
    max_rank = min(K - J, n - 1)
    if max_rank == 0:
        raise ValueError("No variable has two categories, so there is nothing to analyse.")
    reason = f"the smaller of K − J = {K - J} and n − 1 = {n - 1}"
    return validate_component_count(n_components, max_rank, reason)
