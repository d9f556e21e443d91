"""In a handout, show a cell's stored output until the exercises that it needs are solved.

The cell is replaced before it runs, so it leaves no error and no half-drawn figure.
"""

import ast
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mdalab.checks.notebook import wrap_message
from mdalab.checks.substitutes import AnswerProxy


@dataclass(frozen=True)
class Target:
    """A cell that calls `my`, or that reads a variable of such a cell."""

    source: str
    exercise_names: Sequence[str]  # in the lab's order
    producers: Mapping[str, int]  # by variable name, the index of the target that binds it
    outputs: Sequence[Mapping[str, Any]]  # in nbformat, from the master's solution


def install_targets(targets: Sequence[Target], my: AnswerProxy) -> None:
    """Apply `targets` to the cells of the running IPython shell, if there is one."""
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        shell.ast_transformers.append(_TargetTransformer(targets, my, shell))


class _TargetTransformer(ast.NodeTransformer):
    def __init__(self, targets: Sequence[Target], my: AnswerProxy, shell: Any) -> None:
        self._targets, self._my, self._shell = targets, my, shell
        self._indices = {
            ast.dump(ast.parse(shell.transform_cell(target.source))): index
            for index, target in enumerate(targets)
        }
        self._skipped_indices: set[int] = set()

    def visit_Module(self, node: ast.Module) -> ast.Module:
        if (index := self._indices.get(ast.dump(node))) is None:
            return node
        if (notice := self._describe_blocker(self._targets[index])) is None:
            self._skipped_indices.discard(index)
            return node
        self._skipped_indices.add(index)
        print(wrap_message(f"→ {notice}"), flush=True)
        for output in self._targets[index].outputs:
            if "data" in output:
                self._shell.display_pub.publish(output["data"], {})
            else:
                print(output["text"], end="", flush=True)
        return ast.Module([], [])

    def _describe_blocker(self, target: Target) -> str | None:
        """Say why the cell of `target` cannot run yet, or return None if it can."""
        results = {
            name: self._my._evaluate_function(name, self._shell.user_ns)
            for name in target.exercise_names
        }
        unsolved_names = dict.fromkeys(
            result.waiting_for or name for name, result in results.items() if not result.passed
        )
        ending = " Until then, this is the stored target." if target.outputs else ""
        if unsolved_names:
            return (
                f"This cell waits for {', '.join(unsolved_names)}. When that is solved, run the "
                f"cell again to use your code.{ending}"
            )
        for variable, index in target.producers.items():
            if index in self._skipped_indices:
                return f"First run the earlier cell that defines `{variable}` again.{ending}"
        return None
