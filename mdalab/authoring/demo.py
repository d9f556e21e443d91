"""`mdalab demo`: generate a small synthetic class as a Moodle download, and grade it."""

import csv
import io
import json
import random
import zipfile
from itertools import count
from pathlib import Path

from mdalab.authoring.synthetic import SKIPPED, build_synthetic_notebook, load_exercises
from mdalab.grading import pipeline
from mdalab.grading.course.directory import Course
from mdalab.grading.storage.gradebook import open_gradebook
from mdalab.grading.storage.manual_grades import ManualGrade
from mdalab.notebooks.types import Notebook

LAB = "01_kl_transform"
NAMES = ["Ada", "Björn", "Chloé", "Dev", "Emeka", "Farah", "Grace", "Hugo", "Ines", "Sam", "Sam"]
ABSENT, TRUNCATED, RENAMED, ZIPPED, STRIPPED, CRASHED, LATE = range(2, 9)  # indices into NAMES
DIFFICULT_EXERCISE_INDICES = 4, 5, 9
WRITTEN_ANSWER = (
    "*A synthetic answer.* The axes are the eigenvectors of "
    r"$\Sigma = \frac{1}{n-1} \sum_i (x_i - \mu)(x_i - \mu)^\top$, so they follow the spread "
    "about the mean, and they are well defined only when $\\lambda_1 > \\lambda_2$."
)
COMMENT = "A synthetic comment: true, but incomplete."
SETTINGS = f"""format = 1
late_penalty_per_day = 10

[labs.{LAB}]
due = "2030-10-14 18:00"
"""
WORKSHEET_HEADER = [
    *("Identifier", "Full name", "Email address", "Status", "Grade", "Maximum Grade"),
    *("Last modified (submission)", "Last modified (grade)", "Feedback comments"),
]


def run_demo(parent: Path, *, sandbox: bool) -> None:
    names = (f"mdalab-demo-{number}" if number > 1 else "mdalab-demo" for number in count(1))
    directory = next(parent / name for name in names if not (parent / name).exists())
    course = Course(directory / "course")
    with course.lock():
        course.write_file(course.settings_file, SETTINGS)
    download, worksheet = directory / "moodle-download.zip", directory / "moodle-worksheet.csv"
    _write_moodle_files(download, worksheet)

    print(f"Wrote a synthetic class of {len(NAMES)} to {directory}. This command grades it:\n")
    print(f"  mdalab grade {download} --roster {worksheet} --course {directory / 'course'}\n")
    pipeline.grade_course(download, course.root, roster=worksheet, sandbox=sandbox, report=False)
    _enter_manual_grades(course)
    print("Gave synthetic grades to the written answers of all but the two Sams.")
    pipeline.update_reports(course)
    print(f"\nBegin by opening {course.report.as_uri()}")


def _write_moodle_files(download: Path, worksheet: Path) -> None:
    rng = random.Random(1)
    rows = [WORKSHEET_HEADER]
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for index, first_name in enumerate(NAMES):
            name, participant = f"{first_name} Synthetic", 101 + index
            status, time = "Submitted for grading", "Monday, 14 October 2030, 4:20 PM"
            if index == ABSENT:
                status, time = "No submission", "-"
            else:
                time = "Wednesday, 16 October 2030, 9:05 AM" if index == LATE else time
                file, data = _build_upload(index, _build_notebook(rng, has_mistakes=index > 0))
                archive.writestr(f"{name}_{participant}_assignsubmission_file/{file}", data)
            email = f"student{participant}@example.org"
            rows.append(
                [f"Participant {participant}", name, email, status, "", "20.00", time, "-", ""]
            )
    with worksheet.open("w", encoding="utf-8-sig", newline="") as worksheet_file:
        csv.writer(worksheet_file).writerows(rows)


def _build_notebook(rng: random.Random, has_mistakes: bool) -> Notebook:
    """Many students fail a few exercises, mostly with the same mistake."""
    mistakes = {}
    for index, (name, exercise) in enumerate(load_exercises(LAB).exercises.items()):
        probability = 0.55 if index in DIFFICULT_EXERCISE_INDICES else 0.12
        if has_mistakes and rng.random() < probability:
            known = [mistake.name for mistake in exercise.mistakes]
            mistakes[name] = rng.choice([known[0]] * 4 + [known[1], SKIPPED])
    return build_synthetic_notebook(LAB, mistakes, WRITTEN_ANSWER)


def _build_upload(index: int, notebook: Notebook) -> tuple[str, bytes]:
    """The file's name and content, with the defect of the student at `index`."""
    for cell in notebook["cells"]:
        if index == STRIPPED:
            cell["metadata"] = {}
        if index == CRASHED and cell["id"] == "energy_kept":
            cell["source"] = "import os\n\nos._exit(1)"
    name, data = f"{LAB}.ipynb", json.dumps(notebook, indent=1).encode()
    if index == ZIPPED:
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            archive.writestr(f"mdalab-work/{LAB}/{name}", data)
            archive.writestr("mdalab-work/holiday.jpg", b"")
        return "my work.zip", buffer.getvalue()
    name = "lab one FINAL (2).ipynb" if index == RENAMED else name
    return name, data[: len(data) // 2] if index == TRUNCATED else data


def _enter_manual_grades(course: Course) -> None:
    with open_gradebook(course) as gradebook, gradebook.transaction():
        for answer in gradebook.manual_grades.load_answers(lab=LAB):
            if (
                answer.grade_row_id
                and answer.score is None
                and not answer.student.startswith("Sam ")
            ):
                gradebook.manual_grades.save(answer, ManualGrade(2, COMMENT))
