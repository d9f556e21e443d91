"""Plan the transfer of stored submissions that turn out to belong to another student."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from mdalab.grading.collection.identity import StudentRegistry
from mdalab.grading.collection.owners import Owner
from mdalab.grading.collection.plan import Plan, Transfer
from mdalab.grading.collection.selection import Download, Submission


def transfer_reidentified(plan: Plan, registry: StudentRegistry) -> None:
    """Move each stored submission whose Moodle participant id now belongs to another student."""
    for identity, new_student in registry.removed_identities:
        if identity.kind == "moodle":
            _transfer_record(plan, identity.lab, identity.student, [new_student])


def transfer_misattributed(
    plan: Plan,
    selected: Sequence[tuple[Owner, Submission]],
    download: Download,
    *,
    has_roster: bool,
) -> None:
    """Move each stored submission that the roster or the settings now give to another student."""
    holders = defaultdict(list)
    for (student, lab), record in plan.records.items():
        holders[lab, record.source, record.content_digest].append(student)
    for owner, submission in selected:
        lab, source = submission.lab, submission.source
        if source and (has_roster or download.is_confirmed(lab, source)):
            for student in holders.pop((lab, source, submission.digest), ()):
                if student not in owner.students:
                    _transfer_record(plan, lab, student, owner.students)


def _transfer_record(plan: Plan, lab: str, old_student: str, students: Sequence[str]) -> None:
    """Move a stored submission, with its manual grades, to the first of `students` without one."""
    if record := plan.records.pop((old_student, lab), None):
        new_student = next((each for each in students if (each, lab) not in plan.records), None)
        plan.transfers.append(Transfer(lab, old_student, new_student))
        if new_student:
            plan.records[new_student, lab] = replace(record, moodle_participant_id="")
