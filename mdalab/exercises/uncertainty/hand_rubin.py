"""Lab 08, by-hand exercise `hand_rubin`."""

from typing import Any

import numpy as np

from mdalab.checks.compare import Tolerance, close, each, ignore_value
from mdalab.exercises.uncertainty import lab
from mdalab.exercises.uncertainty.rubin import rubin

ESTIMATES = np.array([9.0, 10.0, 12.0, 13.0, 11.0])
VARIANCES = np.array([5.0, 7.0, 6.0, 6.5, 5.5])
# Every result is exact in one decimal. ROUNDED would accept a precision-weighted estimate, 10.92.
SAME_TO_TWO_DECIMALS = close(Tolerance(absolute=0.011, relative=0, overall=0))


@lab.by_hand(
    variables=("hand_estimate", "hand_between", "hand_total"),
    same=each(
        hand_estimate=SAME_TO_TWO_DECIMALS,
        hand_between=SAME_TO_TWO_DECIMALS,
        hand_total=SAME_TO_TWO_DECIMALS,
    ),
    hints=[
        "The pooled estimate is the mean of the top row, and `within` the mean of the bottom row.",
        "For `between`, square each estimate's distance from the pooled one, add, and divide by 4.",
        "With B = 5, the factor 1 + 1/B is 1.2. It multiplies `between` only.",
    ],
)
def hand_rubin() -> Any:
    estimate, total = rubin(ESTIMATES, VARIANCES)
    return estimate, ESTIMATES.var(ddof=1), total


@hand_rubin.alternative
def solve_alternatively() -> Any:
    return 11, 10 / 4, 6 + 1.2 * 2.5


@hand_rubin.mistake("You divided the squared distances by B = 5. `between` divides by B − 1 = 4.")
def hand_between_over_b() -> Any:
    return ESTIMATES.mean(), ESTIMATES.var(), VARIANCES.mean() + 1.2 * ESTIMATES.var()


@hand_rubin.mistake("Your total is within + between. Multiply `between` by 1 + 1/B first.")
def hand_no_factor() -> Any:
    return *hand_rubin()[:2], VARIANCES.mean() + ESTIMATES.var(ddof=1)


@hand_rubin.mistake("You multiplied both terms by 1 + 1/B. It applies to `between` only.")
def hand_factor_on_both() -> Any:
    return *hand_rubin()[:2], 1.2 * (VARIANCES.mean() + ESTIMATES.var(ddof=1))


@hand_rubin.mistake(
    "Your total is the standard error. Give the variance, with no square root: "
    "within + (1 + 1/B) × between."
)
def hand_standard_error() -> Any:
    return *hand_rubin()[:2], np.sqrt(hand_rubin()[2])


@hand_rubin.mistake("Your total is `within` alone. Add (1 + 1/B) × between.")
def hand_within_only() -> Any:
    return *hand_rubin()[:2], VARIANCES.mean()


@hand_rubin.mistake(
    "Your total is right. Give `between` as it was before you multiplied it by 1.2."
)
def hand_between_with_factor() -> Any:
    estimate, between, total = hand_rubin()
    return estimate, 1.2 * between, total


@hand_rubin.mistake("Your `between` is the sum of the squared distances. Divide it by B − 1 = 4.")
def hand_between_summed() -> Any:
    estimate, between, _ = hand_rubin()
    return estimate, 4 * between, VARIANCES.mean() + 1.2 * 4 * between


@hand_rubin.mistake("You added up the five variances. `within` is their mean.")
def hand_within_summed() -> Any:
    return *hand_rubin()[:2], VARIANCES.sum() + 1.2 * ESTIMATES.var(ddof=1)


@hand_rubin.mistake(
    "You weighted each estimate by 1 / its variance. The pooled estimate is their plain mean.",
    same=each(
        hand_estimate=SAME_TO_TWO_DECIMALS, hand_between=ignore_value, hand_total=ignore_value
    ),
)
def hand_weighted_estimate() -> Any:
    return np.average(ESTIMATES, weights=1 / VARIANCES), *hand_rubin()[1:]


@hand_rubin.mistake(
    "You averaged the five standard errors and squared the result. `within` is the mean of the "
    "variances themselves."
)
def hand_standard_errors_averaged() -> Any:
    return *hand_rubin()[:2], np.sqrt(VARIANCES).mean() ** 2 + 1.2 * ESTIMATES.var(ddof=1)
