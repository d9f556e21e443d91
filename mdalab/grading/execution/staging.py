"""Create a child's working directory and copy its input files there."""

import errno
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from mdalab.errors import UserError

type Files = Mapping[str, bytes | Path]  # the content or source path, by relative POSIX path

_STORAGE_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EIO)


def stage_files(files: Files, root_directory: Path) -> tuple[Path, list[str]]:
    """Return a new directory that contains `files`, and the paths that could not be created.

    If two paths name the same file, as they may on a case-insensitive file system, the first wins.
    """
    try:
        directory = Path(tempfile.mkdtemp(dir=root_directory))
    except OSError as error:
        raise build_storage_error(error) from error
    skipped_paths = []
    for name, content in files.items():
        target = directory.joinpath(*PurePosixPath(name).parts)
        try:
            if target.resolve().is_relative_to(directory) and not target.exists():
                _write_file(target, content)
        except (OSError, ValueError) as error:
            if isinstance(error, OSError) and error.errno in _STORAGE_ERRNOS:
                raise build_storage_error(error) from error  # this must not cost a student points
            skipped_paths.append(name)
    return directory, skipped_paths


def build_storage_error(error: OSError) -> UserError:
    return UserError(
        f"Cannot write the temporary files that running a notebook needs: {error.strerror}. "
        "Free some space, or set the environment variable TMPDIR to a writable directory."
    )


def _write_file(target: Path, content: bytes | Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, Path):
        shutil.copyfile(content, target)
    else:
        target.write_bytes(content)
