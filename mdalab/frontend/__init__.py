"""Launch JupyterLab with the course's extension and default settings.

This package is a Jupyter data and configuration directory. `labextensions/mdalab` adds the Resume
button and saves explorers as images, and `labconfig` opens Markdown files rendered and turns off
the prompt for Jupyter news, which would cover the lab.
"""

import os
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from mdalab.errors import UserError

JUPYTER_DIRECTORY = Path(__file__).resolve().parent


def build_command(root_directory: Path, notebook_path: str) -> list[str]:
    """Serve `root_directory` and open `notebook_path` in it, whatever the user has configured."""
    return [
        *(sys.executable, "-m", "jupyterlab"),
        *(f"--{name}.root_dir={root_directory}" for name in ("ServerApp", "FileContentsManager")),
        f"--ServerApp.preferred_dir={root_directory}",
        f"--FileContentsManager.preferred_dir={root_directory}",
        *(f"--{name}.default_url=/lab/tree/{notebook_path}" for name in ("ServerApp", "LabApp")),
        "--allow-root",  # containers often have no other user
    ]


def build_environment(environment: Mapping[str, str]) -> dict[str, str]:
    """Return `environment` with JUPYTER_DIRECTORY last on Jupyter's two search paths."""
    search_paths = {
        name: os.pathsep.join(filter(None, [environment.get(name), str(JUPYTER_DIRECTORY)]))
        for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH")
    }
    return {**environment, **search_paths}


def run_jupyterlab(root_directory: Path, notebook_path: str) -> None:
    print("Opening JupyterLab. To stop it, press Ctrl+C twice here.", flush=True)
    command = build_command(root_directory, notebook_path)
    with subprocess.Popen(command, cwd=root_directory, env=build_environment(os.environ)) as server:
        while server.returncode is None:
            with suppress(KeyboardInterrupt):  # Jupyter receives the same signal, and asks first
                server.wait()
    if server.returncode:
        raise UserError("JupyterLab stopped with an error; its messages are above.")
