"""Replace the solutions of a lab with their results on the public cases."""

import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import wraps
from itertools import product
from typing import Any

import numpy as np

from mdalab.checks import Exercise, Lab
from mdalab.checks.call_keys import compute_call_key
from mdalab.checks.data import compute_check_data
from mdalab.checks.exercise import Recording, Solution
from mdalab.checks.recording import MissingSolution


def record_lab(lab: Lab) -> Lab:
    """Return a lab with the same checks, and no solution or case generator."""
    recorded = Lab(lab.name)
    for name, exercise in lab.exercises.items():
        missing = MissingSolution(name, _record_signature(exercise.reference))
        recorded.exercises[name] = replace(
            exercise,
            reference=missing,
            draw_cases=None if exercise.by_hand else missing,
            reference_dependencies={
                earlier: recorded[earlier].reference for earlier in exercise.reference_dependencies
            },
            mistakes=[replace(mistake, solution=missing) for mistake in exercise.mistakes],
            alternative_solution=None,
            recording=_record_exercise(exercise, lab, recorded),
        )
    return recorded


def list_solutions(lab: Lab) -> list[Solution]:
    """Return every reference, alternative solution and mistake of `lab`."""
    return [
        solution
        for exercise in lab.exercises.values()
        for solution in (
            exercise.reference,
            exercise.alternative_solution,
            *(mistake.solution for mistake in exercise.mistakes),
        )
        if solution is not None
    ]


def _record_exercise(exercise: Exercise, lab: Lab, recorded_lab: Lab) -> Recording:
    data = compute_check_data(exercise)
    keys = product(range(len(exercise.mistakes)), range(len(data.cases)))
    with _record_calls([lab[name] for name in exercise.reference_dependencies]) as results:
        mistake_outcomes = {key: data.mistake_outcomes[key] for key in keys}
    return Recording(replace(data, mistake_outcomes=mistake_outcomes), recorded_lab, results)


@contextmanager
def _record_calls(exercises: list[Exercise]) -> Iterator[dict[bytes, Any]]:
    """Collect the results of the block's direct calls to `exercises`, by `compute_call_key`."""
    results: dict[bytes, Any] = {}
    references = {exercise: exercise.reference for exercise in exercises}
    is_nested = False

    def wrap_reference(exercise: Exercise) -> Solution:
        @wraps(references[exercise])
        def call_reference(*args: Any, **kwargs: Any) -> Any:
            nonlocal is_nested
            key = None if is_nested else compute_call_key(exercise, args, kwargs)
            was_nested, is_nested = is_nested, True
            try:
                result = references[exercise](*args, **kwargs)
            except Exception as error:
                result = error
            is_nested = was_nested
            if key is not None:
                results[key] = deepcopy(result)
            if isinstance(result, Exception):
                raise result
            return result

        return call_reference

    for exercise in exercises:
        exercise.reference = wrap_reference(exercise)
    try:
        yield results
    finally:
        for exercise, reference in references.items():
            exercise.reference = reference


def _record_signature(reference: Solution) -> inspect.Signature:
    """Keep what `collect` reads: the parameters' names, and which of them are arrays."""
    return inspect.Signature(
        [
            inspect.Parameter(
                parameter.name,
                parameter.kind,
                annotation=np.ndarray if parameter.annotation is np.ndarray else parameter.empty,
            )
            for parameter in inspect.signature(reference).parameters.values()
        ]
    )
