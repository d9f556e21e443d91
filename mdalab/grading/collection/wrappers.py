"""Decide whether the directory around all notebooks is the class's or one student's.

Without a roster, the paths alone cannot tell `ada/{a,b}.ipynb` from `class/{ada,bob}.ipynb`.
"""

from collections import Counter
from collections.abc import Sequence

from mdalab.errors import UserError
from mdalab.grading.collection.bundles import LabNames, find_wrappers, group_plain_files
from mdalab.grading.collection.files import File, is_zip_name
from mdalab.grading.collection.identity import StudentRegistry
from mdalab.grading.collection.names import split_words
from mdalab.grading.collection.questions import format_step
from mdalab.grading.collection.selection import Download
from mdalab.grading.collection.types import Bundle

MAX_VERSION_COUNT = 5  # more differently named copies of one lab are the work of a class
_CLASS_WORDS = {
    *("all", "assignment", "assignments", "class", "download", "downloads", "homework", "hw"),
    *("late", "notebooks", "rescued", "section", "students", "submissions", "submitted", "week"),
}


def resolve_wrapper(
    files: Sequence[File], bundles: Sequence[Bundle], download: Download, registry: StudentRegistry
) -> Sequence[Bundle]:
    """Return `bundles`, or regroup `files` if the directory that encloses them is a student's."""
    lab_names = LabNames.from_labs(download.labs)
    wrappers = find_wrappers(files, lab_names)
    if not wrappers:
        return bundles
    name = lab_names.make_label(wrappers[-1]) if is_zip_name(wrappers[-1]) else wrappers[-1]
    work_files = [file for file in files if file.is_work]
    configured_names = [download.find_configured_name(file) for file in work_files]
    if all(configured_names) and name not in configured_names:
        return bundles
    if name not in configured_names:
        is_student = bool(registry.find_students(name))
        is_class = _is_class_name(name, lab_names) or _contains_class(bundles, download, registry)
        if is_student == is_class:
            step = format_step(download.find_lab(work_files[0]), str(work_files[0]), name)
            raise UserError(
                f"Every notebook is in {'/'.join(wrappers)}, which may be the work of one student "
                "or of the class. Give a --roster. Alternatively, for a class, grade that "
                f"directory itself (unzipped); for one student, {step}."
            )
        if is_class:
            return bundles
    return group_plain_files(files, lab_names, None, wrapper_count=len(wrappers) - 1)


def _is_class_name(name: str, lab_names: LabNames) -> bool:
    """Whether `name` is a lab's or consists of `_CLASS_WORDS`. A number alone may be a student id."""
    words = [word.rstrip("0123456789") for word in split_words(lab_names.remove_from(name))]
    return not words or (any(words) and set(filter(None, words)) <= _CLASS_WORDS)


def _contains_class(
    bundles: Sequence[Bundle], download: Download, registry: StudentRegistry
) -> bool:
    """Whether `bundles` have nbgrader's layout, name a known student, or are too many for one."""
    bundle_counts: Counter[str | None] = Counter()
    for bundle in bundles:
        work = [each for each in bundle.files if each.file.is_work]
        if work and (registry.find_students(bundle.label) or any(f.nbgrader_lab for f in work)):
            return True
        bundle_counts.update({download.find_lab(each.file) for each in work})
    return max(bundle_counts.values(), default=0) > MAX_VERSION_COUNT
