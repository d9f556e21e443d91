"""The data types that the platforms' parsers return."""

from dataclasses import dataclass

from mdalab.grading.collection.files import File
from mdalab.grading.collection.table import Table

MOODLE, CANVAS, CLASS_LIST = "moodle", "canvas", "list"
ATTEMPTS = "attempts"  # Blackboard and Brightspace, whose paths hold the time of each attempt


@dataclass(frozen=True)
class Person:
    """What one roster row or one path says about a student."""

    name: str
    email: str = ""
    logins: tuple[str, ...] = ()  # the ids in a roster, or the name of a directory or file
    canvas_id: str = ""
    moodle_id: str = ""  # a participant id, which is valid for one assignment only
    anonymous_name: str = ""  # "Participant" in Moodle's language, as used under blind marking
    group: str = ""


@dataclass(frozen=True)
class Roster:
    kind: str  # MOODLE, CANVAS or CLASS_LIST
    table: Table
    people: dict[int, Person]  # by row index


@dataclass(frozen=True)
class Prefix:
    """What a platform writes before a file's name, or as the name of a student's directory."""

    label: str  # the text that names the student or the team
    file_name: str = ""  # empty for a directory
    user_id: str = ""  # Canvas's user id, or Moodle's participant id or group id
    attachment_id: int = 0  # Canvas numbers uploaded files in ascending order
    is_late: bool = False  # according to Canvas
    attempt_time: str = ""  # in ISO format


@dataclass(frozen=True)
class SubmittedFile:
    file: File
    parts: tuple[str, ...]  # the path as the student named it
    prefix: Prefix
    is_standalone: bool = False  # its name alone says whose it is: `ada_lab1.ipynb`
    nbgrader_lab: str = ""  # set if its path is nbgrader's <student>/<lab>/...

    def __str__(self) -> str:
        return str(self.file)

    @property
    def name(self) -> str:
        return self.parts[-1]


@dataclass(frozen=True, eq=False)
class Bundle:
    """The files that share one prefix or directory, and hence one student or team."""

    label: str
    user_id: str
    files: tuple[SubmittedFile, ...]
