"""Convert the outcome of a test cell to its score, and a score to a cell output."""

from dataclasses import replace

from mdalab.checks import CheckResult
from mdalab.checks.notebook import wrap_message
from mdalab.grading.autograding.results import CellScore, WaitingScore
from mdalab.grading.execution.outputs import Output, build_error_output, build_stream_output
from mdalab.grading.execution.protocol import CellReply
from mdalab.notebooks.master import MasterCell

HIDDEN_FAILURE_MESSAGE = "It passes the tests that you can see, but not the hidden ones."


def score_check(cell: MasterCell, exercise_name: str, result: CheckResult) -> CellScore:
    score_type = WaitingScore if result.waiting_for else CellScore
    return score_type(
        grade_id=str(cell.grade_id),
        name=exercise_name,
        points=cell.points if result.passed else 0.0,
        max_points=cell.points,
        passed=result.passed,
        message=result.message,
        mistake=result.mistake,
        answered=result.answered,
    )


def score_test_cell(cell: MasterCell, reply: CellReply, error_text: str) -> CellScore:
    """Apply nbgrader's rule: no error earns the points, and a numeric last value is partial credit.

    Unlike in nbgrader, the cell must have finished, may write to stderr, and earns nothing for
    False, NaN or a negative number.
    """
    name, value = str(cell.grade_id), reply.last_value
    failure = CellScore(name, name, 0.0, cell.points, passed=False, message="")
    if not reply.finished and error_text.rpartition("\n")[2].startswith("NotImplementedError"):
        return replace(failure, message="It is not answered yet.", answered=False)
    if not reply.finished:
        return replace(failure, message=error_text or "The test did not finish.")
    if value is False:
        return replace(failure, message="The test came out as False.")
    if not isinstance(value, float) or value >= cell.points:
        return replace(failure, points=cell.points, passed=True, message="The test passed.")
    points = value if value > 0 else 0.0
    message = f"The test gave {points:g} of {cell.points:g} points."
    return replace(failure, points=points, message=message)


def merge_hidden_score(visible: CellScore, hidden: CellScore) -> CellScore:
    """Return the points of the pass with hidden tests, with a message that reveals none of them."""
    if hidden.passed or hidden.points:
        return hidden  # its message is fixed text
    message = HIDDEN_FAILURE_MESSAGE if visible.passed or visible.points else visible.message
    return replace(visible, points=0.0, passed=False, message=message)


def build_score_output(score: CellScore) -> Output:
    if score.passed:
        return build_stream_output("stdout", f"✓ {score.message}\n")
    return build_error_output("CheckFailed", wrap_message(f"✗ {score.message}"))


def get_error_text(outputs: list[Output]) -> str:
    errors = [output for output in outputs if output["output_type"] == "error"]
    return "\n".join(errors[0]["traceback"]) if errors else ""
