"""Choose the files in a notebook's working directory, with nbgrader's order of precedence."""

import json
import posixpath
from contextlib import suppress
from pathlib import Path

from mdalab.grading.autograding.results import Job
from mdalab.grading.autograding.review import ReviewLog
from mdalab.notebooks.images import embed_images
from mdalab.notebooks.master import Master
from mdalab.notebooks.reading import UnreadableNotebookError, read_notebook
from mdalab.notebooks.repair import build_released_notebook, repair_notebook
from mdalab.notebooks.types import Notebook


def select_job_files(job: Job, log: ReviewLog) -> dict[str, bytes | Path]:
    """Return the master's files, then the student's files whose paths are still free.

    A file under `exclude_overwriting` comes only from the student: the master's may be a solution.
    """
    master = job.master
    excluded = set(map(posixpath.normpath, master.options.exclude_overwriting.get(master.lab, ())))
    files: dict[str, bytes | Path] = {}
    for name, path in master.files.items():
        if name not in excluded:
            files[name] = path
            if name in job.files and _read_content(job.files[name]) != path.read_bytes():
                log.notes.append(f"The file {name} differed from the course's, which was used.")
        elif name not in job.files:
            log.warnings.append(f"The file {name}, which students edit, was not submitted.")
    files[master.path.name] = _serialize_notebook(job.repaired.notebook)
    for sibling in master.siblings:
        files[sibling.path.name] = _serialize_notebook(_repair_sibling(sibling, job, log))
    return files | {name: content for name, content in job.files.items() if name not in files}


def embed_submitted_images(notebook: Notebook, job: Job, log: ReviewLog) -> Notebook:
    """Embed the student's images. Links to the master's images stay as they are."""
    master_names = {posixpath.basename(name) for name in job.master.files}
    student_files = {
        name: content
        for name, content in job.files.items()
        if posixpath.basename(name) not in master_names
    }
    if not student_files:
        return notebook
    notebook, notes = embed_images(notebook, student_files)
    log.notes += notes
    return notebook


def _repair_sibling(sibling: Master, job: Job, log: ReviewLog) -> Notebook:
    """Return the student's version of another notebook of the lab, or else the released one."""
    name = sibling.path.name
    if name in job.files:
        with suppress(UnreadableNotebookError):
            return repair_notebook(read_notebook(_read_content(job.files[name])), sibling).notebook
    code = (
        cell["source"] for cell in job.repaired.notebook["cells"] if cell["cell_type"] == "code"
    )
    is_used = sibling.name in job.master.code or any(sibling.name in source for source in code)
    if is_used and any(cell.is_answer for cell in sibling.cells):
        log.warnings.append(f"No readable {name} was submitted, so the released version was used.")
    return build_released_notebook(sibling)


def _read_content(content: bytes | Path) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def _serialize_notebook(notebook: Notebook) -> bytes:
    return json.dumps(notebook).encode()
