"""Render questions with jupyterquiz, as one output that needs neither a kernel nor a network."""

import html
import re
import secrets
from importlib.resources import files

from jupyterquiz.dynamic.loader import load_questions_script
from jupyterquiz.dynamic.renderer import build_script

from mdalab.quizzes.loading import Choice, Question

# jupyterquiz's other scripts are for other question types, and would double the saved output.
LIBRARY_SCRIPTS = ("helpers.js", "multiple_choice.js", "show_questions.js")
PLACEHOLDER = "Run this cell to see the questions."
# jupyterquiz reads `$` as a LaTeX delimiter and `[a](b)` as a link.
MARKUP_ENTITIES = str.maketrans({"$": "&#36;", "[": "&#91;"})

# An untrusted notebook runs no script, so the placeholder stays.
HTML_TEMPLATE = """\
<div id="{element_id}" class="mdalab-quiz mathjax_ignore" data-shuffleanswers="True">\
<p>{placeholder}</p></div>
<style>{stylesheet}</style>
<script>(() => {{
// jupyterquiz downloads MathJax from a CDN if the page has a partial MathJax 3 under this name.
const MathJax = undefined;
{script}
}})();</script>"""

# JupyterLab would take these keys to select another cell or to scroll.
KEYBOARD_SCRIPT = """
document.getElementById("%s")?.addEventListener("keydown", (event) => {
  if (event.key.startsWith("Arrow") || event.key === " ") event.stopPropagation();
});
"""


def render_quiz(questions: list[Question]) -> dict[str, str]:
    """Return a MIME bundle that shows `questions`, with their choices in random order."""
    element_id = f"quiz{secrets.token_hex(6)}"  # also a JavaScript identifier
    prefix, is_static, url = load_questions_script(
        list(map(_convert_question, questions)), element_id
    )
    for name in LIBRARY_SCRIPTS:
        prefix += files("jupyterquiz").joinpath("js", name).read_text(encoding="utf-8")
    script = build_script(prefix, is_static, url, element_id, load_js=False)
    page = HTML_TEMPLATE.format(
        element_id=element_id,
        placeholder=PLACEHOLDER,
        stylesheet=files(__package__).joinpath("quiz.css").read_text(encoding="utf-8"),
        script=script + KEYBOARD_SCRIPT % element_id,
    )
    return {"text/html": page, "text/plain": "\n".join(question.text for question in questions)}


def _convert_question(question: Question) -> dict[str, object]:
    return {
        "type": "multiple_choice",
        "question": _format_text(question.text),
        "answers": [_convert_choice(choice) for choice in question.choices],
    }


def _convert_choice(choice: Choice) -> dict[str, object]:
    verdict = "✓ Correct." if choice.correct else "✗ Not quite."
    return {
        "answer": _format_text(choice.text),
        "correct": choice.correct,
        "feedback": f"<b>{verdict}</b> {_format_text(choice.explanation)}",
    }


def _format_text(text: str) -> str:
    """Escape `text` for HTML, and set what is between backticks as code."""
    escaped = html.escape(text).translate(MARKUP_ENTITIES)
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped)
