"""Read nbgrader_config.py. A setting that affects scores or secrecy is applied or rejected."""

import math
import sys
from collections.abc import Iterator
from contextlib import chdir
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Config
from traitlets.config.loader import JSONFileConfigLoader, LazyConfigValue, PyFileConfigLoader

from mdalab.errors import UserError
from mdalab.notebooks.options import DEFAULT_OPTIONS, NbgraderOptions

# The settings that are applied. All but the last are fields of NbgraderOptions.
APPLIED = (
    "ClearSolutions.begin_solution_delimeter",
    "ClearSolutions.end_solution_delimeter",
    "ClearSolutions.code_stub",
    "ClearSolutions.text_stub",
    "ClearHiddenTests.begin_test_delimeter",
    "ClearHiddenTests.end_test_delimeter",
    "ClearMarkScheme.begin_mark_scheme_delimeter",
    "ClearMarkScheme.end_mark_scheme_delimeter",
    "IncludeHeaderFooter.header",
    "IncludeHeaderFooter.footer",
    "Autograde.exclude_overwriting",
    "CourseDirectory.ignore",
    "Execute.timeout",
    "LateSubmissionPlugin.penalty_method",
)
# The classes that nbgrader grades with. Each of their settings that is not listed below is
# rejected. Other classes configure commands that nbgrader still runs itself, such as the exchange.
GRADING_CLASSES = """
    CourseDirectory BaseConverter GenerateAssignment Autograde GenerateFeedback LateSubmissionPlugin
    NbGraderPreprocessor AssignLatePenalties CheckCellMetadata ClearHiddenTests ClearMarkScheme
    ClearOutput ClearSolutions ComputeChecksums DeduplicateIds Execute GetGrades IncludeHeaderFooter
    InstantiateTests OverwriteCells OverwriteKernelspec SaveAutoGrades SaveCells
""".split()  # noqa: SIM905
# Glob patterns of the settings that change neither a score nor what a student sees.
_IGNORED = """
    *.enforce_metadata *.force *.default_language *.display_data_priority
    CourseDirectory.root CourseDirectory.course_id CourseDirectory.assignment_id
    CourseDirectory.release_directory CourseDirectory.solution_directory
    CourseDirectory.source_with_tests_directory CourseDirectory.groupshared
    CourseDirectory.include CourseDirectory.max_*_size CourseDirectory.db_assignments
    CourseDirectory.db_students GenerateAssignment.create_assignment GenerateAssignment.no_database
    GenerateAssignment.permissions ClearMarkScheme.check_attachment_leakage
    ClearOutput.remove_metadata_fields OverwriteCells.*missing_cell*
    Execute.*_timeout Execute.shell_timeout_interval Execute.execute_retries Execute.shutdown_kernel
    Execute.allow_error* Execute.ipython_hist_file Execute.kernel_manager_class
    Execute.record_timing Execute.store_widget_state
""".split()  # noqa: SIM905
# The values with which nbgrader behaves as mdalab does.
_EQUIVALENT: dict[str, tuple[object, ...]] = {
    "CourseDirectory.directory_structure": ("{nbgrader_step}/{student_id}/{assignment_id}",),
    "CourseDirectory.notebook_id": ("*",),
    "CourseDirectory.student_id": ("*",),
    "CourseDirectory.student_id_exclude": ("",),
    "Autograde.create_student": (True,),
    "Execute.kernel_name": ("", "python", "python3"),
    "Execute.extra_arguments": ([],),
}
# Feedback never shows a hidden test or a rubric, which is what these preprocessors achieve.
_FEEDBACK_PREPROCESSORS = {
    "GetGrades",
    "CSSHTMLHeaderPreprocessor",
    "ClearHiddenTests",
    "ClearMarkScheme",
    "Execute",
}
# Base classes and former names, in increasing order of precedence.
_CLASS_ALIASES = {
    "Preprocessor": "NbGraderPreprocessor",
    "NotebookClient": "Execute",
    "ExecutePreprocessor": "Execute",
    "BasePlugin": "LateSubmissionPlugin",
    "BaseNbConvertApp": "BaseConverter",
    "Assign": "GenerateAssignment",
    "Feedback": "GenerateFeedback",
}
_APPLICATION_CLASSES = ("NbGrader", "NbGraderConfig", "BasicConfig", "BaseNbGraderApp", "BaseApp")
_FORMER_DIRECTORY_SETTINGS = (
    *("student_id", "notebook_id", "directory_structure", "db_url", "ignore"),
    *("source_directory", "submitted_directory", "autograded_directory", "feedback_directory"),
)


@dataclass(frozen=True)
class NbgraderConfig:
    options: NbgraderOptions = DEFAULT_OPTIONS
    late_work_scores_zero: bool = False


@dataclass(frozen=True)
class _Setting:
    spelling: str  # as in the file
    value: Any
    path: Path


