"""Ungraded multiple-choice questions for the end of each part of a lab, one TOML file per lab."""


def show_quiz(lab: str, name: str) -> None:
    """Display the quiz `name` from `lab`.toml, which is beside the notebook or in this package."""
    # Every lab imports this module, and the grader never calls this function.
    from IPython.display import display

    from mdalab.quizzes.loading import load_quiz
    from mdalab.quizzes.rendering import render_quiz

    display(render_quiz(load_quiz(lab, name)), raw=True)
