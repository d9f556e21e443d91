import errno
import itertools
import os
from pathlib import Path

import pytest
from click.testing import CliRunner

from mdalab.cli import main
from tests.grading.synthetic_course import WRONG_CODE, build_submission


@pytest.mark.parametrize("successful_write_count", range(0, 10, 2))
def test_full_disk_during_grading_loses_nothing(
    course, monkeypatch, capsys, successful_write_count
):
    course.grade(
        {"ada.ipynb": build_submission(WRONG_CODE, "So."), "bob.ipynb": build_submission()}
    )
    course.set_manual_grade("ada", "why", 2)
    course.grade()
    resubmissions = {
        "ada.ipynb": build_submission(why="So."),
        "bob.ipynb": build_submission(WRONG_CODE),
    }
    download = course.create_download(resubmissions)
    write_bytes, write_counter = Path.write_bytes, itertools.count()

    def write_until_full(path, data):
        if course.root not in path.parents or next(write_counter) < successful_write_count:
            return write_bytes(path, data)
        write_bytes(path, data[:10])
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_until_full)
        result = CliRunner().invoke(main, ["grade", str(download), "--course", str(course.root)])
    assert result.exit_code == 1 and "disk is full" in result.output
    assert course.read_totals() in ({"ada": "4", "bob": "6"}, {"ada": "8", "bob": "2"})
    course.grade(download)
    assert course.read_totals() == {"ada": "8", "bob": "2"}
    output = capsys.readouterr().out
    assert "ada: 4 -> 8" in output and "bob: 6 -> 2" in output
