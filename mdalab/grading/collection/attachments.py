"""Decide which files beside a notebook may contain answers."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import PurePosixPath

from mdalab.files import compute_digest, list_files
from mdalab.grading.collection import attempts, canvas, moodle
from mdalab.grading.collection.files import UnreadableFileError
from mdalab.grading.collection.labs import Candidate
from mdalab.grading.collection.types import Bundle, SubmittedFile
from mdalab.grading.course.directory import EXCHANGE_FILES

MIN_TEMPLATE_COPIES = 3
MAX_COMPARED_BYTES = 2**24
_DATA_SUFFIXES = {".csv", ".tsv", ".json", ".npy", ".npz", ".pkl", ".pgm", ".toml", ".yml", ".yaml"}
_TEXT_SUFFIXES = {"", ".md", ".txt", ".py"}


def find_template_digests(bundles: Sequence[Bundle]) -> set[str]:
    """Return the digests of text files that most students submitted, as a repository's README."""
    counts = Counter(
        digest
        for bundle in bundles
        for digest in {
            compute_digest(_read_content(each))
            for each in bundle.files
            if _get_suffix(each) in _TEXT_SUFFIXES
        }
    )
    minimum = max(MIN_TEMPLATE_COPIES, len(bundles) // 2 + 1)
    return {digest for digest, count in counts.items() if count >= minimum}


def find_attachments(
    files: Iterable[SubmittedFile], notebooks: Sequence[Candidate], template_digests: set[str]
) -> list[SubmittedFile]:
    """Return those of `files` that are not empty, handed out, data, or used by `notebooks`."""
    documents = [
        each
        for each in files
        if each.file.size
        and each.name not in EXCHANGE_FILES
        and (each.file.is_notebook or _get_suffix(each) not in _DATA_SUFFIXES)
    ]
    masters = [each.master for each in notebooks if each.master and not each.problem]
    if not (documents and masters):
        return documents
    cells = (
        cell for each in notebooks if not each.problem for cell in each.load_notebook()["cells"]
    )
    code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
    handouts = {path.name: path for path in list_files(masters[0].path.parent).values()}

    def may_contain_answers(document: SubmittedFile) -> bool:
        content = _read_content(document)
        if content is None:
            return True
        if document.name in handouts and content == handouts[document.name].read_bytes():
            return False
        if document.name == attempts.RECEIPT_NAME and attempts.is_empty_receipt(content):
            return False
        if moodle.is_empty_online_text(document.name, content):
            return False
        return compute_digest(content) not in template_digests and not _is_used(document, code)

    return list(filter(may_contain_answers, documents))


def _is_used(document: SubmittedFile, code: str) -> bool:
    """Whether `code` imports, runs or reads `document`."""
    if _get_suffix(document) == ".py":
        module = re.escape(canvas.restore_file_name(document.name).removesuffix(".py"))
        if re.search(rf"(?m)^\s*(import|from)\b.*\b{module}\b", code):
            return True
    is_text = document.file.is_notebook or _get_suffix(document) in _TEXT_SUFFIXES
    return is_text and bool(re.search(rf"(?m)^[^#\n]*{re.escape(document.name)}", code))


def _get_suffix(submitted_file: SubmittedFile) -> str:
    return PurePosixPath(submitted_file.name).suffix.lower()


def _read_content(submitted_file: SubmittedFile) -> bytes | None:
    if submitted_file.file.size <= MAX_COMPARED_BYTES:
        with suppress(UnreadableFileError):
            return submitted_file.file.read_bytes()
    return None
