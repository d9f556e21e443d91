"""Check that a lab grades correctly before it is handed out."""

import re
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path

from mdalab.checks import Exercise, Lab, Outcome, TestSuite
from mdalab.checks.collect import format_error
from mdalab.checks.serialization import to_json_value
from mdalab.errors import UserError
from mdalab.grading.autograding.cell_scores import get_error_text
from mdalab.grading.autograding.planning import load_exercises
from mdalab.grading.autograding.results import Job
from mdalab.grading.autograding.runner import Runner
from mdalab.grading.execution.limits import Limits
from mdalab.notebooks.master import Master, MasterCell, load_notebooks
from mdalab.notebooks.options import DEFAULT_OPTIONS, NbgraderOptions
from mdalab.notebooks.repair import build_released_notebook
from mdalab.notebooks.source_analysis import analyze_names
from mdalab.notebooks.stripping import strip_hidden_tests, strip_rubric, strip_solutions
from mdalab.notebooks.types import RepairedNotebook

_HEADING = re.compile(r"^(#+) (.*)", re.MULTILINE)
_STATED_POINTS = re.compile(r"\((\d+(?:\.\d+)?) points?\)")

type _Faults = Iterator[tuple[MasterCell, str]]


@dataclass(frozen=True)
class Fault:
    notebook: str  # <lab>/<name>.ipynb
    cell_number: int  # from 1
    cell_id: str  # the nbgrader id, if the cell has one
    message: str

    def __str__(self) -> str:
        return f"{self.notebook}, cell {self.cell_number} ({self.cell_id}): {self.message}"


def validate_lab(
    directory: str | Path,
    *,
    secret_seed: int = 1,
    options: NbgraderOptions = DEFAULT_OPTIONS,
    limits: Limits = Limits(),  # noqa: B008 (it is frozen)
) -> list[Fault]:
    """Return the faults of the lab whose masters are in `directory`; a valid lab has none.

    The solution must earn every point and the blank copy none, each alternative solution must pass,
    and each known mistake must get its message. The lab's code runs without a sandbox.
    Raises `UserError` if a master or its module cannot be loaded.
    """
    masters = load_notebooks(Path(directory), options)
    if not masters:
        raise UserError(f"There is no notebook in {directory}. Give the directory of one lab.")
    faults = []
    with Runner(secret_seed, limits, sandbox=False, run_everything=True) as runner:
        for master in masters:
            found = list(_find_delimiter_faults(master))
            if master.tests and (lab := load_exercises(master)):
                found += _find_points_faults(master)
                found += _find_dependency_faults(master, lab)
                found += _find_exercise_faults(master, lab, secret_seed)
            if master.tests and not found:
                found += _find_grading_faults(master, runner)
            name = f"{master.lab}/{master.path.name}"
            faults += [
                Fault(name, master.cells.index(cell) + 1, cell.grade_id or cell.id, message)
                for cell, message in found
            ]
    return faults


def _find_delimiter_faults(master: Master) -> _Faults:
    for cell in master.cells:
        solutions = strip_solutions(cell.source, cell.cell_type, master.options)
        tests = strip_hidden_tests(cell.source, master.options)
        rubric = strip_rubric(cell.source, master.options)
        if any(stripped.is_unterminated for stripped in (solutions, tests, rubric)):
            yield cell, "A solution, hidden test or rubric has no end delimiter."
        if solutions.regions and not cell.is_answer:
            yield cell, "It has a solution region, but its nbgrader kind is not an answer."


def _find_points_faults(master: Master) -> _Faults:
    """Compare the points that a heading states with those of the cells in its section."""
    headings = [
        (index, len(match[1]), match[2])
        for index, cell in enumerate(master.cells)
        if cell.cell_type == "markdown" and not cell.is_answer
        for match in _HEADING.finditer(cell.source)
    ]
    for position, (start, level, title) in enumerate(headings):
        if stated := _STATED_POINTS.search(title):
            ends = (index for index, other, _ in headings[position + 1 :] if other <= level)
            points = sum(cell.points for cell in master.cells[start : next(ends, None)])
            if round(points, 6) != float(stated[1]):
                message = f'The heading is "{title}", but the cells below it are worth {points:g}.'
                yield master.cells[start], message


def _find_dependency_faults(master: Master, lab: Lab) -> _Faults:
    """The grader substitutes the reference for a dropped exercise, but a handout has none."""
    names = [analyze_names(cell.source) for cell in master.cells]
    dropped = lab.exercises.keys() - {name for each in names for name in each.bound}
    for cell, cell_names in zip(master.cells, names, strict=True):
        for name in sorted(cell_names.required & dropped) if cell.cell_type == "code" else ():
            message = f"It uses {name}, which no cell defines. Keep {name} as a read-only cell."
            yield cell, message


def _find_exercise_faults(master: Master, lab: Lab, secret_seed: int) -> _Faults:
    for cell in master.tests:
        if cell.check_call is None:
            continue
        try:
            exercise = lab[cell.check_call[0]]
            messages = [
                *_check_mistakes(TestSuite(exercise)),
                *_check_alternative(exercise, TestSuite(exercise, secret_seed)),
            ]
        except Exception as error:  # from the author's cases, reference or comparer
            messages = [f"Its exercise cannot be evaluated. {format_error(error)}"]
        yield from ((cell, message) for message in messages)


def _check_mistakes(suite: TestSuite) -> Iterator[str]:
    for index, mistake in enumerate(suite.exercise.mistakes):
        outcomes = [suite.data.mistake_outcomes[index, case] for case in range(len(suite.cases))]
        error = outcomes[0].get("error", "")
        result = suite.evaluate_outcomes(outcomes)
        if error.startswith("NameError"):
            yield f"The mistake {mistake.name} cannot run. {error}"
        elif result.passed:
            yield f"The mistake {mistake.name} passes. Add a case on which it is wrong."
        elif result.mistake != mistake.name:
            yield f"The mistake {mistake.name} gets another message: {result.message}"


def _check_alternative(exercise: Exercise, suite: TestSuite) -> Iterator[str]:
    if solve := exercise.alternative_solution:
        outcomes: list[Outcome] = [
            {"value": to_json_value(solve(*deepcopy(case)))} for case in suite.cases
        ]
        if not (result := suite.evaluate_outcomes(outcomes)).passed:
            yield f"The alternative solution fails: {result.message}"


def _find_grading_faults(master: Master, runner: Runner) -> _Faults:
    """Grade the solution and the blank copy as two submissions."""
    blank, solution = build_released_notebook(master), build_released_notebook(master)
    for cell, master_cell in zip(solution["cells"], master.cells, strict=True):
        if master_cell.is_answer:
            cell["source"] = master_cell.source
    solved_files = master.files | {each.path.name: each.path for each in master.siblings}
    (solved,) = runner.run([Job(RepairedNotebook(solution), master, solved_files)])
    for cell, master_cell in zip(solved.notebook["cells"], master.cells, strict=True):
        error = get_error_text(cell.get("outputs", []))
        if error and not master_cell.is_test and "raises-exception" not in master_cell.tags:
            yield master_cell, f"It fails with the solution. {error.splitlines()[-1]}"
    for score, test in zip(solved.scores, master.tests, strict=True):
        if not score.passed:
            yield test, f"The solution earns {score.points:g} of {test.points:g}. {score.message}"

    (unsolved,) = runner.run([Job(RepairedNotebook(blank), master)])
    for score, test in zip(unsolved.scores, master.tests, strict=True):
        if score.points:
            yield test, f"The blank copy earns {score.points:g} of {test.points:g}."
