"""A synthetic class whose question `why` has a rubric of two items."""

from tests.grading.synthetic_course import RUBRIC, build_master_cells, build_submission

QUESTION = "quiz/quiz/why"
SECOND_ITEM = "Gives an example."


def write_rubric_master(course, points=3):
    cells = build_master_cells()
    why = next(cell for cell in cells if cell["id"] == "why")
    why["source"] = why["source"].replace(RUBRIC, f"- 1 point: {RUBRIC}\n- 2 points: {SECOND_ITEM}")
    why["metadata"]["nbgrader"]["points"] = points
    course.write_master(cells)


def grade_answers(course, **answers):
    """Each student has 6 automatic points, and the answer to `why` is left to grade."""
    write_rubric_master(course)
    course.grade({f"{name}.ipynb": build_submission(why=text) for name, text in answers.items()})
