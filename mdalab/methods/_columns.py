"""Detect columns that are not variables: identifiers, dates stored as integers, class labels.

Values alone cannot distinguish a row counter from a rank, so most rules also need the name.
"""

import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mdalab.methods._validation import Array, LabelledMatrix, validate_matrix, warn_caller

MIN_PATTERN_ROWS = 20  # with fewer rows, a pattern in the values may be a coincidence
MAX_CLASS_COUNT = 20
MIN_DISTINCT_DATES = 4
MIN_DATE, MAX_DATE = 1900_01_01, 2100_12_31
MAX_CASE_INSENSITIVE_LETTERS = 10

# These patterns apply to the output of `_normalize_name`.
IDENTIFIER_NAME = re.compile(
    r"(.* )?(id|identifier)|id .*|unnamed 0( \d+)?|(index )?level 0|row ?names?"
)
# The last alternative matches a blank header, "#", and the "...1" of R's readr.
COUNTER_NAME = re.compile(
    r"(index|idx|row|line|obs|observation|record|case|subject|sample|patient|participant|"
    r"respondent|serial|unnamed \d+) ?(no|nr|num|number|index)?|(s|sl|sr)? ?(no|nr)|1?"
)
ORDINAL_NAME = re.compile(
    r"[a-z]|.*\b(rank\w*|place|position|order|time|year|month|week|day|hour|age|step|dose)s?\b.*"
)
LABEL_NAME = re.compile(r"target|class|label|class label")


def validate_variables(X: Any, *, check_finite: bool = True) -> LabelledMatrix:
    """Apply `validate_matrix` to the input of a fit, and reject its identifier columns."""
    data = validate_matrix(X, check_finite=check_finite)
    reject_identifier_columns(data)
    return data


def reject_identifier_columns(data: LabelledMatrix, dtypes: Sequence[Any] | None = None) -> None:
    """Raise a ValueError for a column of integers that identifies or dates the rows of `data`.

    Given the `dtypes` of the original columns, check only those of integer or floating-point type.
    """
    if data.columns is None:
        return
    names, first_row = data.columns.tolist(), data.values[0]
    for index in np.flatnonzero(np.isnan(first_row) | (first_row == first_row.round())).tolist():
        name = names[index]
        if not isinstance(name, str) or (dtypes is not None and dtypes[index].kind not in "iuf"):
            continue
        words = _normalize_name(name)
        is_first = name == names[0]
        may_be_date = np.isnan(first_row[index]) or first_row[index] >= MIN_DATE
        if (
            is_first
            or may_be_date
            or COUNTER_NAME.fullmatch(words)
            or IDENTIFIER_NAME.fullmatch(words)
        ):
            column = data.values[:, index]
            values = column[~np.isnan(column)]
            if _contains_only_integers(values):
                _validate_integer_column(name, values, is_first)


def reject_class_code_columns(data: LabelledMatrix) -> None:
    """Raise a ValueError for a column of integer codes whose name says that it is the class."""
    if data.columns is None or len(data.values) < MIN_PATTERN_ROWS:
        return
    for name, values in zip(data.columns.tolist(), data.values.T, strict=True):
        is_label_name = isinstance(name, str) and LABEL_NAME.fullmatch(name.strip().lower())
        if is_label_name and _are_class_codes(np.unique(values)):
            raise ValueError(
                f"Column {name!r} contains class codes, and is not a variable. Drop it, or pass "
                "it to plots.scores as groups. If it is a measurement, rename it."
            )


