"""The declaration of an exercise: cases, reference, comparer, hints and known mistakes."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mdalab.checks.compare import ROUNDED, Comparer, close
from mdalab.checks.shapes import Shape, Tracer, create_shape_tracer

if TYPE_CHECKING:
    from mdalab.checks.data import CheckData

type Case = tuple[Any, ...]  # the arguments of one call
type DrawCases = Callable[[np.random.Generator], Sequence[Case | LabelledCase]]
type Solution = Callable[..., Any]


class LabelledCase(NamedTuple):
    """A case whose expected value is given, such as held-out labels, instead of computed.

    The answer receives only `arguments`.
    """

    arguments: Case
    expected: Any


class UnsolvedExerciseError(Exception):
    """A handout has no reference to substitute for the student's function `name`."""

    def __init__(self, name: str) -> None:
        super().__init__(f"This cell waits for {name}. Run it again when that check passes.")
        self.name = name

    def _render_traceback_(self) -> list[str]:
        return [f"→ {self}"]  # IPython shows this in place of a traceback


@dataclass(frozen=True)
class Recording:
    """What replaces the solutions of an exercise in a handout."""

    data: CheckData
    lab: Lab  # to check the student's earlier functions, which replace the references
    # The earlier references' results or exceptions, by `compute_call_key`, in the calls that the
    # mistakes make. A correct function may return other signs, which would hide a mistake.
    dependency_results: Mapping[bytes, Any]


@dataclass(frozen=True)
class Mistake:
    """A runnable wrong solution, and the diagnosis of an answer that returns the same values."""

    name: str
    solution: Solution
    message: str
    same: Comparer


@dataclass(eq=False)
class Exercise:
    """One auto-graded step of a lab. Calling it calls its reference solution."""

    name: str
    reference: Solution
    same: Comparer
    hints: Sequence[str]
    draw_cases: DrawCases | None = None
    variables: Sequence[str] = ()  # the notebook variables that hold a by-hand answer
    withholds: Sequence[str] = ()
    allows: Sequence[str] = ()
    avoids: Callable[..., Shape] | None = None
    # The references of earlier exercises, by name, that a check substitutes for the student's.
    reference_dependencies: dict[str, Solution] = field(default_factory=dict)
    mistakes: list[Mistake] = field(default_factory=list)
    alternative_solution: Solution | None = None
    recording: Recording | None = None

    @property
    def by_hand(self) -> bool:
        return self.draw_cases is None

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.reference(*args, **kwargs)

    def create_tracer(self, case: Case) -> Tracer | None:
        """Return the tracer that enforces `avoids` on `case`, or None if `avoids` is not set."""
        return None if self.avoids is None else create_shape_tracer(self.avoids(*case))

    def mistake(
        self, message: str, *, same: Comparer | None = None
    ) -> Callable[[Solution], Solution]:
        """Register the decorated function as a known mistake, diagnosed with `message`.

        Pass `same` if the mistake changes which parts of a result are arbitrary: for example,
        transposed axes have their free signs in the columns.
        """

        def register_mistake(solution: Solution) -> Solution:
            self.mistakes.append(Mistake(solution.__name__, solution, message, same or self.same))
            return solution

        return register_mistake

    def alternative(self, solution: Solution) -> Solution:
        """Register the decorated function as a correct solution that differs from the reference."""
        self.alternative_solution = solution
        return solution


@dataclass(eq=False)
class Lab:
    """The exercises of one notebook, in the order of declaration or of `import_exercises`."""

    name: str
    exercises: dict[str, Exercise] = field(default_factory=dict)

    def __getitem__(self, name: str) -> Exercise:
        if name not in self.exercises:
            matches = difflib.get_close_matches(str(name), self.exercises, n=1)
            advice = f"Did you mean {matches[0]!r}?" if matches else f"Try {list(self.exercises)}."
            raise LookupError(f"{self.name} has no exercise called {name!r}. {advice}")
        return self.exercises[name]

    def copy(self) -> Lab:
        """Return a lab with the same exercises, to which more can be added."""
        return Lab(self.name, dict(self.exercises))

    def exercise(
        self,
        cases: DrawCases,
        *,
        hints: Sequence[str],
        same: Comparer | None = None,
        withholds: Sequence[str] = (),
        allows: Sequence[str] = (),
        avoids: Callable[..., Shape] | None = None,
    ) -> Callable[[Solution], Exercise]:
        """Declare the decorated function as the reference of a coding exercise.

        Parameters
        ----------
        cases
            Draws the argument tuples. The first failing one is shown, so put the smallest first.
        hints
            Ordered from the most general to the most specific.
        same
            The comparer, `close()` by default.
        withholds
            Earlier exercises whose references would solve this exercise.
        allows
            Library modules that the answer may call, such as ``"mdalab.methods.pca"``.
        avoids
            Maps a case's arguments to the shape of a matrix that the answer must not build.
        """
        return lambda reference: self._add_exercise(
            Exercise(
                reference.__name__,
                reference,
                same or close(),
                hints,
                cases,
                withholds=withholds,
                allows=allows,
                avoids=avoids,
            )
        )

    def by_hand(
        self, *, hints: Sequence[str], same: Comparer | None = None, variables: Sequence[str] = ()
    ) -> Callable[[Solution], Exercise]:
        """Declare a pencil-and-paper exercise, whose reference takes no argument.

        The answer is a variable named like the exercise. With several `variables`, the reference
        returns one value for each.
        """
        return lambda reference: self._add_exercise(
            Exercise(
                reference.__name__,
                reference,
                same or close(ROUNDED),
                hints,
                variables=variables or (reference.__name__,),
            )
        )

    def import_exercises(self, package_name: str, names: Sequence[str]) -> None:
        """Import the module `<package_name>.<name>` for each of `names`, the notebook's order.

        Each module declares the exercise of its name. That exercise replaces the module as an
        attribute of the package, so a package exports what a single-module lab does.
        """
        for name in names:
            import_module(f"{package_name}.{name}")
        if sorted(names) != sorted(self.exercises):
            raise ValueError(
                f"names must list each exercise of {self.name} once. It is {list(names)}, "
                f"but the modules declare {list(self.exercises)}."
            )
        declared, self.exercises = self.exercises, {}
        for name in names:
            setattr(import_module(package_name), name, self._add_exercise(declared[name]))

    def _add_exercise(self, exercise: Exercise) -> Exercise:
        if not exercise.by_hand:
            exercise.reference_dependencies = {
                name: earlier.reference
                for name, earlier in self.exercises.items()
                if not earlier.by_hand and name not in exercise.withholds
            }
        self.exercises[exercise.name] = exercise
        return exercise
