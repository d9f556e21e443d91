"""The text and HTML representations of a result: a title and a small table."""

from html import escape

import pandas as pd

from mdalab.methods._validation import Array

MAX_DISPLAY_ROWS = 16
format_number = "{:.4g}".format


class SummaryMixin:
    """Derives `repr` and the notebook's HTML display from a result's `summary` method."""

    def summary(self) -> tuple[str, pd.DataFrame]:
        """Return the title and the table that are shown when the result is displayed."""
        raise NotImplementedError

    def __repr__(self) -> str:
        title, table = self.summary()
        return f"{title}\n{table.to_string(float_format=format_number, max_rows=MAX_DISPLAY_ROWS)}"

    def _repr_html_(self) -> str:
        title, table = self.summary()
        html = table.to_html(
            float_format=format_number, max_rows=MAX_DISPLAY_ROWS, border=0, escape=True
        )
        # The CSS classes stop MathJax from parsing a label with dollar signs as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(title)}</p>{html}</div>'


def make_variance_table(
    eigenvalues: Array, explained_ratio: Array, names: pd.Index
) -> pd.DataFrame:
    """Tabulate each axis's eigenvalue, explained variance ratio and cumulative ratio."""
    columns = {
        "eigenvalue": [f"{value:.5g}" for value in eigenvalues],
        "share": [f"{ratio:.2%}" for ratio in explained_ratio],
        "cumulative": [f"{ratio:.2%}" for ratio in explained_ratio.cumsum()],
    }
    return pd.DataFrame(columns, index=names)
