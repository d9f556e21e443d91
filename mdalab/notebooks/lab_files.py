"""Separate the files beside a master into those that students receive and those with answers."""

import re
from collections.abc import Collection
from pathlib import Path

from mdalab.files import list_files

# These hold copies of a module, so they are excluded whatever the course's `ignore` setting is.
_CACHE_PATTERNS = ("__pycache__", "*.pyc", ".ipynb_checkpoints")
_DECLARATION = re.compile(rb"\bnotebook_tools\b|@\w+\.(exercise|by_hand|mistake|alternative)\b")


def list_public_files(directory: Path, ignore: Collection[str]) -> dict[str, Path]:
    """The files in `directory`, by relative path, except those that declare exercises."""
    files = list_files(directory, ignore=(*ignore, *_CACHE_PATTERNS), follow_symlinks=True)
    return {name: path for name, path in files.items() if not _declares_exercises(path)}


def list_exercise_modules(directory: Path) -> dict[str, Path]:
    """The modules in the lab `directory` that declare exercises, by relative path."""
    files = list_files(directory, follow_symlinks=True)
    return {
        name: path
        for name, path in files.items()
        if path.suffix == ".py" and _declares_exercises(path)
    }


def _declares_exercises(path: Path) -> bool:
    """The content decides, so that an unused copy or a backup such as lab.py~ counts too."""
    return ".py" in path.name.lower() and bool(_DECLARATION.search(path.read_bytes()))