def reject_label_copy(
    data: LabelledMatrix, codes: NDArray[np.intp], classes: NDArray[Any], label_name: Any
) -> None:
    """Raise a ValueError if a column of `data` is the class label, which makes any rule look perfect.

    A variable may also separate the classes perfectly, so its name or its values must match too.
    """
    X = data.values
    n, p = X.shape
    row_by_class = np.empty(len(classes), dtype=np.intp)
    row_by_class[codes] = np.arange(n)
    sample = slice(None, None, max(1, n // MIN_PATTERN_ROWS))
    for j in np.flatnonzero((X[sample] == X[row_by_class[codes[sample]]]).all(axis=0)):
        class_values = X[row_by_class, j]
        if len(set(class_values)) < len(classes) or (X[:, j] != class_values[codes]).any():
            continue
        name = None if data.columns is None else data.columns[j]
        has_label_name = isinstance(name, str) and (
            name == label_name or LABEL_NAME.fullmatch(name.strip().lower())
        )
        equals_labels = classes.dtype.kind in "iuf" and (class_values == classes).all()
        encodes_labels = len(classes) > 2 and _are_class_codes(np.sort(class_values))
        is_long = n >= max(MIN_PATTERN_ROWS, 2 * len(classes))
        if has_label_name or (p > 1 and is_long and (equals_labels or encodes_labels)):
            raise ValueError(
                f"Column {data.format_column_name(int(j))} of X is a copy of the class labels y, so the "
                "training accuracy would be meaningless. Drop that column from X."
            )


def reject_spelling_variants(values: Iterable[Any], subject: str) -> None:
    """Raise a ValueError if two of the distinct `values` differ only in whitespace or letter case.

    Case is significant in genotypes (AA, Aa, aa), and among the letters of an alphabet.
    """
    texts = {value: "".join(str(value).split()) for value in values}
    letters = {text.casefold() for text in texts.values()}
    is_alphabet = len(letters) > MAX_CASE_INSENSITIVE_LETTERS and max(map(len, letters)) == 1
    is_genotype = all(re.fullmatch(r"(([a-z])\2)+", text) for text in letters)
    first_spellings: dict[str, Any] = {}
    for value, text in texts.items():
        key = text if is_alphabet or is_genotype else text.casefold()
        if key in first_spellings:
            raise ValueError(
                f"{subject} contains both {first_spellings[key]!r} and {value!r}, which differ only "
                "in spaces, letter case or type. If they are one category, unify them, as "
                ".astype(str).str.strip().str.lower() does. Otherwise rename one."
            )
        first_spellings[key] = value


def _validate_integer_column(name: str, values: Array, is_first: bool) -> None:
    words = _normalize_name(name)
    advice = f"Drop it, or make it the index with set_index({name!r})."
    is_counter = COUNTER_NAME.fullmatch(words) and _is_counter(values)
    if is_counter or IDENTIFIER_NAME.fullmatch(words):
        raise ValueError(
            f"Column {name!r} identifies the rows, and is not a variable. {advice} "
            "If it is a measurement, rename it."
        )
    if _contains_only_dates(values):
        raise ValueError(f"Column {name!r} contains dates, written as YYYYMMDD. {advice}")
    counts_rows = len(values) >= MIN_PATTERN_ROWS and _counts_from_zero_or_one(values)
    is_ordinal = name != "X" and ORDINAL_NAME.fullmatch(words)  # R calls a row counter X
    if is_first and counts_rows and not is_ordinal:
        warn_caller(f"Column {name!r} is used as a variable, but it counts the rows. {advice}")


def _counts_from_zero_or_one(values: Array) -> bool:
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def _normalize_name(name: str) -> str:
    """Split a name into lower-case words: "PassengerId" and "passenger_id" give "passenger id"."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=I[Dd]\b)", " ", name).lower()))


def _contains_only_integers(values: Array) -> bool:
    return bool(len(values) and np.isfinite(values).all() and (values == values.round()).all())


def _is_counter(values: Array) -> bool:
    """Return whether `values` number the rows, possibly after shuffling or filtering."""
    is_long = len(values) >= MIN_PATTERN_ROWS
    if len(np.unique(values)) < len(values):
        return False
    is_consecutive = len(values) > 2 and np.ptp(values) == len(values) - 1
    return bool(
        is_consecutive or (is_long and values.min() >= 0 and values.max() < 4 * len(values))
    )


def _contains_only_dates(values: Array) -> bool:
    distinct = np.unique(values)
    if len(distinct) < MIN_DISTINCT_DATES or distinct[0] < MIN_DATE or distinct[-1] > MAX_DATE:
        return False
    dates = pd.to_datetime(distinct.astype(int).astype(str), format="%Y%m%d", errors="coerce")
    return bool(dates.notna().all())


def _are_class_codes(sorted_values: Array) -> bool:
    """Return whether the distinct values are 0, 1, … or 1, 2, …, or −1 and 1."""
    is_consecutive = _counts_from_zero_or_one(sorted_values)
    is_sign = sorted_values.tolist() == [-1, 1]
    return bool(is_sign or (is_consecutive and 2 <= len(sorted_values) <= MAX_CLASS_COUNT))
