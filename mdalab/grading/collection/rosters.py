"""Read a roster of any kind: a Canvas gradebook, a Moodle worksheet or a class list."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from mdalab.errors import UserError
from mdalab.grading.collection.canvas import parse_gradebook
from mdalab.grading.collection.class_list import parse_class_list
from mdalab.grading.collection.moodle import parse_worksheet
from mdalab.grading.collection.names import make_name_key
from mdalab.grading.collection.table import list_tables
from mdalab.grading.collection.types import MOODLE, Person, Roster
from mdalab.grading.course.settings import read_text


def read_roster(path: Path) -> Roster:
    is_workbook = path.read_bytes().startswith(b"PK\x03")
    tables = [] if is_workbook else list_tables(read_text(path))
    try:
        for parse_table in (parse_gradebook, parse_worksheet, parse_class_list):
            for table in tables:
                if roster := parse_table(table):
                    return replace(roster, people=_remove_duplicates(roster.people))
    except ValueError as error:
        raise UserError(f"Cannot use {path}: {error}.") from error
    raise UserError(
        f"{path} is not a Moodle grading worksheet, a Canvas gradebook export or a class list "
        "(a heading `id`, `name` or `email` above the students). Save it as CSV."
    )


def get_roster_file_name(kind: str, lab: str | None = None) -> str:
    """Return the name of the course's copy of a roster. Each lab has a separate worksheet."""
    return f"{kind}-{lab}.csv" if kind == MOODLE else f"{kind}.csv"


def _remove_duplicates(people: dict[int, Person]) -> dict[int, Person]:
    """Drop repeated rows. Raise ValueError if two other rows cannot be told apart."""
    rows_by_key = defaultdict(list)
    for row, person in people.items():
        student_id = person.moodle_id or person.canvas_id or "".join(person.logins[:1])
        rows_by_key[
            student_id, "" if student_id else person.email + make_name_key(person.name)
        ].append(row)
    for (student_id, _), (first, *others) in rows_by_key.items():
        person = people[first]
        for row in others:
            if people[row] != person or not (student_id or person.email):
                raise ValueError(
                    f"rows {first + 1} and {row + 1} both list {student_id or person.name!r}. "
                    "Delete one, or give each student a different id or email address"
                )
    return {rows[0]: people[rows[0]] for rows in rows_by_key.values()}
