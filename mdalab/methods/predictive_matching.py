"""Give Gaussian imputations the distribution of their own column, by predictive mean matching.

A skewed, discrete or categorical entry takes the value of a donor: a row in which the variable is
observed, and whose prediction from the other columns is close.
"""

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._validation import Array
from mdalab.methods._variables import Variable
from mdalab.methods.data_augmentation import ChainState

BANDWIDTH = 1.5  # matching chooses among about BANDWIDTH · √n donors
MAX_MISMATCH = 0.5  # between a donor's prediction and its recipient's, in residual deviations
MAX_TIGHT_DEVIATION = 0.2  # the residual deviation of a tight fit, in standard deviations
EXACT_DEVIATION = 2e-4  # in standard deviations: less is the error of an exact relation
RIDGE_ROWS = 2  # the ridge penalty of a prediction, as a number of rows


def match_to_support(
    states: ChainState, variables: list[Variable], pass_count: int, rng: np.random.Generator
) -> dict[Variable, Array]:
    """Redraw each variable's missing entries in turn, given the other columns of B `states`.

    Returns each variable's imputed values, (B, missing entries). Overwrites `states`.
    """
    Z = states.completed
    incomplete = [variable for variable in variables if len(variable.missing_rows)]
    spectrum = np.linalg.eigh(states.precision)
    regressions = [fit_regression(states, spectrum, variable.columns) for variable in incomplete]
    deduced = [deduce_values(variable, Z) for variable in incomplete]
    imputed = {}
    for _ in range(pass_count):
        for variable, regression, known in zip(incomplete, regressions, deduced, strict=True):
            intercepts, slopes, covariance = regression
            values = draw_values(variable, intercepts + Z @ slopes, covariance, rng)
            values = np.where(np.isnan(known), values, known)
            Z[:, variable.missing_rows, variable.columns] = variable.encode(values)
            imputed[variable] = values
    return imputed


def deduce_values(variable: Variable, Z: Array) -> Array:
    """The value of each missing entry on which all draws of `Z` agree, and NaN for the others.

    An exact relation determines such a value, even if the column has not shown it elsewhere.
    """
    draws = Z[:, variable.missing_rows, variable.columns.start]
    if variable.support is None:
        return np.full(draws.shape[1], np.nan)
    values = variable.centre + variable.scale * draws.mean(axis=0)
    values = np.rint(values) if variable.support.is_integer else values
    projected = variable.support.project(values)
    values = np.where(
        np.abs(projected - values) < EXACT_DEVIATION * variable.scale, projected, values
    )
    return np.where(np.ptp(draws, axis=0) < EXACT_DEVIATION, values, np.nan)


def draw_values(
    variable: Variable, predictions: Array, covariance: Array, rng: np.random.Generator
) -> Array:
    """Draw a variable from its `predictions`, (B, n, k), and residual `covariance`, (B, k, k)."""
    if variable.support is None:
        return variable.observed_values[choose_donors(variable, predictions, covariance, rng)]

    means = variable.centre + variable.scale * predictions[..., 0]
    deviation = variable.scale * np.sqrt(covariance[:, 0])
    recipient_means = means[:, variable.missing_rows]
    if variable.is_gaussian:
        noise = deviation * rng.standard_normal(recipient_means.shape)
        return variable.support.project(recipient_means + noise)

    # Where no donor is close, as in an extrapolation or an exact relation, the recipient takes
    # the donor's residual instead of its value, if the result is a possible value. A loose linear
    # fit of a skewed column is not extrapolated: it would turn each outlier into several.
    donors = choose_donors(variable, predictions, covariance, rng)
    donated = variable.observed_values[donors]
    mismatch = recipient_means - np.take_along_axis(means, variable.observed_rows[donors], axis=1)
    shifted = variable.support.round(donated + mismatch)
    is_linear = (deviation < MAX_TIGHT_DEVIATION * variable.scale) | (abs(variable.skewness) < 1)
    is_far = np.abs(mismatch) > MAX_MISMATCH * deviation
    is_shifted = is_linear & is_far & variable.support.contains(shifted)
    return np.where(is_shifted, shifted, donated)


def choose_donors(
    variable: Variable, predictions: Array, covariance: Array, rng: np.random.Generator
) -> NDArray[np.intp]:
    """Choose a donor for each missing entry: (B, missing entries) indices of observed values.

    Each draw has a bootstrap sample of the donors, which carries their sampling error into the
    variance between draws. Noise on the predictions spreads the choice over nearby donors.
    """
    draw_count, donor_count = len(predictions), len(variable.observed_rows)
    pool = rng.integers(donor_count, size=(draw_count, donor_count))
    whitened = predictions @ np.linalg.inv(np.linalg.cholesky(covariance)).mT
    bandwidth = (BANDWIDTH * predictions[0].std() + 1e-3) / np.sqrt(donor_count)
    donors = whitened[np.arange(draw_count)[:, None], variable.observed_rows[pool]]
    recipients = whitened[:, variable.missing_rows]
    for points in donors, recipients:
        points += bandwidth * rng.standard_normal(points.shape)
    nearest = np.array(list(map(find_nearest, donors, recipients, strict=True)))
    return np.take_along_axis(pool, nearest, axis=1)


def find_nearest(points: Array, queries: Array) -> NDArray[np.intp]:
    """The index of the nearest of `points`, (n, k), for each of `queries`, (m, k)."""
    if points.shape[1] > 1:
        from scipy.spatial import KDTree  # slow to import, and only categories need it

        return KDTree(points, balanced_tree=False).query(queries)[1]
    order = points[:, 0].argsort()
    ordered = points[order, 0]
    return order[(ordered[:-1] + ordered[1:]).searchsorted(2 * queries[:, 0])]


def fit_regression(
    states: ChainState, spectrum: tuple[Array, Array], columns: slice
) -> tuple[Array, Array, Array]:
    """Regress k `columns` on the others: intercepts, slopes and the residual covariance.

    The slopes are −P_oc P_cc⁻¹, with P = (Σ + εI)⁻¹. Without the ridge ε, collinear predictors
    would have arbitrarily large slopes. It scales with the residual variance, so that a column of
    an exact relation is still predicted exactly. `spectrum` is the eigendecomposition of Σ⁻¹.
    """
    eigenvalues, vectors = spectrum
    residual_variance = 1 / np.linalg.diagonal(states.precision)[:, columns].min(axis=1)
    ridge = RIDGE_ROWS / states.completed.shape[1] * residual_variance[:, None]
    weights = eigenvalues / (1 + ridge * eigenvalues)
    precision_columns = vectors @ (weights[:, None] * vectors[:, columns]).mT
    covariance = np.linalg.inv(precision_columns[:, columns])
    slopes = -precision_columns @ covariance
    slopes[:, columns] = 0
    mean = states.mean[:, None]
    return mean[..., columns] - mean @ slopes, slopes, covariance
