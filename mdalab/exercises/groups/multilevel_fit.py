"""Lab 10, exercise `multilevel_fit`."""

from typing import Any

from numpy import ndarray
from numpy.random import Generator

from mdalab.checks import Case
from mdalab.exercises.groups import lab
from mdalab.exercises.groups.multilevel_parts import multilevel_parts
from mdalab.exercises.groups.shared import (
    draw_multilevel_matrix,
    standardise_columns,
)
from mdalab.exercises.groups.shrunk_fit import shrunk_fit


def draw_cases(rng: Generator) -> list[Case]:
    shapes = [((2, 4, 3, 2), 3, 1, 1), ((3, 2, 5, 4, 2), 4, 2, 1), ((6, 2, 3, 4, 2, 5), 5, 1, 3)]
    return [
        (*draw_multilevel_matrix(rng, sizes, p), S_between, S_within)
        for sizes, p, S_between, S_within in shapes
    ]


@lab.exercise(
    draw_cases,
    hints=[
        "Divide X by X.std(axis=0), and pass the result to multilevel_parts.",
        "Both parts are already centred, so shrunk_fit takes each as it is.",
        "Add the mean and the two fits, then multiply by the standard deviations.",
    ],
)
def multilevel_fit(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> ndarray:
    """X is (n, p), with no missing values. labels is (n,): the label of each row's group.

    Return (n, p): the multilevel fit of X, in the units of X. Standard deviations have divisor n.
    """
    deviations = X.std(axis=0)
    mean, between, within = multilevel_parts(X / deviations, labels)
    return deviations * (mean + shrunk_fit(between, S_between) + shrunk_fit(within, S_within))


@multilevel_fit.alternative
def solve_alternatively(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    scale = X.std(axis=0, ddof=1)
    return (
        mean
        + scale * shrunk_fit(between / scale, S_between)
        + scale * shrunk_fit(within / scale, S_within)
    )


@multilevel_fit.mistake(
    "You fitted the parts in their original units. Divide the columns by their standard "
    "deviations first, and multiply at the end."
)
def not_standardised(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    return mean + shrunk_fit(between, S_between) + shrunk_fit(within, S_within)


@multilevel_fit.mistake(
    "You used S_within for the between part, and S_between for the within part."
)
def ranks_swapped(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    return multilevel_fit(X, labels, S_within, S_between)


@multilevel_fit.mistake(
    "Your fit is too low by the column means of X. Add the overall mean to the two fitted parts. "
    "If you centred X before the split, the mean from multilevel_parts is 0: add back the one "
    "that you subtracted."
)
def mean_not_added(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    return multilevel_fit(X, labels, S_between, S_within) - X.mean(axis=0)


@multilevel_fit.mistake(
    "Your fit is still standardised. Multiply by the standard deviations and add the means of X."
)
def units_not_restored(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    return (multilevel_fit(X, labels, S_between, S_within) - X.mean(axis=0)) / X.std(axis=0)


@multilevel_fit.mistake(
    "You kept the between part whole. Pass it through shrunk_fit too, with S_between components."
)
def between_not_fitted(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    mean, between, within = multilevel_parts(X / X.std(axis=0), labels)
    return X.std(axis=0) * (mean + between + shrunk_fit(within, S_within))


@multilevel_fit.mistake(
    "You standardised each part separately. Scale both by the standard deviations of X."
)
def parts_standardised(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    mean, *parts = multilevel_parts(X, labels)
    return mean + sum(
        part.std(axis=0) * shrunk_fit(standardise_columns(part), S)
        for part, S in zip(parts, (S_between, S_within), strict=True)
    )


@multilevel_fit.mistake(
    "Your fit is still divided by the standard deviations. Multiply by them at the end."
)
def deviations_not_restored(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    return multilevel_fit(X, labels, S_between, S_within) / X.std(axis=0)


@multilevel_fit.mistake(
    "Your mean is still divided by the standard deviations. Add it to the two fits before you "
    "multiply."
)
def mean_not_rescaled(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    return (
        multilevel_fit(X, labels, S_between, S_within)
        - X.mean(axis=0)
        + X.mean(axis=0) / X.std(axis=0)
    )


@multilevel_fit.mistake(
    "You multiplied by the standard deviations at the end, but did not divide X by them first."
)
def multiplied_without_dividing(X: ndarray, labels: ndarray, S_between: int, S_within: int) -> Any:
    mean, between, within = multilevel_parts(X, labels)
    return X.std(axis=0) * (mean + shrunk_fit(between, S_between) + shrunk_fit(within, S_within))
