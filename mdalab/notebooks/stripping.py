"""Remove solutions, hidden tests and rubrics from a cell's source, by nbgrader's rules.

The default delimiters apply in addition to a course's, because the bundled labs use them.
"""

import re
from dataclasses import dataclass
from functools import cache

from mdalab.notebooks.options import DEFAULT_OPTIONS, NbgraderOptions

_PLACEHOLDER_ASSIGNMENT = re.compile(r"^\w+ = \.\.\.", re.MULTILINE)


@dataclass(frozen=True)
class StrippedSource:
    source: str
    regions: list[str]  # the text of each removed region
    is_unterminated: bool  # the last region has no end delimiter, and extends to the cell's end


def strip_solutions(source: str, cell_type: str, options: NbgraderOptions) -> StrippedSource:
    """Replace each solution region with the stub for `cell_type`."""
    delimiters = [
        (settings.begin_solution_delimeter, settings.end_solution_delimeter)
        for settings in (options, DEFAULT_OPTIONS)
    ]
    return _replace_regions(source, delimiters, get_stub(cell_type, options))


def strip_hidden_tests(source: str, options: NbgraderOptions) -> StrippedSource:
    delimiters = [
        (settings.begin_test_delimeter, settings.end_test_delimeter)
        for settings in (options, DEFAULT_OPTIONS)
    ]
    return _replace_regions(source, delimiters)


def strip_rubric(source: str, options: NbgraderOptions) -> StrippedSource:
    delimiters = [
        (settings.begin_mark_scheme_delimeter, settings.end_mark_scheme_delimeter)
        for settings in (options, DEFAULT_OPTIONS)
    ]
    return _replace_regions(source, delimiters)


def build_released_source(
    source: str, cell_type: str, options: NbgraderOptions, *, is_answer: bool
) -> str:
    """Return the source that students receive for a master cell."""
    stripped = strip_solutions(source, cell_type, options)
    if is_answer and not stripped.regions:
        return get_stub(cell_type, options)
    without_tests = strip_hidden_tests(stripped.source, options).source
    return strip_rubric(without_tests, options).source.rstrip()


def get_stub(cell_type: str, options: NbgraderOptions) -> str:
    return options.code_stub if cell_type == "code" else options.text_stub


def normalize_source(source: str, options: NbgraderOptions) -> str:
    """Remove stub lines, blank lines and the whitespace around each line."""
    stub_lines = _get_stub_lines(options.code_stub, options.text_stub)
    lines = (line.strip() for line in source.splitlines())
    return "\n".join(line for line in lines if line and line not in stub_lines)


@cache
def _get_stub_lines(*stubs: str) -> frozenset[str]:
    all_stubs = (*stubs, DEFAULT_OPTIONS.code_stub, DEFAULT_OPTIONS.text_stub)
    return frozenset(line.strip() for stub in all_stubs for line in stub.splitlines())


def _replace_regions(
    source: str, delimiters: list[tuple[str, str]], stub: str | None = None
) -> StrippedSource:
    """Replace each run of lines from a begin delimiter to its end delimiter with `stub`."""
    if not any(delimiter in source for pair in delimiters for delimiter in pair):
        return StrippedSource(source, [], is_unterminated=False)
    kept_lines: list[str] = []
    regions: list[list[str]] = []
    end_delimiter = None  # set while inside a region
    for line in source.split("\n"):
        if end_delimiter is None:
            end_delimiter = next((end for begin, end in delimiters if begin in line), None)
            if end_delimiter is not None:
                regions.append([])
                if stub is not None:
                    _append_stub(kept_lines, stub, line.removesuffix(line.lstrip()), source)
            elif not any(end in line for _, end in delimiters):
                kept_lines.append(line)
        elif end_delimiter in line:
            end_delimiter = None
        else:
            regions[-1].append(line)
    return StrippedSource(
        "\n".join(kept_lines),
        ["\n".join(lines).strip() for lines in regions],
        is_unterminated=end_delimiter is not None,
    )


def _append_stub(lines: list[str], stub: str, indent: str, source: str) -> None:
    """A by-hand cell already has `name = ...` placeholders, so it gets no stub that raises."""
    if indent or not _PLACEHOLDER_ASSIGNMENT.search(source):
        lines += [indent + line for line in stub.split("\n")]
        return
    while lines and not lines[-1]:
        lines.pop()
