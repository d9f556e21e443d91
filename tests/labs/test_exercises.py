"""Every solution and known mistake of every lab, evaluated by the checks engine."""

import inspect
import os

from mdalab.authoring.synthetic import (
    format_answer_source,
    format_master_cell,
    get_grade_id,
    load_exercises,
)
from mdalab.checks import TestSuite
from tests.labs.course import (
    PROJECT_NAME,
    build_alternative_namespace,
    build_namespace,
    evaluate_exercise,
    get_points,
    list_cells,
    parametrize_labs,
)

# Each course has a different secret seed, so the checks must be correct on any seed.
SEEDS = range(1, 1 + int(os.environ.get("MDALAB_TEST_SEEDS", 3)))


@parametrize_labs
def test_notebook_and_package_declare_the_same_exercises(name):
    lab, solved = load_exercises(name), build_namespace(name)
    assert [get_grade_id(cell) for cell in list_cells(name, "answer")] == list(lab.exercises)
    for cell, exercise in zip(list_cells(name, "check"), lab.exercises.values(), strict=True):
        arguments = ", ".join(exercise.variables or [exercise.name])
        assert cell.source == f'check("{exercise.name}", {arguments})'
        if not exercise.by_hand:
            # A later answer may call the reference by keyword, in place of the student's function.
            reference_parameters, master_parameters = (
                [(p.name, p.default) for p in inspect.signature(function).parameters.values()]
                for function in (exercise.reference, solved[exercise.name])
            )
            assert reference_parameters == master_parameters
            assert solved[exercise.name].__doc__


@parametrize_labs
def test_master_solution_is_the_source_of_the_reference(name):
    lab = load_exercises(name)
    for cell in list_cells(name, "answer"):
        exercise = lab[get_grade_id(cell)]
        if not exercise.by_hand:
            expected = format_master_cell(exercise)
            assert cell.source == expected, f"Replace cell {exercise.name} with:\n{expected}"


@parametrize_labs
def test_lab_has_enough_exercises_mistakes_and_hints(name):
    exercises, points = load_exercises(name).exercises.values(), get_points(name, "check")
    assert len(exercises) >= (1 if name == PROJECT_NAME else 8)
    for exercise in exercises:
        assert len({mistake.message for mistake in exercise.mistakes}) >= 2, exercise.name
        assert len({mistake.name for mistake in exercise.mistakes}) == len(exercise.mistakes)
        assert len(exercise.hints) >= 2, exercise.name
    by_hand = sum(points[f"check_{exercise.name}"] for exercise in exercises if exercise.by_hand)
    assert by_hand <= sum(points.values()) / 4


@parametrize_labs
def test_master_and_alternative_solutions_pass(name):
    rejections = {
        f"{source}: {result.message}"
        for source, namespace in [
            ("master", build_namespace(name)),
            ("alternative", build_alternative_namespace(name)),
        ]
        for exercise in load_exercises(name).exercises.values()
        for seed in SEEDS
        if not (result := evaluate_exercise(exercise, namespace, seed)).passed
    }
    assert not rejections, "\n".join(rejections)


@parametrize_labs
def test_every_known_mistake_fails_with_its_diagnosis(name):
    misdiagnoses = []
    for exercise in load_exercises(name).exercises.values():
        for mistake in exercise.mistakes:
            namespace = build_namespace(
                name, **{exercise.name: format_answer_source(exercise, mistake.solution)}
            )
            result = evaluate_exercise(exercise, namespace)
            if (
                result.passed
                or result.mistake != mistake.name
                or mistake.message not in result.message
            ):
                misdiagnoses.append(f"{mistake.name} -> {result.mistake}: {result.message}")
    assert not misdiagnoses, "\n".join(misdiagnoses)


@parametrize_labs
def test_wrong_or_skipped_exercise_fails_no_other_exercise(name):
    exercises = load_exercises(name).exercises
    for blank in list_cells(name, "answer", solved=False):
        exercise = exercises[get_grade_id(blank)]
        for source in (blank.source, format_answer_source(exercise, exercise.mistakes[0].solution)):
            namespace = build_namespace(name, **{get_grade_id(blank): source})
            failed = [
                other
                for other in exercises
                if not evaluate_exercise(exercises[other], namespace).passed
            ]
            assert failed == [get_grade_id(blank)]


@parametrize_labs
def test_released_notebook_is_reported_as_unanswered(name):
    blanks = {get_grade_id(cell): cell.source for cell in list_cells(name, "answer", solved=False)}
    namespace = build_namespace(name, **blanks)
    for exercise in load_exercises(name).exercises.values():
        assert not evaluate_exercise(exercise, namespace).answered, exercise.name


@parametrize_labs
def test_memorised_public_results_fail_the_secret_cases(name):
    for exercise in load_exercises(name).exercises.values():
        if not exercise.by_hand:
            public, graded = TestSuite(exercise), TestSuite(exercise, secret_seed=1)
            replayed = [{"value": value} for value in public.expected * 2]
            assert not graded.evaluate_outcomes(replayed).passed, exercise.name