def read_nbgrader_config(root: Path) -> NbgraderConfig:
    """Read the files that nbgrader reads for the course in `root`: Jupyter's, then the course's."""
    settings: dict[str, _Setting] = {}
    for directory in [*map(Path, reversed(jupyter_config_path())), root]:
        for path in (directory / "nbgrader_config.py", directory / "nbgrader_config.json"):
            if path.is_file():
                settings.update(_flatten_config(_load_file(path, root), path))

    if rejected := [each for name, each in settings.items() if not _is_supported(name, each, root)]:
        names = "".join(f"\n  {each.spelling} = {each.value!r}  ({each.path})" for each in rejected)
        raise UserError(
            f"mdalab cannot apply these nbgrader settings, so it would grade differently:{names}\n"
            "Remove them, or give --course a new directory and copy your masters to its source/."
        )
    values = {
        name.partition(".")[2]: _convert_value(name, setting, root)
        for name, setting in settings.items()
        if name in APPLIED
    }
    late_work_scores_zero = values.pop("penalty_method", "none") == "zero"
    return NbgraderConfig(NbgraderOptions(**values), late_work_scores_zero)


def _load_file(path: Path, root: Path) -> Config:
    """Execute the instructor's file in the course directory, as nbgrader does."""
    loader = PyFileConfigLoader if path.suffix == ".py" else JSONFileConfigLoader
    sys.path.insert(0, str(root))  # the file may import a plugin
    try:
        with chdir(root if root.is_dir() else path.parent):
            return loader(path.name, str(path.parent)).load_config()
    except Exception as error:
        raise UserError(f"Cannot load {path}: {type(error).__name__}: {error}") from error
    finally:
        sys.path.remove(str(root))


def _flatten_config(
    config: Config, path: Path, parents: tuple[str, ...] = ()
) -> Iterator[tuple[str, _Setting]]:
    """Each setting under the name `Class.setting`, in increasing order of precedence."""
    precedence = {
        name: index for index, name in enumerate([*_APPLICATION_CLASSES, *_CLASS_ALIASES])
    }
    sections = {name: value for name, value in config.items() if isinstance(value, Config)}
    for name, value in config.items():
        is_unset = isinstance(value, LazyConfigValue) and not value.to_dict()
        if parents and name not in sections and not is_unset:
            class_name = _CLASS_ALIASES.get(parents[-1], parents[-1])
            if class_name in _APPLICATION_CLASSES and name in _FORMER_DIRECTORY_SETTINGS:
                class_name = "CourseDirectory"
            yield f"{class_name}.{name}", _Setting(".".join([*parents, name]), value, path)

    def get_precedence(name: str) -> tuple[bool, int]:
        is_parent = any(isinstance(value, Config) for value in sections[name].values())
        return is_parent, precedence.get(name, len(precedence))

    for name in sorted(sections, key=get_precedence):
        if not name.startswith("Validat"):  # these apply to `nbgrader validate` only
            yield from _flatten_config(sections[name], path, (*parents, name))


def _is_supported(name: str, setting: _Setting, root: Path) -> bool:
    class_name, _, trait = name.partition(".")
    value = setting.value
    if name in APPLIED or class_name not in GRADING_CLASSES:
        return True
    if any(fnmatchcase(name, pattern) for pattern in _IGNORED):
        return True
    if name == "CourseDirectory.db_url":
        path = str(value).removeprefix("sqlite:///") or "gradebook.db"
        return (root / path).resolve() == root / "gradebook.db"
    if name.startswith("CourseDirectory.") and trait.endswith("_directory"):
        return (root / str(value)).resolve() == (root / trait.removesuffix("_directory")).resolve()
    if name == "GenerateFeedback.preprocessors" and isinstance(value, list):
        names = {getattr(each, "__name__", str(each)).rpartition(".")[2] for each in value}
        return names <= _FEEDBACK_PREPROCESSORS
    return value is True if trait == "enabled" else value in _EQUIVALENT.get(name, ())


def _convert_value(name: str, setting: _Setting, root: Path) -> Any:
    """The value of an applied setting, in the type that NbgraderOptions takes."""
    trait, value = name.partition(".")[2], setting.value
    if isinstance(value, LazyConfigValue):  # from .append, .extend or .update
        value = value.get_value(list(DEFAULT_OPTIONS.ignore) if trait == "ignore" else {})
    match trait, value:
        case "timeout", None | int() | float():
            return value if value and value > 0 else math.inf
        case "header" | "footer", str():
            return root / value if value else None
        case "code_stub", dict():
            return value.get("python", DEFAULT_OPTIONS.code_stub)
        case "ignore", list() | tuple() | set():
            return tuple(sorted(value))
        case "exclude_overwriting", dict() if not any(isinstance(v, str) for v in value.values()):
            return value
        case "penalty_method", "none" | "zero":
            return value
        case _, str() if trait.endswith("_stub") or (value and trait.endswith("_delimeter")):
            return value
    raise UserError(f"{setting.path}: {value!r} is not a valid value of {setting.spelling}.")
