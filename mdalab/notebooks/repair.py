"""Rebuild a submission on its master: the master's cells and order, with the student's answers."""

from itertools import count
from typing import Any

from mdalab.notebooks.ambiguity import find_ambiguous_blanks, find_code_warnings
from mdalab.notebooks.editions import is_unedited
from mdalab.notebooks.master import Master, MasterCell
from mdalab.notebooks.matching import Matches, match_cells
from mdalab.notebooks.reading import build_notebook
from mdalab.notebooks.recovery import merge_manual_answer, recover_code_answer
from mdalab.notebooks.slots import RepairLog, Slot, is_earlier_edition, is_unchanged
from mdalab.notebooks.source_analysis import analyze_names, extract_definitions, is_same_code
from mdalab.notebooks.stripping import normalize_source
from mdalab.notebooks.types import KERNELSPEC, Cell, Notebook, RepairedNotebook


def repair_notebook(submission: Notebook, master: Master) -> RepairedNotebook:
    """Return the notebook to execute for `submission`, with a note on each repair."""
    log, cells = RepairLog(master), submission["cells"]
    matches = match_cells(cells, master)
    slots = _fill_slots(cells, matches, master, log)
    is_outdated = is_earlier_edition(slots)
    for slot in slots:
        # A cell that an earlier edition lacks needs no note, unless it carries points.
        is_new = is_outdated and slot.student_cell is None and not slot.master_cell.is_test
        if slot.master_cell.is_locked and slot.master_cell.cell_type == "code" and not is_new:
            _restore_locked_cell(slot, log)
    answers = {index: slot for index, slot in enumerate(slots) if slot.master_cell.is_answer}
    for index, slot in answers.items():
        if slot.master_cell.cell_type == "code":
            recover_code_answer(slots, index, log)
    for index, slot in answers.items():
        if slot.master_cell.is_manual:
            merge_manual_answer(slots, index, log)

    missing = [slot for slot in answers.values() if slot.student_cell is None]
    for slot in missing:
        log.add_note("The answer {} is missing: is this an older copy of the lab?", slot.label)
    ambiguous_blanks = find_ambiguous_blanks(cells, matches, slots, log)
    return RepairedNotebook(
        _assemble_notebook(slots, master),
        log.format_notes(),
        blank=frozenset(slot.label for slot in answers.values() if slot.is_blank),
        needs_review=bool(missing),
        unsure=ambiguous_blanks,
        warnings=tuple(find_code_warnings(submission, master, slots)),
    )


def build_released_notebook(master: Master) -> Notebook:
    """Return the unanswered student copy of `master`."""
    return _assemble_notebook([Slot(master_cell) for master_cell in master.cells], master)


def _fill_slots(cells: list[Cell], matches: Matches, master: Master, log: RepairLog) -> list[Slot]:
    slots = [Slot(master_cell) for master_cell in master.cells]
    for cell, index in zip(cells, matches, strict=True):
        if index is not None:
            slot = slots[index]
            copies = [slot.student_cell, cell] if slot.student_cell else [cell]
            slot.student_cell = max(copies, key=lambda copy: _rank_copy(copy, slot.master_cell))

    added = slots[0].cells_before
    unvisited_answers = {
        index for index in matches if index is not None and master.cells[index].is_answer
    }
    for cell, index in zip(cells, matches, strict=True):
        if index is None:
            has_content = normalize_source(cell["source"], master.options) or cell.get(
                "attachments"
            )
            is_withdrawn_text = cell["cell_type"] != "code" and is_unedited(cell)
            if has_content and not is_withdrawn_text:
                added.append(cell)
        elif cell is not slots[index].student_cell:
            added += _resolve_duplicate(cell, slots[index], log)
        elif master.cells[index].is_test and min(unvisited_answers, default=index) < index:
            template = "The test {} was out of order; it ran at its original position."
            log.add_note(template, slots[index].label)
        else:
            unvisited_answers.discard(index)
            added = slots[index].cells_after
    return slots


