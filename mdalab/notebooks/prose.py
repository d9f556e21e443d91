"""Detect natural-language text and images that a student added to a notebook."""

import ast
import re
from collections import Counter
from difflib import SequenceMatcher

from mdalab.notebooks.editions import find_added_text, is_unedited, was_released_as
from mdalab.notebooks.master import MasterCell
from mdalab.notebooks.source_analysis import MAX_ANALYZED_CHARACTERS, parse_statements
from mdalab.notebooks.stripping import normalize_source
from mdalab.notebooks.types import Cell

MIN_SENTENCE_WORDS = 5  # fewer words may be a label, or may match by chance
# Thai, Lao, Tibetan, Burmese, Khmer, kana and Han have no spaces: two characters count as a word.
_UNSPACED = r"\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]{{1,2}}|[^\s{_UNSPACED}]+")
_COMMENT = re.compile(r"#+(.*)")
_RICH_DISPLAY = re.compile(
    r"%%(?i:markdown|latex|html|svg)|\b(?:Image|SVG|Markdown|Latex|Math|HTML|IFrame|imread)\b"
)


def is_prose(cell: Cell) -> bool:
    """Whether a cell is text, comments, invalid Python, or only string literals of a sentence."""
    if cell["cell_type"] != "code":
        return True
    strings = [_get_string_literal(statement) for statement in parse_statements(cell["source"])]
    return not strings or (all(strings) and _is_sentence(" ".join(strings)))


def has_text_or_image(cell: Cell) -> bool:
    """Whether an added cell contains anything other than code, which may be commented out."""
    source = cell["source"]
    if cell.get("attachments") or cell["cell_type"] != "code":
        return bool(cell.get("attachments") or source.strip())
    statements = parse_statements(source)
    return bool(
        _has_syntax_error(source, statements)
        or _find_prose_comments(source)
        or _RICH_DISPLAY.search(source)
        or any(map(_get_string_literal, statements))
        or any(map(_is_sentence, _find_nested_strings(statements)))
    )


def has_inserted_content(cell: Cell, master_cell: MasterCell) -> bool:
    """Whether the student's version of a master cell has additional text or images."""
    source = cell["source"]
    if has_new_attachments(cell, master_cell):
        return not is_unedited(cell)
    text = normalize_source(source, master_cell.options)
    if text == master_cell.normalized_source or is_unedited(cell):
        return False
    if master_cell.cell_type != "code":
        return bool(Counter(text.split()) - Counter(master_cell.released_source.split()))
    statements = parse_statements(source)
    # Short comments and docstrings are ordinary in code, so only a sentence outside them counts.
    fragments = [*_find_prose_comments(text), *map(_get_string_literal, statements)]
    new_text = " ".join(part for part in fragments if part not in master_cell.source)
    return _is_sentence(new_text) or _has_syntax_error(text, statements)


def has_new_attachments(cell: Cell, master_cell: MasterCell) -> bool:
    return any(
        master_cell.attachments.get(name) != bundle
        for name, bundle in cell.get("attachments", {}).items()
    )


def extract_inserted_text(cell: Cell | None, master_cell: MasterCell, is_outdated: bool) -> str:
    """Return the sentences that a student inserted into a text cell that is not an answer.

    `is_outdated` means that the notebook is of an earlier edition. The master may have reworded or
    split the cell since, so a difference from the master need not be the student's text.
    """
    if (
        cell is None
        or master_cell.cell_type == "code"
        or master_cell.is_answer
        or is_unedited(cell)
    ):
        return ""
    released_cell = {"source": master_cell.released_source, "attachments": master_cell.attachments}
    is_comparable = not is_outdated or was_released_as(cell, released_cell)
    if not is_comparable and (added_text := find_added_text(cell, master_cell.attachments)):
        return added_text
    released = master_cell.normalized_source
    text = normalize_source(cell["source"], master_cell.options)
    if is_comparable and text.startswith(released):
        return text.removeprefix(released).strip()
    words = text[:MAX_ANALYZED_CHARACTERS].split()
    matcher = SequenceMatcher(None, released.split(), words)
    if all(block.size < MIN_SENTENCE_WORDS for block in matcher.get_matching_blocks()):
        return text if _is_sentence(text) else ""  # the cell was overwritten
    if not is_comparable:
        return ""
    # Replacements are excluded, because they are more likely to come from another lab version.
    insertions = [
        " ".join(words[start:end])
        for operation, _, _, start, end in matcher.get_opcodes()
        if operation == "insert"
    ]
    return "\n\n".join(filter(_is_sentence, insertions))


def _is_sentence(text: str) -> bool:
    return len(_WORD.findall(text[:MAX_ANALYZED_CHARACTERS])) >= MIN_SENTENCE_WORDS


def _has_syntax_error(source: str, statements: list[ast.stmt]) -> bool:
    return not statements and bool(_COMMENT.sub("", source).strip())


def _find_prose_comments(source: str) -> list[str]:
    comments = (comment.strip() for comment in _COMMENT.findall(source[:MAX_ANALYZED_CHARACTERS]))
    return [comment for comment in comments if comment and not _is_commented_code(comment)]


def _is_commented_code(comment: str) -> bool:
    """Only specific statements count, because "it is linear" is also valid Python."""
    match parse_statements(comment):
        case [ast.Assign() | ast.Import() | ast.ImportFrom()]:
            return True
        case [ast.Expr(ast.Call()) as statement]:
            return not _get_string_literal(statement)
    return False


def _get_string_literal(statement: ast.stmt) -> str:
    """Return the string that a statement evaluates, assigns or prints, or ""."""
    match statement:
        case (
            ast.Expr(ast.Constant(str(text)))
            | ast.Assign(value=ast.Constant(str(text)))
            | ast.Expr(ast.Call(ast.Name("print"), [ast.Constant(str(text))]))
        ):
            return text
    return ""


def _find_nested_strings(statements: list[ast.stmt]) -> list[str]:
    return [
        node.value
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    ]
