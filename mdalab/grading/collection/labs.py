"""Decide which lab each notebook is, and which lab a download is for."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from mdalab.errors import UserError
from mdalab.files import MB, compute_digest
from mdalab.grading.collection.files import File, UnreadableFileError
from mdalab.grading.collection.types import Bundle
from mdalab.grading.course.masters import Labs
from mdalab.notebooks.identification import find_matching_masters
from mdalab.notebooks.master import Master
from mdalab.notebooks.reading import UnreadableNotebookError, get_grade_id, read_notebook
from mdalab.notebooks.repair import repair_notebook
from mdalab.notebooks.types import Notebook


@dataclass(frozen=True)
class Answers:
    blank_ids: frozenset[str] = frozenset()
    digests: frozenset[str] = frozenset()  # of every cell but the blank answers
    count: int = 0  # of the answers that are not blank


@dataclass(frozen=True, eq=False)
class Candidate:
    """A notebook file. Its content is not retained, so that memory does not grow with its size."""

    file: File
    max_mb: float
    master: Master | None = None  # by content, or by file name if the file is unreadable
    problem: str = ""  # why it is unreadable
    matching_labs: tuple[str, ...] = ()  # set if it matches several masters

    def load_notebook(self) -> Notebook:
        if self.file.size > self.max_mb * MB:
            raise UnreadableFileError(f"it is over {self.max_mb:g} MB (limits.notebook_mb)")
        return read_notebook(self.file.read_bytes(), self.max_mb)

    @cached_property
    def answers(self) -> Answers:
        """Slow, and needed only where a student submitted several files."""
        if self.problem or self.master is None:
            return Answers()
        repaired = repair_notebook(self.load_notebook(), self.master)
        digests = frozenset(
            compute_digest(get_grade_id(cell), cell["source"].strip(), cell.get("attachments"))
            for cell in repaired.notebook["cells"]
            if get_grade_id(cell) not in repaired.blank and cell["source"].strip()
        )
        answer_count = sum(cell.is_answer for cell in self.master.cells)
        return Answers(repaired.blank, digests, answer_count - len(repaired.blank))

    @property
    def is_untouched(self) -> bool:
        return bool(self.answers.blank_ids) and not self.answers.count


def examine_notebook(file: File, labs: Labs, expected_lab: str | None, max_mb: float) -> Candidate:
    """Identify `file` by content. `expected_lab` decides between labs that share a notebook."""
    all_masters = [master for masters in labs.values() for master in masters]
    expected_masters = labs.get(find_lab_directory(file, labs) or expected_lab or "", [])
    try:
        notebook = Candidate(file, max_mb).load_notebook()
    except (UnreadableFileError, UnreadableNotebookError) as error:
        named = (m for m in expected_masters or all_masters if m.name.lower() in file.name.lower())
        master = max(named, key=lambda master: len(master.name), default=None)
        return Candidate(file, max_mb, master, str(error))
    matches = find_matching_masters(notebook, all_masters, file.name)
    names = {master.name for master in matches}
    twins = [master for master in expected_masters if master.name in names]
    if twins and twins != matches:
        matches = find_matching_masters(notebook, twins, file.name) or matches
    if len(matches) > 1:
        return Candidate(file, max_mb, matching_labs=tuple(master.lab for master in matches))
    return Candidate(file, max_mb, matches[0] if matches else None)


def find_lab_directory(file: File, labs: Labs) -> str | None:
    return next((part for part in file.parts[:-1] if part in labs), None)


def find_common_labs(bundles: Iterable[Bundle], candidates: Mapping[File, Candidate]) -> list[str]:
    """Return the lab that most bundles have begun, and any that over half as many have."""
    counts: Counter[str] = Counter()
    for bundle in bundles:
        notebooks = [candidates[each.file] for each in bundle.files if each.file in candidates]
        identified = [(each.master.lab, each) for each in notebooks if each.master]
        labs = {lab for lab, _ in identified}
        counts.update(labs if len(labs) < 2 else {k for k, n in identified if not n.is_untouched})
    return sorted(lab for lab, count in counts.items() if 2 * count > max(counts.values()))


def choose_assignment_lab(common_labs: Sequence[str], worksheet_lab: str | None) -> str | None:
    """Return the lab of one LMS assignment. `worksheet_lab` is where its participants are known."""
    if len(common_labs) == 1:
        return common_labs[0]
    if common_labs and worksheet_lab not in common_labs:
        raise UserError(
            f"The download has work on {' and '.join(common_labs)}, so its assignment could be "
            f"either. Run the command again with --lab, for example --lab {common_labs[-1]}."
        )
    return worksheet_lab
