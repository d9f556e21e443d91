"""Turn a download, a roster and the course's records into a plan. Nothing here writes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mdalab.errors import UserError
from mdalab.grading.collection import canvas, moodle, questions, resubmission
from mdalab.grading.collection.attachments import find_template_digests
from mdalab.grading.collection.attribution import Enrolment, attribute_files, register_directories
from mdalab.grading.collection.bundles import (
    LabNames,
    find_wrappers,
    group_plain_files,
    group_platform_files,
)
from mdalab.grading.collection.files import File
from mdalab.grading.collection.identity import StudentRegistry
from mdalab.grading.collection.labs import choose_assignment_lab, examine_notebook, find_common_labs
from mdalab.grading.collection.names import make_group_key
from mdalab.grading.collection.owners import Owner
from mdalab.grading.collection.plan import Key, Plan
from mdalab.grading.collection.records import (
    WorksheetEntry,
    apply_entry,
    build_record,
    list_entries,
)
from mdalab.grading.collection.selection import (
    Download,
    SkipReasons,
    Submission,
    select_submissions,
)
from mdalab.grading.collection.transfers import transfer_misattributed, transfer_reidentified
from mdalab.grading.collection.types import (
    CANVAS,
    CLASS_LIST,
    MOODLE,
    Bundle,
    Roster,
    SubmittedFile,
)
from mdalab.grading.course.masters import Labs
from mdalab.grading.course.settings import Settings
from mdalab.grading.storage.submissions import SubmissionRecord


@dataclass(frozen=True)
class Request:
    files: Sequence[File]  # empty if only a roster is given
    roster: Roster | None = None
    lab: str | None = None  # from --lab
    is_in_place: bool = False  # `files` are the course's submitted/ directory


@dataclass(frozen=True)
class CourseState:
    labs: Labs
    settings: Settings
    records: Mapping[Key, SubmissionRecord]
    roster_kinds: frozenset[str] = frozenset()  # of the stored rosters
    worksheets: Mapping[str, Roster] = field(default_factory=dict)  # the stored ones, by lab


def plan_collection(request: Request, state: CourseState, registry: StudentRegistry) -> Plan:
    """Decide the student, the lab and the fate of every file. New students enter `registry`."""
    download, bundles = _examine_download(request, state, registry)
    plan = Plan(download.lab, download.platform, dict(state.records))
    if request.is_in_place:
        register_directories(bundles, registry)
    enrolment = _enrol_students(request, state, download, bundles, registry)
    files_by_owner, plan.skipped = attribute_files(
        request.files, bundles, download, enrolment, registry
    )
    transfer_reidentified(plan, registry)
    entries = list_entries(enrolment, is_current=request.roster is not None)
    if request.roster and not request.lab:
        _reject_other_assignment(plan, entries)

    selected: list[tuple[Owner, Submission]] = []
    for owner, files in files_by_owner.items():
        submissions, reasons = select_submissions(files, owner, download)
        submissions = _check_labs(submissions, files, owner, download, request.lab, reasons)
        selected += [(owner, submission) for submission in submissions]
        plan.skipped |= reasons
    plan.has_submissions = bool(selected)
    transfer_misattributed(plan, selected, download, has_roster=request.roster is not None)
    for owner, submission in selected:
        for student in owner.students:
            entry = entries.get(student) if submission.lab == plan.lab else None
            record = build_record(submission, files_by_owner[owner], owner, entry, download)
            if reason := _accept_record(plan, student, submission, record, download, request):
                plan.skipped |= dict.fromkeys(submission.list_files(), reason)
    for submission in plan.accepted.values():  # a file may serve one lab and not another
        for file in submission.list_files():
            plan.skipped.pop(file, None)

    downloaded = {student for owner in files_by_owner for student in owner.students}
    for student, entry in entries.items():
        key = student, plan.lab or ""
        if entry.time and student not in downloaded:
            if key in plan.records:
                plan.records[key] = apply_entry(plan.records[key], entry, student, download)
            else:
                plan.not_downloaded.append(student)
    if enrolment.groups:
        _hold_changed_teams(plan, enrolment)
    return plan


def _examine_download(
    request: Request, state: CourseState, registry: StudentRegistry
) -> tuple[Download, list[Bundle]]:
    files, roster, settings = request.files, request.roster, state.settings
    canvas.reject_ambiguous_export(roster)
    platform, bundles = ("", []) if request.is_in_place else group_platform_files(files)
    if roster and platform in (MOODLE, CANVAS) and roster.kind not in (platform, CLASS_LIST):
        raise UserError(
            f"The download is {platform.title()}'s, but the roster is {roster.kind.title()}'s. "
            "Take both from the same assignment."
        )
    if not platform:
        lab_names = LabNames.from_labs(state.labs)
        wrappers = () if request.is_in_place else find_wrappers(files, lab_names)
        bundles = group_plain_files(files, lab_names, None, wrapper_count=len(wrappers))
    configured_labs = {path: lab for lab, each in settings.labs.items() for path in each.files}
    candidates = {
        file: examine_notebook(
            file,
            state.labs,
            request.lab or configured_labs.get(str(file)),
            settings.limits.notebook_mb,
        )
        for file in files
        if file.is_notebook
    }

    lab, worksheet = request.lab, roster if isinstance(roster, moodle.Worksheet) else None
    if lab is None:
        common_labs = find_common_labs(bundles, candidates)
        if platform or worksheet:
            known_lab = registry.find_worksheet_lab(worksheet.people.values() if worksheet else ())
            lab = choose_assignment_lab(common_labs, known_lab)
        elif len(common_labs) == 1:
            lab = common_labs[0]
    if worksheet and lab is None and not files:
        raise UserError("Give the worksheet together with its zip, or name its --lab.")
    digests = find_template_digests(bundles)
    download = Download(
        platform, lab, request.is_in_place, state.labs, settings, candidates, digests
    )
    return download, bundles


def _enrol_students(
    request: Request,
    state: CourseState,
    download: Download,
    bundles: Sequence[Bundle],
    registry: StudentRegistry,
) -> Enrolment:
    lab = download.lab or ""
    roster = request.roster or (state.worksheets.get(lab) if download.platform == MOODLE else None)
    groups_by_row = {}
    if isinstance(roster, moodle.Worksheet):
        groups_by_row = moodle.find_groups(roster, bundles if download.platform == MOODLE else [])
        if download.platform == MOODLE and not moodle.match_bundles(roster, bundles):
            if request.roster:
                raise UserError(
                    "The worksheet and the zip share no participant or group, so they are from "
                    "different Moodle assignments. Download both from the same one."
                )
            roster, groups_by_row = None, {}
    elif roster:
        groups_by_row = {row: person.group for row, person in roster.people.items() if person.group}
    people = roster.people if roster else {}
    students = dict(zip(people, registry.identify(list(people.values()), lab), strict=True))
    groups = {students[row]: group for row, group in groups_by_row.items()}

    # A lab keeps its teams until a roster gives others. They never carry over to another lab.
    labs = {each.master.lab for each in download.candidates.values() if each.master}
    is_class_list = roster and roster.kind == CLASS_LIST
    if not (groups or is_class_list) and (download.platform or labs <= {lab}):
        groups = {s: r.team for (s, each), r in state.records.items() if each == lab and r.team}
    groups = {} if request.is_in_place else groups
    has_moodle_teams = bool(groups_by_row) and not is_class_list
    return Enrolment(roster, students, groups, has_moodle_teams, state.roster_kinds)


def _reject_other_assignment(plan: Plan, entries: Mapping[str, WorksheetEntry]) -> None:
    """Stop before one lab's grades are written to the worksheet of another assignment."""
    agreements = [
        record.moodle_participant_id == entry.participant_id
        for student, entry in entries.items()
        if (record := plan.records.get((student, plan.lab or ""))) and record.moodle_participant_id
    ]
    if agreements and not any(agreements):
        raise UserError(
            f"The download holds {plan.lab}, which was graded from another Moodle assignment. "
            "Run the command again with --lab and the lab that this assignment is for."
        )


