"""LaTeX formulas as MathML, for the feedback and grading pages and for the course site."""

import re

from latex2mathml.converter import convert
from markupsafe import escape

# Where latex2mathml's output differs from TeX's, as a pattern and its replacement.
MATHML_CORRECTIONS = {
    r"\\%": "%",
    r"<mi>&#x0007E;</mi>": "<mo>∼</mo>",
    r"<mi>&#x000B1;</mi>": "<mo>±</mo>",
    r"<mo>&#x0002A;</mo>": "<mo>∗</mo>",
    r"<mo>&#x0005E;</mo>": '<mo stretchy="false">ˆ</mo>',
    r"<mi>&#x003A3;</mi>": '<mi mathvariant="normal">Σ</mi>',
    r"<mrow><mo>&#x0002C;</mo></mrow>": "<mn>,</mn>",
    r"<mo>&#x0002F;</mo>": '<mo lspace="0" rspace="0">/</mo>',
    r"<m[io]>(ln|log|exp)</m[io]>|<mo>([A-Za-z]{2,})</mo>": (
        r'<mo lspace="0.1em" rspace="0.17em">\1\2</mo>'
    ),
    r'<mo minsize="1.2em" maxsize="1.2em">': '<mo stretchy="false">',
    r"<mo minsize": '<mo lspace="0" rspace="0" stretchy="true" symmetric="true" minsize',
}


def render_mathml(latex: str, display: bool = True) -> str:
    """Convert `latex` to MathML, which browsers render natively, or show it as code."""
    try:
        if not re.search(r"\\(def|newcommand|newenvironment)", latex):  # a macro may recurse
            # The converter aligns rows only in the starred environment.
            rows = re.sub(r"\{(aligned|align|split)\}", "{align*}", latex)
            # It would stretch only the first bar of a norm.
            rows = re.sub(r"(?<!\\left)(?<!\\right)\\[lr]Vert", r"\\|", rows)
            mathml = convert(rows, display="block" if display else "inline")
            for pattern, replacement in MATHML_CORRECTIONS.items():
                mathml = re.sub(pattern, replacement, mathml)
            return mathml
    except Exception:  # latex2mathml's exceptions have no common base class
        pass
    return f"<code>{escape(latex)}</code>"
