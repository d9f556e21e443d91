"""Set up this checkout in .venv if need be, then run a command in it.

python run.py start            opens the labs; any other mdalab command works the same way
python run.py site             builds the course site in build/site
python run.py test             runs the tests; further arguments go to pytest
python run.py test -m sweep    runs every lab under plain nbgrader and in a browser
"""

import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
# A later `-m` on the command line overrides this one. tests/conftest.py defines the groups.
PYTEST_OPTIONS = ["-n", "auto", "--dist", "loadgroup", "--no-loadscope-reorder", "-m", "not sweep"]
# The commands of a checkout, each named as the extra that it needs: its module and arguments.
CHECKOUT_COMMANDS = {"site": ["website.build"], "test": ["pytest", *PYTEST_OPTIONS]}


def get_python_version(python: str) -> tuple[int, ...]:
    """The major and minor version, such as (3, 14), or () if `python` does not run."""
    command = [python, "-c", "import sys; print(*sys.version_info[:2])"]
    try:
        return tuple(
            map(int, subprocess.run(command, cwd=ROOT, capture_output=True).stdout.split())
        )
    except OSError:
        return ()


def find_base_python() -> str:
    """The Python of .python-version, which has the grader's sandbox, or else this one."""
    version = (ROOT / ".python-version").read_text(encoding="ascii").strip()
    # A version manager may put shims on the PATH that do not run, so test each candidate.
    for python in filter(None, [shutil.which(f"python{version}"), sys.executable]):
        if get_python_version(python) >= (3, 14):
            return python
    sys.exit(f"mdalab needs Python 3.14 or later; this is {sys.version.split()[0]}.")


def install_package(extras: str) -> None:
    """Install the package, unless that has been done since pyproject.toml last changed."""
    stamp_file, pyproject = VENV / f"installed{extras}", (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and stamp_file.exists() and stamp_file.read_bytes() == pyproject:
        return
    python = find_base_python()
    print(f"Setting up {VENV}. This takes a few minutes, once.", flush=True)
    # An environment cannot change its Python, so recreate it if the versions differ.
    clear_options = (
        [] if get_python_version(str(PYTHON)) == get_python_version(python) else ["--clear"]
    )
    if subprocess.run([python, "-m", "venv", *clear_options, str(VENV)], cwd=ROOT).returncode:
        sys.exit(f"{python} could not create {VENV}; see the error above.")
    pip_command = [str(PYTHON), "-m", "pip", "install", "--quiet", "--editable", f".{extras}"]
    if subprocess.run(pip_command, cwd=ROOT).returncode:
        sys.exit("The installation failed; see pip's error above. It needs a network connection.")
    stamp_file.write_bytes(pyproject)


def main(arguments: list[str]) -> int:
    if not arguments:
        sys.exit(__doc__)
    if arguments[0] in CHECKOUT_COMMANDS:
        install_package(f"[{arguments[0]}]")
        command, working_directory = [*CHECKOUT_COMMANDS[arguments[0]], *arguments[1:]], ROOT
    else:
        install_package("")
        command, working_directory = ["mdalab", *arguments], None
    # As activating the environment would: nbgrader looks for its tools on the PATH.
    os.environ["PATH"] = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    with subprocess.Popen([str(PYTHON), "-m", *command], cwd=working_directory) as process:
        while process.returncode is None:
            with suppress(KeyboardInterrupt):  # the command receives the same Ctrl+C
                process.wait()
    return process.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
