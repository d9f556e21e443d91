"""Load a handout's lab: recorded check data and target figures, with no solution.

`mdalab.authoring.handout` writes these files. They are pickles, and as trusted as the package.
"""

import inspect
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import FunctionType
from typing import Any, NoReturn

from mdalab.checks.exercise import Lab, UnsolvedExerciseError
from mdalab.checks.notebook import notebook_tools
from mdalab.checks.targets import Target, install_targets

RECORDING_NAME = "recording.pickle"


@dataclass(frozen=True)
class RecordedModule:
    lab: Lab
    targets: Sequence[Sequence[Target]]  # for each notebook that imports the module
    exports: Mapping[str, Any]  # what the notebook imports besides `check`, `hint` and `my`


class MissingSolution:
    """Replaces a solution or a case generator of the exercise `name`."""

    def __init__(self, name: str, signature: inspect.Signature | None = None) -> None:
        self.name, self.__signature__ = name, signature

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise UnsolvedExerciseError(self.name)


def load_recording(directory: Path) -> dict[str, Any]:
    """Return the attributes of the lab's package in `directory`."""
    recorded: RecordedModule = pickle.loads((directory / RECORDING_NAME).read_bytes())
    check, hint, my = notebook_tools(recorded.lab)
    for targets in recorded.targets:
        install_targets(targets, my)
    return {**recorded.exports, "lab": recorded.lab, "check": check, "hint": hint, "my": my}


def compile_function(source: str, name: str, module_name: str) -> FunctionType:
    """Unpickle a comparer. It is stored as source, since bytecode differs between Pythons."""
    namespace: dict[str, Any] = {"__name__": module_name}
    exec(source, namespace)
    function = namespace.pop(name)
    function.__annotations__ = {}  # their names are not stored, and pickling would evaluate them
    return function


def restore_function_state(function: FunctionType, state: tuple[Any, ...]) -> None:
    variables, function.__defaults__, function.__kwdefaults__ = state
    function.__globals__.update(variables)
