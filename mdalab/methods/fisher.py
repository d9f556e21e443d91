"""Fisher's linear discriminant, for two or more classes."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods._columns import validate_variables
from mdalab.methods._labels import make_class_index, validate_classes
from mdalab.methods._linalg import center_columns, safe_divide
from mdalab.methods._signs import fix_signs
from mdalab.methods._summary import SummaryMixin, make_variance_table
from mdalab.methods._validation import (
    Array,
    LabelledMatrix,
    attach_labels,
    make_axis_names,
    report_invalid_entries,
    validate_component_count,
    validate_new_rows,
    wrap_output,
    wrap_row_values,
)
from mdalab.methods._within_class import estimate_class_moments


def fisher(
    X: Any,
    y: Any,
    n_components: int | None = None,
    *,
    priors: Any = None,
    shrinkage: float | str | None = None,
) -> Fisher:
    """Solve S_b w = λ S_w w, with S_b = Σ n_c (μ_c − μ)(μ_c − μ)ᵀ and S_w = Σ n_c Σ_c.

    Parameters
    ----------
    X
        (n, p) array or data frame, one observation per row, with no missing values.
    y
        n labels of any type, in C classes.
    n_components
        S, from 1 to min(C − 1, p). By default all of them.
    priors
        The class probabilities, in sorted order or as a dict. By default the class proportions.
        They move the decision boundaries, not the axes.
    shrinkage
        A number α in [0, 1] replaces S_w by (1 − α) S_w + α (tr S_w / p) I. "auto" uses the
        Ledoit–Wolf α, and first standardises columns of very unequal spread. The default is 0, the
        textbook solution, unless that would overfit: it is "auto" if the means differ in a
        direction where S_w is singular, or if S_w has rank r ≥ 10 and n − C < 2r.
    """
    data = validate_variables(X, check_finite=False)
    codes, classes = validate_classes(data, y)
    (n, p), C = data.values.shape, len(classes)
    rank = min(C - 1, p)
    S = validate_component_count(n_components, rank, f"the smaller of C − 1 = {C - 1} and p = {p}")
    proportions = np.bincount(codes) / n
    priors = proportions if priors is None else _validate_priors(priors, classes)
    _validate_shrinkage(shrinkage)

    # 1. Estimate the class means μ_c and the within-class covariance S_w / n.
    with report_invalid_entries(data):
        means, within = estimate_class_moments(data.values, codes, shrinkage)
    # 2. Form B, whose rows are √(n_c / n) (μ_c − μ), so that BᵀB = S_b / n.
    differences, _ = center_columns(means)
    B = np.sqrt(proportions)[:, None] * (differences - proportions @ differences)
    # 3. Whiten. Where S_w / n is the identity, Fisher's axes are the principal axes of B.
    _, singular_values, directions = np.linalg.svd(within.whiten(B), full_matrices=False)
    eigenvalues = singular_values[:rank] ** 2
    # 4. Express the axes in the original columns, and project the rows on them.
    axes = fix_signs(within.map_to_columns(directions[:rank]))
    mean = proportions @ means
    scores = (axes[:S] @ data.values.T).T
    scores -= axes[:S] @ mean

    names = make_axis_names(S, "LD")
    return Fisher(
        eigenvalues=eigenvalues[:S],
        explained_ratio=safe_divide(eigenvalues[:S], eigenvalues.sum()),
        components=attach_labels(axes[:S].copy(), names, data.columns),
        scores=attach_labels(scores, data.index, names),
        classes=classes,
        priors=priors,
        means=attach_labels(means, make_class_index(classes), data.columns),
        mean=mean,
        shrinkage=within.shrinkage,
        _axes=axes,
        _columns=data.columns,
    )


@dataclass(frozen=True, repr=False, eq=False)
class Fisher(SummaryMixin):
    """S discriminant axes, and the Bayes rule. Matrices are DataFrames if X was a data frame."""

    eigenvalues: Array  #: (S,): λ, in descending order
    explained_ratio: Array  #: (S,): λ_s / Σ λ, where the sum includes the axes not retained
    components: Any  #: (S, p): one axis per row, scaled to a within-class variance of 1
    scores: Any  #: (n, S)
    classes: NDArray[Any]  #: (C,)
    priors: Array  #: (C,)
    means: Any  #: (C, p)
    mean: Array  #: (p,)
    shrinkage: float  #: the α that was used
    _axes: Array  # (min(C − 1, p), p): every axis, retained or not
    _columns: pd.Index | None

    def transform(self, X: Any) -> Any:
        """Return the coordinates of the rows of `X` on the S axes, (m, S)."""
        T, rows, is_single_row = self._project(X)
        S = len(self.eigenvalues)
        return wrap_output(T[:, :S], rows, is_single_row, make_axis_names(S, "LD"))

    def predict(self, X: Any) -> Any:
        """Return the most probable class of each row. It uses every axis, whatever S is."""
        T, rows, is_single_row = self._project(X)
        predicted = self.classes[self._compute_log_odds(T).argmax(axis=1)]
        return wrap_row_values(predicted, rows, is_single_row, "class")

    def predict_proba(self, X: Any) -> Any:
        """Return the posterior probabilities, (m, C), for Gaussian classes with one covariance."""
        T, rows, is_single_row = self._project(X)
        odds = np.exp(self._compute_log_odds(T))
        probabilities = odds / odds.sum(axis=1, keepdims=True)
        return wrap_output(probabilities, rows, is_single_row, make_class_index(self.classes))

    def summary(self) -> tuple[str, pd.DataFrame]:
        title = (
            f"Fisher's discriminant of {len(self.classes)} classes, "
            f"from {len(self.scores):,} rows and {len(self.mean):,} columns"
        )
        if self.shrinkage:
            title += f", with shrinkage {self.shrinkage:.3g}"
        names = make_axis_names(len(self.eigenvalues), "LD")
        return title, make_variance_table(self.eigenvalues, self.explained_ratio, names)

    def _project(self, X: Any) -> tuple[Array, LabelledMatrix, bool]:
        rows, is_single_row = validate_new_rows(X, self._columns, len(self.mean))
        return (rows.values - self.mean) @ self._axes.T, rows, is_single_row

    def _compute_log_odds(self, T: Array) -> Array:
        """Return log π_c − ½‖t − m_c‖², relative to the most probable class."""
        centroids = (np.asarray(self.means) - self.mean) @ self._axes.T
        with np.errstate(divide="ignore"):  # a prior of 0 excludes its class
            log_priors = np.log(self.priors)
        discriminants = T @ centroids.T - np.square(centroids).sum(axis=1) / 2 + log_priors
        return discriminants - discriminants.max(axis=1, keepdims=True)


def _validate_priors(priors: Any, classes: NDArray[Any]) -> Array:
    if isinstance(priors, dict | pd.Series):
        if absent := [label for label in classes.tolist() if label not in priors]:
            raise ValueError(f"priors has no value for the class {absent[0]!r}.")
        priors = [priors[label] for label in classes.tolist()]
    priors = np.array(priors, dtype=float)
    if priors.shape != classes.shape or (priors < 0).any() or not abs(priors.sum() - 1) < 0.02:
        raise ValueError(
            f"priors must be {len(classes)} probabilities that sum to 1, got {priors.tolist()}."
        )
    return priors / priors.sum()


def _validate_shrinkage(shrinkage: Any) -> None:
    is_proportion = isinstance(shrinkage, Real) and 0 <= float(shrinkage) <= 1
    if not (is_proportion or shrinkage in (None, "auto")):
        raise ValueError(f'shrinkage must be None, "auto" or in [0, 1], got {shrinkage!r}.')
