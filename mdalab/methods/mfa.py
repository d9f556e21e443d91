"""Multiple factor analysis: a PCA in which no group of columns can dominate the first axis."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods._decomposition import decompose
from mdalab.methods._groups import encode_column_groups
from mdalab.methods._labels import group_rows
from mdalab.methods._linalg import center_columns, safe_divide
from mdalab.methods._validation import report_invalid_entries
from mdalab.methods.pca import PCA, compute_divisors, validate_pca_arguments


def mfa(X: Any, groups: Mapping[Any, Any], n_components: int | None = None) -> MFA:
    """The PCA, with divisor n, of [Z_1 / √λ₁(Z_1), …, Z_G / √λ₁(Z_G)].

    Z_g holds the standardised columns of group g, and λ₁(Z_g) is the first eigenvalue of its PCA.

    Parameters
    ----------
    X
        (n, p) array or data frame of numbers, with no missing values.
    groups
        Maps each group's name to its columns: labels for a data frame, indices for an array.
    n_components
        S, from 1 to min(n − 1, p). By default all of them.
    """
    data, S = validate_pca_arguments(X, n_components, ddof=0)
    n, p = data.values.shape
    codes = encode_column_groups(groups, data.columns, p)
    group_columns = group_rows(codes)

    with report_invalid_entries(data):
        # 1. Standardise each column.
        Z, mean = center_columns(data.values)
        deviations = compute_divisors(Z, True, 0, data)
    Z /= deviations
    # 2. Find the first eigenvalue of each group's PCA.
    first = np.array([decompose(Z[:, columns], 1)[0][0] / n for columns in group_columns])
    # 3. Divide each group by its first singular value. A group of constant columns stays 0.
    singular_values = np.sqrt(np.where(first > 0, first, 1))[codes]
    Z /= singular_values
    # 4. Take the PCA of all groups together.
    eigenvalues, axes = decompose(Z, S)

    return MFA(
        spectrum=eigenvalues[: min(n - 1, p)] / n,
        mean=mean,
        scale=deviations * singular_values,
        ddof=0,
        _axes=axes,
        _standardized=replace(data, values=Z),
        group_weights=pd.Series(safe_divide(1, first), pd.Index(groups, tupleize_cols=False)),
        _group_columns=group_columns,
    )


@dataclass(frozen=True, repr=False, eq=False)
class MFA(PCA):
    """A `PCA` of G weighted groups. λ₁ is between 1 and G, and reaches G if all groups agree."""

    group_weights: pd.Series  #: (G,): 1 / λ₁(Z_g), the weight of each column of group g
    _group_columns: list[NDArray[np.intp]]

    @property
    def partial_scores(self) -> dict[Any, Any]:
        """For each group, G·Z_g K_gᵀ, (n, S): the rows' partial points. Their mean is `scores`."""
        Z, G = self._standardized.values, len(self.group_weights)
        return {
            name: self._label_by_row(Z[:, columns] @ (G * self._axes[:, columns].T))
            for name, columns in zip(self.group_weights.index, self._group_columns, strict=True)
        }

    @property
    def group_contributions(self) -> pd.DataFrame:
        """(G, S): the sum of the contributions of each group's columns. They sum to 1 on each axis."""
        sums = [np.square(self._axes[:, columns]).sum(axis=1) for columns in self._group_columns]
        return pd.DataFrame(sums, self.group_weights.index, self._axis_names)

    @property
    def rv(self) -> pd.DataFrame:
        """(G, G): the RV coefficients, the cosines between the matrices Z_g Z_gᵀ, from 0 to 1."""
        R = np.linalg.qr(self._standardized.values, mode="r")  # RᵀR = ZᵀZ, in min(n, p) rows
        W = np.array([(R[:, columns] @ R[:, columns].T).ravel() for columns in self._group_columns])
        W = safe_divide(W, np.linalg.norm(W, axis=1, keepdims=True))
        return pd.DataFrame(W @ W.T, self.group_weights.index, self.group_weights.index)

    def _make_title(self) -> str:
        n, p = self._standardized.values.shape
        return f"MFA of {n:,} rows and {p:,} columns in {len(self.group_weights)} groups"
