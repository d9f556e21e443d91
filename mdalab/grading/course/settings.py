"""Read mdalab.toml: due dates, the late penalty, extensions, excused students and limits."""

import difflib
import math
import tomllib
from collections.abc import Collection
from dataclasses import dataclass, field, fields
from datetime import datetime, timedelta, tzinfo
from pathlib import Path
from typing import Any

import charset_normalizer

from mdalab.errors import UserError
from mdalab.grading.course.nbgrader_config import NbgraderConfig
from mdalab.grading.course.time_zones import load_zone, localize
from mdalab.grading.course.times import parse_deadline
from mdalab.grading.execution.limits import Limits, build_limits

FORMAT_VERSION = 1
MAX_EXTENSION_DAYS = 9999
MAX_GRACE_PERIOD_MINUTES = 100_000

# The keys that hold for every lab at the top of the file, and for one lab in its section.
_SHARED_KEYS = ("late_penalty_per_day", "grace_period_minutes", "excused")
_FILE_KEYS = ("format", "timezone", "labs", "limits", *_SHARED_KEYS)
_LAB_KEYS = ("due", "canvas_column", "extensions", "handed_in", "files", *_SHARED_KEYS)
_ZIP_KEYS = ("zip_mb", "zip_entries")

type Table = dict[str, Any]


@dataclass(frozen=True)
class LabSettings:
    """Students are named as the instructor typed them."""

    due: datetime | None = None
    late_penalty_per_day: float = 0  # per cent
    grace_period_minutes: float = 0
    excused: tuple[str, ...] = ()
    canvas_column: str | None = None
    extensions: dict[str, datetime | timedelta] = field(default_factory=dict)
    handed_in: dict[str, datetime] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # a path in the download -> a student


@dataclass(frozen=True)
class Settings:
    timezone: tzinfo | None = None  # None means this computer's
    default_lab: LabSettings = field(default_factory=LabSettings)  # for a lab with no section
    labs: dict[str, LabSettings] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    zip_mb: float = 2048
    zip_entries: float = 20_000

    def get_lab(self, lab: str) -> LabSettings:
        return self.labs.get(lab, self.default_lab)

    def localize(self, moment: datetime) -> datetime:
        """`moment`, in the course's zone if it is naive."""
        return localize(moment, self.timezone)


def read_text(path: Path) -> str:
    """Decode a file that the instructor saved, possibly with Notepad or Excel."""
    encodings = ["utf_8", "utf_16", "cp1252"]
    matches = charset_normalizer.from_path(path, cp_isolation=encodings, threshold=1)
    # The best match for UTF-8 with rare characters can be cp1252, so valid UTF-8 takes precedence.
    utf_8_matches = (match for match in matches if "utf_8" in match.could_be_from_charset)
    return str(next(utf_8_matches, matches.best()) or "")


def read_settings(
    path: Path, labs: Collection[str], nbgrader: NbgraderConfig | None = None
) -> Settings:
    """`labs` holds the valid lab names. `nbgrader` supplies what the file does not set."""
    try:
        return _parse_settings(tomllib.loads(read_text(path)), labs, nbgrader or NbgraderConfig())
    except ValueError as error:
        raise UserError(f"{path}: {error}") from error


def _parse_settings(table: Table, labs: Collection[str], nbgrader: NbgraderConfig) -> Settings:
    if table.get("format") != FORMAT_VERSION:
        raise ValueError(f"this mdalab reads settings that begin with `format = {FORMAT_VERSION}`")
    _check_table(table, "the file", _FILE_KEYS)
    timezone = load_zone(str(table["timezone"])) if "timezone" in table else None

    shared = {key: table[key] for key in _SHARED_KEYS if key in table}
    if nbgrader.late_work_scores_zero and not shared.get("late_penalty_per_day"):
        shared["late_penalty_per_day"] = 100
    default_lab = _parse_lab(shared, "", LabSettings(), timezone)
    lab_settings = {
        lab: _parse_lab(section, f"labs.{lab}.", default_lab, timezone)
        for lab, section in _check_table(table.get("labs", {}), "[labs]", labs).items()
    }

    limit_keys = [*(limit.name for limit in fields(Limits)), *_ZIP_KEYS]
    limits = {
        key: _check_number(value, f"limits.{key}", minimum=0.001)
        for key, value in _check_table(table.get("limits", {}), "[limits]", limit_keys).items()
    }
    zip_limits = {key: limits.pop(key) for key in _ZIP_KEYS if key in limits}
    return Settings(
        timezone, default_lab, lab_settings, build_limits(limits, nbgrader.options), **zip_limits
    )


