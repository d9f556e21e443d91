"""Grade one notebook, in one or more passes.

No output is kept from a process after it has received a secret, so none can reach the feedback.
The secret cases run after the last cell. Hidden tests run in a second pass, of which only the
points are kept.
"""

import re
import threading
from contextlib import closing
from dataclasses import replace
from functools import cache, partial

from mdalab.grading.autograding.cell_scores import build_score_output, merge_hidden_score
from mdalab.grading.autograding.evaluator import GradingContext, NotebookEvaluator, Protection
from mdalab.grading.autograding.exercise_check import SharedTestSuite
from mdalab.grading.autograding.job_files import embed_submitted_images, select_job_files
from mdalab.grading.autograding.planning import (
    Step,
    build_warm_up_code,
    get_released_code,
    load_exercises,
    plan_steps,
)
from mdalab.grading.autograding.results import CellScore, Job, Result
from mdalab.grading.autograding.review import ReviewLog, find_answers_tested_by, log_resource_usage
from mdalab.grading.execution.launcher import Launcher
from mdalab.grading.execution.session import ExecutionSession, SessionConfig
from mdalab.grading.execution.staging import Files
from mdalab.notebooks.master import Master
from mdalab.notebooks.slots import is_unchanged
from mdalab.notebooks.types import Notebook

# A child must be able to call the compiled references, so code that reaches for them is flagged.
_INTERNAL_REFERENCE = re.compile(
    r"mdalab\.(checks|grading|exercises(?!\.\w+ import (check|hint|my)(, *(check|hint|my))*$))\b"
    r"|\bmy\._",
    re.MULTILINE,
)
_INTROSPECTION = re.compile(r"\b(__(code|closure|globals|wrapped)__|settrace|gc\.get_\w+)\b")


