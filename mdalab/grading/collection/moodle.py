"""Moodle's download and grading worksheet.

The formats follow mod/assign: classes/downloader.php for paths, gradingtable.php for columns.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from mdalab.grading.collection.names import join_words, split_words
from mdalab.grading.collection.table import Table, parse_number
from mdalab.grading.collection.types import MOODLE, Bundle, Person, Prefix, Roster

# Moodle removes underscores from the label. The default group's prefix has no id.
_PREFIX = re.compile(r"(?P<label>.*?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_(?P<file>.*))?")
_IDENTIFIER = re.compile(r"(?P<word>[^\d@]+?)(?P<id>\d+)\.?")
_HTML_MARKUP = re.compile(rb"<(?!img|a\s|video|audio)[^<>]*>|&nbsp;|\s", re.IGNORECASE)
_STATUS_HEADINGS = ("status", "statut", "estado", "stato", "tila", "статус", "状态", "ステータス")


@dataclass(frozen=True)
class Worksheet(Roster):
    identity_columns: tuple[int, ...]  # the identifier, then the name and email if present
    status_column: int
    group_column: int | None  # known from the heading in English only
    grade_column: int
    maximum_column: int
    submitted_column: int | None  # "Last modified (submission)"
    graded_column: int | None  # "Last modified (grade)"

    def get_submission_time(self, row: int) -> str:
        return self.table.get_cell(row, self.submitted_column).strip("-")


def parse_prefix(name: str) -> Prefix | None:
    match = _PREFIX.fullmatch(name)
    return match and Prefix(match["label"].strip(), match["file"] or "", match["id"] or "")


def is_empty_online_text(name: str, content: bytes) -> bool:
    return name == "onlinetext.html" and not _HTML_MARKUP.sub(b"", content)


def parse_worksheet(table: Table) -> Worksheet | None:
    """Return None unless `table` is a worksheet. Translated columns are found by position."""
    id_column = table.find_column("identifier") or 0
    matches = {
        row: match
        for row in table.body_indexes
        if (match := _IDENTIFIER.fullmatch(table.get_cell(row, id_column)))
    }
    headings = table.headings
    if not matches or len(headings) < 4 or _IDENTIFIER.fullmatch(headings[id_column]):
        return None
    constant_columns = [
        column
        for column in range(len(headings))
        if len(values := {parse_number(table.get_cell(row, column)) for row in matches}) == 1
        and all(values)
    ]
    # Both "Last modified (...)" columns follow the maximum, and have brackets in translation too.
    first_constant = min(constant_columns, default=len(headings))
    time_columns = [c for c in range(first_constant, len(headings)) if "(" in headings[c]][:2]
    is_english = table.find_columns("identifier") and table.find_columns("grade")
    if is_english and table.find_columns("maximum grade", "scale", "last modified (grade)"):
        maximum_column = table.find_column("maximum grade")
    elif len(time_columns) == 2:
        maximum_column = max(c for c in constant_columns if c <= time_columns[0])
    else:
        return None
    if maximum_column is None or maximum_column not in constant_columns:
        raise ValueError(
            "it does not give one number as everyone's `Maximum Grade`. Download the worksheet "
            "again; the assignment must be graded in points, not on a scale"
        )
    grade_column = table.find_column("grade", default=maximum_column - 1) or 0
    status_column = table.find_column(*_STATUS_HEADINGS, default=grade_column - 1) or 0
    # Under blind marking, the status directly follows the identifier.
    name_column = table.find_column(
        "full name", default=id_column + 1 if status_column > id_column + 1 else None
    )
    email_column = table.find_column(
        "email address", default=table.find_email_column(range(grade_column))
    )
    people = {
        row: Person(
            table.get_cell(row, name_column) or match[0],
            email=table.get_email(row, email_column),
            moodle_id=match["id"],
            anonymous_name=match["word"].strip(),
        )
        for row, match in matches.items()
    }
    submitted_column, graded_column = time_columns if len(time_columns) == 2 else (None, None)
    return Worksheet(
        MOODLE,
        table,
        people,
        identity_columns=tuple(c for c in (id_column, name_column, email_column) if c is not None),
        status_column=status_column,
        group_column=table.find_column("group"),
        grade_column=grade_column,
        maximum_column=maximum_column,
        submitted_column=table.find_column("last modified (submission)", default=submitted_column),
        graded_column=table.find_column("last modified (grade)", default=graded_column),
    )


def match_bundles(worksheet: Worksheet, bundles: Sequence[Bundle]) -> dict[Bundle, list[int]]:
    """Return the rows that each bundle belongs to. An unmatched bundle is omitted.

    A team's prefix has the group's id, which may equal an unrelated participant id. So an id
    counts only if the name agrees with it.
    """
    row_by_id = {person.moodle_id: row for row, person in worksheet.people.items()}
    rows_by_group: dict[str, list[int]] = defaultdict(list)
    groups = find_groups(worksheet, bundles)
    for row, group in groups.items():
        rows_by_group[_make_group_key(group)].append(row)
    bundle_counts = Counter(_make_group_key(bundle.label) for bundle in bundles)

    matches = {}
    for bundle in bundles:
        key = _make_group_key(bundle.label)
        if rows := rows_by_group.get(key):
            if bundle_counts[key] == len({groups[row] for row in rows}) == 1:
                matches[bundle] = rows
        elif bundle.user_id in row_by_id:
            row = row_by_id[bundle.user_id]
            if is_name_compatible(worksheet.people[row], bundle.label):
                matches[bundle] = [row]
    return matches


def find_groups(worksheet: Worksheet, bundles: Sequence[Bundle]) -> dict[int, str]:
    """Return each row's team. A translated column is the one that holds the bundles' labels."""
    table, column = worksheet.table, worksheet.group_column
    if column is None:
        labels = {_make_group_key(bundle.label) for bundle in bundles}
        labels -= {_make_group_key(person.name) for person in worksheet.people.values()}
        columns = (
            column
            for column in range(worksheet.identity_columns[-1] + 1, worksheet.grade_column)
            if any(_make_group_key(table.get_cell(r, column)) in labels for r in worksheet.people)
        )
        column = max(columns, default=None)
    return {row: group for row in worksheet.people if (group := table.get_cell(row, column))}


def is_name_compatible(person: Person, label: str) -> bool:
    """Whether `label` shares a word with the name of `person`, or is the anonymous name."""
    words = {*split_words(label), join_words(label)}
    expected = {*split_words(person.name), join_words(person.name)}
    expected.add(join_words(person.anonymous_name))
    return any(word and not word.isdigit() for word in words & expected)


def find_drafts(worksheet: Worksheet) -> dict[int, str]:
    """Return the status of each row whose files may not have been submitted for grading.

    A download includes drafts. In translation, a draft's status has brackets, as in English
    ("Draft (not submitted)"), or at least differs from the most common status.
    """
    statuses = {
        row: worksheet.table.get_cell(row, worksheet.status_column).split(" - ")[0]
        for row in worksheet.people
        if worksheet.get_submission_time(row)
    }
    if worksheet.table.find_columns("maximum grade"):
        return {row: s for row, s in statuses.items() if s.lower().startswith(("draft", "reopen"))}
    counts = Counter(status for status in statuses.values() if "(" not in status)
    submitted = [status for status, count in counts.items() if 2 * count > counts.total()]
    return {row: status for row, status in statuses.items() if status not in submitted}


def _make_group_key(name: str) -> str:
    """In a path, Moodle escapes "&" as HTML and then removes most punctuation."""
    return join_words(name.replace("amp;", ""))
