"""`mdalab check`: autograde a student's notebooks, with the public cases and no sandbox."""

import os
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mdalab.errors import UserError
from mdalab.grading.autograding.results import CellScore, Job, WaitingScore
from mdalab.grading.autograding.runner import Runner
from mdalab.notebooks.identification import find_matching_masters
from mdalab.notebooks.local_files import find_local_files, is_inside_directory
from mdalab.notebooks.master import Master, load_masters
from mdalab.notebooks.reading import UnreadableNotebookError, read_notebook
from mdalab.notebooks.repair import repair_notebook
from mdalab.notebooks.titles import list_titles
from mdalab.paths import LABS

LINE_WIDTH = 88
MESSAGE_INDENT = 9
PROGRESS_BAR_WIDTH = 20
MAX_LISTED_FILES = 8
START_PAGE = "00_start_here"


@dataclass
class CheckedNotebook:
    path: Path
    job: Job
    scores: tuple[CellScore, ...] = ()
    notes: tuple[str, ...] = ()

    @property
    def is_untouched(self) -> bool:
        master, repaired = self.job.master, self.job.repaired
        answers = {c.grade_id for c in master.cells if c.is_answer and c.cell_type == "code"}
        return answers <= repaired.blank and len(repaired.notebook["cells"]) == len(master.cells)

    @property
    def blank_written_answers(self) -> list[str]:
        manual_ids = [str(cell.grade_id) for cell in self.job.master.cells if cell.is_manual]
        return [self.titles[name] for name in manual_ids if name in self.job.repaired.blank]

    @property
    def titles(self) -> dict[str, str]:
        return list_titles(self.job.master)

    @property
    def failures(self) -> list[CellScore]:
        return [score for score in self.scores if not score.passed]

    @property
    def points(self) -> float:
        return sum(score.points for score in self.scores)

    @property
    def max_points(self) -> float:
        return sum(score.max_points for score in self.scores)


def check_work(path: Path) -> bool:
    """Print the scores of a notebook or a directory. Return whether every exercise passes."""
    if not path.exists():
        raise UserError(f"There is no {path}. Give a lab's notebook, or your work directory.")
    masters = load_masters(LABS, released=True)
    notebooks, errors = _load_notebooks(path, masters)
    if not notebooks and not errors:
        if START_PAGE in path.resolve().name:
            print(f"{START_PAGE} is for practice, and is not graded. The first lab is next to it:")
            print(f"open {masters[0].lab}, and check that or your whole work directory.")
            return True
        raise UserError(
            f"{path} holds no lab of this course. `mdalab start` makes a directory with the labs."
        )
    _grade_notebooks(notebooks)
    if len(notebooks) > 1:
        _print_progress(notebooks, path)
    for notebook in notebooks:
        if len(notebooks) == 1 or (notebook.failures and not notebook.is_untouched):
            _print_scores(notebook)
    file_warnings = [warning for notebook in notebooks for warning in _describe_files(notebook)]
    for message in errors + file_warnings:
        print(f"\n{message}")
    if notebooks:
        print(f"\n{_describe_next_step(notebooks, masters)}")
    return not errors and not any(notebook.failures for notebook in notebooks)


def _load_notebooks(path: Path, masters: list[Master]) -> tuple[list[CheckedNotebook], list[str]]:
    """Return the lab notebooks at `path`, and a message for each that cannot be checked."""
    notebooks: list[CheckedNotebook] = []
    errors = []
    for file in _find_notebook_files(path):
        try:
            notebook = read_notebook(file.read_bytes())
        except (OSError, UnreadableNotebookError) as error:
            errors.append(f"Cannot read {file}. {error}")
            if not path.is_dir():
                raise UserError(errors[0]) from error
            continue
        match find_matching_masters(notebook, masters, file.name):
            case [master]:
                repaired = repair_notebook(notebook, master)
                released = {cell.released_source for cell in master.cells}
                edited = [c for c in repaired.notebook["cells"] if c["source"] not in released]
                files = find_local_files(edited, file.parent)  # the job runs on copies of them
                job = Job(repaired, master, files, key=len(notebooks))
                notebooks.append(CheckedNotebook(file, job))
            case [_, *_] as matches:
                labs = " and ".join(master.lab for master in matches)
                errors.append(f"{file} combines {labs}. Keep each lab in a separate notebook.")
    return notebooks, errors


def _find_notebook_files(path: Path) -> Iterator[Path]:
    if not path.is_dir():
        yield path
    for parent, directories, files in os.walk(path):
        # Prune checkpoints and the libraries of a virtual environment, which may be very large.
        directories[:] = sorted(
            name for name in directories if not name.startswith(".") and name != "site-packages"
        )
        for name in sorted(files):
            if name.lower().endswith(".ipynb") and not name.startswith("."):
                yield Path(parent, name)


