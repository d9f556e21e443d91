"""Group a download's files by the part of their path that names a student or a team."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from mdalab.grading.collection import attempts, canvas, moodle
from mdalab.grading.collection.files import NOTEBOOK_SUFFIX, File, is_zip_name
from mdalab.grading.collection.matching import RosterMatcher
from mdalab.grading.collection.types import ATTEMPTS, CANVAS, MOODLE, Bundle, Prefix, SubmittedFile
from mdalab.grading.course.masters import Labs

type PrefixParser = Callable[[str], Prefix | None]

_PARSERS: dict[str, PrefixParser] = {
    MOODLE: moodle.parse_prefix,
    ATTEMPTS: attempts.parse_prefix,
    CANVAS: canvas.parse_prefix,
}
_EXPORT_SUFFIX = re.compile(r"\.(pdf|html?|docx?)$", re.IGNORECASE)
_SUFFIX = re.compile(rf"{NOTEBOOK_SUFFIX.pattern}|\.[a-z]\w{{1,3}}$", re.IGNORECASE)
_VERSION = re.compile(r"([ _-]*\(\d\)|(^|[ _-]+)(copy ?\d?|final|v\d))+$", re.IGNORECASE)


@dataclass(frozen=True)
class LabNames:
    """The names of labs and of their notebooks, which are not names of students."""

    labs: Collection[str]
    notebooks: Collection[str]

    @classmethod
    def from_labs(cls, labs: Labs) -> Self:
        return cls(set(labs), {master.name for masters in labs.values() for master in masters})

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        names = map(re.escape, sorted({*self.labs, *self.notebooks}, key=len, reverse=True))
        alternatives = "|".join([*names, r"lab[ _-]?\d+", "mdalab-work"])
        return re.compile(rf"(?<![^\W_])({alternatives})(-\d$)?(?![^\W_])", re.IGNORECASE)

    def remove_from(self, name: str) -> str:
        """Return `name` without lab names or a version: `ada_lab1 (2)` gives `ada`."""
        remainder = _VERSION.sub("", self._pattern.sub("", name).strip(" _-.")).strip(" _-.")
        return "" if re.fullmatch(r"\(\d+\)|\d", remainder) else remainder

    def make_label(self, file_name: str) -> str:
        stem = _SUFFIX.sub("", file_name)
        return self.remove_from(stem) or stem

    def is_export(self, file_name: str) -> bool:
        """Whether the file is a document named after a lab, such as `ada_lab1.pdf`."""
        return bool(_EXPORT_SUFFIX.search(file_name) and self._pattern.search(file_name))


def group_platform_files(files: Sequence[File]) -> tuple[str, list[Bundle]]:
    """Return the platform that produced `files`, and their bundles; or ("", []) if none did."""
    for platform, parse_prefix in _PARSERS.items():
        submitted_files = _parse_outermost_prefixes(files, parse_prefix)
        prefixes = [each.prefix for each in submitted_files]
        # Only Moodle's prefix is too specific to occur in an ordinary file name.
        is_majority = platform == MOODLE or 2 * len(prefixes) >= len(files)
        if prefixes and is_majority and (platform != CANVAS or canvas.has_consistent_ids(prefixes)):
            groups = defaultdict(list)
            for each in submitted_files:
                groups[each.prefix.label, each.prefix.user_id].append(each)
            return platform, [Bundle(*key, tuple(group)) for key, group in groups.items()]
    return "", []


def group_plain_files(
    files: Sequence[File],
    lab_names: LabNames,
    matcher: RosterMatcher | None,
    *,
    wrapper_count: int = 0,
) -> list[Bundle]:
    """Return a bundle for each student's directory or zip, and for each file outside of one.

    The outermost `wrapper_count` directories enclose the whole class, and are not students.
    """
    roots = _find_roster_roots(files, lab_names, matcher) if matcher else set()
    groups = defaultdict(list)
    for file in files:
        depths = range(1, len(file.parts) + 1)
        depth = next((d for d in depths if file.parts[:d] in roots), None) or next(
            (d for d in depths[wrapper_count:] if file.parts[d - 1] not in lab_names.labs),
            depths[-1],
        )
        groups[file.parts[:depth]].append(file)

    bundles = []
    for root, group in groups.items():
        is_standalone = group[0].parts == root
        is_directory = not is_standalone and not is_zip_name(root[-1])
        prefix = Prefix(root[-1] if is_directory else lab_names.make_label(root[-1]))
        is_student_id = is_directory and (not matcher or matcher.is_exact_match(prefix.label))
        submitted_files = []
        for file in group:
            parts = file.parts[len(root) :] or (file.name,)
            lab = parts[0] if is_student_id and parts[1:] and parts[0] in lab_names.labs else ""
            submitted_files.append(SubmittedFile(file, parts, prefix, is_standalone, lab))
        bundles.append(Bundle(prefix.label, "", tuple(submitted_files)))
    return bundles


def _parse_outermost_prefixes(
    files: Sequence[File], parse_prefix: PrefixParser
) -> list[SubmittedFile]:
    """Parse the shallowest level that has a prefix, so that a student's file names claim nothing."""
    for depth in range(max((len(file.parts) for file in files), default=0)):
        deep_files = [file for file in files if len(file.parts) > depth]
        prefixes = {name: parse_prefix(name) for name in {file.parts[depth] for file in deep_files}}
        matched = {file: prefix for file in deep_files if (prefix := prefixes[file.parts[depth]])}
        if matched:
            parents = {file.parts[:depth] for file in matched}
            if any(file.is_work and file.parts[:depth] not in parents for file in deep_files):
                return []  # the prefix occurs inside one student's directory only
            return [
                SubmittedFile(file, _get_student_parts(file, depth, prefix), prefix)
                for file, prefix in matched.items()
            ]
    return []


def _get_student_parts(file: File, depth: int, prefix: Prefix) -> tuple[str, ...]:
    parts = (*filter(None, [prefix.file_name]), *file.parts[depth + 1 :])
    return parts or (file.name,)


def _find_roster_roots(
    files: Sequence[File], lab_names: LabNames, matcher: RosterMatcher
) -> set[tuple[str, ...]]:
    """For each notebook, find the outermost part of its path that names anyone on the roster."""
    roots = set()
    for file in files:
        if file.is_work or lab_names.is_export(file.name):
            for depth, part in enumerate(file.parts, 1):
                is_file = depth == len(file.parts) or is_zip_name(part)
                label = lab_names.make_label(part) if is_file else part
                if part not in lab_names.labs and find_candidates(label, lab_names, matcher):
                    roots.add(file.parts[:depth])
                    break
    return roots


def find_candidates(label: str, lab_names: LabNames, matcher: RosterMatcher) -> set[str]:
    is_exact = matcher.is_exact_match(label)
    return matcher.find_candidates(label if is_exact else lab_names.remove_from(label))


def find_wrappers(files: Sequence[File], lab_names: LabNames) -> tuple[str, ...]:
    """Return the path that may enclose the whole class, as `submitted/` does in a zip of it."""
    paths = [file.parts for file in files if file.is_work]
    depth = 0
    while len({path[depth] for path in paths}) == 1 and all(len(p) > depth + 1 for p in paths):
        children = {_SUFFIX.sub("", path[depth + 1]) for path in paths}
        is_single_file = len(paths) == 1 and len(paths[0]) == depth + 2
        if is_single_file or not all(map(lab_names.remove_from, children)):
            break  # this is the directory of the only student
        depth += 1
    return paths[0][:depth] if paths else ()
