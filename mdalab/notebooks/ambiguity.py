"""Find the answers for which a score of 0 after repair would be a guess."""

from collections.abc import Iterator

from mdalab.notebooks.editions import is_unedited
from mdalab.notebooks.identification import contains_master_text
from mdalab.notebooks.master import Master
from mdalab.notebooks.matching import Matches
from mdalab.notebooks.options import NbgraderOptions
from mdalab.notebooks.prose import has_inserted_content, has_text_or_image
from mdalab.notebooks.slots import RepairLog, Slot
from mdalab.notebooks.source_analysis import extract_definitions
from mdalab.notebooks.stripping import normalize_source
from mdalab.notebooks.titles import quote_title
from mdalab.notebooks.types import Cell, Notebook

MAX_LISTED_CELLS = 5


def find_ambiguous_blanks(
    cells: list[Cell], matches: Matches, slots: list[Slot], log: RepairLog
) -> frozenset[str]:
    """Return the blank, manually graded answers that another submitted cell may contain."""
    blanks = [
        slot
        for slot in slots
        if slot.master_cell.is_answer and slot.master_cell.is_manual and slot.is_blank
    ]
    numbers_by_type = {
        cell_type: list(_find_candidate_cells(cells, matches, slots, cell_type))
        for cell_type in {slot.master_cell.cell_type for slot in blanks}
    }
    ambiguous = [slot for slot in blanks if numbers_by_type[slot.master_cell.cell_type]]
    for slot in ambiguous:
        numbers = numbers_by_type[slot.master_cell.cell_type]
        listed = ", ".join(map(str, numbers[:MAX_LISTED_CELLS]))
        suffix = ", ..." if len(numbers) > MAX_LISTED_CELLS else ""
        log.add_note(
            "The answer {} is blank, but there is text in other cells of the submitted notebook "
            f"(cell {listed}{suffix}).",
            slot.label,
        )
    return frozenset(slot.label for slot in ambiguous)


def find_code_warnings(
    submission: Notebook, master: Master, slots: list[Slot]
) -> Iterator[tuple[str, str]]:
    """Yield (grade_id, message) for each code answer whose failure may not be the student's."""
    is_copy_of_master = contains_master_text(submission, master)
    for index, slot in enumerate(slots):
        if not (slot.master_cell.is_answer and slot.master_cell.cell_type == "code"):
            continue
        label, title = slot.label, quote_title(master, slot.label)
        if not is_copy_of_master:
            yield label, f"Little of the text of {master.lab} is present: is this another lab?"
        if slot.has_conflicting_copies:
            yield label, f"The answer {title} has several different versions: which one counts?"
        cells_above = slots[index - 1].cells_after if index else []
        adjacent = [*cells_above, *slot.cells_before, *slot.cells_after]
        if slot.is_blank and any(map(_may_contain_code_answer, adjacent)):
            yield label, f"The answer {title} is blank, but a cell beside it may contain it."


def _find_candidate_cells(
    cells: list[Cell], matches: Matches, slots: list[Slot], answer_type: str
) -> Iterator[int]:
    """Yield the 1-based number of each submitted cell that may be an answer of `answer_type`."""
    seen_answers = set()
    for number, (cell, master_index) in enumerate(zip(cells, matches, strict=True), start=1):
        if master_index is None:
            if _is_candidate(cell, slots[0].master_cell.options, answer_type):
                yield number
            continue
        master_cell = slots[master_index].master_cell
        is_written_answer = master_cell.is_answer and master_cell.cell_type != "code"
        # A written answer belongs to its question. A second copy of its cell may answer another.
        if has_inserted_content(cell, master_cell):
            if not is_written_answer or master_index in seen_answers:
                yield number
            seen_answers.add(master_index)


def _is_candidate(added_cell: Cell, options: NbgraderOptions, answer_type: str) -> bool:
    if is_unedited(added_cell):  # from an earlier edition
        return False
    has_source = bool(normalize_source(added_cell["source"], options))
    if not has_source:
        return bool(added_cell.get("attachments"))
    return answer_type == "code" or has_text_or_image(added_cell)


def _may_contain_code_answer(cell: Cell) -> bool:
    if is_unedited(cell):
        return False
    return has_text_or_image(cell) or bool(extract_definitions(cell["source"], include_calls=True))