def _rank_copy(cell: Cell, master_cell: MasterCell) -> tuple[bool, bool]:
    """Among copies of one cell, prefer an edited answer, and then the original id."""
    is_answered = master_cell.is_answer and not is_unchanged(cell, master_cell)
    return is_answered, cell["id"] == master_cell.id


def _resolve_duplicate(cell: Cell, slot: Slot, log: RepairLog) -> list[Cell]:
    """Return the cells to keep at the position of a duplicate of the slot's cell."""
    master_cell = slot.master_cell
    assert slot.student_cell
    primary_source = slot.student_cell["source"]
    if master_cell.grade_id:
        log.add_note("The cell {} appears more than once; it is graded once.", slot.label)
    if is_unchanged(cell, master_cell) or cell["source"] == primary_source:
        return []
    if master_cell.is_test:
        return _extract_student_code(cell, master_cell)
    if not master_cell.is_answer:
        return [cell]
    if master_cell.cell_type != "code":
        slot.cells_after.append({**cell, "cell_type": "markdown"})  # graders read both versions
        return []
    slot.has_conflicting_copies |= not is_same_code(cell["source"], primary_source)
    return [{**cell, "cell_type": "code"}]


def _restore_locked_cell(slot: Slot, log: RepairLog) -> None:
    """The master's version is executed. Definitions that the student added run beside it."""
    master_cell, student_cell = slot.master_cell, slot.student_cell
    subject = "The test {}" if master_cell.is_test else "The locked cell {}"
    if student_cell is None:
        log.add_note(f"{subject} was missing; the course's version was used.", slot.label)
    elif not is_unchanged(student_cell, master_cell) or student_cell["cell_type"] != "code":
        log.add_note(f"{subject} differed from the course's version, which was used.", slot.label)
        if master_cell.is_test:
            slot.cells_before += _extract_student_code(student_cell, master_cell)
        else:
            slot.cells_after[:0] = _extract_student_code(student_cell, master_cell)


def _extract_student_code(cell: Cell, master_cell: MasterCell) -> list[Cell]:
    master_names = analyze_names(master_cell.source).bound
    source = extract_definitions(cell["source"], include_calls=True, exclude=master_names)
    return [{"cell_type": "code", "source": source}] if source else []


def _assemble_notebook(slots: list[Slot], master: Master) -> Notebook:
    master_ids = {cell.id for cell in master.cells}
    new_ids = (cell_id for n in count(1) if (cell_id := f"added-{n}") not in master_ids)

    def build_added_cells(added: list[Cell]) -> list[Cell]:
        return [_build_cell(cell, next(new_ids), cell["cell_type"], {}) for cell in added]

    cells = []
    for slot in slots:
        cells += build_added_cells(slot.cells_before)
        cells.append(_build_slot_cell(slot))
        cells += build_added_cells(slot.cells_after)
    return build_notebook(cells, {**master.metadata, "kernelspec": dict(KERNELSPEC)})


def _build_slot_cell(slot: Slot) -> Cell:
    master_cell = slot.master_cell
    cell_type = master_cell.cell_type
    content = {"source": master_cell.released_source, "attachments": master_cell.attachments}
    if master_cell.is_answer and cell_type != "code" and slot.is_blank:
        content["source"] = master_cell.released_source or master_cell.options.text_stub
    elif slot.student_cell and not master_cell.is_locked:
        # An earlier edition's supplied code may use names that the locked cells no longer define.
        if master_cell.is_answer or not is_unedited(slot.student_cell):
            content = slot.student_cell
        if not master_cell.is_answer:  # a student may disable an editable cell by making it text
            cell_type = slot.student_cell["cell_type"]
    return _build_cell(content, master_cell.id, cell_type, master_cell.metadata)


def _build_cell(content: Cell, cell_id: str, cell_type: str, metadata: dict[str, Any]) -> Cell:
    cell = {
        "id": cell_id,
        "cell_type": cell_type,
        "metadata": dict(metadata),
        "source": content["source"],
    }
    if cell_type == "code":
        cell.update(outputs=[], execution_count=None)
    elif content.get("attachments"):
        cell["attachments"] = content["attachments"]
    return cell
