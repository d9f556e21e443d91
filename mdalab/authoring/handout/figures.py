"""Record the target figures: the outputs of the cells that depend on `my`."""

import ast
from collections.abc import Sequence
from dataclasses import replace

from mdalab.checks import Lab
from mdalab.checks.targets import Target
from mdalab.errors import UserError
from mdalab.grading.autograding.planning import SKIP_TAG
from mdalab.grading.autograding.results import Job, Result
from mdalab.grading.autograding.runner import Runner
from mdalab.grading.execution.limits import Limits
from mdalab.notebooks.master import Master, MasterCell
from mdalab.notebooks.source_analysis import analyze_names, parse_statements
from mdalab.notebooks.types import RepairedNotebook

# The masters are the instructor's, so these only stop a cell that never ends.
LIMITS = Limits(
    cpu_seconds=600, wall_seconds=600, notebook_cpu_seconds=3600, memory_mb=8192, output_mb=10
)


def record_targets(labs: dict[Master, Lab]) -> dict[Master, list[Target]]:
    """Execute each master that calls `my`, and return its targets."""
    plans = {master: plan_targets(master.cells, lab) for master, lab in labs.items()}
    targets: dict[Master, list[Target]] = {master: [] for master in labs}
    if jobs := [_build_job(master) for master, plan in plans.items() if plan]:
        with Runner(limits=LIMITS, sandbox=False, run_everything=True) as runner:
            for result in runner.run(jobs):
                targets[result.job.master] = _attach_outputs(plans[result.job.master], result)
    return targets


def plan_targets(cells: Sequence[MasterCell], lab: Lab) -> dict[int, Target]:
    """Return a target without outputs for each cell that needs one, by the cell's index."""
    targets: dict[int, Target] = {}
    producers: dict[str, int] = {}  # by variable name, the position in `targets` of its last binder
    for index, cell in enumerate(cells):
        if cell.cell_type != "code" or SKIP_TAG in cell.tags:
            continue
        names = analyze_names(cell.released_source)
        inputs = {name: producers[name] for name in sorted(names.required) if name in producers}
        earlier_targets = list(targets.values())
        needed = _find_proxy_attributes(cell.released_source).union(
            *(earlier_targets[position].exercise_names for position in inputs.values())
        )
        exercise_names = [name for name in lab.exercises if name in needed]
        if exercise_names and not (cell.is_answer or cell.is_test):
            producers |= dict.fromkeys(names.bound, len(targets))
            targets[index] = Target(cell.released_source, exercise_names, inputs, ())
        else:
            producers = {
                name: value for name, value in producers.items() if name not in names.bound
            }
    return targets


def _find_proxy_attributes(source: str) -> set[str]:
    return {
        node.attr
        for statement in parse_statements(source)
        for node in ast.walk(statement)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) == "my"
    }


def _build_job(master: Master) -> Job:
    """Only answer cells keep their solutions, so no hidden region can write to a stored output."""
    cells = [
        {
            "id": cell.id,
            "cell_type": cell.cell_type,
            "source": cell.source if cell.is_answer else cell.released_source,
        }
        for cell in master.cells
    ]
    return Job(RepairedNotebook({"cells": cells}), master)


def _attach_outputs(plan: dict[int, Target], result: Result) -> list[Target]:
    targets = []
    for index, target in plan.items():
        outputs = result.notebook["cells"][index]["outputs"]
        for error in (output for output in outputs if output["output_type"] == "error"):
            raise UserError(
                f"Cannot record the figure of cell {index + 1} of {result.job.master.path}. "
                f"It stopped with {error['ename']}: {error['evalue']}"
            )
        kept_outputs = [output for output in outputs if output.get("name") != "stderr"]
        targets.append(replace(target, outputs=kept_outputs))
    return targets
