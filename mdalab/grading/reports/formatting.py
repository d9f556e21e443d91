"""Format numbers, lists and CSV files for the reports."""

import csv
import io
import re
from collections.abc import Iterable, Sequence

MAX_LISTED_ITEMS = 40  # in the terminal; the class report lists every item


def format_points(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def format_count(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def format_names(names: Sequence[str]) -> str:
    omitted_count = len(names[MAX_LISTED_ITEMS:])
    ending = f" and {omitted_count} more." if omitted_count else "."
    return ", ".join(names[:MAX_LISTED_ITEMS]) + ending


def indent_lines(lines: list[str]) -> list[str]:
    omitted_count = len(lines[MAX_LISTED_ITEMS:])
    ending = [f"and {omitted_count} more, listed in the class report."] if omitted_count else []
    return [f"  {line}" for line in lines[:MAX_LISTED_ITEMS] + ending]


def format_csv(rows: Iterable[Sequence[str]], delimiter: str = ",", newline: str = "\r\n") -> str:
    text = io.StringIO(newline="")
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue()


def escape_formulas(text: str) -> str:
    """Stop a spreadsheet from evaluating `text`, even one that splits cells at a semicolon."""
    return re.sub(r"(?:^|(?<=[;\t\r\n]))(?=[ \"]*[=+@-])", "'", text)
