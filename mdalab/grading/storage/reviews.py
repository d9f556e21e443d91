"""The instructor's decisions to accept a submission that was flagged for review."""

from collections.abc import Mapping
from dataclasses import replace

from mdalab.files import compute_digest
from mdalab.grading.storage.database import Database
from mdalab.grading.storage.runs import RunRecord
from mdalab.grading.storage.submissions import SubmissionRecord

type Runs = Mapping[str, RunRecord]  # by notebook


class ReviewStore:
    """A decision applies only while the submission and the reasons for review are unchanged."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def accept(self, student: str, lab: str, digest: str, *, waives_lateness: bool) -> None:
        """`digest` is from compute_review_digest. `waives_lateness` is for an unknown time."""
        self._database.upsert(
            "mdalab_review",
            student=student,
            lab=lab,
            digest=digest,
            waives_lateness=waives_lateness,
        )

    def reopen(self, student: str, lab: str) -> None:
        self._database.delete("mdalab_review", student=student, lab=lab)

    def load_accepted_digests(self, lab: str) -> dict[str, str]:
        rows = self._database.select("mdalab_review", lab=lab)
        return {row["student"]: row["digest"] for row in rows}

    def apply_decision(
        self, student: str, lab: str, submission: SubmissionRecord | None, runs: Runs
    ) -> tuple[SubmissionRecord | None, dict[str, RunRecord]]:
        """Return `submission` and `runs`, without their holds and flags if they were accepted."""
        rows = self._database.select("mdalab_review", student=student, lab=lab)
        if not (
            rows and submission and rows[0]["digest"] == compute_review_digest(submission, runs)
        ):
            return submission, dict(runs)
        time_warning = "" if rows[0]["waives_lateness"] else submission.time_warning
        return (
            replace(submission, needs_review=False, holds={}, time_warning=time_warning),
            {name: replace(run, needs_review=False) for name, run in runs.items()},
        )


def compute_review_digest(submission: SubmissionRecord, runs: Runs) -> str:
    """A digest of the submitted work and of the reasons for reviewing it."""
    return compute_digest(
        submission.content_digest,
        sorted(submission.holds.items()),
        submission.notes if submission.needs_review else [],
        [
            (name, sorted(run.answer_digests.items()), run.notes if run.needs_review else [])
            for name, run in sorted(runs.items())
        ],
    )
