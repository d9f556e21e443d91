"""Make the start page's map, and the links between labs, agree with the labs of a course."""

import re
from collections.abc import Collection, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote

from mdalab.notebooks.master import Master

START_LAB = "00_start_here"
_MAP_ROW = re.compile(
    r"^\| \[.*?\]\(\.\./(?P<lab>[^/\n]+)/.*?\) \|(?P<question>.*?)"
    r"(?P<minutes>\|[ \d]*\|[ \d]*)?\|(?P<prerequisites>[^|\n]*)\|$",
    re.MULTILINE,
)
_LAB_LINK = re.compile(r"\[([^\[\]\n]*)\]\(\.\./([^/()\n]+/[^()\n]*\.(?:ipynb|md))(?:#[^()\n]*)?\)")
_TIMETABLE_ROW = re.compile(
    r"^\| *(\d+) *\|.*\| *(\d+) *\| *(yes|no) *\| *$", re.MULTILINE | re.IGNORECASE
)
_LAB_NUMBER = re.compile(r"\b[01]\d\b")
_LAB_NUMBER_ROW = re.compile(r"^\|.*\| (\d\d) \|(?:\n|\Z)", re.MULTILINE)
_TITLE = re.compile(r"^# (?:Lab )?(.+)", re.MULTILINE)
_QUESTION = re.compile(r"^\*\*(.+)\*\*$", re.MULTILINE)


class _MapRow(NamedTuple):
    question: str
    prerequisites: str


class TimetableRow(NamedTuple):
    part_number: int
    minutes: int
    is_core: bool


def parse_timetable(text: str) -> list[TimetableRow]:
    """Return the rows of the table `| Part | | Minutes | Core path |` in `text`."""
    return [
        TimetableRow(int(number), int(minutes), core.lower() == "yes")
        for number, minutes, core in _TIMETABLE_ROW.findall(text)
    ]


def tailor_start_page(source: str, labs: Mapping[str, Master]) -> str:
    """Return the text cell `source` of the start page, for a course with exactly `labs`.

    The map gets a row for each lab, with the minutes of its timetable if the map has columns for
    them. Practice problems of an absent lab are removed, and so are the paragraphs below the map
    that give the number of one.
    """
    numbers = {_get_lab_number(lab) for lab in labs}
    matches = list(_MAP_ROW.finditer(source))
    if not matches:
        return _LAB_NUMBER_ROW.sub(lambda row: row[0] if row[1] in numbers else "", source)
    rows = {
        unquote(row["lab"]): _MapRow(row["question"].strip(), row["prerequisites"].strip())
        for row in matches
    }
    absent_rows = {_get_lab_number(lab): row for lab, row in rows.items() if lab not in labs}
    has_minutes = matches[0]["minutes"] is not None
    table = [
        _format_row(master, rows.get(lab), absent_rows, has_minutes) for lab, master in labs.items()
    ]
    paragraphs = [
        paragraph
        for paragraph in source[matches[-1].end() :].split("\n\n")
        if "lab" not in paragraph.lower()
        or absent_rows.keys().isdisjoint(_LAB_NUMBER.findall(paragraph))
    ]
    return source[: matches[0].start()] + "\n".join(table) + "\n\n".join(paragraphs)


def remove_broken_links(source: str, paths: Collection[str]) -> str:
    """Replace a link to a notebook or Markdown file with its text, unless "<lab>/<file>" is in `paths`."""
    return _LAB_LINK.sub(
        lambda link: link[0] if unquote(link[2]) in paths else f"{link[1]} (not in this course)",
        source,
    )


def _get_lab_number(lab: str) -> str:
    return lab.partition("_")[0]


def _format_row(
    master: Master, row: _MapRow | None, absent_rows: Mapping[str, _MapRow], has_minutes: bool
) -> str:
    """A lab without a `row` takes its question from the bold line below its title."""
    text = next((cell.released_source for cell in master.cells if cell.cell_type == "markdown"), "")
    title, question = _TITLE.search(text), _QUESTION.search(text)
    row = row or _MapRow(question[1].replace("|", r"\|") if question else "", "")
    label = re.sub(r"[|\[\]]", r"\\\g<0>", title[1]) if title else master.lab
    prerequisites = row.prerequisites
    for _ in absent_rows:  # an absent prerequisite is replaced with its prerequisites, repeatedly
        prerequisites = _LAB_NUMBER.sub(
            lambda n: absent_rows[n[0]].prerequisites if n[0] in absent_rows else n[0],
            prerequisites,
        )
    prerequisites = ", ".join(dict.fromkeys(prerequisites.split(", ")))
    link = quote(f"../{master.lab}/{master.path.name}")
    minutes = _format_minutes(parse_timetable(text)) if has_minutes else []
    columns = [f"[{label}]({link})", row.question, *minutes, prerequisites]
    return f"| {' | '.join(columns)} |"


def _format_minutes(timetable: list[TimetableRow]) -> list[str]:
    """Return the minutes of the core path and of all parts, or blanks for an empty `timetable`."""
    core_minutes = sum(row.minutes for row in timetable if row.is_core)
    total_minutes = sum(row.minutes for row in timetable)
    return [str(core_minutes), str(total_minutes)] if timetable else ["", ""]
