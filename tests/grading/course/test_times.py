from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mdalab.grading.course.times import parse_deadline, parse_time


@pytest.mark.parametrize(
    "text",
    [
        "2030-10-14 21:05",
        "2030-10-14T21:05",
        "2030-10-14 21.05",
        "2030-10-14 21h05",
        "2030-10-14 9:05 pm",
        "21:05 2030-10-14",
        "14/10/2030 21:05",
        "10/14/2030 9:05 PM",
        "14.10.2030 21.05",
        "14.10.2030, 21:05 Uhr",
        "14-Oct-2030 21:05",
        "Oct 14, 2030 9:05 PM",
        "Monday, 14 October 2030, 9:05 PM",
        "Monday, October 14, 2030, 9:05\u202fPM",
        "lundi 14 octobre 2030, 21:05",
        "lundi 14 octobre 2030, 21 h 05",
        "Montag, 14. Oktober 2030, 21:05",
        "maanantai 14. lokakuuta 2030, 21.05",
        "lunes, 14 de octubre de 2030, 21:05",
        "segunda-feira, 14 out. 2030, 21:05",
        "maandag, 14 oktober 2030, 21:05",
        "понедельник, 14 октября 2030, 21:05",
        "2030年10月14日 21:05",
        "2030年10月14日 星期一 下午9:05",
    ],
)
def test_spellings_of_one_time(text):
    assert parse_time(text) == parse_deadline(text) == datetime(2030, 10, 14, 21, 5)


@pytest.mark.parametrize(
    ("text", "hours"),
    [
        ("14 October 2030 6pm", 18),
        ("2030-10-14 18h", 18),
        ("14 October 2030, 12:00 AM", 0),
        ("14 October 2030, 12:00 PM", 12),
        ("2030-10-14 00:00", 0),
        ("2030-10-14 24:00", 24),
    ],
)
def test_whole_hours(text, hours):
    assert parse_deadline(text) == datetime(2030, 10, 14) + timedelta(hours=hours)


@pytest.mark.parametrize("text", ["14 October 2030", "2030-10-14", "14.10.2030"])
def test_date_alone_is_a_deadline_but_not_a_submission_time(text):
    assert parse_deadline(text) == datetime(2030, 10, 14, 23, 59, 59)
    with pytest.raises(ValueError, match="no time of day"):
        parse_time(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "14 October",
        "2030-10-14 18",
        "2030-10-14 1800",
        "14 October 2030 18",
        "14 October 2030 noon",
        "14 October 2030 midnight",
        "14 October 2030 evening",
        "2030-10-14 18:75",
        "2030-10-14 25:00",
        "2030-10-14 18:00 19:00",
        "2030-10-14 18:00 XYZ",
        "2030-10-14 18:00 cst",
        "2030-02-30 18:00",
        "01/02/2030 18:00",
        "01 02 2030 18:00",
        "14/10/30 18:00",
        "Tuesday, 14 October 2030, 18:00",
        "14 October 2573, 18:00",
    ],
)
def test_text_that_is_not_read_in_full_is_rejected(text):
    with pytest.raises(ValueError, match="cannot be read"):
        parse_deadline(text)


@pytest.mark.parametrize(
    ("text", "course_zone", "utc_hour"),
    [
        ("2030-01-14 10:00:00 America/Los_Angeles", "UTC", 18),
        ("2030-01-14 10:00:00.000000 UTC", "Europe/Paris", 10),
        ("2030-01-14T10:00:00Z", "Europe/Paris", 10),
        ("2030-01-14T10:00:00.000000-03:00", "UTC", 13),
        ("2030-01-14 10:00:00.000000 +03", "UTC", 7),
        ("2030-01-14 10:00 UTC+2", "UTC", 8),
        ("2030-01-14 10:00:00.000000 CST", "Asia/Shanghai", 2),
        ("2030-01-14 10:00:00.000000 CST", "America/Chicago", 16),
        ("2030-01-14 10:30 IST", "Asia/Kolkata", 5),
        ("2030-07-14 10:00 IST", "Europe/Dublin", 9),
        ("2030-07-14 10:00 CEST", "UTC", 8),
        ("2030-10-27 02:00 CEST", "Europe/Paris", 0),
        ("2030-10-27 02:00 CET", "Europe/Paris", 1),
    ],
)
def test_zones(text, course_zone, utc_hour):
    moment = parse_time(text, ZoneInfo(course_zone)).astimezone(UTC)
    assert (moment.date().isoformat(), moment.hour, moment.minute) == (text[:10], utc_hour, 0)


@pytest.mark.parametrize(
    ("text", "course_zone", "message"),
    [
        ("2030-01-14 10:00 CST", "Europe/Paris", "several zones"),
        ("2030-07-14 10:00 EST", "America/New_York", "is on EDT"),
    ],
)
def test_ambiguous_abbreviation_is_rejected(text, course_zone, message):
    with pytest.raises(ValueError, match=message):
        parse_time(text, ZoneInfo(course_zone))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.datetimes(datetime(2000, 1, 1), datetime(2099, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%A, %d %B %Y,", "%b %d, %Y", "%Y/%m/%d"]),
    st.sampled_from(["%H:%M", "%H.%M", "%Hh%M", "%I:%M %p", "%I.%M%p"]),
)
def test_formatted_time_round_trips(moment, date_format, time_format):
    text = moment.strftime(f"{date_format} {time_format}")
    assert parse_time(text) == moment.replace(second=0, microsecond=0)
