"""Reject, by name, a column that would be misread as a categorical variable.

Converting a column with `.astype("category")` declares that its values are categories, so dates
and numbers are accepted in that dtype.
"""

import datetime
import re
from collections import Counter
from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from mdalab.methods._columns import reject_spelling_variants

MAX_CATEGORIES = 1000  # of one variable
MAX_CODES = 20  # distinct numbers or dates, where every column is declared categorical
MAX_TEXT_CODES = 10  # distinct integers held as text, where the dtype decides
MIN_IDENTIFIER_ROWS = 10  # in fewer rows, the values of any variable may all differ
IDENTIFIER_DISTINCT_RATIO = 0.9

MISSING_MARKERS = {"", "?", ".", "-", "na", "n/a", "#n/a", "<na>", "nan", "null"}
NUMBER = r"[-+−]?[.,]?\d(?:[\d.,]|[\s']\d{3})*(?:[eE][-+]?\d+)?"
NUMBER_PATTERN = re.compile(rf"[$€£]?{NUMBER}\s?[%$€£]?")
QUANTITY_PATTERN = re.compile(rf"{NUMBER}\s?(?P<unit>[^\d\s.,]\D*)")
INTEGER_PATTERN = re.compile(r"-?\d+")
DATE_PATTERN = re.compile(r"(\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3\d\d(\d\d)?)([ T]\d.*)?")
# Such as 2024-01, 10:30 and 1 Jan 2024. A few of these may be categories: seasons, or ratios.
PARTIAL_DATE_PATTERN = re.compile(
    r"\d{4}[-/](0[1-9]|1[0-2])|\d\d?:\d\d.*"
    r"|(\d\d?[ -])?(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ -]\d[\d, :-]+",
    re.IGNORECASE,
)
TIME_TYPES = (datetime.date, datetime.time, datetime.timedelta, pd.Period, np.datetime64)


def check_categories(name: Hashable, categories: Any, observed_count: int, declared: bool) -> None:
    """Reject a column whose distinct values, `categories`, are not those of a categorical variable.

    `declared` says that the method takes every column as categorical, whatever its dtype.
    """
    if len(categories) == 0:
        raise ValueError(f"Column {name!r} has no observed value. Drop it.")
    values = list_categories(categories)
    has_category_dtype = isinstance(categories, pd.Categorical)
    if not has_category_dtype:
        _check_dates(name, values, declared)
        _check_numbers(name, values, declared)
        _check_quantities(name, values, declared)
    _check_missing_markers(name, values, has_category_dtype)
    reject_spelling_variants(values, f"Column {name!r}")
    is_identifier = len(values) > IDENTIFIER_DISTINCT_RATIO * observed_count
    if len(values) > MAX_CATEGORIES or (is_identifier and observed_count >= MIN_IDENTIFIER_ROWS):
        raise ValueError(
            f"Column {name!r} has {len(values)} categories in {observed_count} rows, so it is an "
            f"identifier or free text. Drop it, make it the index, or group its "
            f"categories: the limit is {MAX_CATEGORIES}, and most must occur more than once."
        )


def list_categories(categories: Any) -> list[Any]:
    """The categories of a column as Python objects."""
    if isinstance(categories, pd.Categorical):  # its tolist method converts one value at a time
        labels = categories.categories.tolist()
        return [labels[code] for code in categories.codes]
    return list(categories.tolist())


def _check_missing_markers(name: Hashable, values: list[Any], has_category_dtype: bool) -> None:
    markers = {""} if has_category_dtype else MISSING_MARKERS
    if all(len(str(value)) <= 2 for value in values):  # symbols such as + and - are categories
        markers = markers - {"-", "."}
    for value in values:
        if str(value).strip().casefold() in markers:
            raise ValueError(
                f"Column {name!r} contains the text {value!r}. If it stands for a missing value, "
                "replace it by NaN: see read_csv's na_values and skipinitialspace. If it is a "
                "category, give it a non-blank name and convert the column with .astype('category')."
            )


def _check_dates(name: Hashable, values: list[Any], declared: bool) -> None:
    dates = [
        value
        for value in values
        if isinstance(value, TIME_TYPES) or DATE_PATTERN.fullmatch(str(value).strip())
    ]
    if not dates and len(values) > MAX_TEXT_CODES:
        dates = [value for value in values if PARTIAL_DATE_PATTERN.fullmatch(str(value).strip())]
    if 2 * len(dates) > len(values) and (not declared or len(dates) > MAX_CODES):
        raise ValueError(
            f"Column {name!r} contains dates or times, such as {str(dates[0])!r}. Make it the index, "
            "convert it to a number (such as days since the first date), or, if each date is a "
            "category, convert it with .astype('category')."
        )


def _check_numbers(name: Hashable, values: list[Any], declared: bool) -> None:
    texts = [str(value) for value in values]
    numbers = [text for text in texts if NUMBER_PATTERN.fullmatch(text.strip())]
    if 2 * len(numbers) <= len(texts):
        return
    if declared:
        are_codes = len(texts) <= MAX_CODES
    else:
        are_codes = len(numbers) <= MAX_TEXT_CODES and all(map(INTEGER_PATTERN.fullmatch, numbers))
    if not are_codes:
        others = [text for text in texts if not NUMBER_PATTERN.fullmatch(text.strip())]
        as_text = f" as text, such as {numbers[0]!r}" if isinstance(values[0], str) else ""
        other = f", and also {others[0]!r}" if others else ""
        advice = ", and use impute_mixed" if declared else ""
        raise ValueError(
            f"Column {name!r} contains {len(numbers)} different numbers{as_text}{other}. If it is a "
            f"measurement, make it numeric with NaN for its missing values{advice}: see "
            "pandas.to_numeric, and read_csv's na_values, decimal and skipinitialspace. If the "
            "numbers are codes, convert it with .astype('category')."
        )


def _check_quantities(name: Hashable, values: list[Any], declared: bool) -> None:
    """Reject many numbers that are followed by the same unit, such as "172 cm"."""
    matches = [QUANTITY_PATTERN.fullmatch(str(value).strip()) for value in values]
    for unit, count in Counter(match["unit"] for match in matches if match).most_common(1):
        if count > max(MAX_CODES if declared else MAX_TEXT_CODES, len(values) / 2):
            raise ValueError(
                f"Column {name!r} contains {count} different numbers as text, with the unit "
                f"{unit!r}. Remove the unit and apply pandas.to_numeric, or, if they are "
                "categories, convert the column with .astype('category')."
            )
