"""Markdown, maths, code and outputs as safe HTML that needs no script and no network."""

import base64
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import jinja2
from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexers.python import PythonLexer

from mdalab.grading.reports.formatting import format_points
from mdalab.grading.reports.mathml import render_mathml
from mdalab.notebooks.sanitization import IMAGE_MIME_TYPES, clean_html
from mdalab.notebooks.types import Cell

TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")
MAX_FORMATTED_CHARACTERS = 20_000  # a longer text is shown plain: parsing it could take minutes
MAX_OUTPUT_CHARACTERS = 3000
_CODE_SPAN = re.compile(r"(`{1,3})([^`\n]+)\1")
_ANSI_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True)


def _create_parser(**options: bool) -> MarkdownIt:
    return (
        MarkdownIt("commonmark", options)
        .enable(["table", "strikethrough"])
        .use(
            dollarmath_plugin,
            double_inline=True,
            allow_labels=False,
            renderer=lambda latex, settings: render_mathml(latex, settings["display_mode"]),
        )
        .use(amsmath_plugin, renderer=render_mathml)
    )


_MARKDOWN_PARSER = _create_parser()
_COMMENT_PARSER = _create_parser(breaks=True, html=False)


@lru_cache(maxsize=256)
def render_markdown(text: str) -> Markup:
    if len(text) > MAX_FORMATTED_CHARACTERS:
        return _render_plain_text(text)
    return Markup(clean_html(_MARKDOWN_PARSER.render(text)))


@lru_cache(maxsize=256)
def render_python(code: str) -> Markup:
    if len(code) > MAX_FORMATTED_CHARACTERS:
        return _render_plain_text(code)
    return Markup(f'<pre class="code">{highlight(code, _LEXER, _FORMATTER)}</pre>')


def render_source(cell: Cell) -> Markup:
    if cell["cell_type"] == "code":
        return render_python(cell["source"])
    html = str(
        render_markdown(re.sub(r"\(attachment:", "(data:image/png;attachment:", cell["source"]))
    )
    for name, data in cell.get("attachments", {}).items():
        for mime_type in set(IMAGE_MIME_TYPES) & set(data):
            placeholder = f'"data:image/png;attachment:{name.replace(" ", "%20")}"'
            html = html.replace(
                placeholder, f'"data:{mime_type};base64,{escape(data[mime_type])}"', 1
            )
    return Markup(html)


def render_output(output: dict[str, Any]) -> Markup:
    data = output.get("data", {})
    if "image/svg+xml" in data:
        data = {"image/svg+xml": base64.b64encode(data["image/svg+xml"].encode()).decode()}
    for mime_type in (*IMAGE_MIME_TYPES, "image/svg+xml"):
        if mime_type in data:
            return Markup('<img alt="A figure" src="data:{};base64,{}">').format(
                mime_type, data[mime_type]
            )
    if "text/html" in data:
        return Markup(f'<div class="wide">{clean_html(data["text/html"])}</div>')
    if text := data.get("text/markdown") or data.get("text/latex"):
        return render_markdown(text)
    if output["output_type"] == "error":
        return _render_plain_text(f"{output['ename']}: {output['evalue']}")
    return _render_plain_text(
        output.get("text") or data.get("text/plain", ""), MAX_OUTPUT_CHARACTERS
    )


def render_comment(comment: str) -> Markup:
    """A grader's comment. Its line breaks are kept, and HTML in it is text."""
    return Markup(clean_html(_COMMENT_PARSER.render(comment)))


def render_message(message: str) -> Markup:
    """A plain-text diagnosis or note, with its `backtick` spans as code.

    An indented line quotes the student's code or output, so it is kept verbatim.
    """
    lines = [
        line if line.startswith(" ") else _CODE_SPAN.sub(r"<code>\2</code>", line)
        for line in str(escape(message)).split("\n")
    ]
    return Markup("\n".join(lines))


def _render_plain_text(text: str, max_characters: int | None = None) -> Markup:
    if max_characters is not None and len(text) > max_characters:
        text = text[:max_characters] + "\n…"
    return Markup('<pre class="output">{}</pre>').format(_ANSI_COLOUR.sub("", text))


@cache
def load_template(name: str, directory: Path = TEMPLATE_DIRECTORY) -> jinja2.Template:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([directory, TEMPLATE_DIRECTORY]),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters.update(
        points=format_points,
        markdown=render_markdown,
        source=render_source,
        output=render_output,
        comment=render_comment,
        message=render_message,
    )
    return environment.get_template(name)
