"""A setting that affects scores or secrecy is applied, or rejected by name."""

import inspect
import math
from datetime import datetime

import pytest
from nbgrader import converters, preprocessors
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Configurable
from traitlets.config.loader import PyFileConfigLoader

from mdalab.errors import UserError
from mdalab.grading.course.nbgrader_config import (
    APPLIED,
    GRADING_CLASSES,
    NbgraderConfig,
    read_nbgrader_config,
)
from tests.grading.synthetic_course import (
    HIDDEN_VALUE,
    RUBRIC,
    WRONG_CODE,
    build_master_cells,
    build_submission,
    serialize_notebook,
)

DELIMITERS = {
    "ClearHiddenTests.begin_test_delimeter": ("BEGIN HIDDEN TESTS", "DEBUT TESTS"),
    "ClearHiddenTests.end_test_delimeter": ("END HIDDEN TESTS", "FIN TESTS"),
    "ClearMarkScheme.begin_mark_scheme_delimeter": ("BEGIN MARK SCHEME", "DÉBUT BARÈME"),
    "ClearMarkScheme.end_mark_scheme_delimeter": ("END MARK SCHEME", "FIN BARÈME"),
}


def parse_config(directory, *lines):
    (directory / "nbgrader_config.py").write_text("\n".join(lines), encoding="utf-8")
    return read_nbgrader_config(directory)


def test_every_nbgrader_class_that_grades_is_checked():
    classes = {
        name: value
        for name, value in (vars(preprocessors) | vars(converters)).items()
        if inspect.isclass(value) and issubclass(value, Configurable)
    }
    former_names = {"Assign", "Feedback"}
    not_grading = {"GenerateSolution", "GenerateSourceWithTests"}
    without_effect = {"LockCells", "LimitOutput", "IgnorePattern"}
    assert classes.keys() - set(GRADING_CLASSES) == former_names | not_grading | without_effect
    classes["CourseDirectory"] = CourseDirectory
    for class_name, trait in (name.split(".") for name in APPLIED[:-1]):
        assert trait in classes[class_name].class_traits(config=True)


@pytest.mark.parametrize(
    "line",
    [
        "CourseDirectory.source_directory = 'masters'",
        "CourseDirectory.db_url = 'postgresql:///grades'",
        "CourseDirectory.directory_structure = '{student_id}/{nbgrader_step}/{assignment_id}'",
        "CourseDirectory.student_id_exclude = 'ada'",
        "NbGrader.feedback_directory = 'returned'",
        "AssignLatePenalties.plugin_class = 'late.SubMarks'",
        "Autograde.autograde_preprocessors = ['custom.Execute']",
        "Autograde.sanitize_preprocessors.append('custom.Clean')",
        "Autograde.pre_convert_hook = print",
        "Autograde.Execute.kernel_name = 'ir'",
        "ExecutePreprocessor.extra_arguments = ['--pylab']",
        "Execute.timeout_func = len",
        "ClearHiddenTests.enabled = False",
        "GenerateFeedback.permissions = 600",
        "GenerateFeedback.preprocessors = ['nbgrader.preprocessors.ClearOutput']",
        "InstantiateTests.autotest_delimiter = 'AUTO'",
        "LateSubmissionPlugin.penalty_method = 'half'",
        "ClearSolutions.begin_solution_delimeter = ''",
    ],
)
def test_unsupported_setting_is_rejected_by_name(tmp_path, line):
    with pytest.raises(UserError, match=line.partition(" =")[0].partition(".append")[0]):
        parse_config(tmp_path, f"c.{line}")


def test_settings_without_effect_are_accepted(tmp_path):
    lines = [
        "c = get_config()",
        "c.CourseDirectory.course_id = 'mda'",
        "c.CourseDirectory.source_directory = './source'",
        f"c.CourseDirectory.db_url = {f'sqlite:///{tmp_path}/gradebook.db'!r}",
        "c.Exchange.root = 'exchange'",
        "c.Execute.kernel_name = 'python3'",
        "c.Execute.startup_timeout = 120",
        "c.Validator.Execute.timeout = 5",
        "c.ClearSolutions.enforce_metadata = False",
        "c.GenerateFeedback.preprocessors = ['nbgrader.preprocessors.ClearHiddenTests']",
    ]
    assert parse_config(tmp_path, *lines) == NbgraderConfig()


