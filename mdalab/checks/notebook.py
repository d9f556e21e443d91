"""What a notebook imports from its exercise package: `check`, `hint` and `my`."""

import sys
import textwrap
from collections.abc import Callable
from typing import Any

from mdalab.checks import messages
from mdalab.checks.evaluation import CheckResult
from mdalab.checks.exercise import Exercise, Lab
from mdalab.checks.substitutes import AnswerProxy, evaluate_answer

MESSAGE_WIDTH = 90


class CheckFailed(AssertionError):
    """A wrong or missing answer."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return str(self).split("\n")


def wrap_message(message: str) -> str:
    """Break the paragraphs into lines, and leave indented code and the case's arrays as they are."""
    summary, values = messages.split_message(message)
    lines = [
        line if line.startswith(" ") else textwrap.fill(line, MESSAGE_WIDTH, break_on_hyphens=False)
        for line in summary.split("\n")
    ]
    return "\n".join(lines) + values


def notebook_tools(lab: Lab) -> tuple[Callable[..., None], Callable[..., None], AnswerProxy]:
    """Return the `check`, `hint` and `my` of `lab`."""
    my = AnswerProxy(lab)
    corrections: dict[str, list[str]] = {}  # by exercise name, from its last check

    def find_exercise(name: object) -> Exercise:
        try:
            return lab[str(getattr(name, "__name__", name))]
        except LookupError as error:
            message = str(error) if isinstance(name, str) else messages.describe_unquoted_name(lab)
            raise CheckFailed(wrap_message(message)) from None

    def explain_failure(exercise: Exercise, answer: Any, message: str) -> str:
        from mdalab.checks.faults.locate import locate_fault  # a passing check does not need it

        report = locate_fault(exercise, answer)
        if report.repair:
            corrections[exercise.name] = report.repair.corrected_lines
        return messages.insert_fault_text(message, report.format_text())

    def check(name: str, *answers: Any) -> None:
        """Check an answer. Prints a tick, or raises with what is wrong."""
        exercise = find_exercise(name)
        name, variables = exercise.name, exercise.variables or (exercise.name,)
        if len(answers) != len(variables):
            raise CheckFailed(f'Call it as check("{name}", {", ".join(variables)}).')
        my._results.clear()
        corrections.pop(name, None)
        try:
            result = evaluate_answer(exercise, answers, sys._getframe(1).f_globals)
        except KeyboardInterrupt:
            result = CheckResult(
                False, messages.describe_interruption(exercise), is_undiagnosed=True
            )
        if result.passed:
            print(f"✓ {result.message}")
            return
        if result.waiting_for:
            raise CheckFailed(wrap_message("→ " + result.message))
        advice = f'For a hint, run hint("{name}") in a new cell.'
        if not result.answered:
            raise CheckFailed(
                f"{wrap_message('→ ' + result.message)}\n"
                "Then run that cell and this one again. To skip it, go on with the next cell.\n"
                f"{advice}"
            )
        message = result.message
        if result.is_undiagnosed:
            message = explain_failure(exercise, answers[0], message)
        if name in corrections:
            advice += f" Hint {len(exercise.hints) + 1} shows the change."
        raise CheckFailed(f"{wrap_message('✗ ' + message)}\n{advice}")

    def hint(name: str | None = None, step: int = 1) -> None:
        """Print the hints for an exercise, up to the given step."""
        exercise = find_exercise(name)
        hints = list(exercise.hints)
        if not isinstance(step, int):
            raise CheckFailed(f'step must be an integer, as in hint("{exercise.name}", 2).')
        if corrected_lines := corrections.get(exercise.name):
            opening = "Change your code like this, where - marks a line to remove and + one to add."
            hints.append("\n  ".join([opening, *corrected_lines]))
        step = max(step, 1)
        for number, text in enumerate(hints[:step], start=1):
            print(wrap_message(f"Hint {number} of {len(hints)}: {text}"))
        if step < len(hints):
            print(f'For the next one, run hint("{exercise.name}", {step + 1}).')

    return check, hint, my
