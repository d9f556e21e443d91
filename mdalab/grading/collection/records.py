"""Build the record of a submission from its files and from its row in Moodle's worksheet."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from mdalab.files import compute_digest
from mdalab.grading.collection import moodle, questions
from mdalab.grading.collection.attribution import Enrolment
from mdalab.grading.collection.bundles import LabNames
from mdalab.grading.collection.files import UnreadableFileError
from mdalab.grading.collection.owners import Owner
from mdalab.grading.collection.resubmission import (
    NO_TIMES_WARNING,
    set_hold,
    set_time,
    set_timestamp,
    update_time,
)
from mdalab.grading.collection.selection import Download, Submission
from mdalab.grading.collection.types import ATTEMPTS, MOODLE, SubmittedFile
from mdalab.grading.storage.submissions import SubmissionRecord


@dataclass(frozen=True)
class WorksheetEntry:
    participant_id: str
    is_in_moodle_team: bool
    time: str = ""  # as the worksheet writes it
    draft_status: str = ""  # set if the files may not have been submitted for grading


def list_entries(enrolment: Enrolment, *, is_current: bool) -> dict[str, WorksheetEntry]:
    """Return each student's row. The times and statuses of a stored worksheet may be outdated."""
    worksheet = enrolment.roster
    if not isinstance(worksheet, moodle.Worksheet):
        return {}
    drafts = moodle.find_drafts(worksheet)
    rows = {student: row for row, student in enrolment.students.items()}
    timed_rows = {s: row for s, row in rows.items() if worksheet.get_submission_time(row)}
    # In a class list's team, one member submits for all.
    team_rows = {enrolment.groups[s]: row for s, row in timed_rows.items() if s in enrolment.groups}
    entries = {}
    for student, row in rows.items():
        entry = WorksheetEntry(worksheet.people[row].moodle_id, enrolment.has_moodle_teams)
        source_row = timed_rows.get(student, team_rows.get(enrolment.groups.get(student, "")))
        if is_current and source_row is not None:
            time = worksheet.get_submission_time(source_row)
            entry = replace(entry, time=time, draft_status=drafts.get(source_row, ""))
        entries[student] = entry
    return entries


def build_record(
    submission: Submission,
    files: Sequence[SubmittedFile],
    owner: Owner,
    entry: WorksheetEntry | None,
    download: Download,
) -> SubmissionRecord:
    """`files` holds all the files of `owner`, whichever lab they are for."""
    record = SubmissionRecord(
        files={name: f"{name}.ipynb" for name in submission.notebooks},
        notes=[*submission.notes],
        error=submission.error,
        content_digest=submission.digest or compute_digest(),
        holds={**submission.holds},
        attachments=submission.attachments,
        team=owner.team,
        source=submission.source,
        platform=download.platform,
    )
    if download.is_confirmed(submission.lab, submission.source):
        answers = sorted(sorted(each.answers.digests) for each in submission.versions)
        record.confirmed_digest = compute_digest(submission.digest, answers)
    if download.is_in_place and submission.notebooks:  # read at each run, so it can be repaired
        paths = {name: "/".join(each.parts[1:]) for name, each in submission.notebooks.items()}
        record = replace(record, files=paths, error="")
    notebooks = list(submission.notebooks.values())
    if notebooks and not download.platform and not download.is_in_place:
        record = _hold_if_unnamed(record, submission.lab, owner, download)

    if download.platform == MOODLE:
        user_id = (notebooks or files)[0].prefix.user_id
        record.time_warning = "Moodle's zip holds no times (its worksheet does: see --roster)"
        if submission.lab == download.lab:
            record.moodle_participant_id = "" if owner.team else user_id
            record.moodle_group_id = user_id if entry and entry.is_in_moodle_team else ""
    elif download.platform == ATTEMPTS:
        record.submitted_at = submission.find_attempt_time()
        record.time_warning = "" if record.submitted_at else "the time in its path is unreadable"
    elif not (download.platform or download.is_in_place):
        record.time_warning = NO_TIMES_WARNING
    record.canvas_attachment_id = max(each.prefix.attachment_id for each in files)
    if any(each.prefix.is_late for each in notebooks):
        record.time_warning = "Canvas says that it is late, but not by how much"
    if submission.timestamp_file:
        with suppress(UnreadableFileError):
            record = set_timestamp(
                record, submission.timestamp_file.read_bytes(), download.settings
            )

    if entry:
        record.moodle_participant_id = entry.participant_id
        if entry.time:
            record = set_time(record, entry.time, download.settings)
        record = _hold_if_draft(record, entry, owner.students[0], download)
    return record


def apply_entry(
    record: SubmissionRecord, entry: WorksheetEntry, student: str, download: Download
) -> SubmissionRecord:
    """Apply a worksheet that comes after the files."""
    record = update_time(record, entry.time, download.settings)
    return record if record.replaced_digest else _hold_if_draft(record, entry, student, download)


def _hold_if_draft(
    record: SubmissionRecord, entry: WorksheetEntry, student: str, download: Download
) -> SubmissionRecord:
    message = ""
    if entry.draft_status and not download.is_confirmed(download.lab or "", record.source):
        step = questions.format_step(download.lab, record.source or "<path>", student)
        message = f"Moodle's status is {entry.draft_status!r}. To make it count, {step}."
    return set_hold(record, questions.DRAFT, message)


def _hold_if_unnamed(
    record: SubmissionRecord, lab: str, owner: Owner, download: Download
) -> SubmissionRecord:
    """Without a roster, `lab1.ipynb` becomes a student named `lab1`."""
    name = owner.students[0]
    is_named = name.isdigit() or LabNames.from_labs(download.labs).remove_from(name)
    if is_named or download.is_confirmed(lab, record.source):
        return record
    step = questions.format_step(lab, record.source, None)
    return set_hold(record, questions.UNNAMED, f"Its name does not say whose work it is: {step}.")
