"""Read the wrong answers in `wrong_answers/<set>/<lab>.txt`.

They are model-written from the students' notebooks alone, and model-labelled. Each starts with
`=== exercise | fault`, followed by a diff from the wrong answer to its smallest correction.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

DIRECTORY = Path(__file__).with_name("wrong_answers")


class WrongAnswer(NamedTuple):
    lab: str
    exercise_name: str
    fault: str
    diff: str

    @property
    def source(self) -> str:
        return self._select_lines(" -")

    @property
    def corrected_source(self) -> str:
        return self._select_lines(" +")

    def _select_lines(self, markers: str) -> str:
        return "\n".join(line[1:] for line in self.diff.split("\n") if line[:1] in markers)


def read_answers(set_name: str) -> Iterator[WrongAnswer]:
    for path in sorted((DIRECTORY / set_name).glob("*.txt")):
        for block in re.split(r"^=== ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
            header, _, diff = block.rstrip().partition("\n")
            exercise_name, _, fault = header.partition(" | ")
            yield WrongAnswer(path.stem, exercise_name, fault.strip(), diff)
