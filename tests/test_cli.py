"""The commands, as whole processes where that matters."""

import csv
import errno
import os
import subprocess
import sys
import time

import pytest
from bs4 import BeautifulSoup
from click.testing import CliRunner

from mdalab.cli import main
from mdalab.grading.storage.gradebook import open_gradebook
from tests.grading.synthetic_course import (
    CORRECT_CODE,
    SyntheticCourse,
    build_submission,
)

MDALAB = [sys.executable, "-c", "from mdalab.cli import main; main()"]


def test_help_imports_no_large_package():
    code = "import sys, mdalab.cli; print({'numpy', 'nbgrader', 'jinja2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("command", ["grade", "mark"])
def test_a_users_error_is_a_plain_message(tmp_path, command):
    result = CliRunner().invoke(main, [command, "--course", str(tmp_path / "typo")])
    assert result.exit_code == 1 and result.output.startswith("Error: Nothing has been graded")
    assert not (tmp_path / "typo").exists()


@pytest.mark.parametrize("error_number", [errno.ENOSPC, errno.EROFS])
@pytest.mark.parametrize(
    "arguments", [["start", "--no-open"], ["demo"], ["grade", ".", "--course", "course"]]
)
def test_disk_fault_is_a_plain_message(tmp_path, monkeypatch, arguments, error_number):
    def fail(path, *_, **__):
        raise OSError(error_number, os.strerror(error_number), str(path))

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "mkdir", fail)
    result = CliRunner().invoke(main, arguments)
    assert isinstance(result.exception, SystemExit) and result.exit_code == 1
    assert result.output.startswith("Error: ") and os.strerror(error_number) in result.output


def test_start_without_opening(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert CliRunner().invoke(main, ["start", "--no-open"]).exit_code == 0
    assert (tmp_path / "mdalab-work/01_kl_transform/01_kl_transform.ipynb").is_file()


def test_demo_on_an_ascii_console(tmp_path):
    (tmp_path / "mdalab-demo").mkdir()
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    output = subprocess.check_output([*MDALAB, "demo"], cwd=tmp_path, env=environment, text=True)
    assert "No submission: Chlo? Synthetic" in output and "report.html" in output
    assert "7 graded, 1 missing, 2 pending, 1 unreadable" in output

    course = tmp_path / "mdalab-demo-2/course"
    with (course / "grades.csv").open(encoding="utf-8-sig") as file:
        ada = next(csv.DictReader(file))
    assert ada["auto_score"] == ada["auto_max"]
    page = course / "feedback" / ada["student"] / ada["lab"] / f"{ada['lab']}.html"
    assert 'src="data:image/png' in page.read_text(encoding="utf-8")  # the discussed figure
    assert "image/png" in next((course / "autograded").glob("*/*/*.ipynb")).read_text()
    report = BeautifulSoup((course / "report.html").read_bytes(), "html.parser")
    assert "You divided by n" in report.get_text()
    assert sum(int(bar.get_text() or 0) for bar in report.select(".histogram div")) == 9


@pytest.mark.parametrize(
    "variables", [{"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "cp1252"}], ids=str
)
def test_non_ascii_names_in_a_legacy_encoding(tmp_path, variables):
    course = SyntheticCourse(tmp_path / "cours d'été")
    download = course.create_download({"张三.ipynb": build_submission(why="Parce que λ = 2.")})
    answers = course.parent / "answers.csv"

    def run_process(*command):
        subprocess.run(command, env=os.environ | variables, stdin=subprocess.DEVNULL, check=True)

    run_process(*MDALAB, "grade", download, "--course", course.root)
    run_process(*MDALAB, "mark", "--course", course.root, "--export", answers)
    answers.write_bytes(answers.read_bytes().replace(b",3,,", ",3,2,Très bien ✓".encode()))
    run_process(*MDALAB, "mark", "--course", course.root, "--import", answers)
    assert course.read_totals() == {"张三": "8"}
    assert "Très bien ✓" in course.read_feedback("张三")


def test_report_updater_prints_to_a_legacy_code_page(tmp_path):
    course = SyntheticCourse(tmp_path / "课程")
    course.grade({"张三.ipynb": build_submission()})
    command = [sys.executable, "-m", "mdalab.grading.manual.report_updater", course.root]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    assert b"??" in subprocess.check_output(command, env=environment, stdin=subprocess.DEVNULL)


def test_killed_run_is_resumed_once_by_two_concurrent_runs(tmp_path):
    course = SyntheticCourse(tmp_path)
    slow = build_submission(f"import time\ntime.sleep(0.6)\n{CORRECT_CODE}")
    class_size = 7 * len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 50
    download = course.create_download(
        {f"s{number}.ipynb": slow for number in range(10, 10 + class_size)}
    )
    command = [*MDALAB, "grade", download, "--course", course.root]

    def count_stored_runs():
        if not course.autograded.exists():
            return 0
        with open_gradebook(course) as gradebook:
            students = gradebook.students.list_ids()
            return sum(len(gradebook.runs.load_by_notebook(name, "quiz")) for name in students)

    with subprocess.Popen(command) as first:
        while not count_stored_runs() and first.poll() is None:
            time.sleep(0.05)
        first.kill()
    remaining_count = class_size - count_stored_runs()
    assert 0 < remaining_count < class_size

    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    output = "".join(process.communicate()[0] for process in processes)
    assert [process.returncode for process in processes] == [0, 0]
    assert f"Ran {remaining_count} notebook" in output and "Ran 0 notebooks" in output
    assert list(course.read_totals().values()) == ["6"] * class_size
