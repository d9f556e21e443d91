"""Generate the students' notebooks in labs/ from the masters in solutions/."""

import json
import tempfile
from pathlib import Path

from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment
from nbgrader.converters.base import NbGraderException
from nbgrader.coursedir import CourseDirectory
from nbgrader.preprocessors import ClearSolutions, SaveCells

from mdalab.errors import UserError
from mdalab.files import list_files, write_atomically
from mdalab.notebooks.editions import add_digests
from mdalab.notebooks.lab_files import list_public_files
from mdalab.notebooks.options import DEFAULT_OPTIONS
from mdalab.notebooks.reading import serialize_notebook
from mdalab.notebooks.stripping import strip_solutions


class StripSolutions(ClearSolutions):
    """nbgrader's preprocessor, with the stripping by which the grader recognises a blank answer."""

    def _replace_solution_region(self, cell: NotebookNode, language: str) -> bool:
        stripped = strip_solutions(cell.source, cell.cell_type, DEFAULT_OPTIONS)
        if stripped.is_unterminated:
            raise RuntimeError(f"A solution region has no end delimiter in:\n{cell.source}")
        cell.source = stripped.source
        return bool(stripped.regions)


def release_labs(root: Path) -> None:
    """Rebuild `root`/labs from `root`/solutions."""
    if not any((root / "solutions").glob("*/*.ipynb")):
        raise UserError(
            f"There is no solutions/<lab>/<lab>.ipynb in {root}. "
            "Give --course DIR, or run this in a checkout of mdalab."
        )
    generate_labs(root / "solutions", root / "labs")
    print(f"Rebuilt {root / 'labs'}")


def generate_labs(source_directory: Path, output_directory: Path, lab_pattern: str = "*") -> None:
    """Write a student copy of each lab in `source_directory` that matches `lab_pattern`.

    Each notebook stores its cells' digests, so a later edition recognises any copy of it.
    nbgrader empties the directory that it writes to, so it runs in a temporary course.
    """
    with tempfile.TemporaryDirectory() as course_root:
        _copy_files(list_public_files(source_directory, ignore=()), Path(course_root, "source"))
        course = CourseDirectory(root=course_root, assignment_id=lab_pattern)
        converter = GenerateAssignment(coursedir=course, no_database=True)
        converter.preprocessors = [
            StripSolutions if preprocessor is ClearSolutions else preprocessor
            for preprocessor in converter.preprocessors
            if preprocessor is not SaveCells
        ]
        try:
            converter.start()
        except NbGraderException as error:
            raise UserError(f"nbgrader could not generate the student copies: {error}") from error
        released_files = list_files(Path(course_root, "release"), ignore=())
        for path in released_files.values():
            if path.suffix == ".ipynb":
                path.write_bytes(serialize_notebook(add_digests(json.loads(path.read_bytes()))))
        _copy_files(released_files, output_directory)


def _copy_files(files: dict[str, Path], directory: Path) -> None:
    for name, path in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(directory / name, path.read_bytes())
