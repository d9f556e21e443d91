"""The project's comparer: the prediction error on held-out rows, against two baselines."""

from typing import TYPE_CHECKING

import numpy as np
from numpy import ndarray

from mdalab.checks import Case
from mdalab.checks.compare import Diagnosis, to_float_array
from mdalab.checks.serialization import JsonValue

if TYPE_CHECKING:
    from pandas import DataFrame

# Bounds on the RMSE, as a ratio to that of the pre-test baseline. Sound pipelines average
# 0.88 to 0.94, with a standard deviation of up to 0.02 between splits.
MAX_ERROR_RATIO = 0.99
MIN_ERROR_RATIO = 0.7
MAX_REAL_SCORE = 58  # the scores of a simulated year exceed it


def compare_with_baselines(actual: JsonValue, expected: JsonValue, case: Case) -> None:
    """Raise `Diagnosis` unless the predictions `actual` of `expected` beat both baselines."""
    train, new = case
    scores = to_float_array(expected)
    predicted = _validate_predictions(actual, len(scores))
    error = compute_rmse(predicted, scores)
    mean_error = compute_rmse(train["lpo"].mean(), scores)
    pretest_error = compute_rmse(predict_from_pretest(train, new), scores)
    if MIN_ERROR_RATIO <= error / pretest_error <= MAX_ERROR_RATIO:
        return
    year = "simulated" if train["lpo"].max() > MAX_REAL_SCORE else "real"
    raise Diagnosis(
        f"On the held-out schools of the {year} year its RMSE is {error:.2f}. The mean baseline "
        f"has {mean_error:.2f} and the pre-test baseline {pretest_error:.2f}, so a pass needs at "
        f"most {MAX_ERROR_RATIO * pretest_error:.2f}. "
        + _explain_error(predicted, scores, pretest_error)
    )


def predict_from_pretest(train: DataFrame, new: DataFrame) -> ndarray:
    """Return the least-squares line of `lpo` on `lpr`, or the mean where `lpr` is missing."""
    complete = train[["lpr", "lpo"]].dropna()
    line = np.polyfit(complete["lpr"], complete["lpo"], 1)
    return np.where(new["lpr"].isna(), train["lpo"].mean(), np.polyval(line, new["lpr"]))


def compute_rmse(predicted: ndarray | float, scores: ndarray) -> float:
    return float(np.sqrt(np.mean((predicted - scores) ** 2)))


def _validate_predictions(actual: JsonValue, row_count: int) -> ndarray:
    predicted = to_float_array(actual)
    if predicted.squeeze().shape != (row_count,):
        raise Diagnosis(
            f"It returns shape {predicted.shape}, but `new` has {row_count} rows. Return one "
            "number for each row of `new`, including the rows with missing values."
        )
    if not np.isfinite(predicted).any():
        raise Diagnosis(
            "Every prediction is NaN or infinite. One NaN in a fit makes every coefficient NaN: "
            "drop the rows of `train` without `lpo`, and impute the predictors. A lookup by school "
            "also gives NaN, because the schools of `new` are not in `train`."
        )
    if invalid_count := np.count_nonzero(~np.isfinite(predicted)):
        raise Diagnosis(
            f"{invalid_count} of its {row_count} predictions are NaN or infinite. `new` has "
            "missing values too: impute them as in `train`. Some columns are missing for a whole "
            "school, so a school's mean can itself be NaN."
        )
    return predicted.ravel()


def _explain_error(predicted: ndarray, scores: ndarray, pretest_error: float) -> str:
    """Describe the largest visible fault of `predicted`, and its likely causes."""
    if compute_rmse(predicted, scores) < MIN_ERROR_RATIO * pretest_error:
        return (
            "But these columns cannot predict that well: the held-out scores have leaked into "
            "the predictions. Use only the arguments, not the notebook's data or the data file."
        )
    bias = np.mean(predicted - scores)
    if abs(bias) > 0.4 * pretest_error:
        return (
            f"The predictions are on average {abs(bias):.1f} too {'high' if bias > 0 else 'low'}. "
            "Check the intercept, undo any scaling of the target, and do not fill a missing `lpo` "
            "with 0. Learn everything from `train`: a fixed score range, or a model fitted outside "
            "the function, does not carry over to another year."
        )
    if np.allclose(predicted, predicted[0]):
        return "Every pupil gets the same prediction. Use the columns of `new`."
    correlation = np.corrcoef(predicted, scores)[0, 1]
    if correlation < 0.2:
        return (
            f"The predictions have a correlation of only {correlation:.2f} with the scores. Are "
            "they in the row order of `new`, and are the training rows aligned with their targets?"
        )
    slope = correlation * scores.std() / predicted.std()
    if slope < 0.85:
        return (
            "The predictions vary more than their accuracy justifies, which is typical of "
            "overfitting. Regularise or average more, and check that `new` is imputed and scaled "
            "as `train` is."
        )
    return (
        "The model misses information that the columns have. Use several predictors and less "
        "regularisation, and leave out `sch`, which is an identifier. Standardise the columns "
        "before a distance or a PCA, and do not fill a missing test score with 0."
    )
