"""Multiple imputation under a full covariance, for numeric, categorical and mixed data."""

from typing import NamedTuple

import numpy as np

from mdalab.methods._arguments import validate_draw_count
from mdalab.methods._encoding import EncodedTable
from mdalab.methods._linear_relations import find_linear_relations
from mdalab.methods._mixing import CHAIN_COUNT, MAX_R_HAT, sample_until_mixed
from mdalab.methods._parallel import limit_blas_threads
from mdalab.methods._validation import Array
from mdalab.methods._variables import Variable, encode_variables
from mdalab.methods.data_augmentation import iterate_chains
from mdalab.methods.predictive_matching import match_to_support

MAX_COLUMN_COUNT = 300  # a variable of K categories counts as K − 1 columns
MAX_OPERATION_COUNT = 2e9  # Σ k³ over the rows, for k missing entries in a row
PASS_COUNT = 2
PASS_COUNT_WITH_RELATIONS = 5  # a relation may take several passes to meet every column's support


def draw_bayesian_imputations(
    table: EncodedTable, n_draws: int, seed: int | np.random.Generator | None
) -> BayesianDraws:
    """Draw B = `n_draws` completions of `table`.

    1. Standardise the numeric columns and the indicators of the categories, as Z.
    2. Draw B completions of Z, each with its own (μ, Σ), by data augmentation.
    3. Under those parameters, redraw each missing entry among the values that its column can take.
    """
    validate_size(table, n_draws)
    rng = np.random.default_rng(seed)
    variables, Z = encode_variables(table)

    imputed, r_hat = {}, 1.0
    if np.isnan(Z).any():
        with limit_blas_threads():  # the matrices are too small to gain from threads
            relations = find_linear_relations(Z)
            states, r_hat = sample_until_mixed(
                iterate_chains(Z, relations, CHAIN_COUNT, rng), n_draws
            )
            pass_count = PASS_COUNT_WITH_RELATIONS if relations.is_related.any() else PASS_COUNT
            imputed = match_to_support(states, variables, pass_count, rng)

    # The maximum remains only in a constant column, which is not among the variables.
    completed = np.where(table.missing_mask, np.nanmax(table.values, axis=0), table.values)
    draws = np.tile(completed, (n_draws, 1, 1))
    for variable, values in imputed.items():
        draws[:, variable.missing_rows, variable.index] = values
        completed[variable.missing_rows, variable.index] = summarise_draws(variable, values)
    return BayesianDraws(draws, completed, r_hat, r_hat <= MAX_R_HAT)


class BayesianDraws(NamedTuple):
    """Completed matrices in the units of the table, ready for `EncodedTable.decode`."""

    draws: Array  # (B, n, p)
    completed: Array  # (n, p): the single imputation
    r_hat: float
    converged: bool


def summarise_draws(variable: Variable, values: Array) -> Array:
    """The mean of each entry's B `values`, within the support, or its most frequent category."""
    if variable.support is not None:
        return variable.support.project(values.mean(axis=0))
    codes = np.unique(variable.observed_values)
    return codes[np.argmax([np.sum(values == code, axis=0) for code in codes], axis=0)]


def validate_size(table: EncodedTable, n_draws: int) -> None:
    widths = np.maximum(table.category_counts - 1, 1)
    advice = "Keep the columns that matter to the analysis, or merge rare categories."
    if widths.sum() > MAX_COLUMN_COUNT:
        raise ValueError(
            f"X has {widths.sum():,} columns, counting K − 1 for a variable of K categories, and "
            f"the limit is {MAX_COLUMN_COUNT}. {advice} For numeric data of low rank, use "
            "method='pca'."
        )
    validate_draw_count(n_draws, len(table.values) * int(widths.sum()))
    operation_count = np.sum((table.missing_mask @ widths.astype(float)) ** 3)
    if operation_count > MAX_OPERATION_COUNT:
        raise ValueError(
            f"X has too many missing entries in a row for its {len(table.values):,} rows: the cubes "
            f"of their counts sum to {operation_count:.1e}, and the limit is "
            f"{MAX_OPERATION_COUNT:.0e}. {advice}"
        )
