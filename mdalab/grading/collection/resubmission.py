"""Decide what a submission, or a worksheet row, does to the record that the course already has."""

from dataclasses import dataclass, replace
from datetime import datetime

from mdalab.files import compute_digest
from mdalab.grading.collection import questions
from mdalab.grading.collection.types import MOODLE
from mdalab.grading.course.settings import Settings
from mdalab.grading.course.times import parse_time
from mdalab.grading.storage.submissions import SubmissionRecord

NO_TIMES_WARNING = (
    "its download has no times. Give them under `handed_in`, or set this lab's penalty to 0"
)
_IN_PLACE_DIGEST = compute_digest()
_OUTDATED_MESSAGE = (
    "The worksheet shows a later submission. Grade a new download with it. If that has the same "
    f"files, {questions.REVIEW_STEP}."
)


@dataclass(frozen=True)
class Decision:
    record: SubmissionRecord  # to save
    stores_files: bool = False
    skip_reason: str = ""  # why the new files are not used


def decide_resubmission(
    new: SubmissionRecord, old: SubmissionRecord | None, settings: Settings, replacement_step: str
) -> Decision:
    """Decide whether `new` replaces `old`. `replacement_step` says how to confirm `new`."""
    if old is None:
        return Decision(new, stores_files=True)
    new = _hold_if_changed_since_confirmed(new, old)
    is_newer = _is_older(old, new, settings)
    if new.content_digest == old.content_digest and bool(new.error) == bool(old.error):
        new = replace(
            new,
            replaced_error=old.replaced_error,
            replaced_digest=old.replaced_digest,
            superseded_digests=old.superseded_digests,
        )
        # An old zip with a new worksheet would give the old files a later time. Submitting a
        # draft also changes only the time.
        is_outdated = is_newer and new.platform == MOODLE and questions.DRAFT not in old.holds
        if is_outdated or questions.OUTDATED in old.holds:
            new = set_hold(replace(new, submitted_at=""), questions.OUTDATED, _OUTDATED_MESSAGE)
        return Decision(_inherit_origin(new, old))
    if _is_older(new, old, settings):
        return Decision(old, skip_reason="a later version is already in the course")
    if new.error and not old.error and not new.files:
        if not old.replaced_error:
            message = (
                "Another upload holds no notebook of this lab. To keep the notebook that was "
                f"graded, {questions.REVIEW_STEP}."
            )
            old = replace(old, attachments=list(dict.fromkeys(old.attachments + new.attachments)))
            old = set_hold(old, questions.NO_NOTEBOOK, message)
        return Decision(old, skip_reason="it is not a notebook")
    is_replaced = old.replaced_error if new.error else new.content_digest == old.replaced_digest
    if is_replaced:
        return Decision(old, skip_reason="another copy that you graded has replaced it")
    if new.content_digest in old.superseded_digests and not (is_newer or new.confirmed_digest):
        reason = f"a later version replaced it. To restore it, {replacement_step}"
        return Decision(old, skip_reason=reason)

    superseded = {*old.superseded_digests, *([] if old.error else [old.content_digest])}
    new = replace(new, superseded_digests=sorted(superseded))
    is_old_from_lms = old.platform or old.moodle_participant_id or old.canvas_attachment_id
    if not (new.platform or new.error) and (old.error or is_old_from_lms or old.replaced_digest):
        # The instructor supplies a copy of the upload. Grading the download again must not undo it.
        new = replace(
            _inherit_origin(new, old),
            replaced_error=old.replaced_error or old.error,
            replaced_digest=old.replaced_digest or old.content_digest,
        )
    return Decision(new, stores_files=True)


def decide_in_place(new: SubmissionRecord, old: SubmissionRecord | None) -> Decision:
    """Decide on files that already are in submitted/. They say nothing new about a download."""
    if old and not old.error and old.content_digest != _IN_PLACE_DIGEST:
        if new.submitted_at or new.time_warning:
            old = replace(old, submitted_at=new.submitted_at, time_warning=new.time_warning)
        return Decision(old)
    new = replace(new, content_digest=_IN_PLACE_DIGEST)
    return Decision(_inherit_origin(new, old) if old else new)


