"""Time `mdalab grade` against nbgrader, as whole commands on the same synthetic class.

python -m benchmarks.grading                 mdalab against nbgrader tuned
python -m benchmarks.grading plain           ... against nbgrader's defaults (slow)
python -m benchmarks.grading plain tuned     ... against both
python -m benchmarks.grading plain --lab 03_wine --blind    the target is 20 times as fast
python -m benchmarks.grading scale           100 and 1,000 submissions, mdalab alone
"""

import argparse
import csv
import json
import os
import random
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.answer_files import read_answers
from mdalab.authoring.synthetic import SKIPPED, build_synthetic_notebook, load_exercises
from mdalab.paths import SOLUTIONS

MDALAB = [sys.executable, "-c", "from mdalab.cli import main; main()"]
NBGRADER = [sys.executable, "-m", "nbgrader"]
# nbgrader runs `alembic` from the PATH, which lacks it unless the environment is activated.
ENVIRONMENT = os.environ | {
    "PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
}
RUN_EVERY_CELL = """import sys, pathlib
from mdalab.grading.pipeline import grade_course
grade_course(*map(pathlib.Path, sys.argv[1:]), run_everything=True)"""
PEER_NAMES = {"plain": "nbgrader, defaults", "tuned": "nbgrader, immediate shutdown, two processes"}


def write_class(directory: Path, lab: str, size: int, is_blind: bool = False) -> None:
    """Distinct notebooks in nbgrader's layout; about one answer in five is wrong or skipped.

    The wrong answers are known mistakes or, if `is_blind`, come from `wrong_answers/`.
    """
    blind_answers = [answer for answer in read_answers("held_out") if answer.lab == lab]
    rng, exercises = random.Random(0), load_exercises(lab).exercises
    for number in range(size):
        mistakes = {
            name: rng.choice([*(mistake.name for mistake in exercise.mistakes), SKIPPED])
            for name, exercise in exercises.items()
            if rng.random() < 0.2
        }
        notebook = build_synthetic_notebook(
            lab, mistakes, f"Synthetic answer {number}: $\\lambda_{{{number}}}$."
        )
        for cell in notebook.cells:
            if cell.id in exercises and mistakes.get(cell.id) != SKIPPED:
                sources = [each.source for each in blind_answers if each.exercise_name == cell.id]
                if is_blind and sources and cell.id in mistakes:
                    cell.source = rng.choice(sources)
                cell.source += f"\n# synthetic student {number}"
        path = directory / f"{'ab'[number % 2]}{number:04}" / lab / f"{lab}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook), encoding="utf-8")