def _parse_lab(
    table: Any, prefix: str, defaults: LabSettings, timezone: tzinfo | None
) -> LabSettings:
    """`prefix` is the dotted path of `table`, for error messages."""

    def get_section(key: str) -> Table:
        return _check_table(table.get(key, {}), f"[{prefix}{key}]")

    def parse_time(value: Any, key: str) -> datetime:
        try:
            return parse_deadline(str(value), timezone)
        except ValueError as error:
            raise ValueError(f"{prefix}{key}: {error}") from error

    def parse_extension(value: Any, key: str) -> datetime | timedelta:
        if isinstance(value, int | float):
            return timedelta(days=_check_number(value, prefix + key, maximum=MAX_EXTENSION_DAYS))
        return parse_time(value, key)

    _check_table(table, f"[{prefix.rstrip('.')}]", _LAB_KEYS)
    percent = table.get("late_penalty_per_day", defaults.late_penalty_per_day)
    minutes = table.get("grace_period_minutes", defaults.grace_period_minutes)
    return LabSettings(
        due=parse_time(table["due"], "due") if "due" in table else None,
        late_penalty_per_day=_check_percentage(percent, f"{prefix}late_penalty_per_day"),
        grace_period_minutes=_check_number(
            minutes, f"{prefix}grace_period_minutes", maximum=MAX_GRACE_PERIOD_MINUTES
        ),
        excused=defaults.excused + _parse_names(table.get("excused", []), f"{prefix}excused"),
        canvas_column=_normalize_spaces(table.get("canvas_column", "")) or None,
        extensions={
            _normalize_spaces(name): parse_extension(value, f"extensions.{name}")
            for name, value in get_section("extensions").items()
        },
        handed_in={
            _normalize_spaces(name): parse_time(value, f"handed_in.{name}")
            for name, value in get_section("handed_in").items()
        },
        files={
            path: _parse_name(value, f"{prefix}files.{path}")
            for path, value in get_section("files").items()
        },
    )


def _parse_names(value: Any, key: str) -> tuple[str, ...]:
    if not isinstance(value, list):
        raise ValueError(f'{key} must be a list such as ["Sam Li", "Bob Ng"], not {value!r}')
    return tuple(_parse_name(name, key) for name in value)


def _parse_name(value: Any, key: str) -> str:
    if type(value) not in (str, int):
        raise ValueError(
            f"{key} must name a student, not {value!r}. A key with a dot in it needs quotes."
        )
    return _normalize_spaces(value)


def _normalize_spaces(value: Any) -> str:
    """Text that is pasted from a web page has no-break spaces."""
    return " ".join(str(value).split())


def _check_table(value: Any, name: str, valid_keys: Collection[str] | None = None) -> Table:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a section, with its name in [brackets]")
    for key in value:
        if valid_keys is not None and key not in valid_keys:
            similar = difflib.get_close_matches(key, valid_keys, n=1) or sorted(valid_keys)
            raise ValueError(f"{name} has no {key!r}. Did you mean {' or '.join(similar)}?")
    return value


def _check_number(value: Any, key: str, minimum: float = 0, maximum: float = math.inf) -> float:
    if type(value) not in (int, float) or not (minimum <= value <= maximum and value < math.inf):
        bounds = f"from {minimum:g} to {maximum:g}" if maximum < math.inf else "above 0"
        raise ValueError(f"{key} must be a number {bounds}, not {value!r}")
    return value


def _check_percentage(value: Any, key: str) -> float:
    if 0 < _check_number(value, key, maximum=100) < 1:
        raise ValueError(f"{key} is in per cent: for a tenth of the total, write 10, not {value}")
    return value