def _check_labs(
    submissions: list[Submission],
    files: Sequence[SubmittedFile],
    owner: Owner,
    download: Download,
    selected_lab: str | None,
    reasons: SkipReasons,
) -> list[Submission]:
    """Hold or skip each submission that may be work in progress, or was uploaded by mistake."""
    kept = []
    for submission in submissions:
        lab, notebook = submission.lab, next(iter(submission.notebooks.values()), files[0])
        is_deliberate = not download.platform and (
            len(submissions) == 1 or notebook.is_standalone or notebook.nbgrader_lab
        )
        if selected_lab not in (None, lab):
            reasons |= dict.fromkeys(submission.list_files(), f"it is {lab}, not {selected_lab}")
            continue
        if not (lab == download.lab or is_deliberate or download.is_confirmed(lab, notebook)):
            step = questions.format_step(lab, str(notebook), owner.students[0])
            message = f"It came with another lab's work. To make it count, {step}."
            submission.holds[questions.OTHER_LAB] = message
        kept.append(submission)
    if download.platform and download.lab and all(s.lab != download.lab for s in submissions):
        labs = " and ".join(submission.lab for submission in submissions)
        kept.append(Submission(download.lab, error=f"The upload is {labs}, not this lab."))
    return kept


def _accept_record(
    plan: Plan,
    student: str,
    submission: Submission,
    record: SubmissionRecord,
    download: Download,
    request: Request,
) -> str:
    """Add `record` to `plan`, or return the reason to skip its files."""
    key = student, submission.lab
    old = plan.records.get(key)
    is_confirmed = download.is_confirmed(submission.lab, submission.source)
    step = questions.format_step(submission.lab, submission.source, student)
    if old and resubmission.is_from_other_assignment(
        record, old, bool(request.lab) or is_confirmed
    ):
        if old.content_digest == record.content_digest:
            plan.accepted[key] = submission
            return ""
        return f"{submission.lab} was submitted before. To replace it, {step}"
    if request.is_in_place:
        decision = resubmission.decide_in_place(record, old)
    else:
        has_status = is_confirmed or isinstance(request.roster, moodle.Worksheet)
        if old and download.platform and not has_status:  # only a worksheet can clear a draft
            record = resubmission.set_hold(
                record, questions.DRAFT, old.holds.get(questions.DRAFT, "")
            )
        decision = resubmission.decide_resubmission(record, old, download.settings, step)
    plan.records[key] = decision.record
    if not decision.skip_reason:
        plan.accepted[key] = submission
    if decision.stores_files:
        plan.new_versions.add(key)
    return decision.skip_reason


def _hold_changed_teams(plan: Plan, enrolment: Enrolment) -> None:
    """Hold the stored work of a student whom the roster no longer lists in the team that did it."""
    for student in enrolment.students.values():
        key = student, plan.lab or ""
        if (record := plan.records.get(key)) and record.team:
            message = (
                f"This is the work of {record.team}, but the roster no longer lists the student in "
                f"that team. Correct the roster, or {questions.REVIEW_STEP}."
            )
            is_member = make_group_key(record.team) == make_group_key(
                enrolment.groups.get(student, "")
            )
            plan.records[key] = resubmission.set_hold(
                record, questions.CHANGED_TEAM, "" if is_member else message
            )
