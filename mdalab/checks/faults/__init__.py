"""Locate the fault in an answer that matches no known mistake. Start reading at `locate`.

`search` tries the edits of `catalogue` until the answer passes every public case. `findings` reads
the source, and `pitfalls` and `operands` describe a run. The report never affects a score.
"""
