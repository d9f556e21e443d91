"""A Sphinx extension that renders formulas as MathML, and formats the library's docstrings."""

import re
import sys
from dataclasses import is_dataclass
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.ext.napoleon import Config, NumpyDocstring
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from mdalab.grading.reports.mathml import render_mathml

# One letter and its subscript, as in λ_s, H_ik,ik or λ_{S+1}.
SUBSCRIPT = re.compile(
    r"(?<![\w`])([^\W\d_])_(?:\{(.+?)\}|([a-zA-Z1-9]{1,2}(?:,[a-z]{2})?)(?![a-zA-Z]))"
)
LIMIT_NAME = re.compile(r"\bMAX_[A-Z_]+\b")


def visit_formula(translator: HTML5Translator, node: nodes.Element) -> None:
    """Write a formula as MathML, which needs no script and no network."""
    is_block = isinstance(node, nodes.math_block)
    mathml = render_mathml(node.astext(), display=is_block)
    if not mathml.startswith("<math") or "\\" in mathml:
        logging.getLogger(__name__).warning("Unsupported LaTeX: %s", node.astext(), location=node)
    translator.body.append(f'<div class="formula">{mathml}</div>' if is_block else mathml)
    raise nodes.SkipNode


def format_docstring(
    app: Sphinx, kind: str, name: str, documented: Any, options: Any, lines: list[str]
) -> None:
    """Convert NumPy's sections and the subscripts in `lines` to reStructuredText, in place."""
    # A module's docstring describes the source file, and the page has an introduction.
    if kind == "module":
        lines.clear()
    # napoleon would read the shape in "(n, S): the scores" as the type of an attribute.
    if kind not in ("attribute", "property"):
        lines[:] = NumpyDocstring(lines, Config(napoleon_use_ivar=True)).lines()
    if kind == "function":  # the reader cannot look up a constant such as MAX_ARROWS
        constants = vars(sys.modules[documented.__module__])
        lines[:] = [LIMIT_NAME.sub(lambda match: str(constants[match[0]]), line) for line in lines]
    lines[:] = [SUBSCRIPT.sub(r"\1\\ :sub:`\2\3`\\ ", line) for line in lines]


def format_signature(
    app: Sphinx, kind: str, name: str, documented: Any, options: Any, signature: str, returns: str
) -> tuple[str, str] | None:
    """Omit the annotation `Any`, and the parameters of a class that only the library constructs."""
    if not signature:
        return None
    if kind == "class" and is_dataclass(documented):
        return "", ""
    signature = re.sub(r": ~typing\.Any( = )?", lambda match: "=" if match[1] else "", signature)
    return signature, "" if returns == "~typing.Any" else returns


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (visit_formula, None), (visit_formula, None))
    app.connect("autodoc-process-docstring", format_docstring)
    app.connect("autodoc-process-signature", format_signature)
