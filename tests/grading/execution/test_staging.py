import errno
import os
from pathlib import Path

import pytest

from mdalab.errors import UserError
from mdalab.grading.execution.staging import stage_files


def test_files_stay_inside_the_directory_and_invalid_names_are_reported(tmp_path):
    files = {"data/a": b"1", "../escaped": b"2", "data/a/b": b"3"}
    directory, skipped_paths = stage_files(files, tmp_path)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [directory / "data/a"]
    assert skipped_paths == ["data/a/b"]


@pytest.mark.parametrize("error_number", [errno.ENOSPC, errno.EROFS])
def test_disk_error_stops_grading(tmp_path, monkeypatch, error_number):
    def raise_disk_error(*arguments):
        raise OSError(error_number, os.strerror(error_number))

    monkeypatch.setattr(Path, "write_bytes", raise_disk_error)
    with pytest.raises(UserError, match=f"{os.strerror(error_number)}.*TMPDIR"):
        stage_files({"a": b"1"}, tmp_path)
