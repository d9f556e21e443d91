"""What is known about the fault in an answer, and its wording for the student."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from mdalab.checks.faults.source import Line


class Finding(NamedTuple):
    text: str  # one or two sentences
    line: Line | None


class Fault(NamedTuple):
    line: Line
    kind: str  # completes "Check ...", as in "the axis"


@dataclass(frozen=True)
class Repair:
    faults: list[Fault]  # sorted
    corrected_lines: list[str]  # a unified diff, without headers


@dataclass(frozen=True)
class FaultReport:
    findings: list[Finding] = field(default_factory=list)
    operands: str | None = None  # of the operation that crashed
    error_line: Line | None = None  # of that operation; the check's message quotes it
    repair: Repair | None = None

    def format_text(self) -> str:
        """Quote the student's lines. The correction is left for a hint."""
        paragraphs = [self.operands] if self.operands else []
        for line, sentences in self._group_sentences().items():
            if line and line != self.error_line:
                cell = (
                    f"the cell that defines {line.helper_name}" if line.helper_name else "its cell"
                )
                paragraphs += [f"Look at line {line.number} of {cell}:", f"    {line.text}"]
            paragraphs.append(" ".join(sentences))
        if self.repair:
            line_count = len({fault.line for fault in self.repair.faults})
            subject = "that line" if line_count == 1 else "each of these lines"
            paragraphs.append(f"A small change at {subject} gives the right results.")
        return "\n".join(paragraphs)

    def _group_sentences(self) -> dict[Line | None, list[str]]:
        """A repair is verified, so it leaves out the findings on other lines."""
        sentences: dict[Line | None, list[str]] = defaultdict(list)
        for finding in self.findings:
            if not self.repair or any(finding.line == fault.line for fault in self.repair.faults):
                sentences[finding.line].append(finding.text)
        for fault in self.repair.faults if self.repair else ():
            sentences[fault.line].append(f"Check {fault.kind}.")
        lines = sorted(filter(None, sentences), key=lambda line: (line != self.error_line, line))
        return {line: sentences[line] for line in (*lines, None) if line in sentences}
