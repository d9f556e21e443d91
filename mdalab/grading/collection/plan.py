"""The changes that one collection makes to the course, before any of them is written."""

from dataclasses import dataclass, field

from mdalab.grading.collection.selection import SkipReasons, Submission
from mdalab.grading.storage.submissions import SubmissionRecord

type Key = tuple[str, str]  # a student and a lab


@dataclass(frozen=True)
class Transfer:
    """A stored submission belongs to someone else. Without `new_student`, it is withdrawn."""

    lab: str
    old_student: str
    new_student: str | None


@dataclass
class Plan:
    lab: str | None  # that the download or the worksheet is for
    platform: str
    records: dict[Key, SubmissionRecord]  # of the whole course, once the plan is applied
    transfers: list[Transfer] = field(default_factory=list)
    accepted: dict[Key, Submission] = field(default_factory=dict)
    new_versions: set[Key] = field(default_factory=set)  # accepted, and not yet in submitted/
    skipped: SkipReasons = field(default_factory=dict)
    not_downloaded: list[str] = field(default_factory=list)  # though the worksheet has a time
    has_submissions: bool = False  # even if all of them are skipped
