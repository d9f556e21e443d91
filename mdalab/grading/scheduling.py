"""Find the notebooks whose stored result is outdated, and run them."""

from collections.abc import Iterator
from pathlib import Path

from tqdm import tqdm

from mdalab.files import compute_digest, compute_file_digests, list_files
from mdalab.grading.autograding.results import Job
from mdalab.grading.autograding.runner import Runner
from mdalab.grading.course.directory import EXCHANGE_FILES, Course
from mdalab.grading.course.fingerprint import compute_grader_fingerprint, compute_master_fingerprint
from mdalab.grading.execution.limits import Limits
from mdalab.grading.storage.assignments import RegisteredMaster
from mdalab.grading.storage.gradebook import Gradebook
from mdalab.grading.storage.recorder import GradingTask, ResultRecorder
from mdalab.grading.storage.runs import MASTER, OPTIONS, SUBMISSION, RunRecord
from mdalab.grading.storage.submissions import SubmissionRecord
from mdalab.notebooks.master import Master
from mdalab.notebooks.options import NbgraderOptions
from mdalab.notebooks.reading import UnreadableNotebookError, read_notebook
from mdalab.notebooks.repair import repair_notebook


def find_outdated_notebooks(
    course: Course,
    gradebook: Gradebook,
    registered: RegisteredMaster,
    options_digest: str,
    regrade: bool,
) -> Iterator[GradingTask]:
    """The notebooks of one master that must be run: all of them if `regrade` is set."""
    master = registered.master
    master_digest = compute_master_fingerprint(master)
    for student, submission in gradebook.submissions.load_by_student(master.lab).items():
        if submission.error or not (course.submitted / student / master.lab).is_dir():
            continue
        path = find_notebook(course, student, master, submission)
        digests = {
            SUBMISSION: digest_submission(path, submission, master.options),
            MASTER: master_digest,
            OPTIONS: options_digest,
        }
        run = gradebook.runs.load_by_notebook(student, master.lab).get(master.name)
        if regrade or run is None or _is_outdated(run, digests):
            yield GradingTask(student, registered, path, digests, bool(submission.attachments))


def find_notebook(
    course: Course, student: str, master: Master, submission: SubmissionRecord
) -> Path | None:
    name = submission.files.get(master.name, f"{master.name}.ipynb")
    path = course.submitted / student / master.lab / name
    return path if path.is_file() else None


def digest_submission(
    notebook: Path | None, submission: SubmissionRecord, options: NbgraderOptions
) -> str:
    """A changed digest regrades the notebook, so it must not depend on the version of mdalab."""
    files = {**list_supporting_files(notebook, options), "": notebook} if notebook else {}
    return compute_digest(compute_file_digests(files), bool(submission.attachments))


def run_tasks(
    tasks: list[GradingTask], runner: Runner, recorder: ResultRecorder, limits: Limits
) -> None:
    def generate_jobs() -> Iterator[Job]:
        for task in tasks:
            if job := _prepare_job(task, recorder, limits):
                yield job
            else:
                progress.update()

    if not tasks:
        return
    with tqdm(total=len(tasks), desc="Grading", unit="notebook", mininterval=0.5) as progress:
        try:
            for result in runner.run(generate_jobs()):
                recorder.record_result(result.job.key, result)
                progress.update()
        except KeyboardInterrupt:
            recorder.flush()
            raise
        recorder.flush()


def _is_outdated(run: RunRecord, digests: dict[str, str]) -> bool:
    """The result of another version of mdalab is kept, unless its submission or master changed."""
    is_same_grader = run.fingerprint == compute_grader_fingerprint()
    names = (SUBMISSION, MASTER, OPTIONS) if is_same_grader else (SUBMISSION, MASTER)
    return any(run.input_digests.get(name) != digests[name] for name in names)


def _prepare_job(task: GradingTask, recorder: ResultRecorder, limits: Limits) -> Job | None:
    """The job for `task`. If its notebook is absent or unreadable, record that instead."""
    if task.path is None:
        recorder.record_absent(task)
        return None
    try:
        notebook = read_notebook(task.path.read_bytes(), limits.notebook_mb)
    except UnreadableNotebookError as error:
        recorder.record_unreadable(task, f"{task.path.name}: {error}")
        return None
    repaired = repair_notebook(notebook, task.master)
    return Job(repaired, task.master, list_supporting_files(task.path, task.master.options), task)


def list_supporting_files(notebook: Path, options: NbgraderOptions) -> dict[str, Path]:
    files = list_files(notebook.parent, ignore=(".*", *options.ignore, *EXCHANGE_FILES))
    return {name: path for name, path in files.items() if path != notebook}
