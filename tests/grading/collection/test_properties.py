"""Invariants of collection over seeded, synthetic downloads and rosters."""

import random
import re
from dataclasses import dataclass

import pytest

from mdalab.grading.collection.collector import collect_submissions, load_registry
from mdalab.grading.course.masters import load_available_labs
from mdalab.grading.course.settings import read_settings
from mdalab.grading.storage.gradebook import open_gradebook
from tests.grading.synthetic_course import CORRECT_CODE, build_submission

FIRST_NAMES, LAST_NAMES = ["Ana", "Bo", "José", "Li"], ["Li", "Voss", "Ng"]
PREFIXES = {
    "moodle": "{s.name}_{s.number}_assignsubmission_file/",
    "moodle teams": "Team {s.team}_{s.team}_assignsubmission_file/",  # ids overlap participants'
    "canvas": "{s.canvas_label}_{s.number}_{s.number}{index}_",
    "blackboard": "Sheet 1_{s.login}_attempt_2030-10-13-10-00-00_",
    "brightspace": "{s.number}-77 - {s.name} - Oct 13, 2030 1052 AM/",
    "github teams": "sheet-1-{s.login}/",
    "flat": "{s.name} ({s.number}) ",
}


@dataclass(frozen=True)
class Student:
    number: int
    name: str
    team: int

    login = property(lambda self: f"user{self.number}")
    email = property(lambda self: f"{self.login}@example.org")
    canvas_label = property(lambda self: "".join(reversed(self.name.lower().split())))


def build_roster(platform, students):
    if platform.startswith("moodle"):
        header = "Identifier,Full name,Email address,Status,{},Grade,Maximum Grade"
        row = "Participant {s.number},{s.name},{s.email},Submitted,Team {s.team},,20"
    elif platform == "canvas":
        header, row = "Student,ID,SIS Login ID,Quiz (7)", "{s.name},{s.number},{s.email},"
    else:
        header, row = "name,username,email,{}", "{s.name},{s.login},{s.email},Team {s.team}"
    header = header.format("Group" if "teams" in platform else "Room")
    return "\n".join([header, *(row.format(s=student) for student in students)])


def build_files(platform, students, generator):
    """Each file's content holds its author's number and its path."""
    files = {}
    for student in students:
        names = generator.choices(
            [
                [],
                ["a.ipynb"],
                ["a.ipynb", "b.ipynb"],
                ["a.ipynb", "c.pdf"],
                ["c.pdf"],
                ["a.ipynb", "next.ipynb"],
            ],
            weights=[2, 10, 1, 1, 1, 1],
        )[0]
        for index, name in enumerate(names):
            path = PREFIXES[platform].format(s=student, index=index) + name
            text = f"{CORRECT_CODE}  # author {student.number} <{path.encode().hex()}>"
            lab = "quiz2" if name == "next.ipynb" else "quiz"
            files[path] = build_submission(text, lab=lab) if name.endswith(".ipynb") else text
    return files


def collect(course, download, roster):
    """Return the skipped paths, the records, the stored files and each student's email address."""
    with course.lock(), open_gradebook(course) as gradebook:
        labs = load_available_labs(course)
        settings = read_settings(course.settings_file, labs)
        result = collect_submissions(course, gradebook, settings, labs, download, roster, None)
        records = {lab: gradebook.submissions.load_by_student(lab) for lab in labs}
        emails = {each.id: each.email for each in gradebook.students.load_all()}
        assert all(load_registry(gradebook).find_students(email) for email in emails.values())
    paths = (path for root in (course.submitted, course.replaced) for path in root.rglob("*"))
    return dict(result.skipped), records, {p: p.read_text() for p in paths if p.is_file()}, emails


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("platform", PREFIXES)
def test_collection_invariants(course, platform, seed):
    generator = random.Random(f"{platform} {seed}")
    students = [
        Student(
            n,
            f"{generator.choice(FIRST_NAMES)} {generator.choice(LAST_NAMES)}",
            generator.randint(1, 6),
        )
        for n in range(1, 9)
    ]
    unlisted = Student(9, "Zed Unlisted", 7)
    students.append(Student(10, "Una Unique", 8))
    files = build_files(platform, [*students, unlisted], generator)
    certain_path = PREFIXES[platform].format(s=students[-1], index=0) + "a.ipynb"
    files = {path: content for path, content in files.items() if "author 10 " not in str(content)}
    files[certain_path] = build_submission(
        f"# author 10 <{certain_path.encode().hex()}>\n{CORRECT_CODE}"
    )
    download = course.create_download(files, as_zip=True)
    roster = course.write_input("roster.csv", build_roster(platform, students))

    skipped, records, stored_files, emails = first_result = collect(course, download, roster)

    assert sorted(emails.values()) == sorted(student.email for student in students)
    stored_paths = {
        bytes.fromhex(re.search(r"<(\w+)>", text)[1]).decode() for text in stored_files.values()
    }
    assert stored_paths | skipped.keys() == files.keys() and not stored_paths & skipped.keys()
    assert certain_path in stored_paths

    by_email, by_number = {s.email: s for s in students}, {s.number: s for s in students}
    for path, text in stored_files.items():
        owner = by_email[emails[path.relative_to(course.submitted).parts[0]]]
        author = by_number[int(re.search(r"author (\d+)", text)[1])]
        assert author == owner or ("teams" in platform and author.team == owner.team)
    if platform != "flat":
        assert all(record.holds for record in records["quiz2"].values())
    for record in records["quiz"].values():
        if (
            record.source.endswith("b.ipynb")
            or record.source.replace("a.ipynb", "b.ipynb") in files
        ):
            assert record.holds

    assert collect(course, download, roster) == first_result
