"""Run an answer on cases, compare the results and diagnose a failure. Independent of any lab.

`exercise` declares an exercise, and `data` computes its cases and expected values. `run_answer` calls
the answer and returns JSON values. `evaluation` reads only those values and the data, so a grader
can run it outside the student's process. In a handout, `recording` loads the data instead, and
`targets` shows stored figures.
"""

from mdalab.checks.collect import Outcome, run_answer
from mdalab.checks.evaluation import CheckResult, TestSuite, assess_answer
from mdalab.checks.exercise import Case, Exercise, Lab, LabelledCase, Mistake
from mdalab.checks.notebook import CheckFailed, notebook_tools

__all__ = [
    "Case",
    "CheckFailed",
    "CheckResult",
    "Exercise",
    "Lab",
    "LabelledCase",
    "Mistake",
    "Outcome",
    "TestSuite",
    "assess_answer",
    "notebook_tools",
    "run_answer",
]
