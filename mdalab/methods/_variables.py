"""How each column enters the Gaussian model, and which values its imputations may take."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mdalab.methods._encoding import EncodedTable
from mdalab.methods._standardization import validate_deviations
from mdalab.methods._validation import Array

MAX_LEVEL_COUNT = 12  # a numeric column with more distinct values is not a list of codes
MIN_BOUND_FREQUENCY = 0.05  # an extreme value this frequent is the floor or ceiling of a scale
MIN_BOUND_DISTANCE = 2.5  # standard deviations between the mean of a Gaussian column and a bound
MAX_JARQUE_BERA = 6  # the 95% quantile of χ² with 2 degrees of freedom
NEGLIGIBLE_DEPARTURE = 0.1  # of skewness² + excess kurtosis² / 4, however significant


@dataclass(frozen=True)
class Support:
    """The values that a numeric column can take, as far as its observed values show."""

    observed_range: tuple[float, float]
    bounds: tuple[float, float]
    levels: Array | None  # the only possible values, sorted, if they are few
    is_integer: bool

    def contains(self, values: Array) -> NDArray[np.bool_]:
        """A bound belongs to the support only if it was observed: a positive column excludes 0."""
        is_inside = (self.bounds[0] < values) & (values < self.bounds[1])
        return is_inside | (values == values.clip(*self.observed_range))

    def round(self, values: Array) -> Array:
        """Round to the nearest level or integer, where the column has only those."""
        if self.levels is not None:
            return self.levels[np.searchsorted((self.levels[:-1] + self.levels[1:]) / 2, values)]
        return np.rint(values) + 0.0 if self.is_integer else values  # −0.0 + 0.0 is 0.0

    def project(self, values: Array) -> Array:
        """Round, and replace a value beyond a bound by the nearest observed value."""
        values = self.round(values)
        return np.where(self.contains(values), values, values.clip(*self.observed_range))


@dataclass(frozen=True, eq=False)
class Variable:
    """A column of the data: one standardised column of Z or, for K categories, K − 1 indicators."""

    index: int  # in the data
    columns: slice  # in Z
    observed_rows: NDArray[np.intp]
    missing_rows: NDArray[np.intp]
    observed_values: Array
    categories: Array | None  # the codes that have an indicator; None for a numeric column
    centre: Array
    scale: Array
    support: Support | None  # None for a categorical column

    @cached_property
    def skewness(self) -> float:
        z = self.encode(self.observed_values)
        return float(np.mean(z * z * z))

    @cached_property
    def is_gaussian(self) -> bool:
        """Whether the column has many levels, is far from its bounds, and passes Jarque and Bera's test."""
        if self.support is None or self.support.levels is not None:
            return False
        bound_distance = np.abs(self.encode(np.array(self.support.bounds))).min()
        z = self.encode(self.observed_values)
        departure = self.skewness**2 + (np.mean((z * z) ** 2) - 3) ** 2 / 4
        max_departure = max(6 * MAX_JARQUE_BERA / len(z), NEGLIGIBLE_DEPARTURE)
        return bool(bound_distance > MIN_BOUND_DISTANCE and departure < max_departure)

    def encode(self, values: Array) -> Array:
        """From values of any shape to their columns of Z, along a new last axis."""
        return (expand_categories(values, self.categories) - self.centre) / self.scale


def encode_variables(table: EncodedTable) -> tuple[list[Variable], Array]:
    """Return the non-constant columns of `table` as variables, most complete first, and their Z."""
    variables, width = list[Variable](), 0
    for index in np.argsort(table.missing_mask.sum(axis=0), kind="stable").tolist():
        column = table.values[:, index]
        missing_mask = np.isnan(column)
        observed = column[~missing_mask]
        levels, counts = np.unique(observed, return_counts=True)
        if len(levels) == 1:
            continue
        is_categorical = table.categories[index] is not None
        categories = np.delete(levels, counts.argmax()) if is_categorical else None
        expanded = expand_categories(observed, categories)
        with np.errstate(over="ignore", invalid="ignore"):
            scale = expanded.std(axis=0)
        validate_deviations(table, scale[:1], [index])
        support = None if is_categorical else infer_support(levels, counts)
        variable = Variable(
            index=index,
            columns=slice(width, width := width + expanded.shape[1]),
            observed_rows=np.flatnonzero(~missing_mask),
            missing_rows=np.flatnonzero(missing_mask),
            observed_values=observed,
            categories=categories,
            centre=expanded.mean(axis=0),
            scale=scale,
            support=support,
        )
        variables.append(variable)
    Z = np.full((len(table.values), width), np.nan)
    for variable in variables:
        Z[variable.observed_rows, variable.columns] = variable.encode(variable.observed_values)
    return variables, Z


def expand_categories(values: Array, categories: Array | None) -> Array:
    return values[..., None] if categories is None else 1.0 * (values[..., None] == categories)


def infer_support(levels: Array, counts: NDArray[np.intp]) -> Support:
    """Infer the support from the sorted distinct values of a column, and their counts."""
    low, high, n = levels[0], levels[-1], counts.sum()
    has_floor, has_ceiling = counts[[0, -1]] >= max(3, MIN_BOUND_FREQUENCY * n)
    lower = low if has_floor else 0 if low >= 0 else -np.inf
    upper = high if has_ceiling else 0 if high <= 0 else 1 if low >= 0 and high <= 1 else np.inf
    has_few_levels = len(levels) <= min(MAX_LEVEL_COUNT, max(2, n / 2))
    is_integer = bool((levels == np.rint(levels)).all())
    return Support((low, high), (lower, upper), levels if has_few_levels else None, is_integer)
