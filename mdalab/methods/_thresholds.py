"""Estimate a recogniser's thresholds from its training images, by cross-validation.

An image lies too close to axes that were fitted on it, so each distance is measured on a fit that
excludes it. `X` has one image per row, and `codes` identifies the person in each.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._validation import Array
from mdalab.methods.nearest import NearestClassifier
from mdalab.methods.pca import PCA, pca

FOLD_COUNT = 5
FACE_MARGIN = 1.25  # a new face may have a larger residual than any training face


def estimate_stranger_threshold(
    X: Array, codes: NDArray[np.intp], S: int, fit_rule: Callable[..., NearestClassifier]
) -> float:
    """Return the distance at which the false rejection and false acceptance rates are equal.

    Held-out images give the genuine distances, and held-out people the impostor distances.
    """

    def compute_distances(folds: list[NDArray[np.bool_]]) -> list[float]:
        distances: list[float] = []
        for held_out in folds:
            fit = _fit_pca(X[~held_out], S)
            classifier = fit_rule(fit.scores, codes[~held_out])
            distances.extend(classifier.distances(fit.transform(X[held_out])).min(axis=1))
        return distances

    genuine = compute_distances(_split_by_image(codes))
    if codes.max() >= 2:
        impostor = compute_distances(_split_by_person(codes))
    else:  # neither of two people can be held out, so each is the impostor for the other
        T = _fit_pca(X, S).scores
        impostor = list(fit_rule(T, codes).distances(T).max(axis=1))
    if not genuine:  # every person has one image
        return float(np.median(impostor) / 2)
    # The two error rates are equal at the joint median, if both groups have the same total weight.
    weights = [1 / len(group) for group in (genuine, impostor) for _ in group]
    pooled = np.array(genuine + impostor)
    return float(np.quantile(pooled, [0.499, 0.501], weights=weights, method="inverted_cdf").mean())


def estimate_face_threshold(X: Array, codes: NDArray[np.intp], S: int) -> float:
    """Return FACE_MARGIN times the largest distance of a held-out person from face space."""
    folds = [held_out for held_out in _split_by_person(codes) if np.count_nonzero(~held_out) > 1]
    squared_residuals = [_fit_pca(X[~held_out], S).q(X[held_out]).max() for held_out in folds]
    return FACE_MARGIN * float(np.sqrt(max(squared_residuals))) if folds else np.inf


def _split_by_person(codes: NDArray[np.intp]) -> list[NDArray[np.bool_]]:
    return [codes % FOLD_COUNT == fold for fold in np.unique(codes % FOLD_COUNT)]


def _split_by_image(codes: NDArray[np.intp]) -> list[NDArray[np.bool_]]:
    folds = np.full(len(codes), -1)  # a person's only image is never held out
    for person in np.flatnonzero(np.bincount(codes) > 1):
        folds[codes == person] = np.arange(np.count_nonzero(codes == person)) % FOLD_COUNT
    return [folds == fold for fold in range(folds.max() + 1)]


def _fit_pca(X: Array, S: int) -> PCA:
    return pca(X, min(S, len(X) - 1, X.shape[1]))
