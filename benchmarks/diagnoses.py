"""What `check` tells a student about wrong answers that were written blind, and how quickly.

python -m benchmarks.diagnoses held_out [--messages FILE]

Each answer runs in IPython at its own cell of the master, so the notebook's variables exist.
Whether a message is true takes a reader: `--messages` writes each beside the fault and its diff.
"""

import argparse
import contextlib
import re
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

from benchmarks.answer_files import DIRECTORY, WrongAnswer, read_answers
from mdalab.authoring.synthetic import load_exercises, read_lab


class Measurement(NamedTuple):
    answer: WrongAnswer
    message: str | None  # None if the wrong answer passed
    seconds: float
    is_correction_accepted: bool


def run_check(shell: InteractiveShell, name: str, source: str) -> tuple[str | None, float]:
    """Return the message of the failed check, and its duration. The variables are restored."""
    variables = dict(shell.user_ns)
    shell.run_cell(source, store_history=True)
    start = time.perf_counter()
    error = shell.run_cell(f'check("{name}", {name})', store_history=True).error_in_exec
    seconds = time.perf_counter() - start
    shell.user_ns.clear()
    shell.user_ns.update(variables)
    return (str(error) if error else None), seconds


def measure_lab(lab: str, answers: list[WrongAnswer]) -> Iterator[Measurement]:
    shell = InteractiveShell.instance()
    shell.reset()
    for cell in read_lab(lab, solved=True).cells:
        for answer in (answer for answer in answers if answer.exercise_name == cell.id):
            message, seconds = run_check(shell, cell.id, answer.source)
            rejection, _ = run_check(shell, cell.id, answer.corrected_source)
            yield Measurement(answer, message, seconds, rejection is None)
        if cell.cell_type == "code":
            shell.run_cell(cell.source, store_history=True).raise_error()
            plt.close("all")


def classify_message(measurement: Measurement) -> str:
    answer, message = measurement.answer, measurement.message
    if message is None:
        return "passes"
    text = " ".join(message.split())
    mistakes = load_exercises(answer.lab)[answer.exercise_name].mistakes
    if any(" ".join(mistake.message.split()) in text for mistake in mistakes):
        return "known mistake"
    faulty_lines = {line[1:].strip() for line in answer.diff.split("\n") if line.startswith("-")}
    quoted_lines = set(re.findall(r"(?:^The line was:  |^Look at .*\n    )(.*)", message, re.M))
    if not quoted_lines:
        return "no line"
    kind = "repair" if "gives the right results" in text else "no repair"
    return f"{kind}, {'a line' if quoted_lines & faulty_lines else 'no line'} of the diff quoted"


def format_measurement(number: int, measurement: Measurement) -> str:
    answer = measurement.answer
    summary = re.split(r"\n(?:Given|It was given|For a hint)\b", measurement.message or "passes")[0]
    header = f"=== {number} | {answer.lab} | {answer.exercise_name} | {answer.fault}"
    return f"{header}\n{answer.diff}\n--- message\n{summary}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set_name", choices=[path.name for path in DIRECTORY.iterdir()])
    parser.add_argument("--messages", type=Path)
    arguments = parser.parse_args()
    answers_by_lab = defaultdict(list)
    for answer in read_answers(arguments.set_name):
        answers_by_lab[answer.lab].append(answer)
    plt.switch_backend("agg")
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory), capture_output():
        measurements = [each for item in answers_by_lab.items() for each in measure_lab(*item)]

    print("| Message | Answers | Median seconds | Longest |\n|---|--:|--:|--:|")
    kinds = list(map(classify_message, measurements))
    for kind, count in Counter(kinds).most_common():
        seconds = [each.seconds for each, k in zip(measurements, kinds, strict=True) if k == kind]
        print(f"| {kind} | {count} | {statistics.median(seconds):.3f} | {max(seconds):.3f} |")
    rejected = [each.answer for each in measurements if not each.is_correction_accepted]
    print(f"\nCorrections rejected: {len(rejected)} of {len(measurements)}")
    for answer in rejected:
        print(f"  {answer.lab}, {answer.exercise_name}: {answer.fault}")
    if arguments.messages:
        entries = (format_measurement(*item) for item in enumerate(measurements, start=1))
        arguments.messages.write_text("\n".join(entries), encoding="utf-8")


if __name__ == "__main__":
    main()
