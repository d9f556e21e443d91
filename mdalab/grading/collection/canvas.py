"""Canvas's download and gradebook export.

The formats follow lib/content_zipper.rb and lib/gradebook_importer.rb.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from mdalab.errors import UserError
from mdalab.grading.collection.names import make_name_key, split_words
from mdalab.grading.collection.table import Table, parse_number
from mdalab.grading.collection.types import CANVAS, Person, Prefix, Roster

# The label is in lower case. It keeps digits and underscores, but no other punctuation.
_PREFIX = re.compile(
    r"(?:(?P<anonymous_late>LATE_)?anon_(?P<anonymous_id>[^_]+)"
    r"|(?P<label>[^\sA-Z.,()-]*?)_(?P<late>(?i:late)_)?(?P<id>[1-9]\d*))"
    r"_(?:(?P<attachment_id>[1-9]\d*)_(?P<file>.+)|(?P<page>(?:link|text)\.html))"
)
_ASSIGNMENT_HEADING = re.compile(r"(?P<title>.*) \(\d+\)")
_RESUBMISSION_SUFFIX = re.compile(r"-\d+(?=\.\w+$)")


@dataclass(frozen=True)
class GradebookExport(Roster):
    titles: dict[int, str]  # of the assignments, by column index
    id_column: int
    is_ambiguous: bool  # it has too little of an export to be told from a class list

    def get_points_possible(self, column: int) -> float | None:
        rows = (
            row for row in self.table.body_indexes if not self.table.get_cell(row, self.id_column)
        )
        values = (parse_number(self.table.get_cell(row, column)) for row in rows)
        return next(filter(None, values), None)


def parse_prefix(name: str) -> Prefix | None:
    if not (match := _PREFIX.fullmatch(name)):
        return None
    user_id = match["id"] or f"anon-{match['anonymous_id']}"
    return Prefix(
        match["label"] or user_id,
        match["file"] or match["page"],
        user_id,
        attachment_id=int(match["attachment_id"] or 0),
        is_late=bool(match["late"] or match["anonymous_late"]),
    )


def has_consistent_ids(prefixes: Iterable[Prefix]) -> bool:
    """Whether each id has one label. `ada_2030_10_lab` and `bob_2030_10_lab` are not Canvas's."""
    labels = defaultdict(set)
    for prefix in prefixes:
        labels["user", prefix.user_id].add(prefix.label)
        labels["attachment", str(prefix.attachment_id or prefix)].add(prefix.label)
    return all(len(distinct_labels) == 1 for distinct_labels in labels.values())


def restore_file_name(name: str) -> str:
    """Canvas renames a file that a student uploads again: `tools.py` becomes `tools-1.py`."""
    return _RESUBMISSION_SUFFIX.sub("", name)


def parse_gradebook(table: Table) -> GradebookExport | None:
    """Return None unless `table` is a gradebook export."""
    matches = enumerate(map(_ASSIGNMENT_HEADING.fullmatch, table.headings))
    titles = {column: match["title"] for column, match in matches if match}
    id_column, name_column = table.find_column("id"), table.find_column("student", "lastname")
    if (
        id_column is None
        or name_column is None
        or not (titles or table.find_columns("sis user id"))
    ):
        return None
    # A class list may have a heading such as "Exam (2030)" too. Canvas always writes "SIS Login
    # ID", "Section" after the ids, and a row "Points Possible", but a user may have deleted some.
    login_columns = table.find_columns("sis login id", "sis user id")
    has_section = table.find_column("section") == id_column + 1
    has_points_row = any(
        table.get_cell(row, name_column).casefold() == "points possible"
        for row in table.body_indexes
    )
    if not (login_columns or has_section or has_points_row):
        return None
    is_ambiguous = not (login_columns or (has_section and has_points_row))
    first_name_column = table.find_column("firstname")
    email_column = table.find_email_column([*login_columns, name_column])
    people = {}
    for row in table.body_indexes:
        user_id = table.get_cell(row, id_column).removesuffix(".0")
        if user_id and not user_id.isdecimal() and not table.find_columns("sis user id"):
            return None  # Canvas's ids are numbers
        last_name, _, first_name = table.get_cell(row, name_column).partition(", ")
        name = f"{table.get_cell(row, first_name_column) or first_name} {last_name}".strip()
        if user_id.isdecimal() and name != "Test Student":  # the account behind "Student View"
            logins = tuple(filter(None, (table.get_cell(row, c) for c in login_columns)))
            people[row] = Person(name, table.get_email(row, email_column), logins, user_id)
    return GradebookExport(CANVAS, table, people, titles, id_column, is_ambiguous)


def reject_ambiguous_export(roster: Roster | None) -> None:
    if isinstance(roster, GradebookExport) and roster.is_ambiguous:
        heading = roster.table.headings[min(roster.titles)]
        raise UserError(
            f"The roster may be a class list or an edited Canvas gradebook: it has the heading "
            f"{heading!r}, but no column 'SIS Login ID'. If it is a class list, delete each column "
            "whose heading ends with a number in parentheses, and any row 'Points Possible'. "
            "Otherwise, give Canvas's export unedited."
        )


def find_lab_column(export: GradebookExport, lab: str, configured_title: str | None) -> int | None:
    """Find the one column that is certainly that of `lab`.

    Unless configured, the title of `01_kl_transform` is that name, "Lab 1", or "Lab 1" followed by
    text with the words of the name. "Lab 1 quiz" and "Midterm" never match.
    """
    if configured_title:
        key = make_name_key(configured_title)
        columns = [
            column
            for column, title in export.titles.items()
            if key in (make_name_key(title), make_name_key(export.table.headings[column]))
        ]
    else:
        columns = [column for column, title in export.titles.items() if _is_lab_title(title, lab)]
    return columns[0] if len(columns) == 1 else None


def _is_lab_title(title: str, lab: str) -> bool:
    title_words, lab_words = (" ".join(split_words(text)) for text in (title, lab))
    if title_words.replace(" ", "") == lab_words.replace(" ", ""):
        return True
    if not (numbered := re.fullmatch(r"(\d+) ?(.*)", lab_words)):
        return False
    match = re.fullmatch(rf"lab ?0*{int(numbered[1])}( \D.*)?", title_words)
    return bool(match and (not match[1] or set(numbered[2].split()) <= set(match[1].split())))
