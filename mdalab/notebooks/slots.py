"""The working state of a repair: one slot for each master cell, and the notes on what changed."""

from dataclasses import dataclass, field

from mdalab.notebooks.editions import is_unedited
from mdalab.notebooks.master import Master, MasterCell
from mdalab.notebooks.prose import has_new_attachments
from mdalab.notebooks.stripping import normalize_source
from mdalab.notebooks.titles import quote_title
from mdalab.notebooks.types import Cell

MAX_REPEATED_NOTES = 3  # more notes from one template are summarised as a count


@dataclass(eq=False)
class Slot:
    """A master cell, the student's version of it, and the cells that they added around it."""

    master_cell: MasterCell
    student_cell: Cell | None = None
    cells_before: list[Cell] = field(default_factory=list)
    cells_after: list[Cell] = field(default_factory=list)
    has_conflicting_copies: bool = False

    @property
    def is_blank(self) -> bool:
        return self.student_cell is None or is_unchanged(self.student_cell, self.master_cell)

    @property
    def label(self) -> str:
        return self.master_cell.grade_id or self.master_cell.id


class RepairLog:
    def __init__(self, master: Master) -> None:
        self._master = master
        self._notes_by_template: dict[str, list[str]] = {}

    def add_note(self, template: str, label: str) -> None:
        """Record `template` with the title of the cell `label` in place of its `{}`."""
        note = template.format(quote_title(self._master, label))
        self._notes_by_template.setdefault(template, []).append(note)

    def format_notes(self) -> tuple[str, ...]:
        formatted = []
        for recorded in self._notes_by_template.values():
            notes = list(dict.fromkeys(recorded))
            if len(notes) > MAX_REPEATED_NOTES:
                notes = [f"{notes[0]} The same goes for {len(notes) - 1} more."]
            formatted += notes
        return tuple(formatted)


def is_unchanged(cell: Cell, master_cell: MasterCell) -> bool:
    """Whether a cell equals its released version, of any edition, or is an emptied answer."""
    text = normalize_source(cell["source"], master_cell.options)
    if not master_cell.is_answer:
        return text == master_cell.normalized_source or is_unedited(cell)
    has_no_new_text = text in ("", master_cell.normalized_source)
    return (has_no_new_text and not has_new_attachments(cell, master_cell)) or is_unedited(cell)


def is_earlier_edition(slots: list[Slot]) -> bool:
    """Whether a cell that the student did not edit differs from the master's."""
    return any(
        slot.student_cell
        and not slot.master_cell.is_answer
        and slot.student_cell["source"].split() != slot.master_cell.released_source.split()
        and is_unedited(slot.student_cell)
        for slot in slots
    )