def is_from_other_assignment(
    new: SubmissionRecord, old: SubmissionRecord, is_confirmed: bool
) -> bool:
    """Last week's notebook, uploaded again this week, is not a resubmission."""
    participant_ids = {new.moodle_participant_id, old.moodle_participant_id} - {""}
    is_other_participant = len(participant_ids) > 1 and (bool(new.error) or not is_confirmed)
    return is_other_participant or questions.OTHER_LAB in new.holds


def set_time(record: SubmissionRecord, text: str, settings: Settings) -> SubmissionRecord:
    """Return `record` with the time in `text`, or with a warning if that is unreadable."""
    try:
        moment = parse_time(text, settings.timezone)
    except ValueError as error:
        return replace(record, submitted_at="", time_warning=f"its time {error}")
    return replace(record, submitted_at=moment.isoformat(), time_warning="")


def set_timestamp(record: SubmissionRecord, content: bytes, settings: Settings) -> SubmissionRecord:
    """Apply nbgrader's timestamp.txt, where a time without a zone is in UTC."""
    record = set_time(record, content.decode("utf-8-sig", "replace"), settings)
    if record.submitted_at and not datetime.fromisoformat(record.submitted_at).tzinfo:
        return replace(record, submitted_at=f"{record.submitted_at}+00:00")
    return record


def update_time(record: SubmissionRecord, text: str, settings: Settings) -> SubmissionRecord:
    """Apply a worksheet's time to a record whose files were not downloaded with it."""
    updated = set_time(record, text, settings)
    if not record.submitted_at:
        return updated
    if _is_older(record, updated, settings):
        return set_hold(record, questions.OUTDATED, _OUTDATED_MESSAGE)
    return record


def set_hold(record: SubmissionRecord, cause: str, message: str) -> SubmissionRecord:
    """Return `record` with a hold for `cause`, or without one if `message` is empty."""
    holds = record.holds | {cause: message}
    return replace(record, holds={cause: message for cause, message in holds.items() if message})


def _hold_if_changed_since_confirmed(
    new: SubmissionRecord, old: SubmissionRecord
) -> SubmissionRecord:
    """A line of [labs.<lab>.files] answers a question about the files that existed at the time."""
    is_same_line = new.source == old.source and new.confirmed_digest and old.confirmed_digest
    if not is_same_line or new.confirmed_digest == old.confirmed_digest:
        return new
    message = (
        f"The files changed after {new.source} was listed in mdalab.toml. Correct or remove that "
        f"line and grade the download again, or {questions.REVIEW_STEP}."
    )
    new = replace(new, confirmed_digest=old.confirmed_digest)
    return set_hold(new, questions.CHANGED_FILES, message)


def _inherit_origin(new: SubmissionRecord, old: SubmissionRecord) -> SubmissionRecord:
    """Keep what is known about the upload that both records stand for."""
    has_time = new.submitted_at or new.canvas_attachment_id  # Canvas says anew what is late
    is_undated = new.time_warning == NO_TIMES_WARNING
    if not has_time and (old.submitted_at or old.time_warning or is_undated):
        new = replace(new, submitted_at=old.submitted_at, time_warning=old.time_warning)
    return replace(
        new,
        platform=new.platform or old.platform,
        canvas_attachment_id=new.canvas_attachment_id or old.canvas_attachment_id,
        moodle_participant_id=new.moodle_participant_id or old.moodle_participant_id,
        moodle_group_id=new.moodle_group_id or old.moodle_group_id,
    )


def _is_older(first: SubmissionRecord, second: SubmissionRecord, settings: Settings) -> bool:
    if first.submitted_at and second.submitted_at:
        first_time, second_time = (
            settings.localize(datetime.fromisoformat(each.submitted_at)) for each in (first, second)
        )
        return first_time < second_time
    return 0 < first.canvas_attachment_id < second.canvas_attachment_id
