"""A versioned file of named arrays: NumPy's .npz, without pickle."""

import zlib
from os import PathLike
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

MAX_BYTES = 2**31


def write_arrays(
    path: str | PathLike[str], format_name: str, version: int, arrays: dict[str, Any]
) -> None:
    """Write `arrays` to `path` atomically, without adding a suffix."""
    path = Path(path).expanduser()
    if not path.parent.is_dir():
        raise FileNotFoundError(f"Cannot save {path.name}: there is no directory {path.parent}.")
    temporary_path = path.with_name(path.name + ".partial")
    try:
        with temporary_path.open("wb") as file:
            np.savez(file, format=format_name, version=version, **arrays)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def read_arrays(path: str | PathLike[str], format_name: str, version: int) -> dict[str, Any]:
    """Read the arrays at `path`. Raise a ValueError unless it has this `format_name` and `version`."""
    message = f"{path} is not a saved {format_name}"
    with Path(path).expanduser().open("rb") as file:
        try:
            with NpzFile(file, allow_pickle=False) as archive:
                members = archive.zip.infolist() if archive.zip else []
                if sum(member.file_size for member in members) > MAX_BYTES:
                    raise MemoryError
                arrays = {name: np.asarray(archive[name]) for name in archive.files}
        except MemoryError:
            raise ValueError(f"{message}, or is above the limit of {MAX_BYTES >> 30} GB.") from None
        except (BadZipFile, ValueError, EOFError, OSError, RuntimeError, zlib.error) as error:
            raise ValueError(f"{message}, or it is truncated or damaged. Save it again.") from error
    if str(arrays.pop("format", None)) != format_name:
        raise ValueError(f"{message}: the archive has another format.")
    if (actual_version := str(arrays.pop("version", None))) != str(version):
        raise ValueError(
            f"{path} has format version {actual_version}; this mdalab reads version {version}."
        )
    return arrays
