"""Recover answers that a student wrote outside their answer cells."""

import re
from collections.abc import Set

from mdalab.notebooks.prose import extract_inserted_text, is_prose
from mdalab.notebooks.slots import RepairLog, Slot, is_earlier_edition
from mdalab.notebooks.source_analysis import analyze_names, is_same_code
from mdalab.notebooks.types import Cell

_CODE_FENCE = re.compile(r"\A\s*```[^\n]*\n(.*)```\s*\Z", re.DOTALL)
_QUIZ_CALL = re.compile(r"show_quiz\(.*\)")


def recover_code_answer(slots: list[Slot], index: int, log: RepairLog) -> None:
    """Fill the unanswered code slot at `index` from the cells that bind the names it must bind."""
    slot = slots[index]
    released_source = slot.master_cell.released_source
    if slot.student_cell and slot.student_cell["cell_type"] != "code":
        log.add_note("The answer {} was in a text cell; it was run as code.", slot.label)
        slot.student_cell = _convert_to_code(slot.student_cell)
    if slot.student_cell and not (
        slot.is_blank or is_same_code(slot.student_cell["source"], released_source)
    ):
        return
    names = _find_expected_names(slots, index)
    start, stop = _find_search_range(slots, index, names)

    moved: list[Cell] = []
    for position in sorted({*range(start, stop), max(index - 1, 0)}):
        for added in (slots[position].cells_before, slots[position].cells_after):
            moved += _pop_definitions(added, names, include_helpers=position >= index)
    defining_slots = [
        other
        for other in slots[start:index]
        if not other.master_cell.is_locked and _binds_any(other.student_cell, names)
    ]
    if moved:
        slot.cells_before += moved[:-1]
        slot.student_cell = moved[-1]
    elif defining_slots:  # remove the stub, which would overwrite the answer
        source = f"# Answered above, in {defining_slots[-1].label}."
        slot.student_cell = {"cell_type": "code", "source": source}
    else:
        return
    log.add_note("The answer {} was found in another cell.", slot.label)


def merge_manual_answer(slots: list[Slot], index: int, log: RepairLog) -> None:
    """Merge adjacent text into the manually graded answer at `index`, where graders read it."""
    slot = slots[index]
    is_code = slot.master_cell.cell_type == "code"
    adjacent = [slot.cells_before, slot.cells_after]
    parts: list[Cell] = []
    if slot.is_blank:
        previous = next((other for other in reversed(slots[:index]) if other.student_cell), None)
        if previous and not (previous.master_cell.is_answer and slot.student_cell):
            adjacent.insert(0, previous.cells_after)
            is_outdated = is_earlier_edition(slots)
            parts = [
                {**(other.student_cell or {}), "source": text}
                for other in filter(None, (previous, _find_next_slot(slots, index)))
                if (
                    text := extract_inserted_text(
                        other.student_cell, other.master_cell, is_outdated
                    )
                )
            ]
    elif is_code:
        return
    for added in adjacent:
        if is_code and any(map(_is_code, added)):
            selected = list(filter(_is_code, added))
        elif slot.is_blank or added is slot.cells_after:
            selected = list(filter(is_prose, added))
        else:
            continue
        parts += selected
        selected_ids = set(map(id, selected))
        added[:] = [cell for cell in added if id(cell) not in selected_ids]
    if not parts:
        return
    log.add_note("The answer {} includes text from the cells beside it.", slot.label)
    if slot.student_cell and not slot.is_blank:
        parts.insert(0, slot.student_cell)
    slot.student_cell = {
        "cell_type": slot.master_cell.cell_type,
        "source": "\n\n".join(part["source"] for part in parts),
        "attachments": {
            name: bundle for part in parts for name, bundle in part.get("attachments", {}).items()
        },
    }


def _find_next_slot(slots: list[Slot], index: int) -> Slot | None:
    """Return the first slot after `index` that the submission has, and that is not a quiz."""
    for slot in slots[index + 1 :]:
        if slot.student_cell and not _QUIZ_CALL.fullmatch(slot.master_cell.source.strip()):
            return slot
    return None


def _find_expected_names(slots: list[Slot], index: int) -> Set[str]:
    """Return the names that the solution binds and that its stub or a later test uses."""
    master_cell = slots[index].master_cell
    tests = [slot.master_cell for slot in slots[index:] if slot.master_cell.is_test]
    tested = {name for test in tests for name in analyze_names(test.source).required}
    in_stub = analyze_names(master_cell.released_source).bound
    return analyze_names(master_cell.source).bound & (tested | in_stub)


def _find_search_range(slots: list[Slot], index: int, names: Set[str]) -> tuple[int, int]:
    """Return the slots around `index`, up to the nearest master cells that also bind `names`."""
    boundaries = [
        position
        for position, slot in enumerate(slots)
        if not slot.master_cell.is_test and names & analyze_names(slot.master_cell.source).bound
    ]
    start = max((position + 1 for position in boundaries if position < index), default=0)
    stop = min((position for position in boundaries if position > index), default=len(slots))
    return start, stop


def _pop_definitions(added: list[Cell], names: Set[str], include_helpers: bool) -> list[Cell]:
    """Remove the last cell that binds one of `names` and, optionally, the code cells above it."""
    indices = reversed(range(len(added)))
    end = next((index for index in indices if _binds_any(added[index], names)), None)
    if end is None:
        return []
    removed = [_convert_to_code(added.pop(end))]
    if include_helpers:
        removed[:0] = filter(_is_code, added[:end])
        added[:end] = [cell for cell in added[:end] if not _is_code(cell)]
    return removed


def _binds_any(cell: Cell | None, names: Set[str]) -> bool:
    if cell is None or not any(name in cell["source"] for name in names):
        return False
    return not names.isdisjoint(analyze_names(_convert_to_code(cell)["source"]).bound)


def _is_code(cell: Cell) -> bool:
    return bool(cell["cell_type"] == "code")


def _convert_to_code(cell: Cell) -> Cell:
    if _is_code(cell):
        return cell
    return {"cell_type": "code", "source": _CODE_FENCE.sub(r"\1", cell["source"])}
