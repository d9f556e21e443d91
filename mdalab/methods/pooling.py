"""Rubin's rules: one estimate and one interval from the analyses of B imputed tables."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from mdalab.methods._frames import to_pandas_frame
from mdalab.methods._summary import SummaryMixin
from mdalab.methods._validation import Array


def pool(
    estimates: ArrayLike, variances: ArrayLike, *, level: float = 0.95, dof: float | None = None
) -> Pooled:
    """Combine B analyses: total variance = within + (1 + 1/B) · between.

    Parameters
    ----------
    estimates
        (B,) for one quantity or (B, k) for k, one imputed table a row.
    variances
        The squared standard error of each estimate, in the same shape.
    level
        Coverage of the interval. It comes from Student's t with (B − 1) / λ² degrees of freedom,
        where λ is the proportion of the variance that is due to the missing values.
    dof
        The degrees of freedom that the analysis would have on complete data, such as n − 1 for a
        mean. It applies Barnard and Rubin's correction. None or `inf` means a large sample.
    """
    Q, U, names = _validate_analyses(estimates, variances)
    if not 0 < level < 1:
        raise ValueError(f"level must be in (0, 1), such as 0.95, got {level!r}.")
    if dof is not None and not dof > 0:
        raise ValueError(f"dof must be positive, or None for a large sample, got {dof!r}.")

    B = len(Q)
    estimate, within, between = Q.mean(axis=0), U.mean(axis=0), Q.var(axis=0, ddof=1)
    variance = within + (1 + 1 / B) * between
    proportion = (1 + 1 / B) * between / np.where(variance > 0, variance, 1)
    with np.errstate(divide="ignore"):  # without variance between draws, t is the normal
        pooled_dof = (B - 1) / proportion**2
        if dof is not None and dof < np.inf:
            observed_dof = (dof + 1) / (dof + 3) * dof * (1 - proportion)
            pooled_dof = 1 / (1 / pooled_dof + 1 / observed_dof)
    error = np.sqrt(variance)
    margin = np.where(pooled_dof > 0, stdtrit(pooled_dof, (1 + level) / 2), np.inf) * error

    def attach_names(values: Any) -> Any:
        if Q.ndim == 1:
            return float(values)
        return values if names is None else pd.Series(values, index=names)

    return Pooled(
        estimate=attach_names(estimate),
        within=attach_names(within),
        between=attach_names(between),
        variance=attach_names(variance),
        standard_error=attach_names(error),
        missing_share=attach_names(proportion),
        dof=attach_names(pooled_dof),
        interval=(attach_names(estimate - margin), attach_names(estimate + margin)),
        level=level,
        n_draws=B,
    )


def pool_models(
    models: Iterable[Any], *, level: float = 0.95, dof: float | None = None
) -> pd.DataFrame:
    """Pool one fitted statsmodels result for each imputed table into a table of coefficients.

    Its columns are `estimate`, `standard_error`, `dof`, `p_value` (two-sided, against 0), the
    interval's `low` and `high`, and `fmi`, the fraction of missing information. `dof` defaults to
    the models' residual degrees of freedom, and `inf` means a large sample.
    """
    models = list(models)
    if len(models) < 2:
        raise ValueError(f"models must hold one result for each of B ≥ 2 draws, got {len(models)}.")
    for index, model in enumerate(models):
        if not hasattr(model, "bse"):
            raise ValueError(
                f"models[{index}] is a {type(model).__name__} without standard errors (`bse`). "
                "Pass the result of a statsmodels model's .fit(), or use pool."
            )
    estimates = [_flatten_coefficients(model.params) for model in models]
    variances = [_flatten_coefficients(model.bse) ** 2 for model in models]
    if dof is None:
        dof = min(getattr(model, "df_resid", np.inf) for model in models)
    pooled = pool(estimates, variances, level=level, dof=dof)

    columns = {
        "estimate": pooled.estimate,
        "standard_error": pooled.standard_error,
        "dof": pooled.dof,
        "p_value": 2 * stdtr(pooled.dof, -abs(pooled.estimate / pooled.standard_error)),
        "low": pooled.interval[0],
        "high": pooled.interval[1],
        "fmi": pooled.missing_share + (1 - pooled.missing_share) * 2 / (pooled.dof + 3),
    }
    return pd.DataFrame(columns)


@dataclass(frozen=True, repr=False, eq=False)
class Pooled(SummaryMixin):
    """Each field is a number, or an array (a Series, given a DataFrame) for several quantities."""

    estimate: Any  #: mean of the B estimates
    within: Any  #: mean of the B variances
    between: Any  #: variance of the B estimates, divisor B − 1
    variance: Any  #: within + (1 + 1/B) · between
    standard_error: Any  #: √variance
    missing_share: Any  #: λ, the proportion of `variance` that is due to the missing values
    dof: Any  #: degrees of freedom of the t distribution behind the interval
    interval: tuple[Any, Any]  #: (low, high)
    level: float  #: the coverage of `interval`
    n_draws: int  #: B

    def summary(self) -> tuple[str, pd.DataFrame]:
        columns = {
            "estimate": self.estimate,
            "standard error": self.standard_error,
            "low": self.interval[0],
            "high": self.interval[1],
            "variance due to missing values": np.round(self.missing_share, 3),
        }
        table = pd.DataFrame(columns, index=None if np.ndim(self.estimate) else [""])
        title = f"Rubin's rules over {self.n_draws} draws, {100 * self.level:g}% interval"
        return title, table


def _flatten_coefficients(values: Any) -> pd.Series:
    """One Series of coefficients. A multinomial model has a column of them for each outcome."""
    return pd.DataFrame(values).T.stack() if np.ndim(values) == 2 else pd.Series(values)


def _validate_analyses(estimates: Any, variances: Any) -> tuple[Array, Array, pd.Index | None]:
    """The estimates and the variances as arrays, matched by name where they have names."""
    estimates, variances = _align_rows(estimates, "estimates"), _align_rows(variances, "variances")
    names = estimates.columns if isinstance(estimates, pd.DataFrame) else None
    if names is not None and isinstance(variances, pd.DataFrame):
        if set(names) != set(variances.columns):
            raise ValueError(
                f"estimates are for {names.tolist()}, but variances for "
                f"{variances.columns.tolist()}: they must match."
            )
        variances = variances if names.equals(variances.columns) else variances[names]
    Q, U = (
        _validate_finite(estimates, "estimates", names),
        _validate_finite(variances, "variances", names),
    )
    if Q.shape != U.shape:
        raise ValueError(
            f"estimates has shape {Q.shape} and variances {U.shape}: give one variance for each."
        )
    if (U < 0).any():
        raise ValueError("variances holds a negative value: give squared standard errors.")
    return Q, U, names


def _align_rows(values: Any, name: str) -> Any:
    """A DataFrame for a data frame or a list of Series, whose order of labels may differ."""
    if not (
        isinstance(values, list | tuple)
        and values
        and all(isinstance(row, pd.Series) for row in values)
    ):
        return to_pandas_frame(values)
    labels = values[0].index
    for draw, row in enumerate(values):
        if not row.index.equals(labels) and len(extra := labels.symmetric_difference(row.index)):
            raise ValueError(
                f"{name} has {extra[0]!r} in only one of draws 0 and {draw}. "
                "Run the same analysis on every imputed table."
            )
    return pd.DataFrame([row.reindex(labels).to_numpy() for row in values], columns=labels)


def _validate_finite(values: ArrayLike, name: str, labels: pd.Index | None) -> Array:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers, as many for every imputed table.") from error
    if array.ndim not in (1, 2) or len(array) < 2:
        raise ValueError(
            f"{name} must have shape (B,) or (B, k) for B ≥ 2 imputed tables, got {array.shape}."
        )
    if not np.isfinite(array).all():
        draw, *column = np.argwhere(~np.isfinite(array))[0]
        quantity = f" in {labels[column[0]]!r}" if column and labels is not None else ""
        raise ValueError(
            f"{name} is NaN or infinite for draw {draw}{quantity}: check that analysis."
        )
    return array
