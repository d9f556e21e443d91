"""Build the course site in build/site: `python run.py site`.

The labs' pages are made from the students' notebooks in labs/, never from the masters, so a page
shows nothing that a student's notebook does not.
"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from traitlets.config import Config

from mdalab.files import compute_digest, compute_file_digests, list_files, write_atomically
from mdalab.paths import DATA, LABS, PACKAGE, ROOT

CONFIG_DIRECTORY = Path(__file__).resolve().parent
BUILD_DIRECTORY = ROOT / "build"
CELL_TIMEOUT_SECONDS = 600
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"

# Code whose output depends on a student's work. It is shown, but not executed.
STUDENT_CODE = re.compile(r"\b(check|check_work|hint|practice|solution)\(|NotImplementedError")
FALLBACK_NOTICE = re.compile(r"^Your \w+ is not solved yet.*\n", re.MULTILINE)
FIGURE_COMMENT = re.compile(r"^# Figure: (.+)", re.MULTILINE)

LAB_NOTE = """\
```{note}
This page is for reading. To do the exercises, [open the lab in JupyterLab](#get-started).
```"""
EXPLORER_NOTE = "{.explorer-note}\nIn JupyterLab, this figure has controls and moves with them."
WIDGET_NOTE = "{.explorer-note}\nIn JupyterLab, this cell shows interactive controls."


def execute_lab(path: Path) -> NotebookNode:
    """Execute the notebook at `path` without its exercises, in a copy of its directory."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if not is_graded(cell)]
    for cell in notebook.cells:
        if cell.metadata.get("nbgrader", {}).get("solution") or STUDENT_CODE.search(cell.source):
            cell.metadata.setdefault("tags", []).append("skip-execution")
    with tempfile.TemporaryDirectory() as working_directory:
        shutil.copytree(path.parent, working_directory, dirs_exist_ok=True)
        client = NotebookClient(
            notebook,
            config=Config({"KernelManager": {"transport_encryption": "auto"}}),
            timeout=CELL_TIMEOUT_SECONDS,
            coalesce_streams=True,
            store_widget_state=False,
        )
        return client.execute(cwd=working_directory, env=os.environ | {"MPLBACKEND": "inline"})


def is_graded(cell: NotebookNode) -> bool:
    """Whether `cell` is a check or the space for a written answer."""
    metadata = cell.metadata.get("nbgrader", {})
    return metadata.get("grade") and (cell.cell_type == "markdown" or not metadata["solution"])


def load_executed_lab(path: Path, code_digest: str) -> NotebookNode:
    """Execute the notebook at `path`, unless it is cached for its files and for `code_digest`."""
    digest = compute_digest(code_digest, compute_file_digests(list_files(path.parent)))
    cache_file = BUILD_DIRECTORY / "cache" / f"{path.stem}-{digest}.ipynb"
    if not cache_file.exists():
        print(f"Executing {path.name}", flush=True)
        cache_file.parent.mkdir(parents=True, exist_ok=True)
        for stale_file in cache_file.parent.glob(f"{path.stem}-*"):
            stale_file.unlink()
        write_atomically(cache_file, nbformat.writes(execute_lab(path)).encode())
    return nbformat.read(cache_file, as_version=4)


def compute_code_digest() -> str:
    """A digest of the files, other than a lab's, that determine its outputs."""
    files = [compute_file_digests(list_files(directory)) for directory in (PACKAGE, DATA)]
    return compute_digest(
        files, Path(__file__).read_bytes(), (ROOT / "pyproject.toml").read_bytes()
    )


def prepare_page(notebook: NotebookNode) -> NotebookNode:
    """Adapt an executed `notebook`, in place, to a reader who has no kernel."""
    title, _, introduction = notebook.cells[0].source.partition("\n")
    notebook.cells[0].source = f"{title}\n\n{LAB_NOTE}\n{introduction}"
    cells = []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type == "code":
            cell.outputs = [output for output in map(remove_notices, cell.outputs) if output]
            set_display_options(cell)
            cells += replace_widgets(cell)
    notebook.cells = cells
    return notebook


def remove_notices(output: NotebookNode) -> NotebookNode | None:
    """Return `output` without the notices about unsolved exercises, or None if nothing is left."""
    if output.output_type != "stream":
        return output
    output.text = FALLBACK_NOTICE.sub("", output.text)
    # A warning on stderr contains a path of the machine that built the site.
    return output if output.name == "stdout" and output.text.strip() else None


def set_display_options(cell: NotebookNode) -> None:
    """Give myst-nb the alternative text of the images of `cell`, and whether to show its code."""
    figure_comment = FIGURE_COMMENT.search(cell.source)
    description = figure_comment[1] if figure_comment else cell.id.replace("_", " ")
    cell.metadata["mystnb"] = {"image": {"alt": f"Figure: {description}"}}
    if cell.source.startswith("show_quiz("):
        cell.metadata.setdefault("tags", []).append("remove-input")
    elif cell.metadata.get("jupyter", {}).get("source_hidden"):
        cell.metadata.setdefault("tags", []).append("hide-input")


def replace_widgets(cell: NotebookNode) -> list[NotebookNode]:
    """Reduce each widget in the outputs of `cell` to its image. Return the notes to follow it."""
    notes = []
    for output in [output for output in cell.outputs if WIDGET_MIME_TYPE in output.get("data", {})]:
        if "image/png" in output.data:
            output.data = {"image/png": output.data["image/png"]}
            notes.append(new_markdown_cell(EXPLORER_NOTE))
        else:
            cell.outputs.remove(output)
            notes.append(new_markdown_cell(WIDGET_NOTE))
    return notes


def write_sources(source_directory: Path) -> None:
    """Collect the pages in the layout of the repository, so that their relative links hold."""
    shutil.copytree(CONFIG_DIRECTORY / "pages", source_directory)
    shutil.copytree(ROOT / "docs", source_directory / "docs")
    shutil.copytree(LABS, source_directory / "labs", ignore=shutil.ignore_patterns(".*"))
    shutil.copytree(DATA, source_directory / "data", ignore=shutil.ignore_patterns("orl", "*.csv"))
    code_digest = compute_code_digest()
    for path in sorted(LABS.glob("*/*.ipynb")):
        page = prepare_page(load_executed_lab(path, code_digest))
        nbformat.write(page, source_directory / "labs" / path.relative_to(LABS))


def build_site() -> int:
    """Rebuild build/site, with warnings as errors. Return Sphinx's exit code."""
    output_directory = BUILD_DIRECTORY / "site"
    with tempfile.TemporaryDirectory() as temporary_directory:
        source_directory = Path(temporary_directory, "source")
        write_sources(source_directory)
        # myst-nb writes notebooks beside the HTML directory, so that is temporary too.
        command = [sys.executable, "-m", "sphinx", "-M", "html", source_directory]
        command += [temporary_directory, "--conf-dir", CONFIG_DIRECTORY, "--fail-on-warning", "-q"]
        if exit_code := subprocess.run(command).returncode:
            return exit_code
        shutil.rmtree(output_directory, ignore_errors=True)
        shutil.copytree(Path(temporary_directory, "html"), output_directory)
    print(f"Built the site. Open {output_directory / 'index.html'}")
    return 0


if __name__ == "__main__":
    sys.exit(build_site())
