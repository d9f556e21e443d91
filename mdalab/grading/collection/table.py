"""A roster's CSV text as a table, under each plausible delimiter and header row."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from mdalab.grading.collection.names import join_words

MAX_HEADER_INDEX = 10  # title rows may precede the header
_NUMBER = re.compile(r"\d+([.,]\d+)?([eE][+-]?\d\d?)?")
_EMAIL = re.compile(r"[^@\s]+@[^@\s]+")


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]  # every cell of the file, unchanged
    header_index: int

    @cached_property
    def headings(self) -> list[str]:
        return [_normalize_cell(cell) for cell in self.rows[self.header_index]]

    @cached_property
    def body_indexes(self) -> list[int]:
        """The indexes of the non-empty rows below the header."""
        indexes = range(self.header_index + 1, len(self.rows))
        return [index for index in indexes if "".join(self.rows[index]).strip()]

    def get_cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return _normalize_cell(cells[column]) if column is not None and column < len(cells) else ""

    def get_email(self, row: int, column: int | None) -> str:
        cell = self.get_cell(row, column).casefold()
        return cell if _EMAIL.fullmatch(cell) else ""

    def find_columns(self, *headings: str) -> list[int]:
        """Find the columns with these `headings`, in that order, ignoring case and punctuation."""
        keys = [join_words(heading) for heading in self.headings]
        expected_keys = map(join_words, headings)
        return [i for expected in expected_keys for i, key in enumerate(keys) if key == expected]

    def find_column(self, *headings: str, default: int | None = None) -> int | None:
        return next(iter(self.find_columns(*headings)), default)

    def find_email_column(self, columns: Iterable[int]) -> int | None:
        """Find the first of `columns` that contains an email address."""
        rows = self.body_indexes
        return next((c for c in columns if any(self.get_email(row, c) for row in rows)), None)


def list_tables(text: str) -> list[Table]:
    """List the ways to parse `text`: the delimiter that gives the widest rows comes first."""
    csv.field_size_limit(max(len(text), csv.field_size_limit()))
    parses = [list(csv.reader(io.StringIO(text, newline=""), delimiter=d)) for d in ",;\t|"]
    parses.sort(key=lambda rows: -max(map(len, rows[:MAX_HEADER_INDEX]), default=0))
    return [
        Table(rows, index)
        for rows in parses
        for index, cells in enumerate(rows[:MAX_HEADER_INDEX])
        if "".join(cells).strip()
    ]


def parse_number(text: str) -> float | None:
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def _normalize_cell(text: str) -> str:
    """Remove the no-break spaces, full-width brackets and line breaks that spreadsheets keep."""
    return " ".join(unicodedata.normalize("NFKC", text).split())