@pytest.mark.parametrize(
    "lines",
    [
        ["c.ExecutePreprocessor.timeout = 90"],
        ["c.Execute.timeout = 90", "c.ExecutePreprocessor.timeout = 5"],
        ["c.Autograde.Execute.timeout = 90", "c.Execute.timeout = 5"],
    ],
)
def test_timeout_has_nbgraders_precedence(tmp_path, lines):
    actual = parse_config(tmp_path, *lines).options.timeout
    config = PyFileConfigLoader("nbgrader_config.py", str(tmp_path)).load_config()
    autograde = converters.Autograde(coursedir=CourseDirectory(), config=config)
    assert actual == preprocessors.Execute(parent=autograde).timeout == 90


def test_values_are_converted(tmp_path):
    options = parse_config(
        tmp_path,
        "c.Execute.timeout = -1",
        "c.ClearSolutions.code_stub = {'python': '# TODO', 'R': 'fail()'}",
        "c.CourseDirectory.ignore.append('*.log')",
        "c.IncludeHeaderFooter.header = 'source/header.ipynb'",
        "setattr(c.Autograde, 'exclude_overwriting', {'ps1': ['shapes.py']})",
    ).options
    assert (options.timeout, options.code_stub) == (math.inf, "# TODO")
    assert {"*.log", "*.pyc"} <= set(options.ignore)
    assert options.header == tmp_path / "source/header.ipynb"
    assert options.exclude_overwriting == {"ps1": ["shapes.py"]}


def test_jupyters_config_directory_applies_below_the_courses(tmp_path, monkeypatch):
    (jupyter := tmp_path / "jupyter").mkdir()
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(jupyter))
    parse_config(jupyter, "c.ClearSolutions.text_stub = 'A'", "c.Execute.timeout = 5")
    options = parse_config(tmp_path, "c.Execute.timeout = 9").options
    assert (options.text_stub, options.timeout) == ("A", 9)


def test_error_in_the_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"nbgrader_config\.py: NameError"):
        parse_config(tmp_path, "c.Execute.timeout = sixty")


@pytest.mark.parametrize("is_stock", [False, True])
def test_custom_delimiters_keep_hidden_tests_and_rubrics_secret(course, is_stock):
    course.write_nbgrader_config(*(f"c.{name} = {pair[1]!r}" for name, pair in DELIMITERS.items()))
    cells = build_master_cells()
    cells[4]["source"] += f"\n=== BEGIN MARK SCHEME ===\n{RUBRIC}\n=== END MARK SCHEME ==="
    if is_stock:
        course.write_input("solutions/quiz/quiz.ipynb", serialize_notebook(cells))
        (course.source / "quiz/quiz.ipynb").unlink()
    else:
        for cell in cells:
            for default, custom in DELIMITERS.values():
                cell["source"] = cell["source"].replace(default, custom)
        course.write_master(cells)
    assert course.grade({"ada.ipynb": build_submission(WRONG_CODE)})["ada"]["auto_score"] == "2"
    notebook = course.get_autograded_path("ada", "quiz", "quiz").read_text(encoding="utf-8")
    for text in (course.read_feedback("ada"), notebook):
        assert RUBRIC not in text and f"({HIDDEN_VALUE})" not in text


def test_exclude_overwriting_grades_the_students_module(course):
    module = "def double(x): return {}"
    course.write_input(course.source / "quiz/tools.py", module.format("2 * x"))
    files = {
        "ada/quiz/quiz.ipynb": build_submission("from tools import double"),
        "ada/quiz/tools.py": module.format(0),
    }
    assert course.grade(files)["ada"]["auto_score"] == "6"
    course.write_nbgrader_config("c.Autograde.exclude_overwriting = {'quiz': ['tools.py']}")
    assert course.grade()["ada"]["auto_score"] == "0"


def test_penalty_method_zero_applies_to_nbgraders_due_date(course):
    course.write_nbgrader_config("c.LateSubmissionPlugin.penalty_method = 'zero'")
    files = {}
    for student, time in {"ada": "18:00", "bob": "18:01"}.items():
        files[f"{student}/quiz/quiz.ipynb"] = build_submission()
        files[f"{student}/quiz/timestamp.txt"] = f"2030-10-14 {time}:00 UTC"
    course.grade(files)
    with course.open_nbgrader_gradebook() as gradebook:
        gradebook.update_or_create_assignment("quiz", duedate=datetime(2030, 10, 14, 18))
    course.grade()
    assert course.read_totals() == {"ada": "6", "bob": "0"}
