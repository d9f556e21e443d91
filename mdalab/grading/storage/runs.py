"""The last complete run of each notebook."""

import json
from dataclasses import dataclass, field

from mdalab.grading.autograding.results import CellScore
from mdalab.grading.storage.database import Database
from mdalab.grading.storage.serialization import deserialize_record, serialize_record

SUBMISSION, MASTER, OPTIONS = "submission", "master", "options"  # stored keys


@dataclass
class RunRecord:
    fingerprint: str = ""  # of the grader's code
    version: str = "0.1.0"  # of mdalab. That version stored neither this field nor the next.
    input_digests: dict[str, str] = field(default_factory=dict)  # by SUBMISSION, MASTER and OPTIONS
    error: str = ""  # why the notebook could not be read
    notes: list[str] = field(default_factory=list)
    needs_review: bool = False
    scores: dict[str, CellScore] = field(default_factory=dict)  # by the test cell's grade_id
    answer_digests: dict[str, str] = field(default_factory=dict)  # by the graded cell's grade_id


_RUN_KEYS = {
    "fingerprint": "fingerprint",
    "version": "version",
    "input_digests": "inputs",
    "error": "problem",
    "notes": "notes",
    "needs_review": "needs_human",
    "scores": "verdicts",
    "answer_digests": "answers",
}
_SCORE_KEYS = {
    "grade_id": "grade_id",
    "name": "name",
    "points": "points",
    "max_points": "max_points",
    "passed": "passed",
    "message": "message",
    "mistake": "mistake",
    "answered": "answered",
}


class RunStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def load_by_notebook(self, student: str, lab: str) -> dict[str, RunRecord]:
        rows = self._database.select("mdalab_run", student=student, lab=lab)
        return {row["notebook"]: _parse_run(row["details"]) for row in rows}

    def load_all(self, lab: str) -> list[RunRecord]:
        return [_parse_run(row["details"]) for row in self._database.select("mdalab_run", lab=lab)]

    def list_labs(self) -> list[str]:
        """The labs that have a run."""
        return [row["lab"] for row in self._database.execute("SELECT DISTINCT lab FROM mdalab_run")]

    def save(self, student: str, lab: str, notebook: str, run: RunRecord) -> None:
        details = json.dumps(
            serialize_record(run, _RUN_KEYS),
            default=lambda score: serialize_record(score, _SCORE_KEYS),
        )
        self._database.upsert(
            "mdalab_run", student=student, lab=lab, notebook=notebook, details=details
        )


def _parse_run(details: str) -> RunRecord:
    stored = json.loads(details)
    scores = stored[_RUN_KEYS["scores"]]
    for grade_id, score in scores.items():
        scores[grade_id] = deserialize_record(CellScore, score, _SCORE_KEYS)
    return deserialize_record(RunRecord, stored, _RUN_KEYS)
