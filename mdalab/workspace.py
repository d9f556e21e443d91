"""`mdalab start`: copy or update the labs in a student's work directory, and open JupyterLab."""

import json
from datetime import datetime
from pathlib import Path

import psutil

from mdalab.errors import UserError
from mdalab.files import compute_digest, list_files, write_atomically
from mdalab.frontend import run_jupyterlab
from mdalab.notebooks.editions import EDITION_KEY
from mdalab.notebooks.identification import identify_notebook
from mdalab.notebooks.master import load_master
from mdalab.notebooks.reading import UnreadableNotebookError, read_notebook, serialize_notebook
from mdalab.notebooks.updating import Change, Changes, update_notebook
from mdalab.paths import LABS

START_NOTEBOOK = "00_start_here/00_start_here.ipynb"
MAX_LISTED_CELLS = 6
_FRESH_COPY_ADVICE = "For a fresh copy, rename it and run this command again."


def start_workspace(directory: Path, *, open_browser: bool) -> None:
    directory = directory.resolve()
    workspace = Workspace(directory)
    try:
        for name, source in list_files(LABS, follow_symlinks=True).items():
            workspace.install_file(name, source)
    except OSError as error:
        raise UserError(
            f"Cannot put the labs in {directory}: {error.strerror}. No work was lost. "
            "Correct that and run the command again, or give another directory."
        ) from error
    if workspace.backup_directory.exists():
        print(f"Your answers are kept. The previous files are in {workspace.backup_directory}")
        print("If a browser tab still shows an old version, save it and run this command again.")
    copied_count = workspace.copied_count
    noun = "file" if copied_count == 1 else "files"
    summary = f"Copied {copied_count} {noun} to" if copied_count else "Your work is in"
    print(f"{summary} {directory}", flush=True)
    if open_browser:
        run_jupyterlab(directory, START_NOTEBOOK)


class Workspace:
    """A student's work directory. Every write is atomic, and follows a backup of the old file."""

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        # Hidden, so that neither `mdalab check` nor the grader takes a backup for a submission.
        self._state_directory = directory / ".mdalab"
        timestamp = f"{datetime.now():%Y-%m-%d_%H-%M-%S.%f}"
        self.backup_directory = self._state_directory / "backups" / timestamp
        self.copied_count = 0

    def install_file(self, name: str, source: Path) -> None:
        """Copy the released file `source` to the relative path `name`, or update that copy."""
        target, content = self._directory / name, source.read_bytes()
        is_notebook = source.suffix == ".ipynb"
        if not target.exists() or (is_notebook and _is_truncated_copy(target, content)):
            _write_file(target, content)
            self.copied_count += 1
        elif is_notebook:
            self._update_notebook(name, source)
        else:
            self._update_data_file(name, source)
        if not is_notebook:
            _write_file(self._get_digest_path(name), compute_digest(content).encode())

    def _update_notebook(self, name: str, source: Path) -> None:
        target = self._directory / name
        saved = target.read_bytes()
        released = json.loads(source.read_bytes())
        try:
            notebook = read_notebook(saved, max_megabytes=float("inf"))
        except UnreadableNotebookError as error:
            print(f"{name} was left as it is. {error} {_FRESH_COPY_ADVICE}")
            return
        metadata = notebook["metadata"]
        if metadata.get(EDITION_KEY) == released["metadata"][EDITION_KEY]:
            return
        master = load_master(source, released=True)
        is_same_lab = (
            metadata["mdalab"] == master.metadata["mdalab"]
            if "mdalab" in metadata.keys() & master.metadata.keys()
            else identify_notebook(notebook, [master])
        )
        if not is_same_lab:
            print(f"{name} was left as it is: it is not this lab. {_FRESH_COPY_ADVICE}")
            return
        document = {**json.loads(saved), "metadata": metadata}
        updated, changes = update_notebook(document, released, master)
        if not changes:
            return
        if _has_running_kernel(target.parent):
            print(
                f"{name} has an update, but it may be open in Jupyter. Save it, shut down its "
                "kernel or Jupyter, and run this command again."
            )
        elif self._replace_file(name, saved, serialize_notebook(updated)):
            print(f"Updated {name}:\n{_format_changes(changes)}")
            if Change.STARTER_CODE in changes:
                print(f"  To compare, the new starter code is in {source}")

    def _update_data_file(self, name: str, source: Path) -> None:
        saved, content = (self._directory / name).read_bytes(), source.read_bytes()
        digest_path = self._get_digest_path(name)
        previous_digest = digest_path.read_bytes() if digest_path.exists() else b""
        if saved == content or previous_digest == compute_digest(content).encode():
            return
        if previous_digest != compute_digest(saved).encode():
            print(f"{name} has a new version, but you edited it. {_FRESH_COPY_ADVICE}")
        elif self._replace_file(name, saved, content):
            print(f"Updated {name}.")

    def _get_digest_path(self, name: str) -> Path:
        """The file with the digest of the data file `name`, as it was last handed out."""
        return self._state_directory / "digests" / name

    def _replace_file(self, name: str, saved: bytes, content: bytes) -> bool:
        """Back up `saved` and write `content`, unless another program has saved the file since."""
        target = (self._directory / name).resolve()
        _write_file(self.backup_directory / name, saved)
        if target.read_bytes() != saved:
            print(f"{name} was saved during its update. Close it, and run this command again.")
            return False
        write_atomically(target, content)
        return True


def _write_file(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)


def _is_truncated_copy(path: Path, content: bytes) -> bool:
    """Whether the file is a proper prefix of `content`, and so cannot contain any work."""
    is_shorter = path.is_file() and path.stat().st_size < len(content)
    return is_shorter and content.startswith(path.read_bytes())


def _has_running_kernel(directory: Path) -> bool:
    """An open notebook may have unsaved work. Editors start its kernel in its directory."""
    return any(
        process.info["cwd"] == str(directory.resolve())
        and "ipykernel" in " ".join(process.info["cmdline"] or ())
        for process in psutil.process_iter(["cwd", "cmdline"])
    )


def _format_changes(changes: Changes) -> str:
    lines = []
    for change, labels in changes.items():
        remainder = len(labels) - MAX_LISTED_CELLS
        suffix = f" and {remainder} more" if remainder > 0 else ""
        lines.append(f"  {change}: {', '.join(labels[:MAX_LISTED_CELLS])}{suffix}")
    return "\n".join(lines)