def _grade_notebooks(notebooks: list[CheckedNotebook]) -> None:
    for notebook in notebooks:
        if notebook.is_untouched:
            notebook.scores = tuple(_build_unanswered_scores(notebook.job.master))
    if jobs := [notebook.job for notebook in notebooks if not notebook.is_untouched]:
        with Runner(sandbox=False, figures=False) as runner:
            for result in runner.run(jobs):
                notebook = notebooks[result.job.key]
                notebook.scores, notebook.notes = result.scores, result.notes


def _build_unanswered_scores(master: Master) -> Iterator[CellScore]:
    for cell in master.tests:
        name = cell.check_call[0] if cell.check_call else str(cell.grade_id)
        yield CellScore(str(cell.grade_id), name, 0, cell.points, False, "", answered=False)


def _print_progress(notebooks: list[CheckedNotebook], directory: Path) -> None:
    labs = [notebook.job.master.lab for notebook in notebooks]
    labels = [
        lab if labs.count(lab) == 1 else str(notebook.path.relative_to(directory))
        for lab, notebook in zip(labs, notebooks, strict=True)
    ]
    for label, notebook in zip(labels, notebooks, strict=True):
        points, max_points = notebook.points, notebook.max_points
        filled = int(PROGRESS_BAR_WIDTH * points / max_points) if max_points else PROGRESS_BAR_WIDTH
        status = "not started" if notebook.is_untouched else "" if notebook.failures else "done"
        bar = f"[{'#' * filled:.<{PROGRESS_BAR_WIDTH}}] {points:>4g} / {max_points:<3g}"
        print(f"{label:<{max(map(len, labels))}}  {bar} {status}".rstrip())


def _print_scores(notebook: CheckedNotebook) -> None:
    print(f"\n{notebook.path}")
    titles = [notebook.titles[score.grade_id] for score in notebook.scores]
    title_width = max(map(len, titles), default=0)
    for score, title in zip(notebook.scores, titles, strict=True):
        status = "right" if score.passed else "WRONG" if score.answered else "to do"
        status = "waits" if isinstance(score, WaitingScore) else status
        print(f"  {status}  {title:<{title_width}}  {score.points:g} / {score.max_points:g}")
        if score.answered and not score.passed:
            summary, *details = score.message.split("\n")
            lines = [*textwrap.wrap(summary, LINE_WIDTH - MESSAGE_INDENT), *details]
            print(textwrap.indent("\n".join(lines), " " * MESSAGE_INDENT))
    print(f"  {notebook.points:g} of {notebook.max_points:g} auto-graded points")
    for note in notebook.notes:
        print(f"  Note: {note}")


def _describe_files(notebook: CheckedNotebook) -> Iterator[str]:
    """Yield warnings about the files that the grader has only if they are submitted."""
    inside = [name for name in notebook.job.files if is_inside_directory(name)]
    outside = [name for name in notebook.job.files if name not in inside]
    if inside:
        yield (
            f"Warning: {notebook.path.name} needs {_format_names(inside)}.\n"
            "Submit these files together with the notebook, in one zip file."
        )
    if outside:
        yield (
            f"Warning: {notebook.path.name} needs {_format_names(outside)}, outside its directory.\n"
            "The grader cannot read that. Copy it beside the notebook, change the path, and submit both."
        )


def _format_names(names: list[str]) -> str:
    remainder = len(names) - MAX_LISTED_FILES
    return ", ".join(names[:MAX_LISTED_FILES]) + (f" and {remainder} more" if remainder > 0 else "")


def _describe_next_step(notebooks: list[CheckedNotebook], masters: list[Master]) -> str:
    lines = [
        f"Still blank in {notebook.job.master.lab}: {title}"
        for notebook in notebooks
        if not notebook.is_untouched
        for title in notebook.blank_written_answers
    ]
    if unfinished := next((notebook for notebook in notebooks if notebook.failures), None):
        failure = unfinished.failures[0]
        verb = "correct" if failure.answered else "answer"
        title = unfinished.titles[failure.grade_id]
        return "\n".join([*lines, f"Next: open {unfinished.path} and {verb} “{title}”."])
    lines.append("Every auto-graded exercise is right.")
    last_lab = max(notebook.job.master.lab for notebook in notebooks)
    if later_labs := [master.lab for master in masters if master.lab > last_lab]:
        lines.append(f"Next: {later_labs[0]}.")
    return "\n".join(lines)
