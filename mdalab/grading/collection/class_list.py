"""A class list: any table with a heading for the students' ids, names or email addresses."""

import re

from mdalab.grading.collection.names import WORD, make_group_key
from mdalab.grading.collection.table import Table
from mdalab.grading.collection.types import CLASS_LIST, Person, Roster

# Case, accents and punctuation are ignored. The first id in this order names a new student.
_ID_HEADINGS = (
    *("id", "student id", "username", "login", "login id", "user id", "student number"),
    *("student no", "id number", "netid", "sis user id", "sis login id", "org defined id"),
    *("identifier", "roster identifier", "github username", "github", "matriculation number"),
    *("matrikelnummer", "numéro étudiant", "numéro d'étudiant", "identifiant", "matricule"),
)
_NAME_HEADINGS = ("name", "full name", "student name", "nom complet", "nombre completo", "姓名")
_FIRST_NAME_HEADINGS = (
    *("first name", "first names", "first", "given name", "given names", "forename", "forenames"),
    *("prénom", "vorname", "nombre", "nome"),
)
_LAST_NAME_HEADINGS = (
    *("last name", "last", "surname", "family name", "nom de famille", "nom", "nachname"),
    *("familienname", "apellido", "apellidos", "cognome"),
)
_EMAIL_HEADINGS = (
    *("email", "email address", "student email", "mail", "courriel", "adresse de courriel"),
    *("e-mail-adresse", "correo", "correo electrónico"),
)
_GROUP_HEADINGS = ("group", "group name", "team", "team name")
_NO_GROUP_KEYS = ("", "na", "none", "nogroup", "noteam", "tbd", "solo", "individual")


def parse_class_list(table: Table) -> Roster | None:
    """Return None unless `table` has a known heading and at least one student."""
    id_columns, name_columns = table.find_columns(*_ID_HEADINGS), _find_name_columns(table)
    # "Student" holds ids in some lists and names in others.
    if not id_columns:
        id_columns = table.find_columns("student")
    elif not name_columns:
        name_columns = table.find_columns("student")
    email_column = table.find_column(*_EMAIL_HEADINGS)
    if not id_columns and not name_columns and email_column is None:
        return None
    if email_column is None:
        email_column = table.find_email_column(range(len(table.headings)))
    group_column = table.find_column(*_GROUP_HEADINGS)

    people = {}
    groups = dict.fromkeys(_NO_GROUP_KEYS, "")  # from a key to its first spelling
    for row in table.body_indexes:
        if "".join(table.rows[row][len(table.headings) :]).strip():
            raise ValueError(
                f"row {row + 1} has more cells than the header. Put a name that contains the "
                'delimiter in quotes, as in "Voss, Ana"'
            )
        name = " ".join(filter(None, (table.get_cell(row, column) for column in name_columns)))
        logins = tuple(filter(None, (_clean_id(table.get_cell(row, c)) for c in id_columns)))
        email = table.get_email(row, email_column)
        is_repeated_header = table.rows[row] == table.rows[table.header_index]
        if WORD.search(name + email + "".join(logins)) and not is_repeated_header:
            name = name or (logins[0] if logins else email)
            group = table.get_cell(row, group_column)
            group = groups.setdefault(make_group_key(group), group)
            people[row] = Person(name, email, logins, group=group)
    return Roster(CLASS_LIST, table, people) if people else None


def _find_name_columns(table: Table) -> list[int]:
    first_names = table.find_columns(*_FIRST_NAME_HEADINGS)[:1]
    last_names = table.find_columns(*_LAST_NAME_HEADINGS)[:1]
    names = table.find_columns(*_NAME_HEADINGS)[:1]
    if first_names:  # beside "Vorname", "Name" is the last name
        return first_names + (last_names or names)
    return names + last_names


def _clean_id(text: str) -> str:
    """Remove Brightspace's leading "#", and the ".0" that a spreadsheet adds to a number."""
    return re.sub(r"^#|(?<=\d)\.0$", "", text)
