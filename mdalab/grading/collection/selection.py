"""Divide the files of one student or team into submissions, one for each lab."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from mdalab.files import MB, compute_digest
from mdalab.grading.collection import canvas, moodle, questions
from mdalab.grading.collection.attachments import find_attachments
from mdalab.grading.collection.attempts import RECEIPT_NAME
from mdalab.grading.collection.files import File, UnreadableFileError
from mdalab.grading.collection.labs import Candidate, find_lab_directory
from mdalab.grading.collection.names import sanitize_name
from mdalab.grading.collection.owners import Owner
from mdalab.grading.collection.types import CANVAS, SubmittedFile
from mdalab.grading.course.directory import TIMESTAMP
from mdalab.grading.course.masters import Labs
from mdalab.grading.course.settings import Settings
from mdalab.notebooks.master import Master

type SkipReasons = dict[File, str]


@dataclass(frozen=True)
class Download:
    """What is known about a download as a whole."""

    platform: str  # empty for a plain directory or zip
    lab: str | None  # the lab that it is for, if there is one
    is_in_place: bool  # it is the course's submitted/ directory
    labs: Labs
    settings: Settings
    candidates: Mapping[File, Candidate]
    template_digests: set[str]

    def find_lab(self, file: File) -> str | None:
        """Return the lab of a notebook, or else the lab that `file` was presumably submitted for."""
        master = self.candidates[file].master if file in self.candidates else None
        return master.lab if master else find_lab_directory(file, self.labs) or self.lab

    def find_configured_name(self, file: File) -> str:
        """Return the student that [labs.<lab>.files] gives for `file`, or ""."""
        return self.settings.get_lab(self.find_lab(file) or "").files.get(str(file), "")

    def is_confirmed(self, lab: str, path: object) -> bool:
        """Whether the instructor listed `path` under [labs.<lab>.files]."""
        return str(path) in self.settings.get_lab(lab).files


@dataclass
class Submission:
    lab: str
    notebooks: dict[str, SubmittedFile] = field(default_factory=dict)  # by the master's name
    files: dict[str, SubmittedFile] = field(default_factory=dict)  # to store, by relative path
    versions: list[Candidate] = field(default_factory=list)  # where a master has several
    timestamp_file: File | None = None  # nbgrader's
    error: str = ""
    digest: str = ""
    attachments: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    holds: dict[str, str] = field(default_factory=dict)

    @property
    def source(self) -> str:
        """The path of its first notebook in the download."""
        return str(next(iter(self.notebooks.values()), ""))

    def list_files(self) -> list[File]:
        files = [each.file for each in (*self.notebooks.values(), *self.files.values())]
        return [*files, self.timestamp_file] if self.timestamp_file else files

    def find_attempt_time(self) -> str:
        files = [*self.notebooks.values(), *self.files.values()]
        return max((f.prefix.attempt_time for f in files if f.name != RECEIPT_NAME), default="")


def select_submissions(
    files: Sequence[SubmittedFile], owner: Owner, download: Download
) -> tuple[list[Submission], SkipReasons]:
    """Return a submission for each lab in `files`, and the reason for each file that none uses."""
    versions, reasons = _group_notebooks(files, download)
    submissions: dict[str, Submission] = {}
    for master, notebooks in versions.items():
        submission = submissions.setdefault(master.lab, Submission(master.lab))
        reasons |= _choose_notebook(submission, master, notebooks, owner, download)

    notebook_files = {each.file for notebooks in versions.values() for each in notebooks}
    other_files = [
        each
        for each in files
        if each.file not in notebook_files
        and not (each.file in download.candidates and download.candidates[each.file].master)
    ]
    for submission in submissions.values():
        lab_files = [
            each
            for each in other_files
            if find_lab_directory(each.file, download.labs)
            in _list_directories(submission, download)
        ]
        reasons |= _add_files(submission, lab_files, download)
        _add_attachments(submission, lab_files, owner, download)

    used_files = {file for submission in submissions.values() for file in submission.list_files()}
    unused_files = [each for each in files if each.file not in used_files]
    for each in unused_files:
        default_reason = each.file.problem or "it is not a notebook, or a file beside one"
        reason = reasons.setdefault(each.file, default_reason)
        # Submitting something is not the same as submitting nothing.
        lab: str | None = each.nbgrader_lab
        if not (versions or download.is_in_place):
            lab = download.find_lab(each.file)
        if lab and lab not in submissions:
            error = f"There is no notebook of this lab. {each.name}: {reason}."
            documents = find_attachments(other_files, [], download.template_digests)
            attachments = [document.name for document in documents]
            submissions[lab] = Submission(lab, error=error, attachments=attachments)
    return list(submissions.values()), {each.file: reasons[each.file] for each in unused_files}


def _group_notebooks(
    files: Sequence[SubmittedFile], download: Download
) -> tuple[dict[Master, list[SubmittedFile]], SkipReasons]:
    """Group the notebooks among `files` by master."""
    notebooks = {f: download.candidates[f.file] for f in files if f.file in download.candidates}
    versions: dict[Master, list[SubmittedFile]] = defaultdict(list)
    reasons = {}
    for each, candidate in sorted(notebooks.items(), key=lambda item: item[1].master is None):
        master = candidate.master
        if master is None and candidate.problem:  # it may be a version of the expected notebook
            masters = download.labs.get(download.find_lab(each.file) or "", [])
            if len(masters) == 1 and (not versions or (masters[0] in versions and each.file.size)):
                master = masters[0]
        if candidate.matching_labs:
            labs = " and ".join(candidate.matching_labs)
            reasons[each.file] = f"it matches {labs}; choose one with --lab"
        elif master is None:
            reasons[each.file] = (
                candidate.problem or "it is not a notebook of any lab of this course"
            )
        elif download.is_in_place and (each.file.member or master.lab != each.nbgrader_lab):
            reasons[each.file] = f"it is not a file in submitted/<student>/{master.lab}/"
        elif (
            len(notebooks) > 1
            and master.lab not in (download.lab, each.nbgrader_lab)
            and candidate.is_untouched
        ):
            reasons[each.file] = f"it is an untouched copy of {master.lab}"
        else:
            versions[master].append(each)
    return versions, reasons


def _choose_notebook(
    submission: Submission,
    master: Master,
    versions: list[SubmittedFile],
    owner: Owner,
    download: Download,
) -> SkipReasons:
    """Add one of `versions` to `submission`. Unless the choice is certain, it is provisional."""
    lab, candidates = submission.lab, download.candidates
    contenders = [each for each in versions if download.is_confirmed(lab, each)] or versions
    if all(each.prefix.attempt_time for each in contenders):
        latest_time = max(each.prefix.attempt_time for each in contenders)
        contenders = [each for each in contenders if each.prefix.attempt_time == latest_time]
    if download.is_in_place and len(contenders) > 1:  # nbgrader goes by the file's name
        named = [each for each in contenders if each.parts == (lab, f"{master.name}.ipynb")]
        contenders = [f for f in named if not candidates[f.file].is_untouched] or contenders

    def rank_version(each: SubmittedFile) -> tuple[bool, int, int]:
        candidate = candidates[each.file]
        return not candidate.problem, candidate.answers.count, len(candidate.answers.digests)

    chosen = max(contenders, key=rank_version) if contenders[1:] else contenders[0]
    submission.notebooks[master.name] = chosen
    submission.versions += [candidates[each.file] for each in versions if versions[1:]]
    if problem := candidates[chosen.file].problem:
        submission.error = f"{chosen.name}: {problem}"
    # A version can be ignored if the chosen one has all of its answers, unchanged.
    rivals = [
        each
        for each in contenders
        if each != chosen
        and (
            candidates[each.file].problem
            or not candidates[each.file].answers.digests <= candidates[chosen.file].answers.digests
        )
    ]
    if rivals:
        step = questions.format_step(lab, str(chosen), owner.students[0])
        paths = " or ".join(map(str, [chosen, *rivals]))
        team = f" If {owner.team} is not a team, rename that column." if owner.team else ""
        submission.holds[questions.SEVERAL_NOTEBOOKS] = (
            f"Which notebook counts: {paths}? With its path, {step}.{team}"
        )
    others = [each for each in versions if each != chosen]
    submission.notes += [
        f"Graded {chosen.name}, not {f.name}." for f in others if f.name != chosen.name
    ]
    return {each.file: f"{chosen} was graded instead" for each in others}


def _list_directories(submission: Submission, download: Download) -> set[str | None]:
    """List the lab directories whose files go with `submission`. None stands for no such directory."""
    notebooks = submission.notebooks.values()
    return {None, submission.lab, *(find_lab_directory(f.file, download.labs) for f in notebooks)}


def _add_files(
    submission: Submission, files: Sequence[SubmittedFile], download: Download
) -> SkipReasons:
    """Add the notebooks, and the files beside them up to the size limit of one notebook."""
    max_mb, reasons = download.settings.limits.notebook_mb, {}
    remaining_bytes = max_mb * MB
    notebook_names = {f"{name}.ipynb".casefold() for name in submission.notebooks}
    directories = sorted({each.parts[:-1] for each in submission.notebooks.values()}, reverse=True)
    for each in sorted(files, key=lambda each: (each.prefix.attempt_time, each.file.size)):
        directory = next((d for d in directories if each.parts[: len(d)] == d), None)
        if directory is None or each.file.problem or each.parts == directory:
            continue
        path = "/".join(map(sanitize_name, each.parts[len(directory) :]))
        if path == TIMESTAMP:  # outside of nbgrader's layout, the student could have written it
            if each.parts == (submission.lab, TIMESTAMP) and each.nbgrader_lab:
                submission.timestamp_file = each.file
            reasons[each.file] = "a time counts only in nbgrader's <student>/<lab>/ layout"
        elif path.casefold() in notebook_names:  # some file systems ignore case
            reasons[each.file] = "it has the name under which the graded notebook is stored"
        elif each.file.size > remaining_bytes:
            reasons[each.file] = f"the files beside the notebook exceed {max_mb:g} MB"
        else:
            if path in submission.files:
                reasons[submission.files[path].file] = f"{each} has the same name, and is used"
            submission.files[path] = each
            remaining_bytes -= each.file.size
    for name, each in submission.notebooks.items():
        if not download.candidates[each.file].problem:
            submission.files[f"{name}.ipynb"] = each

    contents = []
    for path, each in sorted(submission.files.items()):
        try:
            content = each.file.read_bytes()
            contents += [] if moodle.is_empty_online_text(path, content) else [path, content]
        except UnreadableFileError as error:
            del submission.files[path]
            reasons[each.file] = str(error)
            submission.notes.append(f"{each.name} was left out: {error}.")
    submission.digest = compute_digest(*contents)
    if download.platform == CANVAS:
        _add_original_names(submission.files)
    return reasons


def _add_original_names(files: dict[str, SubmittedFile]) -> None:
    """Store `tools-1.py` as `tools.py` too, unless another file could have had that name."""
    paths_by_original = defaultdict(list)
    for path, each in files.items():
        paths_by_original[path if each.file.is_notebook else canvas.restore_file_name(path)].append(
            path
        )
    files |= {name: files[paths[0]] for name, paths in paths_by_original.items() if not paths[1:]}


def _add_attachments(
    submission: Submission, files: Sequence[SubmittedFile], owner: Owner, download: Download
) -> None:
    """A blank answer is a final 0 only if no file that may contain answers came with it."""
    notebooks = [download.candidates[each.file] for each in submission.notebooks.values()]
    attachments = find_attachments(files, notebooks, download.template_digests)
    blank_cells = [
        cell
        for notebook in (notebooks if attachments else [])
        for cell in (notebook.master.cells if notebook.master else ())
        if cell.grade_id in notebook.answers.blank_ids
    ]
    is_incomplete = len(notebooks) < len(download.labs[submission.lab])
    if not (attachments and (blank_cells or is_incomplete)):
        return
    submission.attachments = ["/".join(each.parts) for each in attachments]
    names = ", ".join(submission.attachments[:3]) + (" and more" if attachments[3:] else "")
    submission.notes.append(f"Some answers are blank, but {names} came with the notebook.")
    # Blank written answers are left to the grader. Tests have already given blank code a 0.
    has_blank_code = is_incomplete or any(not cell.is_manual for cell in blank_cells)
    if has_blank_code and not download.is_confirmed(submission.lab, submission.source):
        step = questions.format_step(submission.lab, submission.source, owner.students[0])
        submission.holds[questions.BLANK_CODE] = f"Once you have looked for code there, {step}."
