"""Choose the number of components S that best predicts held-out values."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from mdalab.methods._arguments import validate_choice, validate_integer
from mdalab.methods._convergence import warn_unless_converged
from mdalab.methods._cross_validation import PredictionError, cross_validate, split_folds
from mdalab.methods._encoding import EncodedTable, encode_table
from mdalab.methods._progress import track_progress
from mdalab.methods._solver import solve_imputation
from mdalab.methods._standardization import StandardizedMatrix, standardize
from mdalab.methods._summary import SummaryMixin
from mdalab.methods._validation import Array, warn_caller
from mdalab.methods.impute_categories import make_mixed_model
from mdalab.methods.shrinkage import (
    MIN_VARIANCE,
    LowRankModel,
    assume_no_noise,
    count_parameters,
    estimate_dof_noise,
    make_pca_model,
)

CRITERIA = {"gcv": "GCV", "acv": "ACV", "loo": "leave-one-out", "kfold": "k-fold"}
INITIAL_MAX_COMPONENTS = 5
SEARCH_MARGIN = 2  # the default search continues until this many larger S have been no better


def choose_dimensions(
    X: Any,
    max_components: int | None = None,
    *,
    method: Literal["gcv", "acv", "loo", "kfold"] | None = None,
    scale: bool = True,
    n_folds: int = 20,
    seed: int | np.random.Generator | None = None,
) -> Dimensions:
    """Estimate the prediction error of S = 0, 1, … components, and choose the best.

    Parameters
    ----------
    X
        (n, p) array or data frame, which may have missing values. With text or `category` columns
        it is fitted as by `impute_mixed`, and otherwise as by `impute_pca`.
    max_components
        The largest S to try. By default the search goes to 5, and then on until the error stops
        decreasing. If the best S is the largest tried, a warning says so.
    method
        With e the residuals of the N observed entries, and H the fit as a linear smoother, "gcv" is
        the mean of (N·e / (N − trace H))², and "acv" that of (e / (1 − H_ik,ik))². Both take the
        first local minimum. "loo" holds out each value in turn and imputes it, and "kfold" holds
        out each of `n_folds` random subsets. Both take the lowest error. The default is "gcv" for
        numeric data, and otherwise "kfold".
    scale
        Whether to standardise (divisor n − 1). Errors are in the units of the fit.
    seed
        Determines the folds of "kfold".
    """
    table = _read_table(X)
    method = method or ("kfold" if table.category_counts.any() else "gcv")
    _validate_arguments(table, max_components, method, scale, n_folds)
    matrix = standardize(table, scale)
    ranks = _list_candidate_ranks(matrix, max_components)

    if method in ("gcv", "acv"):
        select_best = find_first_minimum
        steps = track_progress(ranks, "Fitting", open_ended=max_components is None)
        estimates = (approximate_error(matrix, S, scale, method) for S in steps)
    else:
        select_best = find_lowest_minimum
        folds = split_folds(matrix, n_folds if method == "kfold" else None, seed)
        estimates = cross_validate(matrix, _make_models(matrix, ranks, scale), folds)
    errors = _collect_errors(estimates, select_best, stop_early=max_components is None)
    best = select_best([error.value for error in errors])

    # A larger S overfits, and its fits may never converge. That does not affect the choice.
    decisive_flags = np.concatenate([error.converged for error in errors[: best + 2]])
    requested_rank = INITIAL_MAX_COMPONENTS if max_components is None else max_components
    criterion = np.full(max(len(errors), min(requested_rank, matrix.max_rank) + 1), np.inf)
    criterion[: len(errors)] = [error.value * matrix.variance_unit for error in errors]
    return Dimensions(
        best=best,
        criterion=criterion,
        method=method,
        converged=warn_unless_converged(decisive_flags, "Try a smaller max_components."),
        at_upper_bound=_warn_at_upper_bound(best, ranks, matrix),
    )


@dataclass(frozen=True, repr=False, eq=False)
class Dimensions(SummaryMixin):
    """`criterion[S]` is the mean squared prediction error with S components; inf rules S out."""

    best: int  #: the chosen number of components
    criterion: Array  #: one error for each S = 0, 1, … that was tried
    method: str  #: "gcv", "acv", "loo" or "kfold"
    converged: bool  #: whether every fit did, up to S = best + 1
    at_upper_bound: bool  #: whether `best` is the largest S tried, and so only a lower bound

    def summary(self) -> tuple[str, pd.DataFrame]:
        title = f"{CRITERIA[self.method]} chooses S = {self.best}"
        if self.at_upper_bound:
            title = f"{CRITERIA[self.method]} still decreases at S = {self.best}, the largest tried"
        if not self.converged:
            title += " (some fits did NOT converge)"
        errors = [f"{error:#.4g}" if error < np.inf else "ruled out" for error in self.criterion]
        return title, pd.DataFrame({"prediction error": errors}).rename_axis(columns="S")


def approximate_error(
    matrix: StandardizedMatrix, S: int, scale: bool, method: str
) -> PredictionError:
    """GCV or ACV: the residuals of a single fit, inflated by their leverage."""
    (n, p), N = matrix.Z.shape, matrix.observed_count
    solution = solve_imputation(matrix, make_reference_model(matrix, S, scale))
    residuals, converged = (
        matrix.compute_residuals(solution.compute_fitted()),
        np.array([solution.converged]),
    )
    if method == "gcv":
        residuals *= N / (N - count_parameters(n, p, S))
    else:
        Z = matrix.Z.copy()
        Z.put(matrix.missing_indices, solution.imputed)
        Z -= Z.mean(axis=0)
        U, _, Vt = np.linalg.svd(Z / Z.std(axis=0) if scale else Z, full_matrices=False)
        # 1 − H_ik,ik is the product of a term for row i and a term for column k.
        row_terms = 1 - 1 / n - (U[:, :S] ** 2).sum(axis=1)
        column_terms = 1 - (Vt[:S] ** 2).sum(axis=0)
        if min(row_terms.min(), column_terms.min()) < MIN_VARIANCE:  # an entry has leverage 1
            return PredictionError(np.inf, converged)
        residuals /= np.outer(row_terms, column_terms)
    return PredictionError(float(np.vdot(residuals, residuals) / N), converged)


def make_reference_model(matrix: StandardizedMatrix, S: int, scale: bool) -> LowRankModel:
    """Plain PCA for a complete matrix. With missing values that overfits, so it is regularised."""
    noise_rule = estimate_dof_noise if matrix.missing_indices.size else assume_no_noise
    return make_pca_model(S, scale, noise_rule)


def find_lowest_minimum(errors: list[float]) -> int:
    """The S of the lowest error. Errors at the level of rounding, as at an exact rank, tie."""
    return int(np.maximum(errors, MIN_VARIANCE).argmin())


def find_first_minimum(errors: list[float]) -> int:
    """The first S whose successor has no lower error."""
    clipped = np.maximum(errors, MIN_VARIANCE)
    return int(np.argmax(np.append(clipped[1:] >= clipped[:-1], True)))


def _read_table(X: Any) -> EncodedTable:
    """Encode X, with booleans as numbers unless it has other categorical columns."""
    table = encode_table(X)
    dtypes = [infer_dtype(each) for each in table.categories if each is not None]
    return encode_table(X, "numeric") if set(dtypes) == {"boolean"} else table


def _collect_errors(
    estimates: Generator[PredictionError],
    select_best: Callable[[list[float]], int],
    stop_early: bool,
) -> list[PredictionError]:
    """Evaluate S = 0, 1, …, with `stop_early` only until the error has stopped decreasing."""
    errors = []
    with closing(estimates):
        for S, estimate in enumerate(estimates):
            errors.append(estimate)
            best = select_best([error.value for error in errors])
            if stop_early and max(INITIAL_MAX_COMPONENTS, best + SEARCH_MARGIN) <= S:
                break
    return errors


def _make_models(matrix: StandardizedMatrix, ranks: list[int], scale: bool) -> list[LowRankModel]:
    """The model that `impute_pca` or `impute_mixed` would fit, for each S."""
    if matrix.categorical_count:
        return [make_mixed_model(matrix, S) for S in ranks]
    return [make_pca_model(S, scale) for S in ranks]


def _list_candidate_ranks(matrix: StandardizedMatrix, max_components: int | None) -> list[int]:
    """Each S that has fewer parameters than there are observed entries."""
    if matrix.Z.size == 0:
        raise ValueError("Every column of X is constant, so there are no components to choose.")
    (n, p), N = matrix.Z.shape, matrix.observed_count
    ranks = [S for S in range(matrix.max_rank + 1) if count_parameters(n, p, S) < N]
    return ranks if max_components is None else ranks[: max_components + 1]


def _warn_at_upper_bound(best: int, ranks: list[int], matrix: StandardizedMatrix) -> bool:
    """Whether `best` is the largest of `ranks`. If it is, warn."""
    if best < ranks[-1]:
        return False
    if ranks == _list_candidate_ranks(matrix, None):
        advice = "The table supports no larger S, so it may have no low-rank structure."
    else:
        advice = "Omit max_components to search until the error stops decreasing."
    warn_caller(f"The error is lowest at S = {best}, the largest S tried. {advice}")
    return True


def _validate_arguments(
    table: EncodedTable, max_components: int | None, method: str, scale: bool, n_folds: int
) -> None:
    validate_choice(method, "method", tuple(CRITERIA))
    validate_integer(n_folds, "n_folds", 2)
    if max_components is not None:
        validate_integer(max_components, "max_components", 0)
    if table.category_counts.any() and (method in ("gcv", "acv") or not scale):
        name = table.get_column_name(int(np.flatnonzero(table.category_counts)[0]))
        raise ValueError(
            f"Column {name} is categorical, which needs method='kfold' or 'loo', and scale=True. "
            f"Got method={method!r} and scale={scale!r}."
        )
