"""A synthetic course with two small custom assignments, and builders for its inputs."""

import csv
import io
import json
import zipfile
from contextlib import nullcontext

import pytest

from mdalab.grading import pipeline
from mdalab.grading.autograding.runner import Runner
from mdalab.grading.course.directory import Course
from mdalab.grading.storage.gradebook import open_gradebook

CORRECT_CODE, WRONG_CODE = "def double(x):\n    return 2 * x", "def double(x):\n    return x + 2"
RUBRIC, MODEL_ANSWER, HIDDEN_VALUE = "One point for linearity.", "Since doubling is linear.", "7919"
TOPICS = {"quiz": "Doubling numbers", "quiz2": "Something else entirely"}


def build_cell(name, source, kind="code", points=None, solution=False):
    cell = {"id": name, "cell_type": kind, "source": source, "metadata": {}}
    if solution or points is not None:
        role = {"grade": points is not None, "solution": solution, "locked": not solution}
        role |= {"grade_id": name, "schema_version": 3, "task": False}
        cell["metadata"]["nbgrader"] = role | ({} if points is None else {"points": points})
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def serialize_notebook(cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = {"cells": cells, "metadata": kernel, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, indent=1).encode()


def build_cells(code, why, more, lab="quiz", test="assert double(2) == 4"):
    """10 points: 2 for a test that both answers pass, 4 for a hidden one, 3 and 1 manual."""
    return [
        build_cell("title", f"# {TOPICS[lab]}\n\nAll about {lab}.\n\nDo {lab} well.", "markdown"),
        build_cell("double", code, solution=True),
        build_cell("easy", "assert double(2) == 4", points=2),
        build_cell("hard", test, points=4),
        build_cell("ask", f"## Why?\n\nExplain $\\frac{{a}}{{b}}$ for {lab}.", "markdown"),
        build_cell("why", why, "markdown", points=3, solution=True),
        build_cell("more", more, "markdown", points=1, solution=True),
    ]


def build_master_cells(lab="quiz", hidden=f"assert double({HIDDEN_VALUE}) == 2 * {HIDDEN_VALUE}"):
    scheme = f"=== BEGIN MARK SCHEME ===\n{RUBRIC}\n=== END MARK SCHEME ==="
    written = f"=== BEGIN SOLUTION ===\n{MODEL_ANSWER}\n{scheme}\n=== END SOLUTION ==="
    code = "def double(x):\n    ### BEGIN SOLUTION\n    return x * 2\n    ### END SOLUTION"
    test = f"assert double(2) == 4\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return build_cells(code, written, written, lab, test)


def build_submission(
    code=CORRECT_CODE, why="YOUR ANSWER HERE", more="YOUR ANSWER HERE", lab="quiz"
):
    return serialize_notebook(build_cells(code, why, more, lab))


def build_zip(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def build_moodle_path(name, participant, file="quiz.ipynb"):
    return f"{name}_{participant}_assignsubmission_file/{file}"


def build_worksheet(*students):
    """Each student is (participant id, name, email) and optionally a time."""
    lines = [
        "\ufeffIdentifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,"
        "Last modified (submission),Last modified (grade),Feedback comments"
    ]
    for participant, name, email, *time in students:
        time = time[0] if time else "Monday, 14 October 2030, 9:00 AM"
        lines.append(f'Participant {participant},{name},{email},Submitted,,20.00,Yes,"{time}",-,Hi')
    return "\n".join(lines) + "\n"


class SyntheticCourse(Course):
    def __init__(self, parent):
        super().__init__(parent / "course")
        self.parent, self.download_count = parent, 0
        for lab in TOPICS:
            self.write_master(build_master_cells(lab), lab)

    def write_input(self, path, content):
        path = self.parent / path
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def write_master(self, cells, lab="quiz"):
        self.write_input(self.source / lab / f"{lab}.ipynb", serialize_notebook(cells))

    def write_settings(self, settings):
        self.write_input(self.settings_file, f"format = 1\n{settings}")

    def create_download(self, files, as_zip=False):
        self.download_count += 1
        if as_zip:
            return self.write_input(f"download{self.download_count}.zip", build_zip(files))
        for name, content in files.items():
            self.write_input(f"download{self.download_count}/{name}", content)
        return self.parent / f"download{self.download_count}"

    def grade(self, files=None, as_zip=False, roster=None, lab=None, regrade=False):
        """Returns the rows of grades.csv for the first lab."""
        download = self.create_download(files, as_zip) if isinstance(files, dict) else files
        pipeline.grade_course(
            download,
            self.root,
            roster=roster and self.write_input("roster.csv", roster),
            lab=lab,
            regrade=regrade,
        )
        return self.read_grades()

    def read_grades(self, lab="quiz"):
        with self.grades.open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file) if row["lab"] == lab}

    def read_history(self, student):
        """The old value, new value and cause of each change to the grades of `student`."""
        with self.grade_history.open(encoding="utf-8-sig", newline="") as file:
            return [
                (
                    row["old_total"] or row["old_status"],
                    row["new_total"] or row["new_status"],
                    row["cause"],
                )
                for row in csv.DictReader(file)
                if row["student"] == student
            ]

    def write_nbgrader_config(self, *lines):
        self.write_input(self.root / "nbgrader_config.py", "\n".join(lines))

    def read_totals(self, lab="quiz"):
        return {
            student: row["total"] or row["status"] for student, row in self.read_grades(lab).items()
        }

    def read_feedback(self, student, lab="quiz"):
        return (self.feedback / student / lab / f"{lab}.html").read_text(encoding="utf-8")

    def read_skipped_files(self):
        with open_gradebook(self) as gradebook:
            return {row.file: row.reason for row in gradebook.submissions.load_skipped_files()}

    def open_nbgrader_gradebook(self):
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{self.gradebook}")

    def set_manual_grade(self, student, name, points, comment=None, lab="quiz"):
        """Enter a grade through nbgrader's API, as formgrader does."""
        with self.open_nbgrader_gradebook() as gradebook:
            grade = gradebook.find_grade(name, lab, lab, student)
            grade.manual_score, grade.needs_manual_grade = points, False
            if comment:
                gradebook.find_comment(name, lab, lab, student).manual_comment = comment
            gradebook.db.commit()


class RecordingRunner:
    """Wraps the runner that all tests share, and records whose notebooks it ran."""

    def __init__(self, runner):
        self.runner, self.students = runner, []

    def run(self, jobs):
        for result in self.runner.run(jobs):
            self.students.append(result.job.key.student)
            yield result


@pytest.fixture(scope="session")
def shared_runner():
    with Runner(secret_seed=1) as runner:
        yield runner


@pytest.fixture
def course(tmp_path, monkeypatch, shared_runner):
    course = SyntheticCourse(tmp_path)
    course.runner = RecordingRunner(shared_runner)
    monkeypatch.setattr(pipeline, "Runner", lambda **_: nullcontext(course.runner))
    # The stock labs are hidden, because loading them in every test is slow.
    monkeypatch.setattr("mdalab.paths.SOLUTIONS", tmp_path / "solutions")
    return course
