import re
from datetime import UTC, datetime

import pytest

from mdalab.errors import UserError
from mdalab.grading.course.directory import SETTINGS_TEMPLATE
from mdalab.grading.course.settings import Settings, read_settings, read_text

LAB = "01_kl_transform"


def parse_settings(tmp_path, text, encoding="utf-8"):
    (tmp_path / "mdalab.toml").write_text(text, encoding=encoding)
    return read_settings(tmp_path / "mdalab.toml", [LAB, "other"])


def test_template_examples_are_valid_and_state_the_default_limits(tmp_path):
    template = SETTINGS_TEMPLATE.read_text(encoding="utf-8")
    assert parse_settings(tmp_path, template) == Settings()
    settings = parse_settings(tmp_path, re.sub(r'(?m)^# (?=[\["]|\w+ = )', "", template))
    assert settings.get_lab(LAB).due == datetime(2030, 10, 14, 18)
    assert (settings.limits, settings.zip_mb) == (Settings().limits, Settings().zip_mb)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_notepad_encodings_are_read(tmp_path, encoding):
    text = f'format = 1\n[labs.{LAB}.extensions]\n"José" = 2\n'
    assert list(parse_settings(tmp_path, text, encoding).get_lab(LAB).extensions) == ["José"]


def test_no_break_spaces_in_names_are_ordinary_spaces(tmp_path):
    text = f"[labs.{LAB}]\ncanvas_column = 'Week\xa03'\nextensions = {{'Sam\xa0Li' = 1}}"
    lab = parse_settings(tmp_path, f"format = 1\n{text}").get_lab(LAB)
    assert (lab.canvas_column, list(lab.extensions)) == ("Week 3", ["Sam Li"])


def test_lab_section_overrides_the_grace_period_and_adds_excused_students(tmp_path):
    shared = "format = 1\ngrace_period_minutes = 15\nexcused = ['ada']\n"
    section = f"[labs.{LAB}]\ngrace_period_minutes = 0\nexcused = [2030]"
    lab, other = map(parse_settings(tmp_path, shared + section).get_lab, (LAB, "other"))
    assert (lab.grace_period_minutes, lab.excused) == (0, ("ada", "2030"))
    assert (other.grace_period_minutes, other.excused) == (15, ("ada",))


@pytest.mark.parametrize(
    ("due", "expected"),
    [
        ("2030-10-14 10:00:00", datetime(2030, 10, 14, 10)),
        ("2030-10-14T10:00:00+02:00", datetime(2030, 10, 14, 8, tzinfo=UTC)),
        ("2030-10-14", datetime(2030, 10, 14, 23, 59, 59)),
        ("'2030-10-14 10.00'", datetime(2030, 10, 14, 10)),
        ("'2030-10-14 10:00 CST'", datetime(2030, 10, 14, 2, tzinfo=UTC)),
    ],
)
def test_due_date_keeps_its_time_of_day(tmp_path, due, expected):
    text = f"format = 1\ntimezone = 'Asia/Shanghai'\n[labs.{LAB}]\ndue = {due}"
    assert parse_settings(tmp_path, text).get_lab(LAB).due == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("late_penalty = 10", "Did you mean late_penalty_per_day"),
        ("late_penalty_per_day = 0.1", "write 10"),
        ("late_penalty_per_day = '10%'", "must be a number"),
        ("grace_period = 10", "Did you mean grace_period_minutes"),
        ("grace_period_minutes = -1", "grace_period_minutes must be a number from 0"),
        ("excused = 'ada, bob'", "excused must be a list"),
        ("[labs.01_kl_transfrom]", "Did you mean 01_kl_transform"),
        ("[labs.01_kl_transform]\ndue = '01/02/2030'", "day first or month first"),
        ("[labs.01_kl_transform]\ndue = 'Friday'", "not a full date"),
        ("[labs.01_kl_transform]\ndue = '2030-10-14 1800'", r"labs\.01_kl_transform\.due: '2030"),
        ("[labs.01_kl_transform.files]\nada.ipynb = 'ada'", "needs quotes"),
        ("[limits]\nmemory_mb = 0", "above 0"),
        ("timezone = 'Paris'", "Europe/Paris"),
        ("due = ", "line 2"),
    ],
)
def test_invalid_setting_is_named(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        parse_settings(tmp_path, f"format = 1\n{text}\n")


def test_other_format_is_rejected(tmp_path):
    with pytest.raises(UserError, match="format = 1"):
        parse_settings(tmp_path, "format = 2")


def test_valid_utf_8_with_rare_characters_is_read_as_utf_8(tmp_path):
    text = "name\n隺粷厗\n郻鞓扄\n"
    (tmp_path / "roster.csv").write_bytes(text.encode())
    assert read_text(tmp_path / "roster.csv") == text
