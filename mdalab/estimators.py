"""scikit-learn's interface over the library. It needs scikit-learn: the `sklearn` extra."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from mdalab.methods.gaussian_em import fit_gaussian_imputer
from mdalab.methods.impute import impute_pca


class PCAImputer(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replace NaN by its prediction from the other columns of its row.

    Parameters
    ----------
    n_components
        None keeps every component: the model is a full covariance, fitted by EM with a shrinkage
        that the data choose. An integer S is `impute_pca`'s regularised model of rank S.

    Attributes
    ----------
    model_
        The fitted model, whose `transform` completes new rows.
    """

    def __init__(self, n_components: int | None = None) -> None:
        self.n_components = n_components

    def fit(self, X: Any, y: Any = None) -> Self:
        """Fit the model to `X`, (n, p). `y` is ignored."""
        X = validate_data(
            self,
            X,
            dtype=float,
            ensure_all_finite="allow-nan",
            ensure_min_samples=2,
            ensure_min_features=2 if self.n_components else 1,
        )
        if (is_empty := np.isnan(X).all(axis=0)).any():
            name = self.get_feature_names_out()[is_empty.argmax()]
            raise ValueError(f"Column {name!r} of X has no observed value. Drop it.")
        self.model_: Any = (
            fit_gaussian_imputer(X)
            if self.n_components is None
            else impute_pca(X, self.n_components)
        )
        return self

    def transform(self, X: Any) -> Any:
        """Complete each row of `X`, (m, p), independently of the other rows."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=float, ensure_all_finite="allow-nan", reset=False)
        return self.model_.transform(X)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