class Autograder:
    """Holds what all jobs share: the launcher, the seed and the expected values. Thread-safe."""

    def __init__(self, launcher: Launcher, secret_seed: int | None) -> None:
        self._launcher, self._secret_seed = launcher, secret_seed
        self._get_suite = cache(SharedTestSuite)
        self._master_failures: dict[Master, set[str]] = {}
        self._master_lock = threading.Lock()

    def grade_job(self, job: Job, steps: list[Step]) -> Result:
        log = ReviewLog(list(job.repaired.notes), needs_review=job.repaired.needs_review)
        has_references = load_exercises(job.master) is not None
        for step in steps:
            if not step.is_locked and (
                _INTERNAL_REFERENCE.search(step.source)
                or (has_references and _INTROSPECTION.search(step.source))
            ):
                log.flag_for_review(f"{step.label} refers to the course's answers or its checks.")
        context = self._build_context(job.master, steps, select_job_files(job, log), log)
        evaluation = self._evaluate_notebook(context, Protection.LOCKED_CELLS)
        self._retry_with_other_protection(context, evaluation)
        evaluation.locate_faults()
        log_resource_usage(log, context.usage, context.limits)

        scores = tuple(evaluation.scores[step.index] for step in steps if step.is_test)
        self._flag_uncertain_failures(job, scores, log)
        cells = [dict(cell) for cell in job.repaired.notebook["cells"]]
        for count, step in enumerate(steps, start=1):
            cells[step.index].update(outputs=evaluation.outputs[step.index], execution_count=count)
        notebook = embed_submitted_images({**job.repaired.notebook, "cells": cells}, job, log)
        return Result(job, notebook, scores, tuple(dict.fromkeys(log.notes)), log.needs_review)

    def _build_context(
        self, master: Master, steps: list[Step], files: Files, log: ReviewLog
    ) -> GradingContext:
        # An audit hook would slow the traced calls of the bundled exercises' checks.
        audit = load_exercises(master) is None
        lab_location = "\n".join(get_released_code(master)), master.path.parent
        config = SessionConfig(files, build_warm_up_code(master, steps), lab_location, audit)
        return GradingContext(master, steps, self._launcher.limits, config, log)

    def _evaluate_notebook(
        self, context: GradingContext, protection: Protection
    ) -> NotebookEvaluator:
        visible = self._run_pass(context, protection, with_hidden_tests=False)
        if any(cell.has_hidden_tests for cell in context.master.cells):
            hidden = self._run_pass(context, protection, with_hidden_tests=True)
            for index, hidden_score in hidden.scores.items():
                visible_score = visible.scores[index]
                score = visible.scores[index] = merge_hidden_score(visible_score, hidden_score)
                if replace(visible_score, message="") != replace(score, message=""):
                    visible.outputs[index] = [build_score_output(score)]
        return visible

    def _run_pass(
        self, context: GradingContext, protection: Protection, *, with_hidden_tests: bool
    ) -> NotebookEvaluator:
        session = ExecutionSession(self._launcher, context.session_config, context.usage)
        evaluator = NotebookEvaluator(
            context, session, protection, with_hidden_tests=with_hidden_tests
        )
        with closing(session):
            evaluator.run_steps(partial(self._get_suite, secret_seed=None))
            if self._secret_seed is not None:
                evaluator.run_secret_cases(partial(self._get_suite, secret_seed=self._secret_seed))
        return evaluator

    def _retry_with_other_protection(
        self, context: GradingContext, evaluation: NotebookEvaluator
    ) -> None:
        """Rebinding a locked cell's variable may be an accident or a part of the answer."""
        rebound = sorted({name for step in context.steps for name in step.rebound_names})
        if rebound and self._keep_better_scores(context, evaluation, Protection.ALL_CELLS):
            context.log.notes.append(
                f"An added cell rebinds {', '.join(rebound)}; the lab's original values were used."
            )
        if load_exercises(context.master) is not None:
            return
        overridden = sorted({name for step in context.steps for name in step.overridden_names})
        if overridden and self._keep_better_scores(context, evaluation, Protection.NONE):
            context.log.flag_for_review(
                f"A test passes only because the notebook rebinds {', '.join(overridden)}, which "
                "a locked cell defines. The points were awarded, as by nbgrader."
            )

    def _keep_better_scores(
        self, context: GradingContext, evaluation: NotebookEvaluator, protection: Protection
    ) -> bool:
        """If an answered test failed, evaluate again. Return whether any score improved."""
        if all(score.passed or not score.answered for score in evaluation.scores.values()):
            return False
        retry = self._evaluate_notebook(context, protection)
        improved = [
            index
            for index, score in retry.scores.items()
            if score.points > evaluation.scores[index].points
        ]
        for index in improved:
            evaluation.scores[index] = retry.scores[index]
            evaluation.outputs[index] = retry.outputs[index]
        return bool(improved)

    def _flag_uncertain_failures(
        self, job: Job, scores: tuple[CellScore, ...], log: ReviewLog
    ) -> None:
        master, repaired = job.master, job.repaired
        if failed_ids := {score.grade_id for score in scores if not score.passed}:
            failed_answers = find_answers_tested_by(master, failed_ids)
            log.warnings += [text for answer, text in repaired.warnings if answer in failed_answers]
            for warning in log.warnings:
                log.flag_for_review(warning)
        attempted_ids = {score.grade_id for score in scores if score.answered} & failed_ids
        if attempted_ids and load_exercises(master) is None:
            for grade_id in sorted(attempted_ids & self._get_master_failures(master)):
                log.flag_for_review(
                    f"The test {grade_id} also fails on the master's solution: the test is wrong, "
                    "or it needs something that mdalab does not provide."
                )
        answers = {cell.grade_id for cell in master.cells if cell.is_answer}
        if answers and answers <= repaired.blank and not any(score.points for score in scores):
            log.flag_for_review("Nothing is answered: was the notebook saved before submission?")

    def _get_master_failures(self, master: Master) -> set[str]:
        """Return the tests on which the master's solution earns nothing here. Computed once.

        This detects any difference from a Jupyter kernel on which a test depends.
        """
        with self._master_lock:
            if master not in self._master_failures:
                self._master_failures[master] = self._find_master_failures(master)
            return self._master_failures[master]

    def _find_master_failures(self, master: Master) -> set[str]:
        answers = [cell for cell in master.cells if cell.is_answer and cell.cell_type == "code"]
        if all(is_unchanged({"source": cell.source}, cell) for cell in answers):
            return set()  # the master contains no solution
        steps = plan_steps(_build_solution_notebook(master), master, optional_tags=set())
        notebooks = {each.path.name: each.path for each in (master, *master.siblings)}
        context = self._build_context(master, steps, master.files | notebooks, ReviewLog())
        scores = self._run_pass(context, Protection.NONE, with_hidden_tests=True).scores.values()
        return {
            score.grade_id
            for score in scores
            if score.answered and not (score.passed or score.points)
        }


def _build_solution_notebook(master: Master) -> Notebook:
    cells = [{"id": c.id, "cell_type": c.cell_type, "source": c.source} for c in master.cells]
    return {"cells": cells}
