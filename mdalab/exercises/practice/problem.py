"""One practice problem, evaluated by the same engine as the labs' by-hand exercises."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from IPython.display import Markdown
from numpy.typing import ArrayLike

from mdalab.checks import Case, CheckFailed, CheckResult, Exercise
from mdalab.checks.collect import run_answer
from mdalab.checks.compare import ROUNDED, Comparer, close, each
from mdalab.checks.evaluation import TestSuite
from mdalab.checks.notebook import wrap_message

type Answer = Mapping[str, Any]


class Problem:
    """A statement, its answer by name, and the worked steps.

    `mistakes` maps a message to the parts of the answer that this mistake changes; it is
    recognised whatever comes after the first of them. `same` gives a comparer for each part that
    is not simply a set of rounded numbers, and `joint_comparer` one for how the parts must agree.
    """

    def __init__(
        self,
        statement: str,
        answer: Answer,
        steps: list[str],
        mistakes: Mapping[str, Answer],
        same: Mapping[str, Comparer] | None = None,
        joint_comparer: Comparer | None = None,
    ) -> None:
        self.title = "Practice"
        self._statement, self._answer, self._steps, self._mistakes = (
            statement,
            answer,
            steps,
            mistakes,
        )
        parts = {name: (same or {}).get(name, close(ROUNDED)) for name in answer}

        def compare(actual: Any, expected: Any, case: Case) -> None:
            _compare_up_to(list(parts)[-1], parts)(actual, expected, case)
            if joint_comparer:
                joint_comparer(actual, expected, case)

        exercise = Exercise(
            "The answer", self._create_solution({}), compare, (), variables=list(answer)
        )
        for message, changes in mistakes.items():
            first = next(name for name in answer if name in changes)
            exercise.mistake(message, same=_compare_up_to(first, parts))(
                self._create_solution(changes)
            )
        self._suite = TestSuite(exercise)

    def check(self, *unnamed: Any, **answer: Any) -> None:
        """Check your results, given by name. Two decimals are enough."""
        if unnamed or answer.keys() != self._answer.keys():
            raise CheckFailed(f"Call it as {self._format_call()}")
        result = self._evaluate_answer(answer)
        if not result.answered:
            raise CheckFailed("→ Put your results in place of each `...`, and run the cell again.")
        if not result.passed:
            raise CheckFailed(
                f"{wrap_message('✗ ' + result.message)}\nFor the working, run problem.solution()."
            )
        print(f"✓ {result.message}")

    def solution(self) -> Markdown:
        """The worked solution."""
        return Markdown("\n".join(f"{n}. {step}" for n, step in enumerate(self._steps, start=1)))

    def distinguishes_mistakes(self) -> bool:
        """Whether each mistake differs from the answer, and from the other mistakes."""
        return all(
            message in self._evaluate_answer({**self._answer, **changes}).message
            for message, changes in self._mistakes.items()
        )

    def _create_solution(self, changes: Answer) -> Any:
        values = list({**self._answer, **changes}.values())
        return lambda: values if len(values) > 1 else values[0]

    def _evaluate_answer(self, answer: Answer) -> CheckResult:
        values = [answer[name] for name in self._answer]
        return self._suite.evaluate_outcomes(
            run_answer(self._suite.exercise, values, [()], {}, reference_dependencies=False)
        )

    def _format_call(self) -> str:
        return f"problem.check({', '.join(f'{name}=...' for name in self._answer)})"

    def _repr_markdown_(self) -> str:
        return f"{self._statement}\n\nAnswer with `{self._format_call()}`. This problem is `{self.title}`."

    __repr__ = _repr_markdown_


def _compare_up_to(last: str, parts: Mapping[str, Comparer]) -> Comparer:
    """Compare an answer's parts as far as `last`."""
    if len(parts) == 1:
        return parts[last]
    count = list(parts).index(last) + 1
    same = each(**dict(list(parts.items())[:count]))

    def compare(actual: Any, expected: Any, case: Case) -> None:
        same(actual[:count], expected[:count], case)

    return compare


def format_latex(values: ArrayLike) -> str:
    """Format a number, a vector or a matrix in LaTeX, to at most three decimals."""
    array = np.asarray(values, dtype=float)
    if array.ndim == 0:
        return f"{round(float(array), 3):zg}"
    if array.ndim == 1:
        return f"({', '.join(map(format_latex, array))})"
    rows = r" \\ ".join(" & ".join(map(format_latex, row)) for row in array)
    return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
