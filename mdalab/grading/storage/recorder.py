"""Store results as they arrive: each notebook with its scores, several in one transaction."""

import json
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from mdalab.files import list_files, move_path
from mdalab.grading.autograding.results import Result
from mdalab.grading.course.directory import EXCHANGE_FILES, TIMESTAMP, Course
from mdalab.grading.course.fingerprint import compute_grader_fingerprint, get_grader_version
from mdalab.grading.storage.answer_digests import combine_attachment_digests, compute_answer_digests
from mdalab.grading.storage.assignments import RegisteredMaster
from mdalab.grading.storage.gradebook import Gradebook
from mdalab.grading.storage.runs import SUBMISSION, RunRecord
from mdalab.notebooks.master import Master
from mdalab.notebooks.reading import UnreadableNotebookError, read_notebook
from mdalab.notebooks.repair import repair_notebook
from mdalab.notebooks.sanitization import sanitize_notebook

FLUSH_INTERVAL_SECONDS = 2  # bounds the work that a killed process loses
_IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".svg")
_ABSENT_ANSWER_DIGEST = "left out"  # a stored value


@dataclass(frozen=True)
class GradingTask:
    """One notebook of one student that must be run."""

    student: str
    registered: RegisteredMaster
    path: Path | None  # None if the submission lacks this notebook
    input_digests: dict[str, str]
    has_attachments: bool  # the submission has other files that may contain written answers

    @property
    def master(self) -> Master:
        return self.registered.master


@dataclass(frozen=True)
class _BufferedRun:
    task: GradingTask
    run: RunRecord
    blank_cells: Collection[str] = ()
    temporary_file: Path | None = None  # the executed notebook


class ResultRecorder:
    def __init__(self, course: Course, gradebook: Gradebook) -> None:
        self._course, self._gradebook = course, gradebook
        self._buffer: list[_BufferedRun] = []
        self._last_flush = time.monotonic()

    def record_result(self, task: GradingTask, result: Result) -> None:
        notebook = json.dumps(sanitize_notebook(result.notebook, task.master), indent=1)
        run = RunRecord(
            notes=list(result.notes),
            needs_review=result.needs_review,
            scores={score.grade_id: score for score in result.scores},
            answer_digests=compute_answer_digests(
                result.job.repaired.notebook, task.master, result.job.files
            ),
        )
        blank_cells = result.job.repaired.blank - result.job.repaired.unsure
        if task.has_attachments:
            blank_cells -= {cell.grade_id for cell in task.master.cells if cell.is_manual}
        temporary_file = self._course.write_temporary_file(notebook.encode())
        self._append(_BufferedRun(task, run, blank_cells, temporary_file))

    def record_unreadable(self, task: GradingTask, error: str) -> None:
        self._append(_BufferedRun(task, RunRecord(error=error)))

    def record_absent(self, task: GradingTask) -> None:
        cells = task.registered.grade_cell_ids | task.registered.comment_cell_ids
        run = RunRecord(
            notes=[f"{task.master.name}.ipynb was not submitted."],
            needs_review=True,
            answer_digests=dict.fromkeys(cells, _ABSENT_ANSWER_DIGEST),
        )
        self._append(_BufferedRun(task, run, cells))

    def flush(self) -> None:
        if self._buffer:
            with self._gradebook.transaction():
                for entry in self._buffer:
                    self._save_run(entry)
                # Files move last and before the commit: a kill in between only repeats these runs.
                for entry in self._buffer:
                    if not entry.run.error:
                        self._save_notebook(entry.task, entry.temporary_file)
        self._buffer, self._last_flush = [], time.monotonic()

    def _append(self, entry: _BufferedRun) -> None:
        self._buffer.append(entry)
        if time.monotonic() - self._last_flush > FLUSH_INTERVAL_SECONDS:
            self.flush()

    def _save_run(self, entry: _BufferedRun) -> None:
        gradebook, task, master = self._gradebook, entry.task, entry.task.master
        run = replace(
            entry.run,
            fingerprint=compute_grader_fingerprint(),
            version=get_grader_version(),
            input_digests=task.input_digests,
        )
        previous = gradebook.runs.load_by_notebook(task.student, master.lab).get(master.name)
        digests = previous.answer_digests if previous else self._read_nbgrader_digests(task)
        if run.error:  # the manual grades of the last readable version stay valid for the next
            run.answer_digests = digests
        else:
            run.answer_digests |= _digest_attachments(task, run, previous, digests)
            reopened_cells = gradebook.grades.save(
                task.registered, task.student, run, entry.blank_cells, digests
            )
            run.notes += [
                f"The answer for {name} changed, so its manual grade was reopened."
                for name in reopened_cells
            ]
        gradebook.runs.save(task.student, master.lab, master.name, run)

    def _save_notebook(self, task: GradingTask, temporary_file: Path | None) -> None:
        course, target = (
            self._course,
            self._course.get_autograded_path(task.student, task.master.lab, task.master.name),
        )
        if temporary_file is None:
            target.unlink(missing_ok=True)
            return
        move_path(temporary_file, target)
        timestamp = course.submitted / task.student / task.master.lab / TIMESTAMP
        if timestamp.is_file():  # tells nbgrader that the submission is already autograded
            course.write_file(target.parent / TIMESTAMP, timestamp.read_bytes())
        for name, path in task.master.files.items():
            if path.suffix.lower() in _IMAGE_SUFFIXES:  # formgrader displays them
                course.write_file(target.parent / name, path.read_bytes())

    def _read_nbgrader_digests(self, task: GradingTask) -> dict[str, str]:
        """The answer digests of a notebook that nbgrader, not mdalab, autograded."""
        path = self._course.get_autograded_path(task.student, task.master.lab, task.master.name)
        # nbgrader copies the master's files there too, and those are no part of an answer.
        submitted_names = list_files(task.path.parent).keys() if task.path else set()
        with suppress(FileNotFoundError, UnreadableNotebookError):
            repaired = repair_notebook(read_notebook(path.read_bytes()), task.master)
            files = list_files(path.parent)
            files = {name: files[name] for name in files.keys() & submitted_names}
            return compute_answer_digests(repaired.notebook, task.master, files)
        return {}


def _digest_attachments(
    task: GradingTask, run: RunRecord, previous: RunRecord | None, previous_digests: dict[str, str]
) -> dict[str, str]:
    """Answer digests that cover the attachments, so that a changed PDF reopens manual grades."""
    if not (task.has_attachments and task.path):
        return {}
    files = list_files(
        task.path.parent, ignore=(".*", *task.master.options.ignore, *EXCHANGE_FILES)
    )
    digests = combine_attachment_digests(run.answer_digests, task.master, files)
    if previous and previous.input_digests.get(SUBMISSION) != task.input_digests[SUBMISSION]:
        return digests
    # nbgrader and 0.1.0 did not hash attachments. Their grades last while the submission does.
    return {
        name: digest
        for name, digest in digests.items()
        if previous_digests.get(name) != run.answer_digests.get(name)
    }
