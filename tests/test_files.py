import errno
import os

import pytest

from mdalab.files import compute_digest, list_files, write_atomically


def test_digest_is_that_of_version_0_1_0():
    assert compute_digest("First version.") == "23620b9c3137fd5a1939"


def test_list_files_skips_ignored_components_and_symlinks(tmp_path):
    for name in ("a.txt", "data/b.log", ".git/config", "__pycache__/c.pyc"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "link").symlink_to(tmp_path / "a.txt")
    assert list(list_files(tmp_path)) == ["a.txt", "data/b.log"]
    files = list_files(tmp_path, ignore=("*.log", "__*"), follow_symlinks=True)
    assert list(files) == [".git/config", "a.txt", "link"]


def test_failed_atomic_write_leaves_the_file_unchanged(tmp_path, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    write_atomically(path := tmp_path / "notebook.ipynb", b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match=r"notebook\.ipynb"):
        write_atomically(path, b"new")
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