def run_commands(
    *commands: list[object], directory: Path, sample_memory: bool = False
) -> tuple[float, float]:
    """Run `commands` in parallel. Returns the seconds, and the peak MB if `sample_memory`."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        start, peak = time.perf_counter(), 0
        running = [
            subprocess.Popen(
                list(map(str, command)), cwd=directory, env=ENVIRONMENT, stdout=log, stderr=log
            )
            for command in commands
        ]
        while sample_memory and running[0].poll() is None:
            peak = max(peak, measure_memory(running[0].pid))
            time.sleep(0.25)
        exit_codes = [process.wait() for process in running]
        if any(exit_codes):
            log.seek(0)
            sys.exit(log.read())
    return time.perf_counter() - start, peak / 2**20


def measure_memory(pid: int) -> int:
    try:
        process = psutil.Process(pid)
        processes = [process, *process.children(recursive=True)]
        return sum(member.memory_info().rss for member in processes)
    except psutil.Error:
        return 0


def read_scores(table: Path, student_column: str, score_column: str) -> dict[str, float]:
    with table.open(encoding="utf-8-sig") as file:
        return {row[student_column]: float(row[score_column]) for row in csv.DictReader(file)}


def time_nbgrader(root: Path, lab: str, tuned: bool) -> tuple[float, dict[str, float]]:
    course = root / f"nbgrader-{tuned}"
    shutil.copytree(SOLUTIONS / lab, course / "source" / lab)
    shutil.copytree(root / "class", course / "submitted")
    run_commands([*NBGRADER, "generate_assignment", lab], directory=course)  # set-up, not timed
    student_filters = [["--student", "a*"], ["--student", "b*"]] if tuned else [[]]
    tuning = ["--Execute.shutdown_kernel=immediate"] if tuned else []
    steps = [
        [
            [*NBGRADER, "autograde", lab, *student_filter, *tuning]
            for student_filter in student_filters
        ],
        [
            [*NBGRADER, "generate_feedback", lab, *student_filter]
            for student_filter in student_filters
        ],
        [[*NBGRADER, "export"]],
    ]
    seconds = sum(run_commands(*step, directory=course)[0] for step in steps)
    return seconds, read_scores(course / "grades.csv", "student_id", "score")


def compare_graders(root: Path, lab: str, size: int, peers: list[str], is_blind: bool) -> None:
    write_class(root / "class", lab, size, is_blind)
    commands = {
        "mdalab grade": [*MDALAB, "grade", "class", "--course", "default"],
        "mdalab grade, skipping no cell": [
            sys.executable,
            "-c",
            RUN_EVERY_CELL,
            "class",
            "every-cell",
        ],
    }
    mdalab_seconds = {
        name: run_commands(command, directory=root)[0] for name, command in commands.items()
    }
    repeat_seconds = run_commands(commands["mdalab grade"], directory=root)[0]
    nbgrader_results = {
        PEER_NAMES[peer]: time_nbgrader(root, lab, peer == "tuned") for peer in peers
    }
    tables = [
        read_scores(root / c / "grades.csv", "student", "auto_score")
        for c in ("default", "every-cell")
    ]

    print(f"{size} submissions of {lab}, {os.cpu_count()} cores\n")
    print("| Command | Seconds | Times mdalab's | Times mdalab's, skipping no cell | Same scores |")
    print("|---|--:|--:|--:|--:|")
    rows = {
        name: (mdalab_seconds[name], table)
        for name, table in zip(mdalab_seconds, tables, strict=True)
    } | nbgrader_results
    for name, (seconds, table) in rows.items():
        ratios = " | ".join(f"{seconds / each:.1f}" for each in mdalab_seconds.values())
        equal_count = sum(table.get(student) == score for student, score in tables[0].items())
        print(f"| {name} | {seconds:.1f} | {ratios} | {equal_count} of {size} |")
    print(f"\n`mdalab grade` again, with nothing changed: {repeat_seconds:.1f} s")


def measure_scaling(root: Path, lab: str, largest: int) -> None:
    print(f"\n{lab}, {os.cpu_count()} cores. Memory is the sum over all processes.\n")
    print("| Submissions | Seconds | Seconds each | Peak memory, MB | Disk, MB | Again, seconds |")
    print("|--:|--:|--:|--:|--:|--:|")
    for size in (largest // 10, largest):
        write_class(root / f"class-{size}", lab, size)
        course = root / f"course-{size}"
        command = [*MDALAB, "grade", f"class-{size}", "--course", course]
        seconds, peak = run_commands(command, directory=root, sample_memory=True)
        assert len(read_scores(course / "grades.csv", "student", "auto_score")) == size
        disk = sum(path.stat().st_size for path in course.rglob("*") if path.is_file()) / 2**20
        repeat_seconds = run_commands(command, directory=root)[0]
        figures = (
            f"{seconds:.1f} | {seconds / size:.3f} | {peak:.0f} | {disk:.0f} | {repeat_seconds:.1f}"
        )
        print(f"| {size} | {figures} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", default="tuned", choices=[*PEER_NAMES, "scale"])
    parser.add_argument("--lab", default="01_kl_transform")
    parser.add_argument("--students", type=int, default=24, help="in the comparison")
    parser.add_argument("--largest", type=int, default=1000, help="the larger class of `scale`")
    parser.add_argument("--blind", action="store_true", help="see `write_class`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as root:
        if peers := [peer for peer in PEER_NAMES if peer in options.parts]:
            compare_graders(Path(root), options.lab, options.students, peers, options.blind)
        if "scale" in options.parts:
            measure_scaling(Path(root), options.lab, options.largest)


if __name__ == "__main__":
    main()
