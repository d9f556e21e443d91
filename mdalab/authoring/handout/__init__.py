"""Build a pip-installable zip for students: the labs, with recorded checks and no solution."""

import io
import json
import sys
import tempfile
import zipfile
from collections import defaultdict
from collections.abc import Set
from importlib.metadata import distribution
from importlib.util import decode_source
from pathlib import Path

from mdalab.authoring.handout.figures import record_targets
from mdalab.authoring.handout.modules import find_imports, select_modules, select_requirements
from mdalab.authoring.handout.pickling import pickle_recording
from mdalab.authoring.handout.recorder import list_solutions, record_lab
from mdalab.authoring.release import generate_labs
from mdalab.checks import Lab
from mdalab.checks.recording import RECORDING_NAME, RecordedModule
from mdalab.errors import UserError
from mdalab.exercises import find_lab_module_name
from mdalab.files import list_files, write_atomically
from mdalab.frontend import JUPYTER_DIRECTORY
from mdalab.grading.autograding.planning import get_released_code, load_exercises
from mdalab.notebooks.master import Master, load_master
from mdalab.notebooks.source_analysis import parse_statements
from mdalab.paths import DATA, PACKAGE, SOLUTIONS

PYPROJECT_TEMPLATE = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "mdalab"
version = "{version}"
requires-python = "{python}"
dependencies = {dependencies}
scripts.mdalab = "mdalab.__main__:main"

[tool.hatch.build.targets.wheel.shared-data]
"mdalab/frontend/labextensions" = "share/jupyter/labextensions"
"""

README_TEMPLATE = """\
# mdalab: the labs

You need Python 3.14 or later. In the directory that contains this zip file:

    python -m venv mdalab-env
    mdalab-env/bin/python -m pip install "{zip_name}"
    mdalab-env/bin/mdalab start

On Windows, write `mdalab-env\\Scripts\\` for `mdalab-env/bin/`.

The last command copies the labs to `mdalab-work` and opens JupyterLab. Use it each time: it keeps
your answers. `mdalab check` shows your scores so far.

To install a corrected handout, close JupyterLab and repeat the last two commands.

The code is under the licence in LICENSE. The data sets keep the terms that
mdalab/bundled/data/README.md gives, and the text of the GPL is beside that file.
"""

MAIN_MODULE = '''\
"""The students' commands."""

from mdalab.cli import main

main.commands = {name: main.commands[name] for name in ("start", "check")}

if __name__ == "__main__":
    main(prog_name="mdalab")
'''

LAB_MODULE = '''\
"""The checks of one lab, which run from recorded data."""

from pathlib import Path

from mdalab.checks.recording import load_recording

globals().update(load_recording(Path(__file__).parent))
'''
NOTEBOOK_TOOLS = {"check", "hint", "my", "lab"}


def write_handout(zip_path: Path, masters_directory: Path = SOLUTIONS) -> None:
    """Write the students' copy of the course whose masters are `masters_directory`/<lab>/*.ipynb."""
    if zip_path.suffix.lower() != ".zip":
        raise UserError(f"pip needs the handout's name to end in .zip: try {zip_path.stem}.zip.")
    if not zip_path.parent.is_dir():
        raise UserError(f"Cannot write {zip_path}: there is no directory {zip_path.parent}.")
    paths = sorted(masters_directory.glob("[!.]*/[!.]*.ipynb"))
    if not paths:
        raise UserError(f"There is no <lab>/<name>.ipynb in {masters_directory}.")
    package_files, requirements = _build_package(masters_directory, list(map(load_master, paths)))

    installed = distribution("mdalab")
    pyproject = PYPROJECT_TEMPLATE.format(
        version=installed.version,
        python=installed.metadata["Requires-Python"],
        dependencies=json.dumps(requirements),
    )
    license_file = next(file for file in installed.files or () if file.name == "LICENSE")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("mdalab-handout/pyproject.toml", pyproject)
        archive.writestr("mdalab-handout/README.md", README_TEMPLATE.format(zip_name=zip_path.name))
        archive.writestr("mdalab-handout/LICENSE", license_file.read_binary())
        for name, content in package_files.items():
            archive.writestr(f"mdalab-handout/mdalab/{name}", content)
    try:
        write_atomically(zip_path, buffer.getvalue())
    except OSError as error:
        raise UserError(f"Cannot write {zip_path}: {error.strerror}.") from error
    print(f"Wrote {zip_path}. Its README tells students how to install it.")


def _build_package(
    masters_directory: Path, masters: list[Master]
) -> tuple[dict[str, bytes], list[str]]:
    """Return the content of the package's files by relative path, and its requirements."""
    labs = {master: lab for master in masters if (lab := load_exercises(master))}
    imports = {
        name
        for master in masters
        for code in (*get_released_code(master), *_read_helper_modules(master))
        for name in find_imports(parse_statements(code))
    }
    modules = select_modules(imports, {str(find_lab_module_name(master.code)) for master in labs})
    paths = {path.relative_to(PACKAGE).as_posix(): path for path in modules.values()}
    paths |= _list_resources({path.parent for path in modules.values()})
    paths |= {f"frontend/{name}": path for name, path in list_files(JUPYTER_DIRECTORY).items()}
    paths |= {
        f"bundled/data/{name}": path
        for name, path in list_files(DATA, follow_symlinks=True).items()
    }
    files = {name: path.read_bytes() for name, path in paths.items()}
    files |= _release_notebooks(masters_directory)
    files |= _record_modules(labs, imports, modules.keys())
    files["__main__.py"] = MAIN_MODULE.encode()
    return files, select_requirements(modules.values(), imports)


def _read_helper_modules(master: Master) -> list[str]:
    """Return the source of each Python file that students receive with `master`."""
    paths = master.files.values()
    return [decode_source(path.read_bytes()) for path in paths if path.suffix == ".py"]


def _list_resources(directories: Set[Path]) -> dict[str, Path]:
    """Return the type stubs, scripts, stylesheets and quizzes that the modules in `directories` read."""
    return {
        path.relative_to(PACKAGE).as_posix(): path
        for directory in sorted(directories)
        for path in sorted(directory.iterdir())
        if path.suffix in (".pyi", ".js", ".css", ".toml")
    }


def _release_notebooks(masters_directory: Path) -> dict[str, bytes]:
    with tempfile.TemporaryDirectory() as output_directory:
        generate_labs(masters_directory, Path(output_directory))
        return {
            f"bundled/labs/{name}": path.read_bytes()
            for name, path in list_files(Path(output_directory)).items()
        }


def _record_modules(
    labs: dict[Master, Lab], imports: Set[str], shipped_modules: Set[str]
) -> dict[str, bytes]:
    """Return a package with a recording for each module from which a master imports `check`."""
    print("Recording the checks and the target figures. This runs each master once.", flush=True)
    targets = record_targets(labs)
    masters_by_module = defaultdict(list)
    for master in labs:
        masters_by_module[str(find_lab_module_name(master.code))].append(master)
    files = {}
    for module_name, masters in masters_by_module.items():
        lab = labs[masters[0]]
        exports = {
            name: value
            for name, value in vars(sys.modules[module_name]).items()
            if f"{module_name}.{name}" in imports and name not in NOTEBOOK_TOOLS
        }
        recorded = RecordedModule(record_lab(lab), [targets[master] for master in masters], exports)
        directory = module_name.removeprefix("mdalab.").replace(".", "/")
        files[f"{directory}/__init__.py"] = LAB_MODULE.encode()
        files[f"{directory}/{RECORDING_NAME}"] = pickle_recording(
            recorded, shipped_modules, list_solutions(lab)
        )
    return files
