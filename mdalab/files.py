"""List the files of a directory, hash contents, and write files atomically."""

import hashlib
import os
import secrets
from collections.abc import Collection
from fnmatch import fnmatch
from pathlib import Path

from mdalab.errors import UserError

MB = 2**20


def compute_digest(*parts: object) -> str:
    """A short hash of `parts`: bytes as they are, and any other value by its repr.

    Manual grades are stored under these digests, so the algorithm must not change.
    """
    combined = hashlib.sha256()
    for part in parts:
        combined.update(
            hashlib.sha256(part if type(part) is bytes else ascii(part).encode()).digest()
        )
    return combined.hexdigest()[:20]


def compute_file_digests(files: dict[str, Path]) -> list[tuple[str, str]]:
    """The name and the content digest of each of `files`."""
    return [(name, compute_digest(path.read_bytes())) for name, path in files.items()]


def list_files(
    directory: Path,
    *,
    ignore: Collection[str] = (".*", "__pycache__"),
    follow_symlinks: bool = False,
) -> dict[str, Path]:
    """The regular files at any depth, by relative path.

    A file is skipped if a component of that path matches one of the glob patterns in `ignore`.
    """
    paths = {path.relative_to(directory): path for path in sorted(directory.rglob("*"))}
    return {
        name.as_posix(): path
        for name, path in paths.items()
        if path.is_file(follow_symlinks=follow_symlinks)
        and not any(fnmatch(part, pattern) for part in name.parts for pattern in ignore)
    }


def write_atomically(path: Path, data: bytes) -> None:
    """Replace `path` with `data`. If that raises OSError, `path` is unchanged."""
    temporary_file = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with temporary_file.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary_file.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        if temporary_file.exists():
            temporary_file.unlink()


def move_path(source: Path, target: Path) -> None:
    """Rename a file or a directory atomically, creating the parents of `target`."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        if target.is_file():  # nbgrader leaves files read-only, which Windows does not replace
            target.chmod(0o644)
        source.replace(target)
    except PermissionError as error:
        raise UserError(
            f"Cannot write {target}. If it is open in Excel or elsewhere, close it and run again."
        ) from error
