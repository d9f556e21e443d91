"""List the files of a directory or a zip, and of nested zips, without extracting them.

A member's name is only a label: nothing is written to an unsanitised path from a zip.
"""

import errno
import re
import secrets
import shutil
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from mdalab.errors import UserError
from mdalab.files import MB
from mdalab.grading.course.settings import Settings

MAX_ZIP_DEPTH = 3  # a download, a student's zip, and one zip in that
# Some browsers save a notebook as "lab.ipynb.json" or "lab.ipynb.txt".
NOTEBOOK_SUFFIX = re.compile(r"\.ipynb(\.json|\.txt)?$", re.IGNORECASE)
_SYSTEM_NAMES = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
# Moodle's directory for a student with only one name begins with a dot, but is not hidden.
_VISIBLE_DOT_NAME = re.compile(r"^(?!\._).*(_assignsubmission_|\.ipynb$)")
_DISK_ERRORS = {errno.ENOSPC, errno.EDQUOT, errno.EROFS}  # not the fault of a student's zip
_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


class UnreadableFileError(Exception):
    """A file cannot be read. The message gives the cause."""


@dataclass(frozen=True)
class File:
    parts: tuple[str, ...]  # the path in the download; a zip counts as a directory
    size: int
    path: Path  # of the file itself, or of the zip that contains it
    member: str | None = None  # its name in that zip
    problem: str = ""  # why it cannot be read

    def __str__(self) -> str:
        return "/".join(self.parts)

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_notebook(self) -> bool:
        return bool(NOTEBOOK_SUFFIX.search(self.name))

    @property
    def is_work(self) -> bool:
        """Whether it is a notebook, or an unreadable zip that may contain one."""
        return self.is_notebook or is_zip_name(self.name)

    @property
    def is_hidden(self) -> bool:
        """Whether a tool or an operating system created it, as with checkpoints and .DS_Store."""
        return any(
            part in _SYSTEM_NAMES or (part.startswith(".") and not _VISIBLE_DOT_NAME.search(part))
            for part in self.parts
        )

    def read_bytes(self) -> bytes:
        if self.problem:
            raise UnreadableFileError(self.problem)
        try:
            return _open_zip(self.path).read(self.member) if self.member else self.path.read_bytes()
        except _READ_ERRORS as error:
            raise UnreadableFileError(_describe_error(error)) from error


def list_download_files(
    download: Path, settings: Settings, temporary_directory: Path, excluded_directory: Path
) -> list[File]:
    """List every file in `download`. Nested zips are copied to `temporary_directory`."""
    if download.is_dir() or NOTEBOOK_SUFFIX.search(download.name):
        outer_files, depth = list(_walk_directory(download, excluded_directory)), 0
    else:
        try:
            outer_files, depth = _ZipBudget(settings).list_members(download, ()), 1
        except UnreadableFileError as error:
            is_table = download.suffix.lower() in (".csv", ".xlsx")
            advice = " A worksheet or a gradebook goes after --roster." if is_table else ""
            raise UserError(f"Cannot use {download}: {error}.{advice}") from error
    return [
        file
        for outer_file in outer_files
        for file in _expand_zip(outer_file, _ZipBudget(settings), temporary_directory, depth)
    ]


def close_zips() -> None:
    _open_zip.cache_clear()


def is_zip_name(name: str) -> bool:
    return name.lower().endswith(".zip")


@dataclass
class _ZipBudget:
    """The total size and entry count of one zip and the zips nested in it."""

    settings: Settings
    byte_count: int = 0
    entry_count: int = 0

    def list_members(self, path: Path, prefix: tuple[str, ...]) -> list[File]:
        try:
            entries = _open_zip(path).infolist()
        except _READ_ERRORS as error:
            raise UnreadableFileError(_describe_error(error)) from error
        self.entry_count += len(entries)
        self.byte_count += sum(entry.file_size for entry in entries)
        max_entries, max_mb = self.settings.zip_entries, self.settings.zip_mb
        if self.entry_count > max_entries:
            raise UnreadableFileError(f"it has over {max_entries:g} entries (limits.zip_entries)")
        if self.byte_count > max_mb * MB:
            raise UnreadableFileError(f"it unpacks to over {max_mb:g} MB (limits.zip_mb)")
        return [
            File((*prefix, *parts), entry.file_size, path, entry.filename)
            for entry in entries
            if not entry.filename.endswith(("/", "\\")) and (parts := _split_member_name(entry))
        ]


def _expand_zip(file: File, budget: _ZipBudget, directory: Path, depth: int) -> list[File]:
    if file.problem or file.is_hidden or not is_zip_name(file.name):
        return [file]
    if depth >= MAX_ZIP_DEPTH:
        return [replace(file, problem=f"it is nested in {MAX_ZIP_DEPTH} other zips")]
    path = directory / secrets.token_hex(8) if file.member else file.path
    try:
        if file.member:
            with _open_zip(file.path).open(file.member) as source, path.open("wb") as target:
                shutil.copyfileobj(source, target)
        members = budget.list_members(path, file.parts)
    except (UnreadableFileError, *_READ_ERRORS) as error:
        if isinstance(error, OSError) and error.errno in _DISK_ERRORS:
            raise
        return [replace(file, problem=_describe_error(error))]
    files = [each for inner in members for each in _expand_zip(inner, budget, directory, depth + 1)]
    return files or [replace(file, problem="the zip is empty")]


def _walk_directory(root: Path, excluded_directory: Path) -> Iterator[File]:
    if root.is_file():
        yield File((root.name,), root.stat().st_size, root)
    for directory, subdirectories, names in root.walk():  # a link is listed in `names`
        subdirectories[:] = sorted(d for d in subdirectories if directory / d != excluded_directory)
        for path in (directory / name for name in sorted(names)):
            parts = tuple(_normalize_unicode(part) for part in path.relative_to(root).parts)
            if path.is_symlink() or not path.is_file():  # a link could expose the secret seed
                yield File(parts, 0, path, problem="it is a link or a device, not a file")
            else:
                yield File(parts, path.stat().st_size, path)


def _split_member_name(entry: zipfile.ZipInfo) -> tuple[str, ...]:
    name = entry.filename
    if not entry.flag_bits & 0x800:  # macOS writes UTF-8 without setting the flag
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    return tuple(_normalize_unicode(part) for part in re.split(r"[/\\]", name) if part.strip(". "))


def _normalize_unicode(name: str) -> str:
    return unicodedata.normalize("NFC", name.encode("utf-8", "replace").decode("utf-8"))


def _describe_error(error: Exception) -> str:
    if isinstance(error, UnreadableFileError):
        return str(error)
    if "password" in str(error):
        return "it is protected by a password"
    if isinstance(error, PermissionError):
        return "permission to read it is denied"
    return "it is damaged, or not a zip"


@lru_cache(maxsize=8)
def _open_zip(path: Path) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)
